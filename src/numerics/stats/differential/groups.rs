//! Two groups or their pairs, and one gene's values in them.

/// The columns of the expression matrix in two groups, for tests that know no other terms.
#[derive(Clone, Debug)]
pub struct TwoGroups {
    pub reference: Vec<usize>,
    pub compared: Vec<usize>,
    /// The samples at the same position in both groups are a pair.
    pub paired: bool,
}

/// The values that are present in the reference group, and those in the compared one. With pairs,
/// the first is empty and the second holds the differences, which are compared with zero.
pub(super) type Sides = [Vec<f64>; 2];

impl TwoGroups {
    /// False if the gene has no value on a side that needs one.
    pub(super) fn read(&self, row: &[f64], sides: &mut Sides) -> bool {
        let is_present = |value: &f64| !value.is_nan();
        sides.iter_mut().for_each(Vec::clear);
        if self.paired {
            sides[1].extend(self.differences(row).filter(is_present));
        } else {
            for (side, samples) in sides.iter_mut().zip([&self.reference, &self.compared]) {
                side.extend(samples.iter().map(|&sample| row[sample]).filter(is_present));
            }
        }
        !sides[1].is_empty() && (self.paired || !sides[0].is_empty())
    }

    /// For each pair, the compared value less the reference.
    pub fn differences<'a>(&'a self, row: &'a [f64]) -> impl Iterator<Item = f64> + 'a {
        self.reference.iter().zip(&self.compared).map(|(&first, &second)| row[second] - row[first])
    }

    /// The number of pairs, or of samples in the smaller group.
    pub fn smaller_size(&self) -> usize {
        self.reference.len().min(self.compared.len())
    }
}

/// The sides that have values, each with its position.
pub(super) fn filled(sides: &Sides) -> impl Iterator<Item = (usize, &[f64])> {
    sides.iter().map(Vec::as_slice).enumerate().filter(|(_, values)| !values.is_empty())
}
