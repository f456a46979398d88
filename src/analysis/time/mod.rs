//! Time to diagnosis: case-control pairs that were each seen at one time.

mod area;
mod counts;
mod differences;
mod figures;
mod groups;
mod guesses;
mod pairing;
mod prediction;
mod study;
mod text;
mod windows;

pub use area::TimeArea;
pub use counts::TimeCounts;
pub use differences::PairDifferences;
pub use groups::CurveGroups;
pub use prediction::TimePrediction;
pub use windows::TimeWindows;
