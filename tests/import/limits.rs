//! Input past a limit is refused early, with a pointer to the command line.

use std::cell::Cell;
use std::io::{self, Read};

use ogive::error::Error;
use ogive::import::{Choices, Limits, Review, Role, Source, load};
use ogive::job::{Job, Monitor};

use super::files::*;
use crate::support::job;

const SMALL: Limits = Limits {
    values: 100_000,
    rows: 20_000,
    text_bytes: 20_000_000,
    table_bytes: 1_000_000,
    workbook_bytes: 1_000_000,
    line_bytes: 500_000,
    ..Limits::BROWSER
};

/// `start`, and then `unit` for ever.
struct Endless<'a> {
    rest: &'a [u8],
    unit: &'a [u8],
    served: &'a Cell<usize>,
}

impl Read for Endless<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.rest.is_empty() {
            self.rest = self.unit;
        }
        let length = self.rest.read(buffer)?;
        self.served.set(self.served.get() + length);
        Ok(length)
    }
}

#[test]
fn gzip_that_expands_without_end() {
    let matrix = format!("gene,A,B\n{}", "g,1.5,2.5\n".repeat(100));
    for (role, start, unit, cause) in [
        (Role::Expression, matrix.as_str(), "g,0,0\n", "has more than"),
        (Role::Expression, &matrix, "\n", "20,000 rows"),
        (Role::Expression, &matrix, "0", "a line of"),
        (Role::Expression, &matrix, &format!("#{}\n", "x".repeat(999)), "notes"),
        (Role::Expression, "", "\n", "1 MB"),
        (Role::Sets, "", "S\tna\tTP53\n", "1 MB"),
    ] {
        let (start, unit) = (gzip(start), gzip(unit.repeat(1_000_000 / unit.len())));
        let served = Cell::new(0);
        let source = Source {
            name: "bomb.gz".into(),
            size: 10_000,
            role: Some(role),
            open: Box::new(|| Ok(Box::new(Endless { rest: &start, unit: &unit, served: &served }))),
        };
        let result = load(&[source], &Choices::new(), &SMALL, &mut Review::default(), &job());
        assert_refused(result, &["bomb.gz", cause, "command line"]);
        assert!(served.get() < 50 * unit.len() + 200_000, "{cause}: {}", served.get());
    }
}

#[test]
fn a_file_that_is_too_large_is_refused_by_its_size() {
    let source =
        Source { size: 3_000_000_000, ..Source::from_bytes("m.csv", MATRIX.as_bytes(), None) };
    let result = load(&[source], &Choices::new(), &Limits::BROWSER, &mut Review::default(), &job());
    assert_refused(result, &["2,500 MB", "command line"]);
}

#[test]
fn the_limit_on_values_is_exact() {
    let within = |values| load_within(&Limits { values, ..SMALL }, &[("m.csv", MATRIX)], &[]);
    within(9).is_the_matrix();
    within(8).is_refused(&["8 values", "command line"]);
}

#[test]
fn a_table_of_empty_cells() {
    let sets = format!("S\tna\tTP53{}\n", "\t".repeat(1000)).repeat(300);
    load_within(&SMALL, &[("s.gmt", sets)], &[]).is_refused(&["250,000 cells", "command line"]);
}

#[test]
fn a_workbook_that_expands_or_is_spread_too_far() {
    let bomb = workbook(&[("S", sheet_xml(MATRIX) + &" ".repeat(2_000_000))]);
    assert!(bomb.len() < 20_000);
    load_within(&SMALL, &[("b.xlsx", bomb)], &[]).is_refused(&["expands to", "command line"]);
    let far = "<row r=\"11\"><c r=\"XFD11\"><v>1</v></c></row>";
    let spread = workbook(&[("S", sheet_xml(&"g,1\n".repeat(10)) + far)]);
    load_within(&SMALL, &[("b.xlsx", spread)], &[]).is_refused(&["100,000 values", "command line"]);
}

#[test]
fn reading_can_be_cancelled() {
    struct Cancelled;
    impl Monitor for Cancelled {
        fn is_cancelled(&self) -> bool {
            true
        }
    }
    let sources = [Source::from_bytes("m.csv", MATRIX.as_bytes(), None)];
    let job = Job::new(&Cancelled, 1);
    let result = load(&sources, &Choices::new(), &SMALL, &mut Review::default(), &job);
    assert_eq!(result.err(), Some(Error::Cancelled));
}
