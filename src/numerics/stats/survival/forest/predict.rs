//! Risks and survival curves from a grown forest.

use std::ops::Range;

use super::Forest;
use super::features::Features;
use super::tree::{Tree, descend, leaf_of};
use crate::error::Result;
use crate::job::Job;
use crate::math::Matrix;

/// These many patients go down a tree while it is in the cache.
const PATIENTS_AT_ONCE: usize = 16;

/// A mean over this many patients draws a gene's effect well enough.
const PATIENTS_FOR_EFFECT: usize = 200;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Prediction {
    /// Each patient's predicted mortality, where 1 is that of the average training patient.
    pub risks: Vec<f64>,
    /// A row for each patient, with the chance of no event up to each horizon.
    pub survival: Matrix,
}

impl Prediction {
    /// Sets the patients at `places` to those of `part`, in order.
    pub fn place(&mut self, places: &[usize], part: &Self) {
        for (index, &place) in places.iter().enumerate() {
            self.risks[place] = part.risks[index];
            self.survival.row_mut(place).copy_from_slice(part.survival.row(index));
        }
    }
}

impl Forest {
    /// For the columns `samples` of `values`, whose rows `genes` stand for [`Forest::genes`].
    pub fn predict(
        &self,
        values: &Matrix,
        genes: &[usize],
        samples: &[usize],
        job: &Job,
    ) -> Result<Prediction> {
        let features = Features::new(values, genes, samples, &self.fill)?;
        self.average(&features, |_, patients| patients, job)
    }

    /// For each training patient, from the trees that were grown without them.
    pub fn out_of_bag(&self, job: &Job) -> Result<Prediction> {
        self.average(
            &self.features,
            |tree, patients| {
                let first = tree.left_out.partition_point(|&patient| patient < patients.start);
                let from_first = tree.left_out[first..].iter().copied();
                from_first.take_while(move |&patient| patient < patients.end)
            },
            job,
        )
    }

    /// The training patients' mean risk if the forest's `gene`-th gene had each of `levels`.
    pub fn effect(&self, gene: usize, levels: &[f64], job: &Job) -> Result<Vec<f64>> {
        let (gene, count) = (gene as u32, self.features.patients());
        let patients = || (0..count as u32).step_by(count.div_ceil(PATIENTS_FOR_EFFECT));
        let total = |tree: Tree, level: Option<f32>| -> f64 {
            let mortality = |patient| {
                let own = |other| self.features.value(other, patient);
                let value = |other| level.filter(|_| other == gene).unwrap_or_else(|| own(other));
                f64::from(descend(tree.nodes, value).mortality)
            };
            patients().map(mortality).sum()
        };
        let uses_gene = |tree: &Tree| tree.nodes.iter().any(|node| node.gene() == Some(gene));
        let usual: f64 = self.trees().map(|tree| total(tree, None)).sum();
        let users = || self.trees().filter(uses_gene);
        let others = usual - users().map(|tree| total(tree, None)).sum::<f64>();
        let risk = |(): &mut (), index: usize| {
            let level = Some(levels[index] as f32);
            (others + users().map(|tree| total(tree, level)).sum::<f64>()) / usual
        };
        job.map(levels.len(), || (), risk)
    }

    /// Averages over the trees for which `judged` yields a patient out of a range of them.
    fn average<'a, Patients: Iterator<Item = u32>>(
        &'a self,
        features: &Features,
        judged: impl Fn(Tree<'a>, Range<u32>) -> Patients + Sync,
        job: &Job,
    ) -> Result<Prediction> {
        let predict_block = |(): &mut (), block: Range<usize>| {
            let mut totals = [Totals::default(); PATIENTS_AT_ONCE];
            let mut curves = vec![0.0; block.len() * self.horizons];
            for tree in self.trees() {
                for patient in judged(tree, block.start as u32..block.end as u32) {
                    let leaf = leaf_of(tree.nodes, features, patient);
                    let index = patient as usize - block.start;
                    totals[index].trees += 1.0;
                    totals[index].mortality += f64::from(leaf.mortality);
                    totals[index].usual_mortality += tree.usual_mortality;
                    for fall in &tree.falls[leaf.falls[0] as usize..leaf.falls[1] as usize] {
                        curves[index * self.horizons + fall.horizon as usize] +=
                            f64::from(fall.size);
                    }
                }
            }
            for (curve, totals) in curves.chunks_mut(self.horizons.max(1)).zip(&totals) {
                let mut fallen = 0.0;
                for value in curve {
                    fallen += *value;
                    *value = (1.0 - fallen / totals.trees).max(0.0);
                }
            }
            (totals.map(Totals::risk), curves)
        };
        let count = features.patients();
        let blocks = job.map_blocks(count, PATIENTS_AT_ONCE, || (), predict_block)?;
        let risks = blocks.iter().flat_map(|block| block.0).take(count).collect();
        let curves = blocks.into_iter().flat_map(|block| block.1).collect();
        Ok(Prediction { risks, survival: Matrix::new(count, self.horizons, curves) })
    }
}

#[derive(Clone, Copy, Default)]
struct Totals {
    trees: f64,
    mortality: f64,
    usual_mortality: f64,
}

impl Totals {
    /// Trees grown without a patient who died early predict less mortality for everybody, which
    /// would push out-of-bag concordance below one half. Dividing by their usual level undoes that.
    fn risk(self) -> f64 {
        if self.usual_mortality > 0.0 { self.mortality / self.usual_mortality } else { 1.0 }
    }
}
