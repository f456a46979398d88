//! Joins the matrices of several files by gene id.

use foldhash::HashMap;

use super::Part;
use crate::data::indices::pick;
use crate::data::{Notice, words};
use crate::error::{Result, refuse};
use crate::import::review::Reviewer;
use crate::import::samples::RawColumn;
use crate::import::text::Document;
use crate::job::Job;
use crate::math::columns::{Slab, join};

#[derive(Default)]
pub struct Merger {
    first_file: String,
    genes: Vec<String>,
    /// Each part without its genes, and its row for each of `genes` unless they are the same.
    parts: Vec<(Part, Option<Vec<Option<u32>>>)>,
}

impl Merger {
    pub fn add(&mut self, document: &Document, mut part: Part) -> Result<()> {
        let genes = std::mem::take(&mut part.genes);
        let earlier = || self.parts.iter().flat_map(|(part, _)| &part.samples);
        let shared = part.samples.iter().find(|&sample| earlier().any(|other| other == sample));
        if let Some(sample) = shared.filter(|_| part.samples.len() > 1) {
            refuse!(
                "{} and an earlier file are both matrices that hold the sample \"{sample}\". Use \
                 only one of them, or change the role of one.",
                document.name()
            );
        }
        let samples = earlier().count() + part.samples.len();
        let rows = if self.parts.is_empty() {
            (self.first_file, self.genes) = (document.name().into(), genes);
            None
        } else if genes == self.genes {
            None
        } else {
            Some(self.place(document, genes)?)
        };
        self.parts.push((part, rows));
        document.limits().check_matrix("The joined matrix", self.genes.len(), samples)
    }

    /// Adds those of `genes` that are new, and says where among them each known gene is. The second
    /// row with an id goes with the second row that had it before.
    fn place(&mut self, document: &Document, genes: Vec<String>) -> Result<Vec<Option<u32>>> {
        let mut known: HashMap<&str, Vec<usize>> = HashMap::default();
        for (row, gene) in self.genes.iter().enumerate().rev() {
            known.entry(gene).or_default().push(row);
        }
        let rows: Vec<_> = genes.iter().map(|gene| known.get_mut(gene.as_str())?.pop()).collect();
        if 2 * rows.iter().flatten().count() < genes.len() {
            refuse!(
                "{} and {} are both read as expression values, but share few genes: one has \"{}\" \
                 and the other \"{}\". Use only one of them, or change the role of one.",
                self.first_file,
                document.name(),
                self.genes[0],
                genes[0]
            );
        }
        let mut own_rows = vec![None; self.genes.len()];
        for ((row, gene), own) in rows.into_iter().zip(genes).zip(0..) {
            match row {
                Some(row) => own_rows[row] = Some(own),
                None => {
                    self.genes.push(gene);
                    own_rows.push(Some(own));
                }
            }
        }
        Ok(own_rows)
    }

    pub fn finish(mut self, reviewer: &mut Reviewer, job: &Job) -> Result<Part> {
        if self.parts.len() == 1 {
            return Ok(Part { genes: self.genes, ..self.parts.remove(0).0 });
        }
        let slabs: Vec<Slab> = (self.parts.iter())
            .map(|(part, rows)| Slab { values: &part.values, rows: rows.as_deref() })
            .collect();
        let (values, partial) = join(&slabs, self.genes.len(), job)?;
        let first_scale = &self.parts[0].0.scale;
        let is_shared = self.parts.iter().all(|(part, _)| part.scale == *first_scale);
        let scale = first_scale.clone().filter(|_| is_shared);
        let files = self.parts.len();
        let are_cohorts = self.parts.iter().any(|(part, _)| part.samples.len() > 1);

        let (mut samples, mut attributes) = (Vec::new(), Vec::<RawColumn>::new());
        for (file, (mut part, _)) in self.parts.into_iter().enumerate() {
            let columns = samples.len()..samples.len() + part.samples.len();
            if are_cohorts {
                let cells = vec![format!("file {}", file + 1); columns.len()];
                part.attributes.push(RawColumn { name: "matrix_file".into(), cells });
            }
            for RawColumn { name, cells } in part.attributes {
                let column = RawColumn::find_or_add(&mut attributes, name, values.columns());
                column.cells[columns.clone()].clone_from_slice(&cells);
            }
            samples.extend(part.samples);
        }

        let joined = format!("{} were joined by gene id", words::counted(files, "file"));
        reviewer.note(if are_cohorts {
            Notice::warning(format!(
                "{joined}. The column \"matrix_file\" says which each sample came from: check \
                 that they were measured and scaled alike."
            ))
        } else {
            Notice::info(format!("{joined}."))
        });
        let partial = pick(&self.genes, &partial);
        reviewer.list(
            Notice::warning,
            "Absent from some files, and missing there",
            "gene",
            partial,
        );
        Ok(Part { genes: self.genes, samples, values, attributes, scale })
    }
}
