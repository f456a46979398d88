//! The least-squares fit of one gene to batch plus group.
//!
//! Both are categories, so the count, sum and sum of squares in each of their combinations say all
//! that matters, and the batch effects drop out of the normal equations.

use crate::math::cholesky::Cholesky;
use crate::math::order::arrange;

/// The samples that share a batch and a group.
pub(super) struct Cell {
    pub batch: usize,
    pub group: usize,
    pub samples: Vec<usize>,
}

pub struct BatchDesign {
    pub(super) cells: Vec<Cell>,
    pub(super) batch_sizes: Vec<f64>,
    groups: usize,
    /// Serves every gene without missing values.
    complete: Equations,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DesignFault {
    /// Some difference between groups is also a difference between batches.
    Confounded,
    /// Batch and group account for every sample, which leaves nothing to estimate variance from.
    Saturated,
}

impl BatchDesign {
    /// Takes the batch and the group of each of `samples`. Both count from 0 without gaps.
    pub fn new(samples: &[usize], batch: &[usize], group: &[usize]) -> Result<Self, DesignFault> {
        let key = |member: usize| (batch[member], group[member]);
        let mut order = Vec::from_iter(0..samples.len());
        arrange(&mut order, &|a, b| key(a).cmp(&key(b)));
        let cell = |members: &[usize]| {
            let (batch, group) = key(members[0]);
            Cell { batch, group, samples: members.iter().map(|&member| samples[member]).collect() }
        };
        let cells: Vec<Cell> = order.chunk_by(|&a, &b| key(a) == key(b)).map(cell).collect();
        let batches = cells.iter().map(|cell| cell.batch + 1).max().unwrap_or(1);
        let groups = cells.iter().map(|cell| cell.group + 1).max().unwrap_or(1);

        let mut complete = Equations::new(batches, groups);
        if !complete.factor(&cells, cells.iter().map(|cell| cell.samples.len() as f64)) {
            return Err(DesignFault::Confounded);
        }
        if samples.len() < batches + groups {
            return Err(DesignFault::Saturated);
        }
        Ok(Self { cells, batch_sizes: complete.table.batch_sizes.clone(), groups, complete })
    }

    /// A batch of one sample has no spread, so only the batches' means can be corrected.
    pub fn corrects_means_only(&self) -> bool {
        self.batch_sizes.contains(&1.0)
    }

    /// The share of the information on a group that is left once batch is allowed for, in the
    /// worst group: 1 if every batch holds the groups in the same proportions.
    pub fn balance(&self) -> f64 {
        let total: f64 = self.batch_sizes.iter().sum();
        let share_left = |group: usize| {
            let size: f64 = self.complete.table.of_group(group).iter().sum();
            self.complete.table.information(group, group) / (size * (1.0 - size / total))
        };
        (0..self.groups).filter(|_| self.groups > 1).map(share_left).fold(1.0, f64::min)
    }
}

/// The number of values of each group in each batch.
struct CrossTable {
    counts: Vec<f64>,
    batch_sizes: Vec<f64>,
}

impl CrossTable {
    fn of_group(&self, group: usize) -> &[f64] {
        &self.counts[group * self.batch_sizes.len()..][..self.batch_sizes.len()]
    }

    /// The cross-product of two groups' indicators, each centred within batches.
    fn information(&self, first: usize, second: usize) -> f64 {
        let same = f64::from(first == second);
        let batches = self.of_group(first).iter().zip(self.of_group(second)).zip(&self.batch_sizes);
        batches.map(|((a, b), size)| a * (same - b / size)).sum()
    }
}

/// The normal equations for the effects of the groups after the first.
struct Equations {
    table: CrossTable,
    cholesky: Cholesky,
}

impl Equations {
    fn new(batches: usize, groups: usize) -> Self {
        let table =
            CrossTable { counts: vec![0.0; groups * batches], batch_sizes: vec![0.0; batches] };
        Self { table, cholesky: Cholesky::new(groups - 1) }
    }

