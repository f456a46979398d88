//! The choice of beta by cross-validation: one value for all genes.

use std::f64::consts::TAU;

use super::{Estimate, Robust};
use crate::error::Result;
use crate::job::Job;
use crate::stats::differential::groups::{Sides, filled};
use crate::stats::differential::moderation::Prior;

const CANDIDATES: [f64; 7] = [0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5];
const FOLDS: usize = 5;
/// Each fold needs a sample from each group.
pub const FEWEST_TO_VALIDATE: usize = FOLDS;
const SAMPLED_GENES: usize = 1000;

/// The candidate whose fits best predict values that were held out, on evenly spaced genes.
pub fn cross_validate_beta(robust: &Robust, job: &Job) -> Result<f64> {
    let plain = robust.each_gene(&job.part(0.1), &|sides, _, _| Estimate::ordinary(sides))?;
    let prior = robust.prior(&plain);
    let step = plain.len() / SAMPLED_GENES + 1;
    let scratch = <(Sides, Sides, Vec<f64>)>::default;
    let losses = job.part(0.9).map(plain.len().div_ceil(step), scratch, |buffers, index| {
        let (gene, (sides, training, scratch)) = (index * step, buffers);
        let has_values = robust.groups.read(robust.values.row(gene), sides)
            && filled(sides).all(|(_, values)| values.len() >= FOLDS);
        let losses = has_values.then(|| held_out_losses(sides, training, scratch, &prior, gene));
        losses.filter(|losses| losses.iter().all(|loss| loss.is_finite()))
    })?;
    let total = |candidate: usize| losses.iter().flatten().map(|all| all[candidate]).sum::<f64>();
    let best = (0..CANDIDATES.len()).min_by(|&a, &b| total(a).total_cmp(&total(b)));
    let is_informed = losses.iter().any(Option::is_some);
    Ok(best.filter(|_| is_informed).map_or(super::USUAL_BETA, |best| CANDIDATES[best]))
}

/// The divergence at beta = 0.5 of each candidate's fits from the held-out values, up to a constant.
fn held_out_losses(
    sides: &Sides,
    training: &mut Sides,
    scratch: &mut Vec<f64>,
    prior: &Prior,
    gene: usize,
) -> [f64; CANDIDATES.len()] {
    let mut losses = [0.0; CANDIDATES.len()];
    // The loss has units. In those of the gene's own spread, quiet genes do not outvote the others.
    let unit = Estimate::ordinary(sides).moderated(prior, gene);
    for fold in 0..FOLDS {
        for (kept, values) in training.iter_mut().zip(sides) {
            kept.clear();
            kept.extend((0..values.len()).filter(|at| at % FOLDS != fold).map(|at| values[at]));
        }
        let start = Estimate::resistant(training, scratch);
        for (loss, beta) in losses.iter_mut().zip(CANDIDATES) {
            let fit = start.reweigh(training, beta, |estimate| estimate.moderated(prior, gene));
            let variance = fit.moderated(prior, gene);
            let root_peak = (TAU * variance / unit).powf(-0.25);
            for (side, values) in filled(sides) {
                for value in values.iter().skip(fold).step_by(FOLDS) {
                    let root_density =
                        (-0.25 * (value - fit.centres[side]).powi(2) / variance).exp();
                    *loss += root_peak * (1.5_f64.powf(-1.5) - 2.0 * root_density);
                }
            }
        }
    }
    losses
}
