//! The files that the command reads, and the folder that it writes.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use ogive::analysis::{Options, RBundle};
use ogive::data::Table;
use ogive::engine::{GeneReport, Report, SizedFigure};
use ogive::error::{Error, Result};
use ogive::figure::{View, draw};
use ogive::import::{Role, Source};

pub fn source(path: &Path, role: Option<Role>) -> Result<Source<'_>> {
    let metadata = fs::metadata(path).map_err(|error| unreadable(path, error))?;
    if !metadata.is_file() {
        // Import may read a file twice, which a pipe does not allow.
        return Err(unreadable(path, "it is a folder or a pipe, and a file is needed"));
    }
    Ok(Source {
        name: path.file_name().unwrap_or_default().to_string_lossy().into(),
        size: metadata.len(),
        role,
        open: Box::new(move || Ok(Box::new(File::open(path)?))),
    })
}

pub fn unreadable(path: &Path, reason: impl Display) -> Error {
    Error::Input(format!("{} cannot be read: {reason}.", path.display()))
}

/// A file that an option names, under the name that the option gives it.
pub fn attachment(path: &Path) -> Result<Source<'_>> {
    Ok(Source { name: path.to_string_lossy().into(), ..source(path, None)? })
}

enum Content<'a> {
    Bytes(Vec<u8>),
    Table(&'a Table),
    Figure(&'a SizedFigure),
}

/// The files to write, all named before the first is touched.
#[derive(Default)]
pub struct Folder<'a> {
    files: Vec<(PathBuf, Content<'a>)>,
}

impl<'a> Folder<'a> {
    pub fn add_file(&mut self, path: PathBuf, content: impl Into<Vec<u8>>) {
        self.files.push((path, Content::Bytes(content.into())));
    }

    pub fn add_report(&mut self, root: &Path, report: &'a Report) {
        let values = report.summary.iter().map(|value| (value.name.clone(), value.value.clone()));
        let summary = serde_json::Value::from(values.collect::<Options>());
        self.add_file(root.join("summary.json"), format!("{summary:#}\n"));
        self.add_file(root.join("methods.md"), report.methods_file.as_str());
        self.add(root, &report.tables, &report.figures);
    }

    pub fn add_detail(&mut self, root: &Path, gene: &str, detail: &'a GeneReport) {
        self.add(&root.join("genes").join(file_name(gene)), &detail.tables, &detail.figures);
    }

    pub fn add_r_bundle(&mut self, folder: &Path, bundle: &'a RBundle) {
        self.add_file(folder.join(RBundle::SCRIPT), bundle.script.as_str());
        self.add(folder, &bundle.tables, &[]);
    }

    fn add(&mut self, folder: &Path, tables: &'a [Table], figures: &'a [SizedFigure]) {
        for table in tables {
            let name = format!("{}.csv", file_name(&table.name));
            self.files.push((folder.join(name), Content::Table(table)));
        }
        for sized in figures {
            let name = format!("figures/{}.svg", file_name(&sized.figure.name));
            self.files.push((folder.join(name), Content::Figure(sized)));
        }
    }

    /// Writes nothing if a result would replace one of the `inputs`.
    pub fn write<'b>(self, inputs: impl Iterator<Item = &'b PathBuf>) -> Result<()> {
        let inputs: Vec<PathBuf> = inputs.filter_map(|path| path.canonicalize().ok()).collect();
        let is_input = |path: &Path| path.canonicalize().is_ok_and(|path| inputs.contains(&path));
        if let Some((path, _)) = self.files.iter().find(|(path, _)| is_input(path)) {
            return Err(Error::Input(format!(
                "A result would replace the input file {}. Choose another folder.",
                path.display()
            )));
        }
        self.files.iter().try_for_each(|(path, content)| {
            content.write(path).map_err(|error| {
                Error::Input(format!("{} cannot be written: {error}.", path.display()))
            })
        })
    }
}

impl Content<'_> {
    fn write(&self, path: &Path) -> io::Result<()> {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut file = File::create(path)?;
        match self {
            Self::Bytes(bytes) => file.write_all(bytes),
            Self::Table(table) => table.write_csv(&Vec::from_iter(0..table.row_count()), file),
            Self::Figure(SizedFigure { figure, size }) => {
                let drawing = draw(figure, &View::standalone(*size)).map_err(io::Error::other)?;
                file.write_all(drawing.svg.as_bytes())
            }
        }
    }
}

/// A name from the data as one harmless part of a path.
fn file_name(name: &str) -> String {
    name.replace(|letter: char| !letter.is_alphanumeric() && letter != '-', "_")
}
