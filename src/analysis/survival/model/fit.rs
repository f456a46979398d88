//! One Cox model: its terms as a table and a forest plot, and the check of its hazards.

use crate::analysis::parts::p_values::p_value_column;
use crate::analysis::survival::patients::Patients;
use crate::analysis::survival::text::{self, Fitted, LEVEL, decimals, estimate_columns};
use crate::analysis::survival::variable::rows_of;
use crate::data::NumberStyle::{Decimal, Integer, PValue};
use crate::data::{Column, Notice, RowKind, Table, words};
use crate::error::Result;
use crate::figure::{Axis, AxisScale, Color, Figure, Layer, Link, Marks, Plot};
use crate::job::Job;
use crate::stats::survival::{Coefficient, CoxModel, Estimate, HazardsCheck, Trend};

/// An interval that passes this ratio, or its inverse, ends in an arrow.
const WIDEST_RATIO: f64 = 50.0;
/// The axis always shows a halving and a doubling.
const NARROWEST_RATIO: f64 = 2.1;
const WHOLE_MODEL: &str = "Whole model";

pub struct Term {
    pub name: String,
    pub is_gene: bool,
    /// Such as "per SD" or "III vs I", which is `step` units.
    contrast: String,
    pub step: f64,
    /// For one unit.
    pub adjusted: Fitted,
    alone: Fitted,
}

pub struct Fit {
    pub terms: Vec<Term>,
    pub model: CoxModel,
    /// For each variable, then for the whole model.
    trends: Vec<(String, Option<Trend>)>,
}

impl Term {
    pub fn label(&self) -> String {
        format!("{}, {}", self.name, self.contrast)
    }

    /// For its contrast.
    pub fn effect(&self) -> Fitted {
        self.adjusted.map(|coefficient| coefficient.per(self.step))
    }

    pub fn p_value(&self) -> f64 {
        self.adjusted.map_or(f64::NAN, |coefficient| coefficient.p_value())
    }

    /// "the hazard ratio for age, per 10, is 1.32 (95% CI 1.11 to 1.56; p = 0.0014)".
    pub fn in_words(&self) -> String {
        match self.effect().map(|effect| effect.hazard_ratio()) {
            Ok(ratio) => format!(
                "the hazard ratio for {}, is {} (95% CI {}; {})",
                self.label(),
                text::ratio(ratio.value),
                text::interval(ratio),
                text::p_value(self.p_value())
            ),
            Err(failure) => format!("{} has no estimate: {}", self.name, text::reason(failure)),
        }
    }
}

impl Fit {
    pub fn of(patients: &Patients, job: &Job) -> Result<Self> {
        let Patients { cohort, variables, .. } = patients;
        let model = CoxModel::fit(cohort, &rows_of(variables));
        let check = model.converged().then(|| HazardsCheck::of(model.clone(), cohort));
        let trend = |terms| check.as_ref().and_then(|check| check.test(terms));
        let (mut terms, mut trends) = (Vec::new(), Vec::new());
        for variable in variables.iter().filter(|variable| !variable.rows.is_empty()) {
            let (first, alone) = (terms.len(), CoxModel::fit(cohort, &rows_of([variable])));
            for (index, (contrast, step)) in variable.contrasts(cohort).into_iter().enumerate() {
                terms.push(Term {
                    name: variable.name.clone(),
                    is_gene: variable.is_gene(),
                    contrast,
                    step,
                    adjusted: model.coefficient(first + index),
                    alone: alone.coefficient(index),
                });
            }
            trends.push((variable.name.clone(), trend(first..terms.len())));
            job.advance(1.0 / variables.len() as f64)?;
        }
        trends.push((WHOLE_MODEL.into(), trend(0..terms.len())));
        Ok(Self { terms, model, trends })
    }

    pub fn table(&self, name: &str) -> Table {
        let terms = || self.terms.iter();
        let adjusted =
            |of: fn(Coefficient) -> f64| terms().map(move |t| t.adjusted.map_or(f64::NAN, of));
        let ratios: Vec<Estimate> = terms().map(|term| text::hazard_ratio(term.effect())).collect();
        let alone: Vec<Estimate> = terms()
            .map(|term| text::hazard_ratio(term.alone.map(|fit| fit.per(term.step))))
            .collect();
        let mut columns = vec![
            Column::text("term", "Term", terms().map(|term| &term.name)),
            Column::text("contrast", "Contrast", terms().map(|term| &term.contrast)),
        ];
        let help = "For the contrast, with the other terms held fixed. Above 1 is worse survival.";
        columns.extend(estimate_columns(["hazard_ratio", "Hazard ratio", help], Decimal, &ratios));
        columns.push(p_value_column(terms().map(Term::p_value)));
        let words = ["unadjusted", "Unadjusted hazard ratio", "Alone, in the same patients."];
        columns.extend(estimate_columns(words, Decimal, &alone));
        let p_alone = terms().map(|term| term.alone.map_or(f64::NAN, |fit| fit.p_value()));
        columns.extend([
            Column::numbers("p_unadjusted", "Unadjusted p", PValue, p_alone),
            decimals("coefficient", "Coefficient", adjusted(|fit| fit.value))
                .with_help("The log hazard ratio for one unit, as in R's coxph."),
            decimals("standard_error", "Standard error", adjusted(|fit| fit.standard_error)),
            Column::text(
                "note",
                "Note",
                terms().map(|t| t.adjusted.err().map_or("", text::reason)),
            ),
        ]);
        Table::new(name, "Cox model", RowKind::Other, columns)
    }

