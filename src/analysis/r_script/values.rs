//! The matrix before normalisation, and the R code that prepares it as Ogive did.

use std::sync::Arc;

use super::literal::number;
use super::script::Script;
use crate::data::{Expression, Scale, Table};
use crate::error::{Result, refuse};
use crate::math::Matrix;
use crate::prepare::{Normalization, Prepared};

pub fn has_gaps(data: &Prepared) -> bool {
    data.expression.values.has_gaps()
}

pub fn refuse_gaps(data: &Prepared, function: &str) -> Result<()> {
    if has_gaps(data) {
        refuse!("There is no R script, because R's {function} takes no missing values.");
    }
    Ok(())
}

impl Script<'_> {
    /// Defines `dge`, for data that are counts.
    pub fn counts(&mut self, data: &Prepared) -> Result<()> {
        self.library("edgeR");
        self.step("The read counts of the genes and samples that Ogive kept.");
        self.matrix("counts", data, data.unnormalized.to_matrix(&self.job)?);
        self.code(match has_gaps(data) {
            true => "dge <- DGEList(replace(counts, is.na(counts), 0))",
            false => "dge <- DGEList(counts)",
        });
        if matches!(data.options.normalize, Normalization::Auto | Normalization::Tmm) {
            self.code("dge <- calcNormFactors(dge, method = \"TMM\")");
        }
        Ok(())
    }

    /// Defines `x`, the prepared matrix.
    pub fn values(&mut self, data: &Prepared) -> Result<()> {
        match data.scale {
            Scale::Counts => {
                self.counts(data)?;
                self.step("Log2 counts per million. Rounding keeps zero counts exactly tied.");
                self.code("x <- round(cpm(dge, log = TRUE, prior.count = 2), 10)");
                if has_gaps(data) {
                    self.code("x[is.na(counts)] <- NA");
                }
            }
            Scale::Linear | Scale::Log => self.logged_values(data)?,
        }
        if data.options.normalize == Normalization::Quantile {
            self.library("limma");
            self.step("Quantile normalisation. Rounding keeps equal ranks exactly tied.");
            self.code("x <- round(normalizeQuantiles(x), 10)");
        }
        match &data.options.combat {
            Some(batch) => self.combat(data, batch),
            None => Ok(()),
        }
    }

    fn logged_values(&mut self, data: &Prepared) -> Result<()> {
        let Some((linear, logarithm)) = data.unnormalized.before_logarithm() else {
            self.step("The logged values of the genes and samples that Ogive kept.");
            self.matrix("x", data, data.unnormalized.to_matrix(&self.job)?);
            return Ok(());
        };
        self.step("The linear values of the genes and samples that Ogive kept.");
        self.matrix("linear", data, linear.to_matrix(&self.job)?);
        let term = |sign: &str, value: f64, neutral: f64| match value == neutral {
            true => String::new(),
            false => format!(" {sign} {}", number(value)),
        };
        let (times, plus) =
            (term("*", logarithm.multiplier, 1.0), term("+", logarithm.offset, 0.0));
        self.assign("x", format!("log2(pmax(linear, 0){times}{plus})"));
        Ok(())
    }

    fn matrix(&mut self, variable: &'static str, data: &Prepared, values: Matrix) {
        let expression = Expression { values: Arc::new(values), ..data.expression.clone() };
        self.samples = expression.samples.clone();
        self.add_table(Table::of_expression("expression", "", &expression));
        let classes = format!("c(\"character\", rep(\"numeric\", {}))", self.samples.len());
        self.assign(
            variable,
            format!("as.matrix(read(\"expression.csv\", {classes}, row.names = 1))"),
        );
    }

    fn combat(&mut self, data: &Prepared, batch: &str) -> Result<()> {
        let batch = data.sheet.column(batch)?;
        let with_batch = || (0..batch.labels.len()).filter(|&s| batch.labels[s].is_some());
        let varies = |labels: &[Option<String>]| {
            let mut labels = with_batch().map(|sample| &labels[sample]);
            labels.next().is_some_and(|first| labels.any(|label| label != first))
        };
        if !varies(&batch.labels) {
            return Ok(());
        }
        self.library("sva");
        self.step("ComBat, on the samples that have a batch.");
        let batch = self.labels(batch);
        self.assign("batch", format!("factor({batch})"));
        self.code("known <- !is.na(batch)");
        let group =
            data.options.group.as_deref().map(|name| data.sheet.column(name)).transpose()?;
        match group.filter(|group| varies(&group.labels)) {
            Some(group) => {
                let group = self.labels(group);
                self.assign("protected", format!("factor({group}[known], exclude = NULL)"));
                self.code("preserved <- model.matrix(~protected)");
            }
            None => self.code("preserved <- matrix(1, sum(known))"),
        }
        self.code(match has_gaps(data) {
            true => include_str!("templates/combat_with_gaps.R"),
            false => "x[, known] <- ComBat(x[, known], batch[known], mod = preserved)",
        });
        Ok(())
    }
}
