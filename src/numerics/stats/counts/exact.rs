//! edgeR's exact test for two groups (Robinson and Smyth 2008).

use super::dispersion::{DispersionCache, Dispersions, intercept_only};
use super::glm::{fit_genes, gather};
use super::{CountMatrix, is_count};
use crate::error::{Result, refuse};
use crate::job::Job;
use crate::math::moments::mean;
use crate::math::special::ln_gamma;
use crate::math::tail::{GammaTails, beta_lower, normal_quantile};
use crate::stats::differential::{Design, Test, TwoGroups};

/// With more reads than this in both groups, a beta law stands in for the sum of their chances.
const MANY_READS: f64 = 900.0;

pub struct ExactTests {
    /// The statistic is the normal deviate with the same p-value and the sign of the change.
    pub tests: Vec<Test>,
    pub dispersions: Dispersions,
}

/// Tests each gene at its tagwise dispersion. Pairs are refused.
pub fn exact_tests(
    matrix: CountMatrix,
    groups: &TwoGroups,
    cache: &DispersionCache,
    job: &Job,
) -> Result<ExactTests> {
    if groups.paired {
        refuse!(
            "edgeR's exact test cannot honour pairs. Use its quasi-likelihood test, which can."
        );
    }
    let mut samples = [&groups.reference[..], &groups.compared].concat();
    samples.sort_unstable();
    let is_compared: Vec<bool> = samples.iter().map(|s| groups.compared.contains(s)).collect();
    let design = Design { samples, ..Design::of_two_groups(&is_compared) };
    let (dispersions, _) = cache.estimate(matrix, &design, &job.part(0.3))?;
    let (tagwise, quick) = (&dispersions.tagwise, job.part(0.02));
    let effects = fit_genes(matrix, &design, 1, &quick, &|glm, genes, results| {
        glm.fold_changes(1, gather(tagwise, genes), results);
    })?;
    let rates = fit_genes(matrix, &intercept_only(&design), 1, &quick, &|glm, genes, results| {
        results[0] = glm.common_log_rate(gather(tagwise, genes));
    })?;

    let log_sizes: Vec<f64> = design.samples.iter().map(|&s| matrix.sizes[s].ln()).collect();
    let typical_size = mean(&log_sizes).exp();
    let test = |row: &mut Vec<f64>, gene: usize| {
        let (effect, rate) = (effects.row(gene)[0], rates.row(gene)[0].exp());
        if effect.is_nan() {
            return Test::untested(effect);
        }
        (matrix.read)(gene, row);
        let typical = Law::new(rate * typical_size, tagwise[gene]);
        let totals = [&groups.reference, &groups.compared].map(|samples| {
            let mut total = Total { samples: 0.0, reads: 0.0 };
            for &sample in samples.iter().filter(|&&sample| is_count(row[sample])) {
                let own = Law::new(rate * matrix.sizes[sample], tagwise[gene]);
                total.reads += own.same_quantile(row[sample], &typical);
                total.samples += 1.0;
            }
            total
        });
        let p_value = (2.0 * smaller_tail(totals, tagwise[gene])).min(1.0);
        let deviate = normal_quantile(p_value.max(1e-300) / 2.0);
        Test { statistic: deviate.copysign(effect), p_value, ..Test::untested(effect) }
    };
    let tests = job.part(0.66).map(matrix.genes, || vec![0.0; matrix.sizes.len()], test)?;
    Ok(ExactTests { tests, dispersions })
}

/// A negative binomial law.
struct Law {
    mean: f64,
    /// The variance over the mean.
    scale: f64,
    /// Of the gamma law with the same mean and variance, in units of `scale`.
    gamma: GammaTails,
}

impl Law {
    fn new(mean: f64, dispersion: f64) -> Self {
        let scale = 1.0 + dispersion * mean;
        Self { mean, scale, gamma: GammaTails::new(mean / scale) }
    }

    /// The count that is as extreme under `other`: the mean of a normal and a gamma approximation.
    fn same_quantile(&self, count: f64, other: &Self) -> f64 {
        let stretch = (other.mean * other.scale / (self.mean * self.scale)).sqrt();
        let by_normal = other.mean + (count - self.mean) * stretch;
        by_normal.midpoint(other.scale * self.gamma.same_quantile(count / self.scale, &other.gamma))
    }
}

/// A group's reads, had all libraries been of one size.
#[derive(Clone, Copy)]
struct Total {
    samples: f64,
    reads: f64,
}

/// The chance, given the reads of both groups, that the one with fewer a sample has so few.
fn smaller_tail([first, second]: [Total; 2], dispersion: f64) -> f64 {
    let whole = |total: Total| total.reads.round().max(0.0);
    let balance = whole(first) * second.samples - whole(second) * first.samples;
    let (low, high) = if balance < 0.0 { (first, second) } else { (second, first) };
    if whole(low).min(whole(high)) > MANY_READS {
        let reads = low.reads + high.reads;
        let shape = 1.0 / ((low.samples + high.samples) / reads + dispersion);
        let tail = |a: Total, b: Total| {
            beta_lower(a.samples * shape, b.samples * shape, (a.reads + 0.5) / reads)
        };
        tail(low, high).min(tail(high, low))
    } else if balance == 0.0 {
        0.5
    } else {
        let shapes = (low.samples / dispersion, high.samples / dispersion);
        beta_binomial_lower(whole(low), whole(low) + whole(high), shapes)
    }
}

/// P(X ≤ `hits`) in `trials`, for `hits` below the mean, summed from there downwards.
fn beta_binomial_lower(hits: f64, trials: f64, (a, b): (f64, f64)) -> f64 {
    let ln_ways =
        |count: f64, shape: f64| ln_gamma(count + shape) - ln_gamma(shape) - ln_gamma(count + 1.0);
    let ln_last = ln_ways(hits, a) + ln_ways(trials - hits, b) - ln_ways(trials, a + b);
    let (mut count, mut term, mut total) = (hits, 1.0, 1.0);
    while count > 0.0 && term > 1e-17 * total {
        let others = trials - count;
        term *= count * (others + b) / ((count - 1.0 + a) * (others + 1.0));
        total += term;
        count -= 1.0;
    }
    (ln_last + f64::ln(total)).exp()
}
