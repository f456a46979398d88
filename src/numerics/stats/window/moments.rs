//! Means and variances over a set of pairs that changes by a few at a time.

use wide::f64x8;

use super::tiles::{WIDTH, padded};

/// The sums and the sums of squares of a tile's genes.
#[derive(Clone, Copy, Default)]
pub struct Sums {
    pub values: f64x8,
    squares: f64x8,
}

impl Sums {
    #[inline(always)]
    pub fn over(tile: &[f64x8], pairs: &[usize]) -> Self {
        let mut sums = Self::default();
        pairs.iter().for_each(|&pair| sums.change(tile[pair], 1.0));
        sums
    }

    /// Adds a pair if `sign` is 1, and takes it out if it is -1.
    #[inline(always)]
    pub fn change(&mut self, pair: f64x8, sign: f64) {
        let signed = pair * sign;
        self.values += signed;
        self.squares += signed * pair;
    }

    /// The means, and the sums of squares about them. `per_pair` is one over the number of pairs.
    #[inline(always)]
    pub fn centred(&self, per_pair: f64) -> (f64x8, f64x8) {
        let means = self.values * per_pair;
        (means, self.squares - self.values * means)
    }
}

/// The [`Sums`] of all genes.
pub struct Moments {
    count: f64,
    genes: usize,
    tiles: Vec<Sums>,
}

impl Moments {
    pub fn new(genes: usize) -> Self {
        Self { count: 0.0, genes, tiles: vec![Sums::default(); genes.div_ceil(WIDTH)] }
    }

    pub fn count(&self) -> usize {
        self.count as usize
    }

    pub fn add(&mut self, pair: &[f64]) {
        self.change((pair, 1.0), (pair, 0.0));
    }

    /// Takes the `leaving` pairs out and adds the `entering` ones, two in each pass over the sums.
    pub fn slide<'a, Rows>(&mut self, leaving: Rows, entering: Rows)
    where
        Rows: Iterator<Item = &'a [f64]>,
    {
        let mut changes = leaving.map(|pair| (pair, -1.0)).chain(entering.map(|pair| (pair, 1.0)));
        while let Some(first) = changes.next() {
            self.change(first, changes.next().unwrap_or((first.0, 0.0)));
        }
    }

    fn change(&mut self, (first, sign): (&[f64], f64), (second, other_sign): (&[f64], f64)) {
        self.count += sign + other_sign;
        let ((first, first_rest), (second, second_rest)) = (first.as_chunks(), second.as_chunks());
        for (sums, (&a, &b)) in self.tiles.iter_mut().zip(first.iter().zip(second)) {
            sums.change(f64x8::from(a), sign);
            sums.change(f64x8::from(b), other_sign);
        }
        if let Some(last) = self.tiles.get_mut(first.len()) {
            last.change(padded(first_rest), sign);
            last.change(padded(second_rest), other_sign);
        }
    }

    pub fn tiles(&self) -> &[Sums] {
        &self.tiles
    }

    #[inline]
    pub fn sum(&self, gene: usize) -> f64 {
        self.tiles[gene / WIDTH].values.as_array()[gene % WIDTH]
    }

    /// Replaces the contents of `into` by each gene's variance.
    pub fn variances(&self, into: &mut Vec<f64>) {
        let (per_pair, per_df) = (1.0 / self.count, 1.0 / (self.count - 1.0));
        into.resize(self.tiles.len() * WIDTH, 0.0);
        for (into, sums) in into.as_chunks_mut().0.iter_mut().zip(&self.tiles) {
            // Rounding can leave a variance of zero slightly to either side.
            let variances = sums.centred(per_pair).1 * per_df;
            *into = (variances & variances.simd_gt(f64x8::ZERO)).to_array();
        }
        into.truncate(self.genes);
    }
}
