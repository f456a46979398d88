//! Permutation importance: how much a tree's concordance owes to each gene (Breiman 2001).

use rand::seq::SliceRandom;

use super::tree::{Node, Tree, descend};
use super::{Forest, TREES_IN_A_GROVE};
use crate::error::Result;
use crate::job::{Job, Random};
use crate::stats::survival::{Gatherer, PairCounter};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Importance {
    /// The mean fall of a tree's out-of-bag concordance when the gene's values are shuffled.
    pub loss: f64,
    /// The share of trees that split on the gene.
    pub used: f64,
}

impl Forest {
    /// For each of [`Forest::genes`].
    pub fn importance(&self, job: &Job) -> Result<Vec<Importance>> {
        let groves = job.map(self.groves.len(), Shuffler::default, |shuffler, grove| {
            let mut losses = Vec::with_capacity(self.groves[grove].nodes.len() / 2);
            for (tree, index) in self.groves[grove].trees().zip(grove * TREES_IN_A_GROVE..) {
                let mut random = job.random("importance", index as u64);
                shuffler.measure(self, tree, &mut random, &mut losses);
            }
            losses
        })?;
        let mut totals = vec![Importance::default(); self.genes.len()];
        for (gene, loss) in groves.into_iter().flatten() {
            totals[gene as usize].loss += f64::from(loss);
            totals[gene as usize].used += 1.0;
        }
        let trees = self.trees().count() as f64;
        let mean =
            |total: Importance| Importance { loss: total.loss / trees, used: total.used / trees };
        Ok(totals.into_iter().map(mean).collect())
    }
}

/// The buffers for one tree after another.
#[derive(Default)]
struct Shuffler {
    /// A risk for each sample of the matrix, which is NaN unless the tree left the sample out.
    row: Vec<f64>,
    gatherer: Gatherer,
    counter: PairCounter,
    genes: Vec<u32>,
    /// For each patient who was left out, the one whose value of the shuffled gene they get.
    donors: Vec<u32>,
    /// For each such patient, the [`bit`] of every gene on their way down the tree.
    paths: Vec<u128>,
    risks: Vec<f64>,
}

/// Genes that share a bit only cost a needless descent.
fn bit(gene: u32) -> u128 {
    1 << (gene % u128::BITS)
}

impl Shuffler {
    /// Adds each gene that `tree` uses to `losses`.
    fn measure(
        &mut self,
        forest: &Forest,
        tree: Tree,
        random: &mut Random,
        losses: &mut Vec<(u32, f32)>,
    ) {
        let Self { row, gatherer, counter, genes, donors, paths, risks } = self;
        let (features, samples) = (&forest.features, forest.cohort.samples());
        row.clear();
        row.resize(samples.iter().max().map_or(0, |last| last + 1), f64::NAN);
        paths.clear();
        for &patient in tree.left_out {
            let mut path = 0;
            let leaf = descend(tree.nodes, |gene| {
                path |= bit(gene);
                features.value(gene, patient)
            });
            row[samples[patient as usize]] = f64::from(leaf.mortality);
            paths.push(path);
        }
        let (left_out, intact_risks) = gatherer.gather(&forest.cohort, row);
        let intact = counter.count(left_out, intact_risks).index();

        genes.clear();
        genes.extend(tree.nodes.iter().filter_map(Node::gene));
        genes.sort_unstable();
        genes.dedup();
        tree.left_out.clone_into(donors);
        donors.shuffle(random);
        for &shuffled in &*genes {
            (*intact_risks).clone_into(risks);
            let bit = bit(shuffled);
            for at in (0..paths.len()).filter(|&at| paths[at] & bit != 0) {
                let whose = |gene| if gene == shuffled { donors[at] } else { tree.left_out[at] };
                let leaf = descend(tree.nodes, |gene| features.value(gene, whose(gene)));
                risks[at] = f64::from(leaf.mortality);
            }
            let loss = intact - counter.count(left_out, risks).index();
            // A few patients may hold no pair whose order is known.
            losses.push((shuffled, if loss.is_nan() { 0.0 } else { loss as f32 }));
        }
    }
}
