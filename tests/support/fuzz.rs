//! Seeded damage to text, and a loop that tries many cases and reports those that panic.

use std::panic::{AssertUnwindSafe, catch_unwind};

use ogive::job::Random;
use rand::RngExt;
use rand::seq::IndexedRandom;
use rayon::prelude::*;

const PIECES: &str = "\n~\r~\t~,~;~ ~\"~\"\"~\\~#~!~.~-~|~é~中~\u{feff}~\0~NA~0~1e999~99999999999999999999~\
    18446744073709551615~gene~sample~A~Total~TCGA-~(~)~*~/~+~\n\n";

pub fn mutate(bytes: &[u8], random: &mut Random) -> Vec<u8> {
    let pieces: Vec<&str> = PIECES.split('~').collect();
    let mut bytes = bytes.to_vec();
    for _ in 0..random.random_range(1..=4) {
        let start = random.random_range(0..=bytes.len());
        let reach = *[0, 1, 3, 12, 60].choose(random).unwrap();
        let end = random.random_range(start..=bytes.len().min(start + reach));
        let (end, insert) = match random.random_range(0..10) {
            0 => (bytes.len(), Vec::new()),
            1 => (end, vec![random.random()]),
            2 | 3 => (end, Vec::new()),
            4 => (end, bytes[start..end].repeat(3)),
            _ => (end, pieces.choose(random).unwrap().as_bytes().to_vec()),
        };
        bytes.splice(start..end, insert);
    }
    bytes
}

pub fn mutate_text(text: &str, random: &mut Random) -> String {
    String::from_utf8_lossy(&mutate(text.as_bytes(), random)).into()
}

/// Runs `check` on `count` cases from `make`, and fails with the first few that panic.
///
/// `check` says whether a case was accepted. Some have to be, or only the refusals would be tried.
pub fn try_cases<Case: std::fmt::Debug>(
    count: u64,
    make: impl Fn(&mut Random) -> Case + Sync,
    check: impl Fn(&Case) -> bool + Sync,
) {
    let outcome = |number: u64| {
        let case = make(&mut super::job().random("fuzz", number));
        catch_unwind(AssertUnwindSafe(|| check(&case))).map_err(|_| format!("{number}: {case:?}"))
    };
    let outcomes: Vec<_> = (0..count).into_par_iter().map(outcome).collect();
    let failures = Vec::from_iter(outcomes.iter().filter_map(|one| one.as_ref().err()).take(20));
    assert!(failures.is_empty(), "{failures:#?}");
    let accepted = outcomes.iter().filter(|one| **one == Ok(true)).count();
    println!("{accepted} of {count} cases were accepted");
    assert!(50 * accepted as u64 >= count, "only {accepted} of {count} cases were accepted");
}
