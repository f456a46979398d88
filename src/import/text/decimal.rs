//! The short decimals that make up nearly all of a matrix, read eight digits at a time.

const POWERS_OF_TEN: [u32; 9] =
    [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];
/// With no more digits than this, a number without its point is exact as an `f64`. One division
/// then rounds just as a full parser does.
const EXACT_DIGITS: usize = 15;

/// The number that starts `text`, and the text after the `separator` that ends it.
///
/// `None` leaves it to a full parser: a long number, an exponent, or the last few bytes of `text`.
#[inline]
pub fn read(text: &[u8], mark: u8, separator: u8) -> Option<(f64, &[u8])> {
    let is_negative = *text.first()? == b'-';
    let text = &text[usize::from(is_negative)..];
    let (whole, length) = digits(text)?;
    let (&next, rest) = text[length..].split_first()?;
    let (size, rest) = if next == separator {
        (f64::from(whole), rest)
    } else {
        let (fraction, places) = digits(rest)?;
        let (&end, rest) = rest[places..].split_first()?;
        if next != mark || end != separator || length + places > EXACT_DIGITS {
            return None;
        }
        let power = POWERS_OF_TEN[places];
        let scaled = i64::from(whole) * i64::from(power) + i64::from(fraction);
        (scaled as f64 / f64::from(power), rest)
    };
    Some((f64::from_bits(size.to_bits() | u64::from(is_negative) << 63), rest))
}

/// The value and the number of the one to eight digits that start `text`. It does not branch on
/// their number, which a processor cannot predict.
#[inline]
fn digits(text: &[u8]) -> Option<(u32, usize)> {
    const EACH_BYTE: u64 = u64::MAX / 0xff;
    let word = u64::from_le_bytes(*text.first_chunk()?) ^ (EACH_BYTE * b'0' as u64);
    let above_nine = (word | word.wrapping_add(EACH_BYTE * 0x76)) & (EACH_BYTE * 0x80);
    let length = above_nine.trailing_zeros() / 8;
    let word = word.checked_shl(64 - 8 * length)?;
    let pairs = (word * 10 + (word >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    Some((fours.wrapping_mul(10_000).wrapping_add(fours >> 32) as u32, length as usize))
}
