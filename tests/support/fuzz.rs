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
pub fn try_cases<Case: std::fmt::Debug>(
    count: u64,
    make: impl Fn(&mut Random) -> Case + Sync,
    check: impl Fn(&Case) + Sync,
) {
    let fails = |number: u64| {
        let case = make(&mut super::job().random("fuzz", number));
        catch_unwind(AssertUnwindSafe(|| check(&case))).err().map(|_| format!("{number}: {case:?}"))
    };
    let failures: Vec<String> = (0..count).into_par_iter().filter_map(fails).collect();
    assert!(failures.is_empty(), "{}", failures[..failures.len().min(20)].join("\n"));
}
