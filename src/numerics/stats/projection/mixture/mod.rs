//! Gaussian mixtures with six covariance models, chosen by BIC.

mod agglomerate;
mod em;
mod starts;
mod terms;

use super::{bic, triangle};
use crate::error::Result;
use crate::job::Job;
use crate::math::Matrix;
use crate::math::order::arrange;
use em::Em;
pub use em::Precision;
use starts::starting_partitions;
use terms::Terms;

/// How many of the best fits are tried again from every start.
const FINALISTS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Covariance {
    Spherical,
    Diagonal,
    Full,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Model {
    pub covariance: Covariance,
    /// Whether each group has a covariance matrix of its own.
    pub varies: bool,
}

impl Model {
    pub const ALL: [Self; 6] = [
        Self { covariance: Covariance::Spherical, varies: false },
        Self { covariance: Covariance::Spherical, varies: true },
        Self { covariance: Covariance::Diagonal, varies: false },
        Self { covariance: Covariance::Diagonal, varies: true },
        Self { covariance: Covariance::Full, varies: false },
        Self { covariance: Covariance::Full, varies: true },
    ];

    /// Its position in [`Self::ALL`].
    pub fn position(self) -> usize {
        2 * self.covariance as usize + usize::from(self.varies)
    }

    fn parameters(self, size: usize, groups: usize) -> usize {
        let one = match self.covariance {
            Covariance::Spherical => 1,
            Covariance::Diagonal => size,
            Covariance::Full => triangle(size),
        };
        groups * (size + 1) - 1 + one * if self.varies { groups } else { 1 }
    }

    /// A group with a covariance of its own gets a high likelihood from any few samples that
    /// happen to lie close together or on a plane. With fewer than this, it is not believed.
    fn fewest_members(self, size: usize) -> f64 {
        match (self.varies, self.covariance) {
            (false, _) => 0.0,
            (true, Covariance::Full) => (size + 3) as f64,
            (true, _) => 4.0,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub model: Model,
    pub groups: usize,
    pub parameters: usize,
    /// NaN, like the BIC, if a group collapsed from every start.
    pub log_likelihood: f64,
    pub bic: f64,
    /// False if the fit rests on a group of very few samples, so that it cannot be chosen.
    pub is_credible: bool,
}

pub struct Mixture {
    /// By the number of groups, and then in the order of [`Model::ALL`].
    pub candidates: Vec<Candidate>,
    pub best: Candidate,
    /// One row for each group, the largest first, with each sample's probability of being in it.
    pub probabilities: Matrix,
    /// Each sample's most probable group.
    pub groups: Vec<usize>,
}

impl Mixture {
    pub fn sizes(&self) -> Vec<usize> {
        sizes(&self.groups, self.best.groups)
    }
}

fn sizes(labels: &[usize], groups: usize) -> Vec<usize> {
    (0..groups).map(|group| labels.iter().filter(|&&label| label == group).count()).collect()
}

/// One run of EM.
#[derive(Clone, Copy)]
struct Attempt {
    /// The position among the candidates.
    cell: usize,
    start: usize,
    precision: Precision,
}

/// Fits every model with 1 to `most_groups` groups. No feature may be collinear with the others.
///
/// All are fitted from one start to the `first` precision, the best from every start, and the very
/// best until it has settled.
pub fn choose_mixture(
    features: &Matrix,
    most_groups: usize,
    first: Precision,
    job: &Job,
) -> Result<Mixture> {
    let (size, samples) = (features.rows(), features.columns());
    let (most_groups, models) = (most_groups.min(samples / 2).max(1), Model::ALL.len());
    let terms = Terms::new(features)?;
    let partitions = starting_partitions(features, most_groups, &job.part(0.2))?;
    let run = |em: &mut Em, Attempt { cell, start, precision }: Attempt| -> Result<Candidate> {
        let (groups, model) = (cell / models + 1, Model::ALL[cell % models]);
        let log_likelihood =
            em.fit(model, groups, &partitions[groups - 1][start], precision, job)?;
        let parameters = model.parameters(size, groups);
        let bic = bic(log_likelihood, parameters, samples);
        let has_members = groups == 1 || em.smallest_group() >= model.fewest_members(size);
        let is_credible = has_members && bic.is_finite();
        Ok(Candidate { model, groups, parameters, log_likelihood, bic, is_credible })
    };
    let run_all = |attempts: &[Attempt], share: f64| -> Result<Vec<Candidate>> {
        let each = |em: &mut Em, at: usize| run(em, attempts[at]);
        job.part(share).map(attempts.len(), || Em::new(&terms), each)?.into_iter().collect()
    };
    let cells = most_groups * models;
    let mut attempts: Vec<Attempt> =
        (0..cells).map(|cell| Attempt { cell, start: 0, precision: first }).collect();
    let mut fits = run_all(&attempts, 0.6)?;

    // A fit that collapsed ranks as high as the one with a group fewer, to get its second chance.
    let mut promise: Vec<f64> = Vec::new();
    for (cell, fit) in fits.iter().enumerate() {
        let fewer = cell.checked_sub(models).map_or(f64::NEG_INFINITY, |fewer| promise[fewer]);
        promise.push(if fit.bic.is_nan() { fewer } else { fit.bic });
    }
    let mut ranked: Vec<usize> = (models..cells).collect();
    arrange(&mut ranked, &|a, b| promise[b].total_cmp(&promise[a]));
    // Fits of two groups cost little, and from a poor start they stall far below their peak.
    let pairs = ranked.iter().skip(FINALISTS).filter(|&cell| cell / models == 1);
    for &cell in ranked.iter().take(FINALISTS).chain(pairs) {
        let starts = 0..partitions[cell / models].len();
        attempts.extend(starts.map(|start| Attempt { cell, start, precision: Precision::Close }));
    }
    fits.extend(run_all(&attempts[cells..], 0.15)?);
    let mut candidates = fits[..cells].to_vec();
    for (Attempt { cell, .. }, fit) in attempts.iter().zip(&fits) {
        if fit.bic > candidates[*cell].bic || candidates[*cell].bic.is_nan() {
            candidates[*cell] = *fit;
        }
    }

    let (winner, mut em) = (attempts[position_of_best(fits.iter())], Em::new(&terms));
    let mut best = run(&mut em, Attempt { precision: Precision::Fine, ..winner })?;
    // The longer run may let a group collapse.
    if !best.is_credible {
        best = run(&mut em, winner)?;
    }
    candidates[winner.cell] = best;
    job.advance(0.05)?;

    let groups = best.groups;
    let probabilities = em.probabilities();
    let sizes = sizes(&most_probable(&probabilities), groups);
    let mut order: Vec<usize> = (0..groups).collect();
    arrange(&mut order, &|a, b| sizes[b].cmp(&sizes[a]));
    let probabilities = probabilities.select_rows(&order)?;
    let groups = most_probable(&probabilities);
    Ok(Mixture { best, candidates, probabilities, groups })
}

/// Credible fits come first, and the earlier one wins among those that only rounding sets apart.
fn position_of_best<'a>(candidates: impl Iterator<Item = &'a Candidate>) -> usize {
    let mut best = (0, (false, f64::NEG_INFINITY));
    for (position, candidate) in candidates.enumerate() {
        if (candidate.is_credible, candidate.bic - 1e-6) > best.1 {
            best = (position, (candidate.is_credible, candidate.bic));
        }
    }
    best.0
}

fn most_probable(probabilities: &Matrix) -> Vec<usize> {
    let likeliest = |sample| {
        let best = probabilities.column(sample).enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
        best.map_or(0, |(group, _)| group)
    };
    (0..probabilities.columns()).map(likeliest).collect()
}

/// Hubert and Arabie's agreement of two groupings: 1 if they are the same, about 0 by chance.
pub fn adjusted_rand(first: &[usize], second: &[usize]) -> f64 {
    let pairs_alike = |mut keys: Vec<usize>| {
        keys.sort_unstable();
        keys.chunk_by(|a, b| a == b).map(|same| triangle(same.len() - 1) as f64).sum::<f64>()
    };
    let groups = second.iter().max().map_or(0, |last| last + 1);
    let both = pairs_alike(first.iter().zip(second).map(|(a, b)| a * groups + b).collect());
    let [a, b] = [first, second].map(|labels| pairs_alike(labels.to_vec()));
    let (chance, most) = (a * b / triangle(first.len() - 1) as f64, a.midpoint(b));
    if both == most { 1.0 } else { (both - chance) / (most - chance) }
}
