//! Random survival forests with log-rank splits (Ishwaran et al. 2008).

mod ceiling;
mod comparison;
mod features;
mod grow;
mod importance;
mod predict;
mod screen;
mod selection;
mod split;
mod tree;
mod validation;

pub use comparison::{Accuracy, Trial, compare, misclassification};
pub use features::{can_split, has_gap};
pub use importance::Importance;
pub use predict::Prediction;
pub use selection::{Selection, Selector};
pub use split::{CUTS, SMALLEST_LEAF};
pub use validation::{FOLDS, HeldOut, Validation, concordance_interval, hold_out};

use super::Cohort;
use crate::error::Result;
use crate::job::Job;
use crate::math::Matrix;
use features::{Features, medians};
use grow::{Fate, Grower};
use tree::{Grove, Tree};

const TREES_IN_A_GROVE: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    pub trees: usize,
    /// A node is split while it holds at least twice this many bootstrap draws.
    pub node_size: usize,
    /// The number of random genes that compete at each split.
    pub genes_tried: usize,
}

impl Settings {
    /// The usual settings, except for smaller nodes where those would leave trees of one split.
    pub fn usual(trees: usize, genes: usize, patients: usize) -> Self {
        let genes_tried = (genes as f64).sqrt().ceil() as usize;
        Self { trees, node_size: (patients / 6).clamp(3, 15), genes_tried }
    }
}

/// What a forest learns from.
#[derive(Clone, Copy)]
pub struct Training<'a> {
    pub values: &'a Matrix,
    /// Without strata, and with at least one event.
    pub cohort: &'a Cohort,
    /// The rising times at which survival will be predicted.
    pub horizons: &'a [f64],
    pub settings: Settings,
}

pub struct Forest {
    genes: Vec<usize>,
    /// What stands in for a missing value of each gene: its median in the training patients.
    fill: Vec<f64>,
    cohort: Cohort,
    features: Features,
    horizons: usize,
    groves: Vec<Grove>,
}

impl Forest {
    /// Grows a forest on the rows `genes`. Forests with different `stream`s are independent.
    pub fn grow(training: &Training, genes: &[usize], stream: usize, job: &Job) -> Result<Self> {
        let &Training { values, cohort, horizons, settings } = training;
        let settings = Settings { genes_tried: settings.genes_tried.min(genes.len()), ..settings };
        let fill = medians(values, genes, cohort.samples());
        let features = Features::new(values, genes, cohort.samples(), &fill)?;
        let fates = Fate::of_each(cohort, horizons);
        let scratch = || (Grower::new(&features, &fates, settings), Grove::default());
        let groves =
            job.map_blocks(settings.trees, TREES_IN_A_GROVE, scratch, |(grower, grove), trees| {
                grove.clear();
                for tree in trees {
                    let index = (stream as u64) << 32 | tree as u64;
                    grower.grow(&mut job.random("tree", index), grove);
                }
                grove.clone()
            })?;
        let (genes, cohort, horizons) = (genes.to_vec(), cohort.clone(), horizons.len());
        Ok(Self { genes, fill, cohort, features, horizons, groves })
    }

    /// The rows of the training matrix that the forest reads.
    pub fn genes(&self) -> &[usize] {
        &self.genes
    }

    fn trees(&self) -> impl Iterator<Item = Tree<'_>> {
        self.groves.iter().flat_map(Grove::trees)
    }
}
