//! The mean and variance of every gene over a set of pairs that changes one pair at a time.

#[derive(Clone)]
pub struct Moments {
    count: f64,
    sums: Vec<f64>,
    squares: Vec<f64>,
}

impl Moments {
    pub fn new(genes: usize) -> Self {
        Self { count: 0.0, sums: vec![0.0; genes], squares: vec![0.0; genes] }
    }

    pub fn clear(&mut self) {
        self.count = 0.0;
        self.sums.fill(0.0);
        self.squares.fill(0.0);
    }

    pub fn count(&self) -> usize {
        self.count as usize
    }

    pub fn add(&mut self, pair: &[f64]) {
        self.change(pair, 1.0);
    }

    pub fn remove(&mut self, pair: &[f64]) {
        self.change(pair, -1.0);
    }

    fn change(&mut self, pair: &[f64], sign: f64) {
        self.count += sign;
        for ((sum, squares), value) in self.sums.iter_mut().zip(&mut self.squares).zip(pair) {
            *sum += sign * value;
            *squares += sign * value * value;
        }
    }

    pub fn sum(&self, gene: usize) -> f64 {
        self.sums[gene]
    }

    /// Each gene's mean and variance. Rounding can leave a variance of zero slightly to either side.
    #[inline]
    pub fn genes(&self) -> impl Iterator<Item = (f64, f64)> {
        let (per_pair, per_df) = (1.0 / self.count, 1.0 / (self.count - 1.0));
        self.sums.iter().zip(&self.squares).map(move |(sum, squares)| {
            let mean = sum * per_pair;
            (mean, (squares - sum * mean) * per_df)
        })
    }
}
