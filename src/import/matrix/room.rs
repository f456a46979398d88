//! How many rows to reserve, so that a large matrix is allocated once and never moved.

use super::layout::Layout;
use crate::error::Result;
use crate::import::text::{Block, Document, Record};
use crate::job::Job;

/// Up to this many values, a wrong estimate costs little memory.
const FEW_VALUES: f64 = 16e6;

/// Too short a line cannot be a row of values, and must not be given the room of one.
pub fn could_be_row(record: &Record, layout: &Layout) -> bool {
    record.line >= layout.first_line && record.range.len() >= layout.holds_values.len()
}

/// The number of rows to make room for, given that `rows` lie in the first `bytes`, which end with
/// `block`. Where an estimate could be far off or passes a limit, the lines are counted.
pub fn expect_rows(
    document: &Document,
    layout: &Layout,
    block: &Block,
    rows: usize,
    bytes: u64,
    job: &Job,
) -> Result<usize> {
    let (limits, width) = (document.limits(), layout.value_names.len());
    let growth = match document.expected_length() as f64 / bytes as f64 {
        growth if growth < 1.0 => 1.5,
        growth => 1.1 * growth,
    };
    let estimate = (rows as f64 * growth).ceil();
    let is_safe = estimate * width as f64 <= FEW_VALUES
        || (!document.is_gzipped() && has_even_rows(block, layout));
    if is_safe && limits.check_matrix(document.name(), estimate as usize, width).is_ok() {
        return Ok(estimate as usize);
    }
    let (mut blocks, mut block, mut count) = (document.blocks()?, Block::default(), 0);
    while blocks.read(&mut block)? {
        count += block.records.iter().filter(|record| could_be_row(record, layout)).count();
        limits.check_matrix(document.name(), count, width)?;
        job.advance(0.0)?;
    }
    Ok(count.max(rows))
}

/// Values with a fixed number of decimals make rows of much the same length all through a file.
/// Counts do not, and may be sorted by size.
fn has_even_rows(block: &Block, layout: &Layout) -> bool {
    let rows = || block.records.iter().filter(|record| could_be_row(record, layout));
    let shortest = rows().map(|record| record.range.len()).min().unwrap_or(0);
    rows().all(|record| {
        let text = &block.text[record.range.clone()];
        let decimals = memchr::memchr_iter(b'.', text).count();
        3 * text.len() <= 4 * shortest && 10 * decimals >= 9 * layout.value_names.len()
    })
}
