//! The runs of plain numbers that make up nearly all of a matrix.
//!
//! The separators are found first, 64 bytes at a time. No number then waits for the length of the
//! one before it, and the processor works on several at once.

use std::hint::black_box;

use wide::bytemuck::cast;
use wide::{i8x64, i16x8, u8x16, u16x8};

use crate::math::bits::set_bits;

/// With no more digits than this, a number without its point is exact as an `f64`. One division
/// then rounds just as a full parser does.
const EXACT_DIGITS: usize = 15;
const POWERS_OF_TEN: [f64; 16] =
    [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];

/// Fills `values` from the fields of `record` that begin at `start`, for as long as they are
/// finite numbers as programs write them, with nothing around them.
///
/// Returns how many it read, and where the next field begins: past the end if there is none.
pub fn read_run(
    record: &[u8],
    mut start: usize,
    [mark, separator]: [u8; 2],
    values: &mut [f64],
) -> (usize, usize) {
    let (mut count, mut window) = (0, start);
    // Browsers build a constant vector anew at each use, in several steps.
    let reader = black_box(&ShortReader::new(mark)).clone();
    while let Some(text) = record.get(window..) {
        for end in set_bits(separators(text, separator)).map(|offset| window + offset) {
            let number =
                reader.read(record, start, end).or_else(|| long(&record[start..end], mark));
            let (Some(value), Some(number)) = (values.get_mut(count), number) else {
                return (count, start);
            };
            *value = number;
            (count, start) = (count + 1, end + 1);
        }
        window += 64;
    }
    (count, start)
}

/// Whether `text` is a few digits, with at most a minus sign and a point.
pub fn is_plain_number(text: &str) -> bool {
    let bytes = text.as_bytes().strip_prefix(b"-").unwrap_or(text.as_bytes());
    let digits = bytes.iter().filter(|byte| byte.is_ascii_digit()).count();
    (1..=2 * EXACT_DIGITS).contains(&digits)
        && (digits == bytes.len() || (digits + 1 == bytes.len() && bytes.contains(&b'.')))
}

/// A bit for each of the first 64 bytes that ends a field, as the end of `text` does.
#[inline]
fn separators(text: &[u8], separator: u8) -> u64 {
    let find = |bytes: [u8; 64]| {
        cast::<_, i8x64>(bytes).simd_eq(i8x64::splat(separator as i8)).to_bitmask()
    };
    text.first_chunk().map(|&bytes| find(bytes)).unwrap_or_else(|| {
        let mut bytes = [!separator; 64];
        bytes[..text.len()].copy_from_slice(text);
        find(bytes) | 1 << text.len()
    })
}

/// Reads a number of up to [`EXACT_DIGITS`], without an exponent. It does not branch on their
/// number, which a processor cannot predict.
#[derive(Clone)]
struct ShortReader {
    zero: u8x16,
    nine: u8x16,
    mark: u8x16,
    /// What joins neighbouring digits, then pairs of them, then fours.
    factors: [i16x8; 3],
}

impl ShortReader {
    fn new(mark: u8) -> Self {
        let [zero, nine, mark] = [b'0', 9, mark].map(u8x16::splat);
        let factors = [[10 << 8 | 1; 2], [100, 1], [10_000, 1_i16]].map(|two| cast([two; 4]));
        Self { zero, nine, mark, factors }
    }

    #[inline]
    fn read(&self, record: &[u8], start: usize, end: usize) -> Option<f64> {
        let text: &[u8; 17] = record.get(..end)?.last_chunk()?;
        let is_negative = *record.get(start)? == b'-';
        let length = end - start - usize::from(is_negative);
        let [shifted, bytes] = [text.first_chunk()?, text.last_chunk()?].map(|&b| u8x16::from(b));

        // Without a mark this is 16, which moves no digit and divides by the first power.
        let marks = (bytes.simd_eq(self.mark) & last_lanes(length)?).to_bitmask();
        let places = (marks as u16).leading_zeros() as usize;
        let count = length - usize::from(marks != 0);
        let digits =
            (last_lanes(places)?.bitselect(bytes, shifted) - self.zero) & last_lanes(count)?;
        if digits.min(self.nine) != digits || !(1..=EXACT_DIGITS).contains(&count) {
            return None;
        }
        let size = self.whole_number(digits) as f64 / POWERS_OF_TEN[places % 16];
        Some(f64::from_bits(size.to_bits() | u64::from(is_negative) << 63))
    }

    #[inline]
    fn whole_number(&self, digits: u8x16) -> i64 {
        let twos: u16x8 = cast(cast::<_, i16x8>(digits) * self.factors[0]);
        let fours = cast::<_, i16x8>(twos >> 8).dot(self.factors[1]);
        let fours = i16x8::from_i32x8_saturate(cast([fours; 2]));
        let [eights, _]: [i64; 2] = cast(fours.dot(self.factors[2]));
        (eights & 0xFFFF_FFFF) * 100_000_000 + (eights >> 32)
    }
}

#[inline]
fn last_lanes(count: usize) -> Option<u8x16> {
    const OFF_THEN_ON: &[u8] = [[0; 16], [u8::MAX; 16]].as_flattened();
    OFF_THEN_ON.get(count..)?.first_chunk().map(|&lanes| u8x16::from(lanes))
}

#[inline(never)]
fn long(field: &[u8], mark: u8) -> Option<f64> {
    let number: f64 = fast_float2::parse(field).ok()?;
    (number.is_finite() && (mark == b'.' || !field.contains(&b'.'))).then_some(number)
}
