//! The number of genes that limma finds in each window, and whether strata differ in it.

use std::ops::Range;

use wide::{f64x4, f64x8};

use super::adjust::share_at_least;
use super::moments::{Moments, Sums};
use super::tiles::{WIDTH, padded};
use super::{Arrangements, Windows};
use crate::error::Result;
use crate::job::Job;
use crate::math::bits::set_bits;
use crate::math::moments::{add_lanes, mean};
use crate::math::tail::{normal_quantile, t_two_sided};
use crate::math::{Matrix, lanes};
use crate::stats::differential::moderation::Prior;

/// Where every variance exceeds this share of their mean, the prior's floor cannot act.
const CLEAR_OF_FLOOR: f64 = 2e-5;

#[derive(Clone, Copy)]
pub struct Counter<'a> {
    pub values: &'a Matrix,
    pub times: &'a [f64],
    /// The number of pairs in a window.
    pub size: usize,
    pub false_discovery_rate: f64,
}

pub struct Curve {
    /// Over the stratum's own pairs.
    pub windows: Windows,
    /// For each window, the genes found lower in cases and those found higher.
    pub found: Vec<[usize; 2]>,
    /// For each gene, the number of windows in which it is found.
    pub windows_of_gene: Vec<u32>,
}

impl Curve {
    /// The genes found in at least one window.
    pub fn total(&self) -> usize {
        self.windows_of_gene.iter().filter(|&&windows| windows > 0).count()
    }
}

impl Counter<'_> {
    /// The curve of the pairs that have this `label`, of which there must be at least two.
    pub fn curve(&self, labels: &[u32], label: u32, job: &Job) -> Result<Curve> {
        let members: Vec<usize> = (0..labels.len()).filter(|&pair| labels[pair] == label).collect();
        let times: Vec<f64> = members.iter().map(|&pair| self.times[pair]).collect();
        let (windows, genes) = (Windows::new(&times, self.size), self.values.columns());
        let (mut moments, mut test) = (Moments::new(genes), Moderated::default());
        let (mut found, mut windows_of_gene) = (Vec::new(), vec![0; genes]);
        for (leaving, entering) in windows.steps() {
            let rows =
                |range: Range<usize>| members[range].iter().map(|&pair| self.values.row(pair));
            moments.slide(rows(leaving), rows(entering));
            let mut by_sign = [0; 2];
            for &(_, gene) in test.find(&moments, self.false_discovery_rate) {
                by_sign[usize::from(moments.sum(gene) > 0.0)] += 1;
                windows_of_gene[gene] += 1;
            }
            found.push(by_sign);
            job.advance(1.0 / windows.count() as f64)?;
        }
        Ok(Curve { windows, found, windows_of_gene })
    }

    /// For each arrangement, the total of the pairs labelled 1, less that of the pairs labelled 0
    /// if it is to be a `difference`.
    pub fn totals(&self, all: &Arrangements, difference: bool, job: &Job) -> Result<Vec<f64>> {
        let totals = job.map(all.count(), Vec::new, |labels, index| {
            all.fill(index, job, labels);
            let total = |label| Ok(self.curve(labels, label, &job.part(0.0))?.total() as f64);
            Ok(total(1)? - if difference { total(0)? } else { 0.0 })
        });
        totals?.into_iter().collect()
    }
}

/// Twice the smaller tail of `observed` among itself and the `others`.
pub fn two_sided(observed: f64, others: &[f64]) -> f64 {
    let tail = |sign: f64| {
        share_at_least(sign * observed, others.iter().chain([&observed]).map(|value| sign * value))
    };
    (2.0 * tail(1.0).min(tail(-1.0))).min(1.0)
}

/// limma's one-sample test, which works out only the few p-values that decide the count.
#[derive(Default)]
struct Moderated {
    variances: Vec<f64>,
    /// The square of a gene's moderated t, and the gene.
    candidates: Vec<(f64, usize)>,
}

