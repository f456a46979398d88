//! The records, fields and plain numbers of delimited text: the part of reading that touches every
//! byte. What they mean is for `import` to say.

mod decimal;
mod records;

pub use decimal::is_plain_number;
pub use records::{Fields, Record, bare_text, count_breaks, split_records};

use std::io::{self, Read};

/// Appends up to `length` bytes, and says whether the end was reached.
///
/// `read_to_end` would have the reader clear the room, which code compiled for size may do a byte
/// at a time.
pub fn append(reader: &mut dyn Read, length: usize, to: &mut Vec<u8>) -> io::Result<bool> {
    to.try_reserve(length)?;
    let (mut filled, end) = (to.len(), to.len() + length);
    to.resize(end, 0);
    while filled < end {
        match reader.read(&mut to[filled..]) {
            Ok(0) => break,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            count => filled += count?,
        }
    }
    to.truncate(filled);
    Ok(filled < end)
}

/// Whether `word` is one of those that spaces separate in `vocabulary`.
pub fn is_among(word: &str, vocabulary: &str) -> bool {
    vocabulary.contains(word) && vocabulary.split(' ').any(|known| known == word)
}
