//! The entries of the zip archives that Ogive writes.

use zip::CompressionMethod;
use zip::write::SimpleFileOptions;

/// Numbers as text shrink by half at the quickest level, and hardly more at the others.
pub const ENTRY: SimpleFileOptions = SimpleFileOptions::DEFAULT
    .compression_method(CompressionMethod::Deflated)
    .compression_level(Some(1));
