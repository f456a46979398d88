//! A script as it is being written, with the tables that it reads.

use std::fmt::Display;
use std::sync::Arc;

use super::RBundle;
use super::literal::quoted;
use crate::analysis::SummaryValue;
use crate::data::{Column, NumberStyle, RowKind, SampleColumn, Table};
use crate::error::{Result, refuse};
use crate::job::Job;

/// Code and comments are `'static`, so the user's text can only be part of an assigned value.
pub struct Script<'a> {
    /// Ogive's own results.
    results: &'a [Table],
    summary: &'a [SummaryValue],
    pub job: Job<'a>,
    pub samples: Arc<[String]>,
    packages: Vec<&'static str>,
    body: String,
    /// The columns of the sample sheet that the script uses.
    sheet: Vec<Column>,
    tables: Vec<Table>,
    /// A call of `compare` for each table that both sides make.
    comparisons: Vec<String>,
}

impl<'a> Script<'a> {
    pub fn new(results: &'a [Table], summary: &'a [SummaryValue], job: Job<'a>) -> Self {
        Self {
            results,
            summary,
            job,
            samples: Arc::default(),
            packages: Vec::new(),
            body: String::new(),
            sheet: Vec::new(),
            tables: Vec::new(),
            comparisons: Vec::new(),
        }
    }

    pub fn library(&mut self, package: &'static str) {
        if !self.packages.contains(&package) {
            self.packages.push(package);
        }
    }

    /// Starts a paragraph.
    pub fn step(&mut self, comment: &'static str) {
        self.body.push('\n');
        comment.lines().for_each(|line| self.body += &format!("# {line}\n"));
    }

    pub fn code(&mut self, code: &'static str) {
        self.body += code.trim_end();
        self.body.push('\n');
    }

    /// `value` is R source, in which all text has gone through [`quoted`].
    pub fn assign(&mut self, name: &'static str, value: impl Display) {
        self.body += &format!("{name} <- {value}\n");
    }

    /// Defines `by_gene`.
    pub fn with_gene_loop(&mut self) {
        self.step("Runs a test on each gene. One that R cannot test gets missing values.");
        self.code(include_str!("templates/by_gene.R"));
    }

    pub fn add_table(&mut self, table: Table) {
        self.tables.push(table);
    }

    /// Puts `values` into `samples.csv`, and gives the R source for them as text.
    pub fn sheet_column(&mut self, name: &str, values: Vec<String>) -> String {
        let differs = |known: &Column| (0..values.len()).any(|s| known.values.text(s) != values[s]);
        let mut name = name.to_owned();
        while self.sheet.iter().any(|known| known.name == name && differs(known)) {
            name += " (recoded)";
        }
        if self.sheet.iter().all(|known| known.name != name) {
            self.sheet.push(Column::text(&name, "", values));
        }
        format!("sheet[[{}]]", quoted(&name))
    }

    pub fn labels(&mut self, column: &SampleColumn) -> String {
        let labels = column.labels.iter().map(|label| label.clone().unwrap_or_default());
        self.sheet_column(&column.name, labels.collect())
    }

    pub fn numbers(&mut self, name: &str, numbers: &[f64]) -> String {
        let text = |&x: &f64| if x.is_nan() { String::new() } else { super::literal::number(x) };
        format!("as.numeric({})", self.sheet_column(name, numbers.iter().map(text).collect()))
    }

    pub fn table(&self, name: &str) -> Option<&'a Table> {
        self.results.iter().find(|table| table.name == name)
    }

    pub fn summary_number(&self, name: &str) -> Option<f64> {
        self.summary.iter().find(|value| value.name == name)?.value.as_f64()
    }

    pub fn results(&self, name: &str) -> Result<&'a Table> {
        match self.table(name) {
            Some(table) => Ok(table),
            None => refuse!("This result has no table \"{name}\" for R to reproduce."),
        }
    }

    /// Compares the data frame in R's `variable` with the table of the same name.
    pub fn compare(&mut self, variable: &'static str) -> Result<()> {
        self.compare_with(variable, self.results(variable)?.clone());
        Ok(())
    }

    /// The rows are matched by their first columns, and the other columns by name.
    pub fn compare_with(&mut self, variable: &'static str, table: Table) {
        self.comparisons.push(format!("compare({variable}, {})", quoted(&table.name)));
        self.tables.push(Table { name: format!("ogive-{}", table.name), ..table });
    }

    /// Compares R's `variable`, which has one row named "all", with these values of the summary.
    pub fn compare_summary(&mut self, variable: &'static str, names: &[&str]) {
        let column = |name: &&str| {
            let value = self.summary_number(name);
            Column::numbers(name, "", NumberStyle::Decimal, [value.unwrap_or(f64::NAN)])
        };
        let columns = [Column::text("of", "", ["all"])].into_iter().chain(names.iter().map(column));
        self.compare_with(variable, Table::new("summary", "", RowKind::Other, columns.collect()));
    }

    pub fn finish(mut self, title: &'static str) -> RBundle {
        let mut script = format!(
            "# Repeats {title} of Ogive {} in R, and compares the results.\n\
             # Run it in the folder that holds its tables: Rscript {}\n\n",
            env!("CARGO_PKG_VERSION"),
            RBundle::SCRIPT
        );
        self.packages.iter().for_each(|package| script += &format!("library({package})\n"));
        script += if self.packages.is_empty() { "" } else { "\n" };
        script += include_str!("templates/read.R");
        if !self.sheet.is_empty() {
            script += "sheet <- read(\"samples.csv\", row.names = 1)\n";
            self.sheet.insert(0, Column::samples(self.samples));
            self.tables.push(Table::new("samples", "", RowKind::Samples, self.sheet));
        }
        script += &self.body;
        script += concat!("\n", include_str!("templates/compare.R"));
        script += &match &self.comparisons[..] {
            [only] => format!("differences <- {only}\n"),
            several => format!("differences <- rbind(\n  {}\n)\n", several.join(",\n  ")),
        };
        script += include_str!("templates/verdict.R");
        RBundle { script, tables: self.tables }
    }
}
