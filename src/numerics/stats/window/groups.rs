//! Curve groups (Lund et al. 2016): genes sorted by the order of their means in three periods.

use wide::f64x8;

use super::Arrangements;
use super::adjust::Adjusted;
use super::moments::{Moments, Sums};
use super::tiles::{WIDTH, for_each_tile};
use crate::error::Result;
use crate::job::Job;
use crate::math::Matrix;
use crate::math::bits::set_bits;
use crate::math::moments::{mean, variance};
use crate::math::tail::t_two_sided;

/// Each group's periods, from the lowest mean to the highest.
pub const ORDERS: [[usize; 3]; 6] =
    [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

/// The size of each group, and their sum.
const COUNTS: usize = ORDERS.len() + 1;

/// The pairs that a period needs, in each stratum that is looked at by itself.
pub const FEWEST_IN_PERIOD: usize = 2;

/// A pooled variance below this is the rounding error of zero.
const NO_VARIANCE: f64 = 1e-12;

/// The arrangements that share one reading of the matrix.
const BATCH: usize = 64;

#[derive(Clone, Copy, Debug)]
pub struct GeneCurve {
    pub means: [f64; 3],
    /// Student's t of the highest period against the lowest; NaN if neither has any spread.
    pub t: f64,
    /// The index into [`ORDERS`], if `t` is large enough.
    pub group: Option<usize>,
}

/// Sorts genes into groups, for periods that always have the same numbers of pairs.
pub struct Sorter<'a> {
    values: &'a Matrix,
    sizes: [f64; 3],
    per_pair: [f64; 3],
    /// By the period that lies between the other two: the sum of squares that these have to pass,
    /// and the multiple of it that their squared gap has to.
    bars: [(f64, f64); 3],
}

/// The pairs of each period.
type Members = [Vec<usize>; 3];

/// Masks with a bit for each gene of a tile.
struct Shapes {
    /// Whether the mean rises or stays: from period 0 to 1, from 1 to 2, and from 0 to 2.
    rises: [u32; 3],
    in_a_group: u32,
}

impl Shapes {
    /// The index into [`ORDERS`].
    fn order(&self, lane: usize) -> usize {
        let [a, b, c] = self.rises.map(|bits| (bits >> lane) as usize & 1);
        [5, 4, 3, 0, 0, 1, 2, 0][a + 2 * b + 4 * c]
    }
}

impl<'a> Sorter<'a> {
    /// A gene joins a group if its p-value is below `threshold`. Periods above 2 take no part.
    pub fn new(values: &'a Matrix, periods: &[u32], threshold: f64) -> Self {
        let sizes = members(periods).map(|pairs| pairs.len() as f64);
        let bars = [(1, 2), (0, 2), (0, 1)].map(|(one, other)| {
            let (n, m) = (sizes[one], sizes[other]);
            let df = n + m - 2.0;
            (NO_VARIANCE * df, critical_t(threshold, df).powi(2) * (n + m) / (n * m * df))
        });
        Self { values, sizes, per_pair: sizes.map(f64::recip), bars }
    }

    pub fn sort(&self, periods: &[u32]) -> Vec<GeneCurve> {
        let (members, mut genes) = (members(periods), Vec::new());
        for_each_tile(self.values, 0..periods.len(), &Job::unwatched(0), &mut |_, tile| {
            let shapes = self.shapes(tile, &members);
            let centred = [0, 1, 2].map(|period| self.centred(tile, &members, period));
            genes.extend((0..WIDTH).map(|lane| {
                let means = centred.map(|(means, _)| means.to_array()[lane]);
                let order = shapes.order(lane);
                let [low, _, high] = ORDERS[order].map(|at| {
                    let size = self.sizes[at];
                    (size, means[at], centred[at].1.to_array()[lane] / (size - 1.0))
                });
                let group = (shapes.in_a_group >> lane & 1 == 1).then_some(order);
                GeneCurve { means, t: student_t(low, high), group }
            }));
        });
        genes.truncate(self.values.columns());
        genes
    }

