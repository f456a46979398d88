//! The mean and variance of every gene over a set of pairs that changes by a few at a time.

pub struct Moments {
    count: f64,
    sums: Vec<f64>,
    squares: Vec<f64>,
}

impl Moments {
    pub fn new(genes: usize) -> Self {
        Self { count: 0.0, sums: vec![0.0; genes], squares: vec![0.0; genes] }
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
        let totals = self.sums.iter_mut().zip(&mut self.squares);
        for ((sum, squares), (a, b)) in totals.zip(first.iter().zip(second)) {
            *sum = *sum + sign * a + other_sign * b;
            *squares = *squares + sign * a * a + other_sign * b * b;
        }
    }

    pub fn sums(&self) -> &[f64] {
        &self.sums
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
