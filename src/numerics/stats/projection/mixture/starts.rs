//! The partitions from which EM starts.

use super::agglomerate::agglomerate;
use crate::error::Result;
use crate::job::Job;
use crate::math::Matrix;
use crate::math::order::average_ranks;
use crate::stats::cluster::{Distance, Distances, Linkage, Tree};

/// The trees cost the square of their samples, so larger cohorts are thinned evenly to this.
const MOST_IN_TREES: usize = 2_000;

/// For each number of groups from 1, a few ways to label every sample.
///
/// Ward's tree suits round groups and the model-based one long ones. One feature is cut at its
/// quantiles instead of the latter.
pub fn starting_partitions(
    features: &Matrix,
    most_groups: usize,
    job: &Job,
) -> Result<Vec<Vec<Vec<usize>>>> {
    let (points, samples) = (features.transposed()?, features.columns());
    let count = samples.min(MOST_IN_TREES);
    let chosen: Vec<usize> = (0..count).map(|step| step * samples / count).collect();
    let thinned = points.select_rows(&chosen)?;
    let model_based =
        (features.rows() > 1).then(|| agglomerate(&thinned, &job.part(0.7))).transpose()?;
    let distances = Distances::between_rows(thinned, Distance::Euclidean, &job.part(0.3))?;
    let ward = Tree::grow(distances, Linkage::Ward);
    let mut by_value = Vec::new();
    average_ranks(features.row(0), &mut by_value, &mut vec![0.0; samples]);

    let partitions = |groups: usize| {
        let cut = |tree: &Tree| extend(&points, &chosen, tree.cut(groups).clusters, groups);
        let first = model_based.as_ref().map(cut).unwrap_or_else(|| {
            let mut labels = vec![0; samples];
            for (rank, &sample) in by_value.iter().enumerate() {
                labels[sample as usize] = (rank * groups / (samples - 1)).min(groups - 1);
            }
            labels
        });
        let mut both = vec![first, cut(&ward)];
        both.dedup();
        both
    };
    Ok((1..=most_groups).map(partitions).collect())
}

/// Gives the samples that were not `chosen` the label of the nearest group's mean.
fn extend(points: &Matrix, chosen: &[usize], labels: Vec<usize>, groups: usize) -> Vec<usize> {
    if chosen.len() == points.rows() {
        return labels;
    }
    let mut means = vec![(0.0, vec![0.0; points.columns()]); groups];
    for (&sample, &label) in chosen.iter().zip(&labels) {
        let (count, mean) = &mut means[label];
        *count += 1.0;
        mean.iter_mut().zip(points.row(sample)).for_each(|(mean, x)| *mean += (x - *mean) / *count);
    }
    let label = |sample: usize| {
        let distance = |group: usize| -> f64 {
            means[group].1.iter().zip(points.row(sample)).map(|(m, x)| (m - x) * (m - x)).sum()
        };
        let nearest = || (0..groups).min_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        chosen.binary_search(&sample).map_or_else(|_| nearest().unwrap_or(0), |at| labels[at])
    };
    (0..points.rows()).map(label).collect()
}
