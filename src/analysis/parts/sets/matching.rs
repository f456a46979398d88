//! From the ids in the sets to rows of the data.

use std::ops::RangeInclusive;

use foldhash::HashMap;

use super::rows::Rows;
use super::source::SetSource;
use crate::data::GeneSets;
use crate::error::Result;
use crate::job::Job;
use crate::library::{IdKind, LibrarySet, Naming, Species};
use crate::prepare::Prepared;

/// Overlap is poor when less than this share of the shorter side's genes is matched.
const POOR_OVERLAP: f64 = 0.1;
const EXAMPLES: usize = 3;

pub struct Matching {
    /// For every set of the source, its rows in ascending order.
    pub members: Vec<Vec<usize>>,
    pub stand_ins: Vec<usize>,
    /// The number of rows that stand for a gene.
    pub genes: usize,
    /// The number of distinct genes in the sets, and of those that have a row.
    pub set_genes: usize,
    pub found: usize,
    /// A few of the sets' ids.
    pub examples: Vec<String>,
    /// How the sets and the data name their genes, if the library had to map between them.
    pub translation: Option<(Naming, Naming)>,
    /// Whether mean expression could choose among a gene's rows.
    pub has_levels: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Skipped {
    TooSmall,
    TooLarge,
    /// No gene is left to compare the set with.
    HoldsAll,
}

impl Matching {
    pub fn new(
        source: &SetSource,
        ids: &[String],
        names: &[String],
        prepared: Option<&Prepared>,
        job: &Job,
    ) -> Result<Self> {
        let rows = Rows::new(ids, names, prepared.map(|data| &data.expression));
        match source {
            SetSource::BuiltIn(_, sets) => Self::of_built_in(sets, rows, job),
            SetSource::Own(own) => Self::of_own(own, rows, job),
        }
    }

    fn of_built_in(sets: &[LibrarySet], mut rows: Rows, job: &Job) -> Result<Self> {
        let human = Species::Human.genes()?;
        let naming = Naming::of(rows.names)?;
        let rows_of = match naming {
            Some(naming) => rows.of_genes(Species::Human, naming.species)?,
            None => vec![Vec::new(); human.gene_count()],
        };
        let mut is_listed = vec![false; human.gene_count()];
        sets.iter().flat_map(|set| &set.genes).for_each(|&gene| is_listed[gene as usize] = true);
        let listed = || (0..is_listed.len()).filter(|&gene| is_listed[gene]);
        let members = rows.members(sets.len(), job, &|set, into| {
            into.extend(sets[set].genes.iter().flat_map(|&gene| &rows_of[gene as usize]));
        })?;
        let own_naming = Naming { species: Species::Human, kind: IdKind::Symbol };
        let examples = sets[0].genes.iter().take(EXAMPLES);
        Ok(Self {
            set_genes: listed().count(),
            found: listed().filter(|&gene| !rows_of[gene].is_empty()).count(),
            examples: examples.map(|&gene| human.symbol(gene).into()).collect(),
            translation: naming.map(|naming| (own_naming, naming)),
            ..Self::of_rows(rows, members)
        })
    }