    pub fn hazards_table(&self) -> Table {
        let each =
            |of: fn(Trend) -> f64| self.trends.iter().map(move |row| row.1.map_or(f64::NAN, of));
        let columns = vec![
            Column::text("variable", "Variable", self.trends.iter().map(|row| &row.0)),
            decimals("chisq", "Chi-square", each(|trend| trend.chi_square)),
            Column::numbers(
                "df",
                "Degrees of freedom",
                Integer,
                each(|t| t.degrees_of_freedom as f64),
            ),
            Column::numbers("p_value", "p-value", PValue, each(|trend| trend.p_value())).with_help(
                "Small if the hazard ratio changes over time, as in R's cox.zph. Empty if the \
                 variable has no estimate or the events are too few.",
            ),
        ];
        Table::new("hazards-check", "Check of proportional hazards", RowKind::Other, columns)
    }

    /// Of the check of the whole model.
    pub fn hazards_p_value(&self) -> f64 {
        self.trends.last().and_then(|row| row.1).map_or(f64::NAN, |trend| trend.p_value())
    }

    pub fn figure(&self, patients: &Patients) -> Figure {
        let rows: Vec<(String, Fitted)> =
            self.terms.iter().map(|t| (t.label(), t.effect())).collect();
        let caption = format!(
            "Hazard ratios with 95% confidence intervals, each adjusted for the other terms, in {} \
             with {}. Right of the dashed line, survival is worse. SD is the standard deviation.",
            words::counted(patients.cohort.len(), "patient"),
            words::counted(patients.cohort.event_count(), "event")
        );
        let title = format!("Cox model of {}", patients.outcome.name());
        Figure::new("forest-plot", &title, &caption, forest_plot(&rows, "Hazard ratio", Link::None))
    }

    pub fn notices(&self) -> Vec<Notice> {
        let failed = self.terms.iter().filter_map(|term| Some((term, term.adjusted.err()?)));
        let mut notices: Vec<Notice> = failed
            .map(|(term, failure)| {
                Notice::warning(format!(
                    "{}, has no estimate: {}.",
                    term.label(),
                    text::reason(failure)
                ))
            })
            .collect();
        let variables = &self.trends[..self.trends.len() - 1];
        let changing: Vec<String> = (variables.iter())
            .filter_map(|(name, trend)| Some((name, trend.as_ref()?.p_value())))
            .filter(|(_, p_value)| *p_value < LEVEL)
            .map(|(name, p_value)| format!("{name} ({})", text::p_value(p_value)))
            .collect();
        if !changing.is_empty() {
            notices.push(Notice::warning(format!(
                "The hazard ratio seems to change over time for {}, so the one given is an average. \
                 A column of groups can be stratified by instead.",
                words::list(changing, "and")
            )));
        }
        notices
    }
}

pub fn forest_plot(rows: &[(String, Fitted)], axis: &str, link: Link) -> Plot {
    let ratios: Vec<Estimate> = rows.iter().map(|row| text::hazard_ratio(row.1)).collect();
    let each = |part: fn(&Estimate) -> f64| ratios.iter().map(part).collect::<Vec<f64>>();
    let mut x = Axis::new(axis, AxisScale::Log);
    let furthest = ratios.iter().map(|r| r.value.max(r.value.recip())).fold(1.0, f64::max);
    let reach = WIDEST_RATIO.max(2.0 * furthest);
    let end = |furthest: f64| match furthest {
        ..NARROWEST_RATIO => Some(NARROWEST_RATIO),
        _ => (furthest > reach).then_some(reach),
    };
    x.min = end(ratios.iter().map(|ratio| ratio.low.recip()).fold(1.0, f64::max)).map(f64::recip);
    x.max = end(ratios.iter().map(|ratio| ratio.high).fold(1.0, f64::max));
    let intervals = Marks::Intervals {
        at: (0..rows.len()).map(|row| row as f64).collect(),
        estimate: each(|ratio| ratio.value),
        low: each(|ratio| ratio.low),
        high: each(|ratio| ratio.high),
    };
    let column = |heading: &str, text: fn(Fitted) -> String| {
        let text = rows.iter().map(|row| text(row.1)).collect();
        Layer::new(Marks::TextColumn { heading: heading.into(), text }, Color::Ink)
    };
    let names = || rows.iter().map(|row| &row.0);
    let layers = [
        Layer::new(Marks::VerticalRule(1.0), Color::Muted),
        Layer::new(intervals, Color::Series(0)).labelled(names(), link),
        column("HR (95% CI)", text::ratio_with_interval),
        column("p", |fitted| fitted.map_or(String::new(), |fit| text::p_number(fit.p_value()))),
    ];
    Plot::new(x, Axis::categories("", names()), layers)
}
