//! The logarithm for linear values, and the sizes of the values that it is chosen by.

use super::View;
use crate::error::Result;
use crate::job::Job;
use crate::math::logarithm::log2_in_place;

/// log2(`multiplier` x + `offset`), with a negative x counted as 0.
#[derive(Clone, Copy, Debug)]
pub struct Logarithm {
    pub multiplier: f64,
    pub offset: f64,
    /// The least linear value that counts as expressed; 0 if all values are well above zero.
    pub faint: f64,
}

impl Logarithm {
    pub fn apply(&self, values: &mut [f64]) {
        for value in values.iter_mut() {
            // Unlike `max`, this keeps NaN.
            let floored = if *value < 0.0 { 0.0 } else { *value };
            *value = floored * self.multiplier + self.offset;
        }
        log2_in_place(values);
    }
}

/// How many values lie between each power of two and the next.
pub struct Magnitudes {
    /// Indexed by the exponent's bits.
    octaves: Vec<usize>,
    pub not_positive: usize,
}

impl Magnitudes {
    const EXPONENT_SHIFT: u32 = 52;
    const OCTAVES: usize = 2048;

    pub fn of(view: &View, job: &Job) -> Result<Self> {
        let blocks = job.map_blocks(view.gene_count(), 1024, Vec::new, |scratch, genes| {
            // With the sign bit, negative values fall in a second half.
            let mut tally = vec![0; 2 * Self::OCTAVES];
            for gene in genes {
                for value in view.row(gene, scratch) {
                    tally[(value.to_bits() >> Self::EXPONENT_SHIFT) as usize] += 1;
                }
            }
            tally
        })?;
        let total = |bits: usize| blocks.iter().map(|tally| tally[bits]).sum::<usize>();
        // The first octave holds zero, and the last of each sign holds NaN.
        let is_number = |bits: &usize| bits % Self::OCTAVES != Self::OCTAVES - 1;
        let mut octaves: Vec<usize> = (0..Self::OCTAVES).filter(is_number).map(total).collect();
        let negative: usize = (Self::OCTAVES..2 * Self::OCTAVES).filter(is_number).map(total).sum();
        let not_positive = negative + std::mem::take(&mut octaves[0]);
        Ok(Self { octaves, not_positive })
    }

    pub fn positive(&self) -> usize {
        self.octaves.iter().sum()
    }

    /// A quantile of the positive values, rounded down to a power of two.
    fn quantile(&self, share: f64) -> f64 {
        let (wanted, mut seen) = (share * self.positive() as f64, 0);
        let octave = self.octaves.iter().position(|count| {
            seen += count;
            seen as f64 > wanted
        });
        f64::from_bits((octave.unwrap_or(0) as u64) << Self::EXPONENT_SHIFT)
    }

    /// Whether some values are zero, or so far below the rest that their logs would be outliers.
    pub fn reaches_zero(&self) -> bool {
        self.not_positive > 0 || self.quantile(0.0) < (self.quantile(0.5) / 8192.0).min(1.0)
    }

    /// Brings unusual units to those of TPM and the like, in which 1 is a faint signal.
    pub fn power_of_ten(&self) -> i32 {
        let (faint, upper_quartile) = (self.quantile(0.01), self.quantile(0.75));
        if upper_quartile < 2.0 {
            (4.0 / upper_quartile).log10().ceil().min(f64::from(f64::MAX_10_EXP)) as i32
        } else if faint > 1000.0 {
            -(faint.log10().floor() as i32)
        } else {
            0
        }
    }
}
