//! Ways to part patients into two groups by one gene's values.

use super::sums::extremes;
use crate::stats::shape::{GeneShape, Shape};

/// The share of patients in each tail.
pub const TAIL: f64 = 0.1;

/// Where to cut, before the values are seen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cut {
    BothTails,
    LowerTail,
    UpperTail,
    Median,
    /// At this value.
    At(f64),
}

/// Which patients form the group that is compared with the rest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Split {
    Above(f64),
    /// At or below `low`, or above `high`.
    Outside {
        low: f64,
        high: f64,
    },
}

impl Cut {
    /// The cut that suits a shape (de Torrenté et al. 2020).
    pub fn for_shape(gene: &GeneShape) -> Self {
        match (gene.shape, gene.mixture) {
            (Shape::Normal | Shape::Cauchy, _) => Self::BothTails,
            (Shape::Bimodal, Some(mixture)) => Self::At(mixture.cut()),
            _ if gene.skewness < 0.0 => Self::LowerTail,
            _ => Self::UpperTail,
        }
    }

    /// Whether a group of `size` among `patients` is far from the size that the cut aims at.
    pub fn is_displaced(self, size: usize, patients: usize) -> bool {
        let share = match self {
            Self::BothTails => 2.0 * TAIL,
            Self::LowerTail => 1.0 - TAIL,
            Self::UpperTail => TAIL,
            Self::Median => 0.5,
            Self::At(_) => return false,
        };
        let smaller = share.min(1.0 - share) * patients as f64;
        (size as f64 - share * patients as f64).abs() > (smaller / 4.0).max(2.0)
    }

    /// `values` holds no NaN. Equal values stay in one group. `None` if all fall on one side.
    pub fn split(self, values: &[f64], scratch: &mut Vec<f64>) -> Option<Split> {
        values.clone_into(scratch);
        self.place(values, extremes(values), &mut |rank| {
            let (_, &mut value, larger) = scratch.select_nth_unstable_by(rank, f64::total_cmp);
            [value, extremes(larger)[0]]
        })
    }

    /// As [`Cut::split`].
    pub(super) fn split_sorted(self, sorted: &[f64]) -> Option<Split> {
        self.place(sorted, [*sorted.first()?, *sorted.last()?], &mut |rank| {
            [sorted[rank], sorted.get(rank + 1).copied().unwrap_or(f64::INFINITY)]
        })
    }

    /// `ranked` gives the value at a rank and the next, which is infinite after the last.
    fn place(
        self,
        values: &[f64],
        [lowest, highest]: [f64; 2],
        ranked: &mut dyn FnMut(usize) -> [f64; 2],
    ) -> Option<Split> {
        // Normalisation leaves rounding noise in a gene that was constant.
        if values.is_empty() || highest - lowest <= 1e-11 * highest.abs() {
            return None;
        }
        let mut at_share = |share: f64| {
            let position = share * (values.len() - 1) as f64;
            let [below, above] = ranked(position as usize);
            match below + position.fract() * (above - below) {
                cut if cut < above => cut,
                _ if below < highest => below,
                _ => values.iter().copied().filter(|&x| x < highest).fold(lowest, f64::max),
            }
        };
        Some(match self {
            Self::LowerTail => Split::Above(at_share(TAIL)),
            Self::UpperTail => Split::Above(at_share(1.0 - TAIL)),
            Self::Median => Split::Above(at_share(0.5)),
            Self::At(cut) => (lowest..highest).contains(&cut).then_some(Split::Above(cut))?,
            Self::BothTails => {
                let (low, high) = (at_share(TAIL), at_share(1.0 - TAIL));
                let has_middle = values.iter().any(|&x| low < x && x <= high);
                if has_middle { Split::Outside { low, high } } else { Split::Above(high) }
            }
        })
    }
}

impl Split {
    pub fn contains(self, value: f64) -> bool {
        match self {
            Self::Above(cut) => value > cut,
            Self::Outside { low, high } => (value <= low) | (value > high),
        }
    }
}

/// `cut`, moved halfway to the next value of `row` among `samples`. NaN if there is none above it.
pub fn clear_of_values(cut: f64, row: &[f64], samples: &[usize]) -> f64 {
    let above = samples.iter().map(|&sample| row[sample]).filter(|&value| value > cut);
    cut.midpoint(above.fold(f64::NAN, f64::min))
}
