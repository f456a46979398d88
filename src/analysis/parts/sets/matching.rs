//! From the ids in the sets to rows of the data.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::source::{SetSource, distinct_ids};
use crate::data::{Expression, GeneSets};
use crate::error::Result;
use crate::library::{Gene, IdKind, LibrarySet, Meaning, Naming, Species};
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

/// The rows of the data, and how to choose among those of one gene.
struct Rows<'a> {
    ids: &'a [String],
    /// The gene of each row: its id, or what a probe table says.
    names: &'a [String],
    /// The expression of each row, if the loaded matrix has them all.
    values: Option<Vec<&'a [f64]>>,
    stand_ins: Vec<usize>,
}

impl Matching {
    pub fn new(
        source: &SetSource,
        ids: &[String],
        names: &[String],
        prepared: Option<&Prepared>,
    ) -> Result<Self> {
        let values = prepared.and_then(|data| {
            let Expression { genes, values, .. } = &data.expression;
            let row_of: HashMap<&String, usize> = genes.iter().zip(0..).collect();
            ids.iter().map(|id| Some(values.row(*row_of.get(id)?))).collect()
        });
        let rows = Rows { ids, names, values, stand_ins: (0..ids.len()).collect() };
        match source {
            SetSource::BuiltIn(_, sets) => Self::of_built_in(sets, rows),
            SetSource::Own(own) => Self::of_own(own, rows),
        }
    }

    fn of_built_in(sets: &[LibrarySet], mut rows: Rows) -> Result<Self> {
        let human = Species::Human.genes()?;
        let naming = Naming::of(rows.names)?;
        let rows_of = match naming {
            Some(naming) => rows.of_genes(Species::Human, naming.species)?,
            None => vec![Vec::new(); human.gene_count()],
        };
        let mut is_listed = vec![false; human.gene_count()];
        sets.iter().flat_map(|set| &set.genes).for_each(|&gene| is_listed[gene as usize] = true);
        let listed = || (0..is_listed.len()).filter(|&gene| is_listed[gene]);
        let rows_in = |set: &LibrarySet| {
            set.genes.iter().flat_map(|&gene| &rows_of[gene as usize]).copied().collect()
        };
        let own_naming = Naming { species: Species::Human, kind: IdKind::Symbol };
        let examples = sets[0].genes.iter().take(EXAMPLES);
        Ok(Self {
            set_genes: listed().count(),
            found: listed().filter(|&gene| !rows_of[gene].is_empty()).count(),
            examples: examples.map(|&gene| human.symbol(gene).into()).collect(),
            translation: naming.map(|naming| (own_naming, naming)),
            ..rows.with_members(sets.iter().map(rows_in).collect())
        })
    }

