//! The records, fields and plain numbers of delimited text: the part of reading that touches every
//! byte. What they mean is for `import` to say.

mod decimal;
mod records;

pub use records::{Fields, Record, bare_text, count_breaks, split_records};