    /// Tests the number of genes in each group, and then in all, against shuffled periods.
    pub fn test_sizes(&self, periods: &Arrangements, job: &Job) -> Result<Adjusted> {
        let count = |(): &mut (), batch: &[Vec<u32>], rows: &mut [f32], job: &Job| {
            let members: Vec<Members> = batch.iter().map(|periods| members(periods)).collect();
            let mut sizes = vec![[0_u32; COUNTS]; batch.len()];
            for_each_tile(self.values, 0..self.values.rows(), job, &mut |_, tile| {
                for (members, sizes) in members.iter().zip(&mut sizes) {
                    let shapes = self.shapes(tile, members);
                    for lane in set_bits(shapes.in_a_group.into()) {
                        sizes[shapes.order(lane)] += 1;
                        sizes[ORDERS.len()] += 1;
                    }
                }
            });
            rows.iter_mut().zip(sizes.as_flattened()).for_each(|(cell, &size)| *cell = size as f32);
            job.advance(1.0)
        };
        let sizes = periods.tabulate(BATCH, COUNTS, job, || (), count)?;
        Adjusted::new(&sizes, COUNTS, &[1.0], &job.part(0.0))
    }

    #[inline(always)]
    fn centred(&self, tile: &[f64x8], members: &Members, period: usize) -> (f64x8, f64x8) {
        Sums::over(tile, &members[period]).centred(self.per_pair[period])
    }

    #[inline(never)]
    fn shapes(&self, tile: &[f64x8], members: &Members) -> Shapes {
        let first = self.centred(tile, members, 0);
        let second = self.centred(tile, members, 1);
        let third = self.centred(tile, members, 2);
        let [a, pass_2] = compare(first, second, self.bars[2]);
        let [b, pass_0] = compare(second, third, self.bars[0]);
        let [c, pass_1] = compare(first, third, self.bars[1]);
        // Each test counts for the genes whose middle period it leaves out.
        let in_a_group = (pass_0 & (a ^ c)) | (pass_1 & !(a ^ b)) | (pass_2 & (b ^ c));
        Shapes { rises: [a, b, c], in_a_group }
    }
}

/// Masks of the genes whose mean does not fall, and of those that pass the t test.
#[inline(always)]
fn compare(from: (f64x8, f64x8), to: (f64x8, f64x8), (floor, factor): (f64, f64)) -> [u32; 2] {
    let (gap, squares) = (to.0 - from.0, from.1 + to.1);
    let passes = (gap * gap).simd_gt(squares * factor) & squares.simd_gt(f64x8::splat(floor));
    [from.0.simd_le(to.0).to_bitmask(), passes.to_bitmask()]
}

fn members(periods: &[u32]) -> Members {
    [0, 1, 2].map(|period| (0..periods.len()).filter(|&pair| periods[pair] == period).collect())
}

pub struct StrataTest {
    /// Stratum 1 against stratum 0, by the stratum that chose the genes, then group, then period.
    pub t: Vec<f64>,
    /// Of the size of `t`.
    pub adjusted: Adjusted,
}

