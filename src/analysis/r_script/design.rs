//! The samples of an analysis as a data frame, and a linear model of them.

use std::sync::Arc;

use super::literal::{number, strings, vector};
use super::script::Script;
use super::values::has_gaps;
use crate::analysis::parts::model::{Model, ModelOptions, Question};
use crate::data::{ColumnKind, SampleColumn};
use crate::error::Result;
use crate::math::order::arrange;
use crate::prepare::{Normalization, Prepared};

/// A column of the data frame `samples`.
pub struct Term {
    /// Never the user's text.
    pub name: String,
    pub source: String,
    /// How many coefficients it takes.
    pub width: usize,
}

impl Term {
    pub fn new(name: &str, source: String) -> Self {
        Self { name: name.into(), source, width: 1 }
    }
}

impl Script<'_> {
    /// Numbers, or a factor of the levels that occur among the `used` samples, in Ogive's order.
    pub fn term(
        &mut self,
        name: &str,
        column: &SampleColumn,
        is_number: bool,
        used: &[usize],
    ) -> Result<Term> {
        if is_number {
            return Ok(Term::new(name, self.numbers(&column.name, column.as_numbers()?)));
        }
        let factor = column.as_factor();
        let mut codes: Vec<usize> = used.iter().filter_map(|&s| factor.codes[s]).collect();
        codes.sort_unstable();
        codes.dedup();
        let source = self.factor(column, codes.iter().map(|&code| &factor.levels[code]));
        Ok(Term { width: codes.len().saturating_sub(1), ..Term::new(name, source) })
    }

    pub fn factor<'a>(
        &mut self,
        column: &SampleColumn,
        levels: impl Iterator<Item = &'a String>,
    ) -> String {
        format!("factor({}, levels = {})", self.labels(column), strings(levels))
    }

    /// R source that is true for the `used` samples.
    pub fn marks(&mut self, used: &[usize]) -> String {
        let mut marks = vec![String::from("no"); self.samples.len()];
        used.iter().for_each(|&sample| marks[sample] = "yes".into());
        self.sheet_column("analysed", marks) + " == \"yes\""
    }

    /// Defines `samples`, and leaves only those that are `used` in it and in the R `matrix`.
    pub fn sample_frame(&mut self, terms: &[Term], used: &[usize], matrix: &'static str) {
        let line = |term: &Term| format!("{} = {}", term.name, term.source.replace('\n', "\n  "));
        let lines: Vec<String> = terms.iter().map(line).collect();
        self.assign("samples", format!("data.frame(\n  {}\n)", lines.join(",\n  ")));
        if used.len() < self.samples.len() {
            self.step("Some samples are left out, for the reasons in Ogive's notices.");
            let marks = self.marks(used);
            self.assign("used", marks);
            self.code("samples <- droplevels(samples[used, , drop = FALSE])");
            let whole = if matrix == "dge" { "" } else { ", drop = FALSE" };
            self.assign(matrix, format!("{matrix}[, used{whole}]"));
        }
    }
}

/// A model, and the data that it was fitted to.
pub struct Comparison {
    pub data: Arc<Prepared>,
    pub model: Model,
    /// The columns that count as categories even if they hold numbers.
    batches: Vec<String>,
}

impl Comparison {
    /// `shown` is the data as they were prepared, which may be after ComBat where `data` is not.
    pub fn new(
        data: &Arc<Prepared>,
        shown: &Prepared,
        model: &Model,
        options: &ModelOptions,
    ) -> Self {
        let batches = options.batch.iter().chain(&options.group).chain(&shown.options.combat);
        let batches = batches.filter_map(|name| Some(data.sheet.column(name).ok()?.name.clone()));
        Self { data: data.clone(), model: model.clone(), batches: batches.collect() }
    }

    /// Defines `x`, `design` and `tested`.
    pub fn of_values(&self, script: &mut Script) -> Result<()> {
        script.values(&self.data)?;
        self.design(script, "x")
    }

    /// Defines `dge`, `design` and `tested`.
    pub fn of_counts(&self, script: &mut Script) -> Result<()> {
        script.counts(&self.data)?;
        self.design(script, "dge")
    }

