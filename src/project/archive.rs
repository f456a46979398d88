//! The saved file: a zip archive with `project.json` and, if asked for, the data.

use std::io::{self, Read, Seek, Write};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use zip::{ZipArchive, ZipWriter};

use super::Project;
use crate::analysis::find;
use crate::data::zip_file::ENTRY;
use crate::engine::catalog;
use crate::error::{Error, Result, refuse};
use crate::import::{Limits, Source};

const FORMAT: u64 = 1;
const RECIPE: &str = "project.json";

#[derive(Serialize)]
struct Versioned<'a> {
    format: u64,
    ogive: &'static str,
    #[serde(flatten)]
    project: &'a Project,
}

/// Entries go by position, since two files may have the same name.
fn entry_name(position: usize) -> String {
    format!("data/{}", position + 1)
}

/// Large files are copied in large pieces, since each read or write is a call to the browser.
fn buffered<R: Read>(size: u64, content: R) -> io::BufReader<R> {
    io::BufReader::with_capacity(size.clamp(1 << 10, 1 << 22) as usize, content)
}

/// `contents` follows [`Project::all_files`], and is read only if the project holds its data.
pub fn save(project: Project, contents: &[Source], file: impl Write) -> Result<()> {
    let project = project.spelled_out()?;
    let write = || -> io::Result<()> {
        let mut archive = ZipWriter::new_stream(file);
        archive.start_file(RECIPE, ENTRY)?;
        let versioned = Versioned { format: FORMAT, ogive: catalog().version, project: &project };
        archive.write_all(&serde_json::to_vec_pretty(&versioned)?)?;
        for (position, source) in contents.iter().enumerate().filter(|_| project.holds_data) {
            let is_large = source.size > u64::from(u32::MAX / 2);
            archive.start_file(entry_name(position), ENTRY.large_file(is_large))?;
            let mut content = buffered(source.size, (source.open)()?);
            io::copy(&mut content, &mut archive)?;
        }
        archive.finish()?.flush()
    };
    write().map_err(|error| Error::Input(format!("The project cannot be saved: {error}.")))
}

/// Gives the project, and a `Content` with the bytes of each of its files if it holds its data.
pub fn open<Content: Write + Default>(
    name: &str,
    file: impl Read + Seek,
    limits: &Limits,
) -> Result<(Project, Vec<Content>)> {
    let damaged = |cause: &dyn std::fmt::Display| {
        Error::Input(format!(
            "{name} is damaged or is not an Ogive project ({cause}). Use another copy of it."
        ))
    };
    let mut archive = ZipArchive::new(file).map_err(|error| damaged(&error))?;
    let mut extract = |entry: &str, most: u64, content: &mut dyn Write| {
        let entry = archive.by_name(entry).map_err(|error| damaged(&error))?;
        // One byte more, so that a whole entry is read to its end, where its checksum is tested.
        let mut entry = buffered(entry.size(), entry.take(most + 1));
        match io::copy(&mut entry, content).map_err(|error| damaged(&error))? {
            size if size > most => Err(damaged(&"a part of it is too long")),
            size => Ok(size),
        }
    };

    let mut text = Vec::new();
    extract(RECIPE, limits.table_bytes, &mut text)?;
    let recipe: Value = serde_json::from_slice(&text).map_err(|error| damaged(&error))?;
    let newer = || {
        Error::Input(format!(
            "{name} was saved by Ogive {}, and needs more than this version ({}) has. Open it in \
             the newer Ogive.",
            recipe["ogive"].as_str().unwrap_or("of a later version"),
            catalog().version
        ))
    };
    match recipe["format"].as_u64() {
        Some(FORMAT) => {}
        Some(format) if format > FORMAT => return Err(newer()),
        _ => return Err(damaged(&"it has no format number")),
    }
    let project = Project::deserialize(&recipe).map_err(|error| damaged(&error))?;
    if !knows_all_of(&project) {
        let is_own = recipe["ogive"] == catalog().version;
        return Err(if is_own {
            damaged(&"it names an unknown analysis or option")
        } else {
            newer()
        });
    }

    let held = || project.all_files().filter(|_| project.holds_data);
    if held().fold(0, |sum: u64, file| sum.saturating_add(file.size)) > limits.text_bytes {
        let megabytes = limits.text_bytes / 1_000_000;
        refuse!("{name} holds more than {megabytes} MB of data. {}", limits.remedy);
    }
    let contents = held().enumerate().map(|(position, file)| {
        let mut content = Content::default();
        if extract(&entry_name(position), file.size, &mut content)? < file.size {
            return Err(damaged(&format_args!("{} is cut short", file.name)));
        }
        Ok(content)
    });
    let contents = contents.collect::<Result<_>>()?;
    Ok((project, contents))
}

/// Values are not checked here: a mistyped one is the user's to correct once the project is open.
fn knows_all_of(project: &Project) -> bool {
    let knows = |options: &crate::analysis::Options, entry| {
        let specs = catalog().options_of(entry);
        options.keys().all(|name| specs.iter().any(|spec| spec.name == *name))
    };
    knows(&project.shared, None)
        && (project.analyses.iter())
            .all(|step| find(&step.analysis).is_ok_and(|entry| knows(&step.options, Some(entry))))
}
