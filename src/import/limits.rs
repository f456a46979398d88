//! How much input and how much work are accepted. `docs/limits.md` lists them.

use crate::data::words;
use crate::error::{Error, refuse};

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Genes times samples.
    pub values: u64,
    /// Rows of a matrix. Each holds an id, which takes more memory than a value.
    pub rows: u64,
    /// The text of a matrix, after gzip is undone.
    pub text_bytes: u64,
    /// The text of a sample sheet, gene sets or ranks, which are held whole.
    pub table_bytes: u64,
    /// A workbook, once unzipped.
    pub workbook_bytes: u64,
    pub line_bytes: u64,
    /// The estimated time of one run, added up over all threads.
    pub processor_hours: usize,
    /// What to do about larger input.
    pub remedy: &'static str,
}

const MB: u64 = 1_000_000;

impl Limits {
    /// WebAssembly has 4 GiB of memory, and no allocation may pass 2 GiB.
    pub const BROWSER: Self = Self {
        values: 120_000_000,
        rows: 2_000_000,
        text_bytes: 2_500 * MB,
        table_bytes: 64 * MB,
        workbook_bytes: 400 * MB,
        line_bytes: 8 * MB,
        processor_hours: 2,
        remedy: "The `ogive` command line takes larger files.",
    };
    pub const COMMAND_LINE: Self = Self {
        values: 4_000_000_000,
        rows: 50_000_000,
        text_bytes: 100_000 * MB,
        table_bytes: 1_000 * MB,
        workbook_bytes: 4_000 * MB,
        line_bytes: 256 * MB,
        processor_hours: 1_000,
        remedy: "Use a smaller part of it.",
    };

    /// Refuses `count` of something, such as a "permutation", that would take too long.
    ///
    /// `seconds` is a rough estimate for one, from its size and a rate that was measured in
    /// WebAssembly. No clock is read, so that a project is accepted or refused alike everywhere.
    pub fn check_work(&self, count: usize, noun: &str, seconds: f64) -> Result<(), Error> {
        let (hours, limit) = (count as f64 * seconds / 3600.0, self.processor_hours);
        if hours <= limit as f64 {
            return Ok(());
        }
        let most = (limit as f64 * 3600.0 / seconds) as usize;
        let most = most - most % 10_usize.pow(most.max(10).ilog10() - 1);
        let fewer = match most {
            0 | 1 => "Make each one smaller".into(),
            _ => format!("Ask for at most {}", words::count(most)),
        };
        let is_lower = limit < Self::COMMAND_LINE.processor_hours;
        refuse!(
            "{} of this size would take about {} of processor time, and the limit here is {}. \
             {fewer}{}.",
            words::counted(count, noun),
            words::counted(hours.ceil() as usize, "hour"),
            words::count(limit),
            if is_lower { ", or use the `ogive` command line" } else { "" }
        )
    }

    /// `excess` ends a sentence that starts with the file's name.
    pub(super) fn refusal(&self, file: &str, excess: &str) -> Error {
        Error::Input(format!("{file} {excess}, which is the limit here. {}", self.remedy))
    }

    pub(super) fn too_many_bytes(&self, file: &str, what: &str, limit: u64) -> Error {
        let megabytes = words::count(limit.div_ceil(MB) as usize);
        self.refusal(file, &format!("{what} more than {megabytes} MB"))
    }

    pub(super) fn check_table(&self, file: &str, what: &str, bytes: u64) -> Result<(), Error> {
        if bytes > self.table_bytes {
            return Err(self.too_many_bytes(file, what, self.table_bytes));
        }
        Ok(())
    }

    /// Each row may be followed by a blank line.
    pub(super) fn check_lines(&self, file: &str, lines: usize) -> Result<(), Error> {
        self.check_matrix(file, lines / 2, 0)
    }

    /// A cell that is held as text takes far more memory than its few bytes in the file.
    pub(super) fn check_cells(&self, file: &str, cells: u64) -> Result<(), Error> {
        let limit = self.table_bytes / 4;
        if cells > limit {
            let cells = words::counted(limit as usize, "cell");
            return Err(self.refusal(file, &format!("has more than {cells}")));
        }
        Ok(())
    }

    pub(super) fn check_matrix(
        &self,
        file: &str,
        rows: usize,
        columns: usize,
    ) -> Result<(), Error> {
        let (limit, unit) = if rows as u64 * columns as u64 > self.values {
            (self.values, "value")
        } else if rows as u64 > self.rows {
            (self.rows, "row")
        } else {
            return Ok(());
        };
        Err(self.refusal(file, &format!("has more than {}", words::counted(limit as usize, unit))))
    }
}
