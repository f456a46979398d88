//! Patients in order of a value.

/// The buffers for one ordering after another.
#[derive(Default)]
pub(super) struct Ranking {
    /// A patient's position in the lowest bits, under as much of the value as fits.
    keys: Vec<u64>,
    order: Vec<u32>,
}

impl Ranking {
    /// Sorting plain integers is several times faster than sorting positions by their values.
    pub fn sort(&mut self, values: &[f64]) {
        let mask = (values.len() as u64).next_power_of_two() - 1;
        self.keys.clear();
        self.keys.extend(values.iter().zip(0..).map(|(value, at)| {
            let bits = (value + 0.0).to_bits();
            let ordered = bits ^ (((bits as i64) >> 63) as u64 | 1 << 63);
            ordered & !mask | at
        }));
        self.keys.sort_unstable();
        self.order.clear();
        self.order.extend(self.keys.iter().map(|key| (key & mask) as u32));
        // Only values that differ in their last bits can be out of order.
        let value = |at: &u32| values[*at as usize];
        if !self.order.is_sorted_by_key(value) {
            self.order.sort_unstable_by(|a, b| value(a).total_cmp(&value(b)));
        }
    }

    /// The positions of each distinct value, from the lowest up. `values` are those last sorted.
    pub fn runs(&self, values: &[f64]) -> impl Iterator<Item = &[u32]> {
        self.order.chunk_by(|&a, &b| values[a as usize] == values[b as usize])
    }
}