    fn of_own(own: &GeneSets, mut rows: Rows) -> Result<Self> {
        let ids = distinct_ids(own);
        let names = rows.names;
        let by_name = rows.choose(|row| Some((names[row].as_str(), false)));
        let mut rows_of: Vec<Vec<usize>> =
            ids.iter().map(|id| by_name.get(id).copied().into_iter().collect()).collect();
        let found = |rows_of: &[Vec<usize>]| rows_of.iter().filter(|rows| !rows.is_empty()).count();

        // Ids of one kind are matched as they are, as in other tools.
        let mut translation = None;
        if 2 * found(&rows_of) < ids.len().min(names.len())
            && let (Some(from), Some(to)) = (Naming::of(&ids)?, Naming::of(names)?)
            && from != to
        {
            let (genes, rows_of_gene) =
                (from.species.genes()?, rows.of_genes(from.species, to.species)?);
            for (id, rows) in ids.iter().zip(&mut rows_of).filter(|(_, rows)| rows.is_empty()) {
                if let Some(gene) = genes.meaning(id).gene() {
                    rows.clone_from(&rows_of_gene[gene as usize]);
                    translation = Some((from, to));
                }
            }
        }
        if found(&rows_of) < ids.len() {
            // Two rows that differ in letter case alone may be two genes, so neither is taken.
            let mut by_upper_case: HashMap<String, Option<usize>> = HashMap::new();
            for (name, &row) in &by_name {
                let entry = by_upper_case.entry(name.to_ascii_uppercase());
                entry.and_modify(|known| *known = None).or_insert(Some(row));
            }
            for (id, rows) in ids.iter().zip(&mut rows_of).filter(|(_, rows)| rows.is_empty()) {
                rows.extend(by_upper_case.get(&id.to_ascii_uppercase()).copied().flatten());
            }
        }
        let by_id: HashMap<&str, &Vec<usize>> = ids.iter().copied().zip(&rows_of).collect();
        let members = (own.sets.iter())
            .map(|set| set.genes.iter().flat_map(|id| by_id[id.as_str()]).copied().collect());
        Ok(Self {
            set_genes: ids.len(),
            found: found(&rows_of),
            examples: ids.iter().take(EXAMPLES).map(|&id| id.into()).collect(),
            translation,
            ..rows.with_members(members.collect())
        })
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

impl Rows<'_> {
    /// For each gene of the species `from`, its rows in data of the species `to`.
    fn of_genes(&mut self, from: Species, to: Species) -> Result<Vec<Vec<usize>>> {
        let (genes, names) = (to.genes()?, self.names);
        let by_gene = self.choose(|row| match genes.meaning(&names[row]) {
            Meaning::Current(gene) => Some((gene, false)),
            Meaning::Alias(gene) => Some((gene, true)),
            Meaning::Ambiguous | Meaning::Unknown => None,
        });
        let rows =
            |genes: Vec<Gene>| genes.iter().filter_map(|g| by_gene.get(g)).copied().collect();
        Ok(from.counterparts(to)?.into_iter().map(rows).collect())
    }

    /// One row for each gene. `gene_of` gives a row's gene, and whether it goes by an alias.
    ///
    /// The choice depends neither on the order of the rows nor on any group of samples.
    fn choose<G: std::hash::Hash + Eq + Copy>(
        &mut self,
        gene_of: impl Fn(usize) -> Option<(G, bool)>,
    ) -> HashMap<G, usize> {
        let genes: Vec<Option<(G, bool)>> = (0..self.ids.len()).map(gene_of).collect();
        let mut chosen = HashMap::with_capacity(genes.len());
        for (row, entry) in genes.iter().enumerate() {
            let Some((gene, is_alias)) = *entry else { continue };
            chosen
                .entry(gene)
                .and_modify(|rival: &mut usize| {
                    let order = (is_alias.cmp(&genes[*rival].is_some_and(|rival| rival.1)))
                        .then(self.level(*rival).total_cmp(&self.level(row)))
                        .then(self.ids[row].cmp(&self.ids[*rival]));
                    if order.is_lt() {
                        *rival = row;
                    }
                })
                .or_insert(row);
        }
        for (row, entry) in genes.iter().enumerate() {
            if let Some((gene, _)) = entry {
                self.stand_ins[row] = chosen[gene];
            }
        }
        chosen
    }

    fn level(&self, row: usize) -> f64 {
        let values = self.values.as_ref().map_or(&[][..], |values| values[row]);
        let present = || values.iter().filter(|value| value.is_finite());
        (present().sum::<f64>() / present().count() as f64).max(f64::NEG_INFINITY)
    }

    fn with_members(self, mut members: Vec<Vec<usize>>) -> Matching {
        for rows in &mut members {
            rows.iter_mut().for_each(|row| *row = self.stand_ins[*row]);
            rows.sort_unstable();
            rows.dedup();
        }
        Matching {
            members,
            genes: self.stand_ins.iter().enumerate().filter(|(row, own)| row == *own).count(),
            stand_ins: self.stand_ins,
            set_genes: 0,
            found: 0,
            examples: Vec::new(),
            translation: None,
            has_levels: self.values.is_some(),
        }
    }
}
