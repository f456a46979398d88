//! The rows of the data, and how to choose among those of one gene.

use foldhash::{HashMap, HashMapExt};

use crate::data::Expression;
use crate::error::Result;
use crate::job::Job;
use crate::library::{Gene, Meaning, Species};
use crate::math::order::sort_distinct;

pub struct Rows<'a> {
    ids: &'a [String],
    /// The gene of each row: its id, or what a probe table says.
    pub names: &'a [String],
    /// The expression of each row, if the loaded matrix has them all.
    values: Option<Vec<&'a [f64]>>,
    pub stand_ins: Vec<usize>,
}

impl<'a> Rows<'a> {
    pub fn new(ids: &'a [String], names: &'a [String], data: Option<&'a Expression>) -> Self {
        let values = data.and_then(|Expression { genes, values, .. }| {
            // Mostly the ids are the matrix's in its order, and need no look-up.
            let mut later = genes.iter().zip(0..);
            let next = |id: &String| Some(values.row(later.find(|(gene, _)| *gene == id)?.1));
            ids.iter().map(next).collect::<Option<_>>().or_else(|| {
                let row_of: HashMap<&String, usize> = genes.iter().zip(0..).collect();
                ids.iter().map(|id| Some(values.row(*row_of.get(id)?))).collect()
            })
        });
        Self { ids, names, values, stand_ins: (0..ids.len()).collect() }
    }

    pub fn has_levels(&self) -> bool {
        self.values.is_some()
    }

    /// For each gene of the species `from`, its rows in data of the species `to`.
    pub fn of_genes(&mut self, from: Species, to: Species) -> Result<Vec<Vec<usize>>> {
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
    pub fn choose<G: std::hash::Hash + Eq + Copy>(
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
        if chosen.len() == genes.iter().flatten().count() {
            return chosen;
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

    /// For each of the `sets`, the rising stand-ins of the rows that `list(set, into)` gives.
    pub fn members(
        &self,
        sets: usize,
        job: &Job,
        list: &(dyn Fn(usize, &mut Vec<usize>) + Sync),
    ) -> Result<Vec<Vec<usize>>> {
        job.map(sets, Vec::new, |rows, set| {
            rows.clear();
            list(set, rows);
            rows.iter_mut().for_each(|row| *row = self.stand_ins[*row]);
            sort_distinct(rows);
            rows.clone()
        })
    }
}