/// Chooses each group's genes in one stratum, averages their standardised values in each pair, and
/// compares the strata in each period. Strata may only be shuffled within periods.
pub fn compare_strata(
    values: &Matrix,
    periods: &[u32],
    strata: &Arrangements,
    threshold: f64,
    job: &Job,
) -> Result<StrataTest> {
    let mut all = Moments::new(values.columns());
    (0..values.rows()).for_each(|pair| all.add(values.row(pair)));
    // A gene's mean cancels between the strata, so only its spread has to be taken out.
    let mut scales = Vec::new();
    all.variances(&mut scales);
    scales.iter_mut().for_each(|own| *own = own.max(NO_VARIANCE).sqrt().recip());
    let sorters = [0, 1].map(|stratum| {
        Sorter::new(values, &periods_within(periods, strata.observed(), stratum), threshold)
    });

    let (pairs, width) = (values.rows(), 2 * ORDERS.len() * 3);
    let test = |(): &mut (), batch: &[Vec<u32>], t: &mut [f64], job: &Job| {
        let within = |labels| [0, 1].map(|own| members(&periods_within(periods, labels, own)));
        let members: Vec<[Members; 2]> = batch.iter().map(|labels| within(labels)).collect();
        // By arrangement, choosing stratum, group and pair.
        let mut sums = vec![0.0; batch.len() * 2 * ORDERS.len() * pairs];
        let mut scaled = vec![0.0; WIDTH * pairs];
        for_each_tile(values, 0..pairs, job, &mut |first, tile| {
            for (lane, (gene, scale)) in scaled.chunks_mut(pairs).zip(&scales[first..]).enumerate()
            {
                gene.iter_mut().zip(tile).for_each(|(to, own)| *to = own.as_array()[lane] * scale);
            }
            for (choice, members) in members.as_flattened().iter().enumerate() {
                let shapes = sorters[choice % 2].shapes(tile, members);
                for lane in set_bits(shapes.in_a_group.into()) {
                    let group = choice * ORDERS.len() + shapes.order(lane);
                    add(&mut sums[group * pairs..][..pairs], &scaled[lane * pairs..][..pairs]);
                }
            }
        });
        let mut side = Vec::new();
        for (group, sums) in sums.chunks(pairs).enumerate() {
            for period in 0..3 {
                let [first, second] = members[group / (2 * ORDERS.len())].each_ref().map(|own| {
                    side.clear();
                    side.extend(own[period].iter().map(|&pair| sums[pair]));
                    (side.len() as f64, mean(&side), variance(&side))
                });
                t[3 * group + period] = student_t(first, second);
            }
        }
        job.advance(1.0)
    };
    let t = strata.tabulate(BATCH, width, job, || (), test)?;
    let sizes: Vec<f32> = t.iter().map(|t| t.abs() as f32).collect();
    let adjusted = Adjusted::new(&sizes, width, &[1.0], &job.part(0.0))?;
    Ok(StrataTest { t: t[..width].to_vec(), adjusted })
}

#[inline(always)]
fn add(sums: &mut [f64], values: &[f64]) {
    let ((sums, last_sums), (values, last)) = (sums.as_chunks_mut(), values.as_chunks());
    for (sum, &own) in sums.iter_mut().zip(values) {
        *sum = (f64x8::from(*sum) + f64x8::from(own)).to_array();
    }
    last_sums.iter_mut().zip(last).for_each(|(sum, own)| *sum += own);
}

/// The periods of one stratum's pairs, and one that takes no part for the others.
pub fn periods_within(periods: &[u32], strata: &[u32], stratum: u32) -> Vec<u32> {
    periods
        .iter()
        .zip(strata)
        .map(|(&period, &own)| if own == stratum { period } else { 3 })
        .collect()
}

/// The second against the first, each given by its size, mean and variance.
fn student_t(first: (f64, f64, f64), second: (f64, f64, f64)) -> f64 {
    let (n, m) = (first.0, second.0);
    let pooled = ((n - 1.0) * first.2 + (m - 1.0) * second.2) / (n + m - 2.0);
    let error = (pooled * (n + m) / (n * m)).sqrt();
    if pooled > NO_VARIANCE { (second.1 - first.1) / error } else { f64::NAN }
}

/// The t with this two-sided p-value, by bisection.
fn critical_t(p_value: f64, df: f64) -> f64 {
    let (mut low, mut high) = (0.0_f64, 1e6);
    for _ in 0..70 {
        let middle = low.midpoint(high);
        *(if t_two_sided(middle, df) > p_value { &mut low } else { &mut high }) = middle;
    }
    high
}