    /// False if these numbers of values in the cells do not determine every effect.
    fn factor(&mut self, cells: &[Cell], counts: impl Iterator<Item = f64>) -> bool {
        let table = &mut self.table;
        table.batch_sizes.fill(0.0);
        for (cell, count) in cells.iter().zip(counts) {
            table.counts[cell.group * table.batch_sizes.len() + cell.batch] = count;
            table.batch_sizes[cell.batch] += count;
        }
        !table.batch_sizes.contains(&0.0)
            && self.cholesky.factor(1e-8, |row, column| table.information(row + 1, column + 1))
    }
}

/// The values that are present in a cell or a batch.
#[derive(Clone, Copy, Default)]
pub(super) struct Summary {
    pub count: f64,
    pub mean: f64,
    /// About the mean; exactly 0 if the values are equal.
    pub squares: f64,
}

impl Summary {
    fn of(row: &[f64], samples: &[usize]) -> Self {
        let present = || samples.iter().map(|&sample| row[sample]).filter(|value| !value.is_nan());
        // Measuring from one of the values keeps a single pass accurate.
        let Some(origin) = present().next() else { return Self::default() };
        let (mut count, mut sum, mut squares) = (0, 0.0, 0.0);
        for value in present() {
            count += 1;
            sum += value - origin;
            squares += (value - origin) * (value - origin);
        }
        let count = f64::from(count);
        Self { count, mean: origin + sum / count, squares: squares - sum * sum / count }
    }
}

/// One gene's fit, in buffers that the next gene reuses.
pub(super) struct GeneFit<'a> {
    design: &'a BatchDesign,
    cells: Vec<Summary>,
    incomplete: Equations,
    /// With the groups' effects taken out.
    pub batches: Vec<Summary>,
    /// The first group's is 0.
    pub group_effects: Vec<f64>,
    pub has_missing: bool,
}

impl<'a> GeneFit<'a> {
    pub fn new(design: &'a BatchDesign) -> Self {
        Self {
            design,
            cells: Vec::with_capacity(design.cells.len()),
            incomplete: Equations::new(design.batch_sizes.len(), design.groups),
            batches: vec![Summary::default(); design.batch_sizes.len()],
            group_effects: vec![0.0; design.groups],
            has_missing: false,
        }
    }

    /// False if the gene is constant within a batch, or has too few values to be fitted.
    pub fn fit(&mut self, row: &[f64]) -> bool {
        let design = self.design;
        self.cells.clear();
        self.cells.extend(design.cells.iter().map(|cell| Summary::of(row, &cell.samples)));
        let cells = || design.cells.iter().zip(&self.cells);
        self.has_missing = cells().any(|(cell, found)| found.count < cell.samples.len() as f64);
        let counts = self.cells.iter().map(|found| found.count);
        if self.has_missing && !self.incomplete.factor(&design.cells, counts) {
            return false;
        }

        self.group_effects.fill(0.0);
        self.summarise_batches();
        let fewest = if design.corrects_means_only() { 1.0 } else { 2.0 };
        let is_unfit = |(batch, &size): (&Summary, &f64)| {
            batch.count < fewest || (size > 1.0 && batch.count == size && self.is_flat(batch))
        };
        if self.batches.iter().zip(&design.batch_sizes).any(is_unfit) {
            return false;
        }

        for (cell, found) in design.cells.iter().zip(&self.cells) {
            self.group_effects[cell.group] +=
                found.count * (found.mean - self.batches[cell.batch].mean);
        }
        self.group_effects[0] = 0.0;
        let equations = if self.has_missing { &self.incomplete } else { &design.complete };
        equations.cholesky.solve(&mut self.group_effects[1..]);
        self.summarise_batches();
        !self.batches.iter().all(|batch| self.is_flat(batch))
    }

    /// Whether a batch's spread is no more than rounding error.
    fn is_flat(&self, batch: &Summary) -> bool {
        let size = self.group_effects.iter().fold(batch.mean.abs(), |size, e| size.max(e.abs()));
        batch.squares <= batch.count * (1e-13 * size).powi(2)
    }

    fn summarise_batches(&mut self) {
        let cells = || self.design.cells.iter().zip(&self.cells);
        self.batches.fill(Summary::default());
        for (cell, found) in cells() {
            let batch = &mut self.batches[cell.batch];
            batch.count += found.count;
            batch.mean += found.count * (found.mean - self.group_effects[cell.group]);
        }
        self.batches.iter_mut().for_each(|batch| batch.mean /= batch.count);
        for (cell, found) in cells() {
            let batch = &mut self.batches[cell.batch];
            let deviation = found.mean - self.group_effects[cell.group] - batch.mean;
            batch.squares += found.squares + found.count * deviation * deviation;
        }
    }
}
