//! The logarithm for linear values, with an offset and a unit that suit them.

use super::{Record, Selection};
use crate::data::Notice;
use crate::data::words::{counted, percent};
use crate::error::{Result, refuse};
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

/// `selection` must show the values as the file has them.
pub fn choose(
    selection: &Selection,
    offset: Option<f64>,
    record: &mut Record,
    job: &Job,
) -> Result<Logarithm> {
    let sizes = Magnitudes::of(selection, job)?;
    if sizes.positive() == 0 {
        refuse!("No value is above zero, so these cannot be linear values. Check the scale.")
    }
    if offset == Some(0.0) && sizes.not_positive > 0 {
        refuse!(
            "Zero and negative numbers have no logarithm, and the matrix has {}. Choose an offset \
             above zero, or leave it empty.",
            counted(sizes.not_positive, "such value")
        )
    }
    if sizes.not_positive > 0 {
        note_negatives(selection, sizes.positive() + sizes.not_positive, record, &job.part(0.0))?;
    }

    let power = if offset.is_none() && sizes.reaches_zero() { sizes.power_of_ten() } else { 0 };
    let logarithm = Logarithm {
        multiplier: 10f64.powi(power),
        offset: offset.unwrap_or(f64::from(sizes.reaches_zero())),
        faint: if sizes.reaches_zero() { 1.0 / 10f64.powi(sizes.power_of_ten()) } else { 0.0 },
    };
    let formula = match (power, logarithm.offset) {
        (_, 0.0) => "log2(x)".to_owned(),
        (0, offset) => format!("log2(x + {offset})"),
        (_, offset) => format!("log2(x × 1e{power} + {offset})"),
    };
    let why = match power {
        _ if offset.is_some() => "",
        0 if sizes.reaches_zero() => " Adding 1 keeps zeros at zero and damps the noise near them.",
        0 => " No offset was needed, because every value is well above zero.",
        1.. => " The values are so small that adding 1 alone would have flattened them.",
        _ => " The values are so large that adding 1 alone would have made outliers of the zeros.",
    };
    record.step(Notice::info(format!("Each value x became {formula}.{why}")));
    record.method(format!("Expression values were transformed as {formula}."), None);
    Ok(logarithm)
}

fn note_negatives(
    selection: &Selection,
    values: usize,
    record: &mut Record,
    job: &Job,
) -> Result<()> {
    let (negative, genes) = selection.find(|value| value < 0.0, job)?;
    if negative > 0 {
        let text = format!(
            "Set {} ({}) to zero, as is usual after background subtraction. If the values are log \
             ratios or z-scores, set the scale to log instead.",
            counted(negative, "negative value"),
            percent(negative as f64 / values as f64)
        );
        record.step(Notice::warning(text).listing(genes));
        record.method("Negative values were set to zero.", None);
    }
    Ok(())
}

/// How many values lie between each power of two and the next.
struct Magnitudes {
    /// Indexed by the exponent's bits.
    octaves: Vec<usize>,
    not_positive: usize,
}

impl Magnitudes {
    const EXPONENT_SHIFT: u32 = 52;
    const OCTAVES: usize = 2048;

    fn of(selection: &Selection, job: &Job) -> Result<Self> {
        let scratch = || vec![0.0; selection.columns().len()];
        let blocks = job.map_blocks(selection.gene_count(), 1024, scratch, |row, genes| {
            // With the sign bit, negative values fall in a second half.
            let mut tally = vec![0; 2 * Self::OCTAVES];
            for gene in genes {
                selection.read(gene, row);
                for value in row.iter() {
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

    fn positive(&self) -> usize {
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
    fn reaches_zero(&self) -> bool {
        self.not_positive > 0 || self.quantile(0.0) < (self.quantile(0.5) / 8192.0).min(1.0)
    }

    /// Brings unusual units to those of TPM and the like, in which 1 is a faint signal.
    fn power_of_ten(&self) -> i32 {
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
