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

use super::Entry;

pub fn entries() -> Vec<Entry> {
    vec![
        Entry::of::<windows::TimeWindows>(),
        Entry::of::<counts::TimeCounts>(),
        Entry::of::<area::TimeArea>(),
        Entry::of::<groups::CurveGroups>(),
        Entry::of::<prediction::TimePrediction>(),
        Entry::of::<differences::PairDifferences>(),
    ]
}