    /// As [`Comparison::of_values`], with voom's values and weights in `x`.
    pub fn of_weighted_counts(&self, script: &mut Script) -> Result<()> {
        self.of_counts(script)?;
        script.step("Log2 counts per million, with precision weights.");
        let is_quantile = self.data.options.normalize == Normalization::Quantile;
        script.assign("normalization", if is_quantile { "\"quantile\"" } else { "\"none\"" });
        script.code(match has_gaps(&self.data) {
            true => include_str!("templates/voom_with_gaps.R"),
            false => "x <- voom(dge, design, normalize.method = normalization)",
        });
        Ok(())
    }

    /// Defines `samples`, of which the tested term is the last.
    pub fn samples(&self, script: &mut Script, matrix: &'static str) -> Result<Vec<Term>> {
        let (sheet, model, used) = (&self.data.sheet, &self.model, &self.model.design.samples);
        let mut terms = Vec::new();
        if let Some((name, pairs)) = &model.pairs {
            let source = format!("factor({})", script.labels(sheet.column(name)?));
            terms.push(Term { width: pairs.levels.len() - 1, ..Term::new("pair", source) });
        }
        for (name, position) in model.adjusted_for.iter().zip(1..) {
            let column = sheet.column(name)?;
            let is_number = column.kind == ColumnKind::Number && !self.batches.contains(name);
            terms.push(script.term(&format!("covariate_{position}"), column, is_number, used)?);
        }
        let (column, levels) = (sheet.column(&model.column)?, &model.groups.levels);
        let mut order: Vec<usize> = (0..levels.len()).collect();
        script.step(match model.question {
            Question::Difference { reference, compared } => {
                let place = |level: usize| (level != reference, level == compared);
                arrange(&mut order, &|a, b| place(a).cmp(&place(b)));
                "The last group is compared with the first."
            }
            Question::AnyDifference { reference } => {
                order[..=reference].rotate_right(1);
                "The test is whether any of the groups differ."
            }
            Question::Contrast { .. } => "The test is of a contrast between the groups.",
            Question::Trend { .. } => "The test is for a straight line.",
        });
        terms.push(match model.question {
            Question::Trend { .. } => script.term("trend", column, true, used)?,
            _ => Term::new("group", script.factor(column, order.iter().map(|&at| &levels[at]))),
        });
        script.sample_frame(&terms, used, matrix);
        Ok(terms)
    }

    /// Defines `samples`, and the two groups' columns `reference` and `compared`.
    pub fn two_groups(&self, script: &mut Script, matrix: &'static str) -> Result<()> {
        self.samples(script, matrix)?;
        script.code("reference <- which(as.integer(samples$group) == 1)");
        script.code("compared <- which(as.integer(samples$group) == nlevels(samples$group))");
        if self.model.pairs.is_some() {
            script.step("The pairs that have both groups, in the same order on both sides.");
            script.code(include_str!("templates/pairs.R"));
        }
        Ok(())
    }

    fn design(&self, script: &mut Script, matrix: &'static str) -> Result<()> {
        script.library("limma");
        let (model, mut terms) = (&self.model, self.samples(script, matrix)?);
        let own = terms.pop().map(|term| term.name).unwrap_or_default();
        terms.retain(|term| term.width > 0);
        let others: String = terms.iter().map(|term| format!("{} + ", term.name)).collect();
        script.step("The design. The coefficients that are tested come last.");
        let formula = match model.question {
            Question::Contrast { .. } => format!("0 + {own} + {others}"),
            _ => others + &own,
        };
        let formula = formula.trim_end_matches(" + ");
        script.assign("design", format!("model.matrix(~ {formula}, samples)"));
        if let Question::Contrast { weights, .. } = &model.question {
            script.assign("weights", vector(weights.iter().copied().map(number)));
            script.code("contrast <- c(weights, rep(0, ncol(design) - length(weights)))");
            script.code("design <- contrastAsCoef(design, contrast, first = FALSE)$design");
        }
        let width: usize = terms.iter().map(|term| term.width).sum();
        if width >= model.design.block_count() + model.adjusting_columns {
            script.code("independent <- with(qr(design), pivot[seq_len(rank)])");
            script.code("design <- design[, independent] # Some terms partly cover each other.");
        }
        match model.design.tested {
            1 => script.code("tested <- ncol(design)"),
            count => script.assign("tested", format!("tail(seq_len(ncol(design)), {count})")),
        }
        Ok(())
    }
}