impl Moderated {
    /// The genes that Benjamini and Hochberg's rule accepts.
    fn find(&mut self, moments: &Moments, rate: f64) -> &[(f64, usize)] {
        let (pairs, df) = (moments.count() as f64, moments.count() as f64 - 1.0);
        moments.variances(&mut self.variances);
        let (prior, genes) = (self.prior(df), self.variances.len());
        // The posterior variance is linear in the gene's own.
        let base = prior.squeeze(0, 0.0, df);
        let slope = prior.squeeze(0, 1.0, df) - base;
        let bar = |left: usize| rate * left as f64 / genes as f64;
        // Dropping genes lowers the bar for the rest, until all that are left pass it. The normal
        // law, whose tails are lighter, drops most of them without a p-value or a sort.
        let too_small = |left: usize| normal_quantile(bar(left) / 2.0).powi(2);

        let least = too_small(genes) * pairs;
        let variances = &self.variances;
        let scored = |gene: usize| {
            (moments.sum(gene).powi(2) / (pairs * (base + slope * variances[gene])), gene)
        };
        let large = |sums: &Sums, own: f64x8| {
            let bar = own * (least * slope) + least * base;
            u64::from((sums.values * sums.values).simd_gt(bar).to_bitmask())
        };
        let (whole, rest) = variances.as_chunks::<WIDTH>();
        self.candidates.clear();
        for (block, (tiles, own)) in moments.tiles().chunks(8).zip(whole.chunks(8)).enumerate() {
            let tiles = tiles.iter().zip(own).rev();
            let bits = tiles.fold(0, |bits, (sums, &own)| bits << WIDTH | large(sums, own.into()));
            self.candidates.extend(set_bits(bits).map(|lane| scored(8 * WIDTH * block + lane)));
        }
        if let Some(last) = moments.tiles().get(whole.len()) {
            let lanes = set_bits(large(last, padded(rest))).take_while(|&lane| lane < rest.len());
            self.candidates.extend(lanes.map(|lane| scored(WIDTH * whole.len() + lane)));
        }
        let (mut before, mut count) = (genes, self.candidates.len());
        while count > 0 && count < before - before / 8 {
            let least = too_small(count);
            before = std::mem::take(&mut count);
            for at in 0..before {
                self.candidates[count] = self.candidates[at];
                count += usize::from(self.candidates[count].0 > least);
            }
        }
        self.candidates[..count].sort_unstable_by_key(|(square, _)| square.to_bits());

        let p_value =
            |square: f64| t_two_sided(square.sqrt(), (df + prior.df).min(df * genes as f64));
        let mut left = &self.candidates[..count];
        loop {
            match left.partition_point(|&(square, _)| p_value(square) > bar(left.len())) {
                0 => return left,
                failed => left = &left[failed..],
            }
        }
    }

    fn prior(&self, df: f64) -> Prior {
        let (variances, typical) = (&self.variances, mean(&self.variances));
        let floor = f64x4::splat(CLEAR_OF_FLOOR * typical);
        // Less that of the typical, a logarithm is small and its square loses no digits. The padding
        // then adds nothing.
        let (fours, rest) = variances.as_chunks::<4>();
        let last: [f64; 4] = std::array::from_fn(|lane| rest.get(lane).copied().unwrap_or(typical));
        let (mut near_floor, mut sum, mut squares) = (f64x4::ZERO, f64x4::ZERO, f64x4::ZERO);
        let shift = lanes::ln(f64x4::splat(typical));
        for part in [fours, &[last]] {
            for &own in part {
                let log = lanes::ln(own.into()) - shift;
                near_floor |= f64x4::from(own).simd_le(floor);
                sum += log;
                squares += log * log;
            }
        }
        if variances.len() < 3 || near_floor.any() {
            return Prior::fit(variances, &vec![df; variances.len()], None);
        }
        // The fit sees only the mean and variance of the logarithms, which two genes can stand for.
        let (genes, sum) = (variances.len() as f64, add_lanes(sum));
        let spread = (add_lanes(squares) - sum * sum / genes).max(0.0) / (genes - 1.0);
        let (centre, gap) = (shift.to_array()[0] + sum / genes, (spread / 2.0).sqrt());
        match Prior::fit(&[(centre - gap).exp(), (centre + gap).exp()], &[df; 2], None) {
            prior if prior.df.is_infinite() => Prior { variances: vec![typical], ..prior },
            prior => prior,
        }
    }
}