    fn of_own(own: &GeneSets, mut rows: Rows, job: &Job) -> Result<Self> {
        let names = rows.names;
        let by_name = rows.choose(|row| Some((names[row].as_str(), false)));
        let exact: Vec<Vec<Option<usize>>> = job.map(
            own.sets.len(),
            || (),
            |_, set| {
                own.sets[set].genes.iter().map(|id| by_name.get(id.as_str()).copied()).collect()
            },
        )?;
        // Every id once, and the rows of those that are not found as they are.
        let (mut ids, mut is_seen) = (Vec::new(), vec![false; names.len()]);
        let mut inexact: HashMap<&str, Vec<usize>> = HashMap::default();
        for (set, rows) in own.sets.iter().zip(&exact) {
            for (id, &row) in set.genes.iter().zip(rows) {
                let is_new = match row {
                    Some(row) => !std::mem::replace(&mut is_seen[row], true),
                    None => inexact.insert(id, Vec::new()).is_none(),
                };
                if is_new {
                    ids.push(id.as_str());
                }
            }
        }

        // Ids of one kind are matched as they are, as in other tools.
        let mut translation = None;
        if 2 * (ids.len() - inexact.len()) < ids.len().min(names.len())
            && let (Some(from), Some(to)) = (Naming::of(&ids)?, Naming::of(names)?)
            && from != to
        {
            let (genes, rows_of_gene) =
                (from.species.genes()?, rows.of_genes(from.species, to.species)?);
            for (id, rows) in &mut inexact {
                if let Some(gene) = genes.meaning(id).gene() {
                    rows.clone_from(&rows_of_gene[gene as usize]);
                    translation = Some((from, to));
                }
            }
        }
        match_in_any_case(&mut inexact, &by_name);
        let members = rows.members(own.sets.len(), job, &|set, into| {
            for (id, &row) in own.sets[set].genes.iter().zip(&exact[set]) {
                match row {
                    Some(row) => into.push(row),
                    None => into.extend(&inexact[id.as_str()]),
                }
            }
        })?;
        Ok(Self {
            set_genes: ids.len(),
            found: ids.len() - inexact.values().filter(|rows| rows.is_empty()).count(),
            examples: ids.iter().take(EXAMPLES).map(|&id| id.into()).collect(),
            translation,
            ..Self::of_rows(rows, members)
        })
    }

    fn of_rows(rows: Rows, members: Vec<Vec<usize>>) -> Self {
        Self {
            members,
            has_levels: rows.has_levels(),
            genes: rows.stand_ins.iter().enumerate().filter(|(row, own)| row == *own).count(),
            stand_ins: rows.stand_ins,
            set_genes: 0,
            found: 0,
            examples: Vec::new(),
            translation: None,
        }
    }

    pub fn coverage(&self) -> f64 {
        self.found as f64 / self.set_genes.max(1) as f64
    }

    pub fn is_poor(&self) -> bool {
        (self.found as f64) < POOR_OVERLAP * self.set_genes.min(self.genes).max(1) as f64
    }

    pub fn skipped(&self, set: usize, sizes: &RangeInclusive<usize>) -> Option<Skipped> {
        match self.members[set].len() {
            size if size == self.genes && size > 0 => Some(Skipped::HoldsAll),
            size if size < *sizes.start() => Some(Skipped::TooSmall),
            size if size > *sizes.end() => Some(Skipped::TooLarge),
            _ => None,
        }
    }

    pub fn testable(&self, sizes: &RangeInclusive<usize>) -> Vec<usize> {
        (0..self.members.len()).filter(|&set| self.skipped(set, sizes).is_none()).collect()
    }
}

/// Gives each id that has no row the one whose name differs in letter case alone.
fn match_in_any_case(rows_of: &mut HashMap<&str, Vec<usize>>, by_name: &HashMap<&str, usize>) {
    let unmatched = rows_of.iter().filter(|(_, rows)| rows.is_empty());
    let mut candidates: HashMap<String, Vec<usize>> =
        unmatched.map(|(id, _)| (id.to_ascii_uppercase(), Vec::new())).collect();
    if candidates.is_empty() {
        return;
    }
    let mut upper_case = String::new();
    for (&name, &row) in by_name {
        name.clone_into(&mut upper_case);
        upper_case.make_ascii_uppercase();
        if let Some(rows) = candidates.get_mut(&upper_case) {
            rows.push(row);
        }
    }
    for (id, rows) in rows_of.iter_mut().filter(|(_, rows)| rows.is_empty()) {
        // Two such rows may be two genes, so neither is taken.
        if let [row] = candidates[&id.to_ascii_uppercase()][..] {
            rows.push(row);
        }
    }
}
