//! Permutation p-values for many dependent cells, adjusted by the largest standardised cell.

use crate::error::Result;
use crate::job::Job;
use crate::math::moments::{mean, variance};
use crate::math::order::{quantile, sort};

/// Statistics that differ by less than this share count as ties. They have single precision, and
/// data with few decimals give the same sum in many ways.
const TIE: f64 = 1e-6;

/// All NaN if the observed statistic is.
#[derive(Clone, Copy, Debug)]
pub struct Cell {
    pub observed: f64,
    /// The mean over all arrangements.
    pub expected: f64,
    /// The middle 95% of the arrangements.
    pub usual: (f64, f64),
    /// Standard deviations from `expected`, towards the extreme side. NaN if nothing varies.
    pub z: f64,
    pub p_value: f64,
    pub adjusted_p_value: f64,
}

#[derive(Clone, Debug)]
pub struct Adjusted {
    pub cells: Vec<Cell>,
    /// The cell with the smallest adjusted p-value and then the largest `z`, unless no arrangement
    /// changes any.
    pub strongest: Option<usize>,
}

impl Adjusted {
    /// `statistics` has a row for each arrangement, the observed one first, and a column for each
    /// cell. An arrangement that leaves a cell undefined has NaN there, and does not count for it.
    /// `signs` repeats along the cells: 1 where large is extreme, and -1 where small is.
    pub fn new(statistics: &[f32], width: usize, signs: &[f64], job: &Job) -> Result<Self> {
        let sign = |cell: usize| signs[cell % signs.len()];
        let described = job.map(width, Vec::new, |values: &mut Vec<f64>, cell| {
            let column = statistics[cell..].iter().step_by(width).map(|&value| f64::from(value));
            values.clear();
            values.extend(column.filter(|value| !value.is_nan()));
            describe(statistics[cell].into(), values, sign(cell))
        })?;
        let largest = |row: &[f32]| {
            let z = |(&value, (cell, factor)): (&f32, &(Cell, f64))| {
                (f64::from(value) - cell.expected) * factor
            };
            row.iter().zip(&described).map(z).fold(f64::NEG_INFINITY, f64::max)
        };
        let of_row = |(): &mut (), row: usize| largest(&statistics[row * width..][..width]);
        let mut maxima = job.part(0.0).map(statistics.len() / width, || (), of_row)?;
        sort(&mut maxima);

        let adjust = |&(cell, factor): &(Cell, f64)| {
            let bar = cell.z - TIE * (cell.observed * factor).abs() - 1e-9;
            let smaller = maxima.partition_point(|&largest| largest < bar);
            let share = (maxima.len() - smaller) as f64 / maxima.len() as f64;
            Cell { adjusted_p_value: share.max(cell.p_value), ..cell }
        };
        let undefined = |cell: Cell| {
            let (none, usual) = (f64::NAN, (f64::NAN, f64::NAN));
            Cell { expected: none, usual, p_value: none, adjusted_p_value: none, ..cell }
        };
        let cells: Vec<Cell> = (described.iter().map(adjust))
            .map(|cell| if cell.observed.is_nan() { undefined(cell) } else { cell })
            .collect();
        let strongest = (0..width).filter(|&cell| !cells[cell].z.is_nan()).min_by(|&a, &b| {
            let by_p = cells[a].adjusted_p_value.total_cmp(&cells[b].adjusted_p_value);
            by_p.then(cells[b].z.total_cmp(&cells[a].z))
        });
        Ok(Self { cells, strongest })
    }

    /// The p-value of the hypothesis as a whole. NaN if there is no `strongest` cell.
    pub fn p_value(&self) -> f64 {
        self.strongest.map_or(f64::NAN, |cell| self.cells[cell].adjusted_p_value)
    }
}

/// The share of `values`, which include the observed one, that are at least `observed`.
pub fn share_at_least(observed: f64, values: impl Iterator<Item = f64>) -> f64 {
    let (reached, all) = (values.filter(|value| !value.is_nan()))
        .fold((0, 0), |(reached, all), value| (reached + u32::from(value >= observed), all + 1));
    f64::from(reached) / f64::from(all)
}

/// The cell before adjustment, and the factor that standardises it.
fn describe(observed: f64, values: &mut [f64], sign: f64) -> (Cell, f64) {
    let (expected, deviation) = (mean(values), variance(values).sqrt());
    let factor = if deviation > 0.0 { sign / deviation } else { f64::NAN };
    let bar = sign * observed - TIE * observed.abs();
    let p_value = share_at_least(bar, values.iter().map(|value| sign * value));
    sort(values);
    let usual = (quantile(values, 0.025), quantile(values, 0.975));
    let z = (observed - expected) * factor;
    (Cell { observed, expected, usual, z, p_value, adjusted_p_value: f64::NAN }, factor)
}
