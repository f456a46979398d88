//! What makes one score for a set from the scores of its genes (Efron and Tibshirani 2007).

use super::Catalogue;
use super::walk::Ranking;
use crate::error::Result;
use crate::job::Job;
use crate::math::moments::{dot, sum};

/// Powers of gene scores stop here, so that their squares can be summed in single precision.
pub(super) const LARGEST: f64 = 1e15;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Mean,
    AbsMean,
    MaxMean,
    Gsea,
    GseaAbs,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Statistic {
    pub kind: Kind,
    /// Gene scores are raised to this. For the two kinds of GSEA, they are then the steps.
    pub power: f64,
    /// Take the exponential of that power. Not for GSEA.
    pub exponential: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct SetScore {
    pub score: f64,
    /// Whether the set went up. `None` for a statistic that ignores the signs of genes.
    pub is_up: Option<bool>,
}

impl Statistic {
    pub const fn new(kind: Kind, power: f64) -> Self {
        Self { kind, power, exponential: false }
    }

    pub fn is_walk(&self) -> bool {
        matches!(self.kind, Kind::Gsea | Kind::GseaAbs)
    }

    pub fn has_direction(&self) -> bool {
        match self.kind {
            Kind::Mean => self.power % 2.0 != 0.0,
            Kind::MaxMean | Kind::Gsea => true,
            Kind::AbsMean | Kind::GseaAbs => false,
        }
    }

    /// An average is taken of the gene scores times each of these, and the larger one wins.
    pub(super) fn signs(&self) -> &'static [f32] {
        if self.has_direction() { &[1.0, -1.0] } else { &[1.0] }
    }

    /// `basis` says how often each gene counts in the mean and spread that standardise an average.
    pub(super) fn scores(
        &self,
        genes: &[f64],
        catalogue: &Catalogue,
        basis: &[f64],
        job: &Job,
    ) -> Result<Vec<SetScore>> {
        if self.is_walk() {
            let ranking = Ranking::new(genes, self.has_direction(), self.power);
            return job.map(catalogue.sets(), Vec::new, |positions, set| {
                let walk = ranking.walk(catalogue.members(set), positions);
                let is_up = self.has_direction().then(|| walk.is_up());
                SetScore { score: walk.peak(is_up != Some(false)).height, is_up }
            });
        }
        let sides: Vec<Vec<f64>> =
            self.signs().iter().map(|&sign| self.standardized(genes, sign.into(), basis)).collect();
        let of_set = |_: &mut (), set: usize| {
            let members = catalogue.members(set);
            let size = members.len() as f64;
            let divisor = if self.kind == Kind::MaxMean { size } else { size.sqrt() };
            let [up, down] = [&sides[0], &sides[sides.len() - 1]]
                .map(|side| members.iter().map(|&gene| side[gene as usize]).sum::<f64>() / divisor);
            let is_up = self.has_direction().then_some(up >= down);
            SetScore { score: if up >= down { up } else { -down }, is_up }
        };
        job.map(catalogue.sets(), || (), of_set)
    }

    fn standardized(&self, genes: &[f64], sign: f64, basis: &[f64]) -> Vec<f64> {
        let transform = |score: f64| {
            let size = if self.power == 1.0 { score.abs() } else { score.abs().powf(self.power) };
            match self.kind {
                Kind::MaxMean if score <= 0.0 => 0.0,
                Kind::Mean if self.has_direction() => size.min(LARGEST).copysign(score),
                _ => size.min(LARGEST),
            }
        };
        let mut values: Vec<f64> = genes.iter().map(|score| transform(sign * score)).collect();
        if self.exponential {
            // Standardising undoes any factor, so the largest can be made 1 against overflow.
            let counted = values.iter().zip(basis).filter(|(_, count)| **count > 0.0);
            let top = counted.fold(-LARGEST, |top, (&value, _)| top.max(value));
            values.iter_mut().for_each(|value| *value = (*value - top).min(0.0).exp());
        }
        let count = sum(basis);
        let mean = dot(&values, basis) / count;
        let squares: f64 = values.iter().zip(basis).map(|(x, n)| n * (x - mean).powi(2)).sum();
        let deviation = (squares / (count - 1.0)).sqrt();
        let scale = if deviation > 1e-12 * mean.abs() { deviation.recip() } else { 0.0 };
        values.iter().map(|value| (value - mean) * scale).collect()
    }
}
