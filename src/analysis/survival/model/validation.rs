//! The model's concordance on patients left out of its fit, against the covariates alone.

use super::fit::Fit;
use crate::analysis::parts::annotation::pick;
use crate::analysis::survival::curves::Curves;
use crate::analysis::survival::measure::Measure;
use crate::analysis::survival::patients::Patients;
use crate::analysis::survival::text::{self, decimals};
use crate::analysis::survival::variable::{Variable, rows_of};
use crate::analysis::{Output, Product, SummaryValue};
use crate::data::{Column, Notice, RowKind, Table};
use crate::error::Result;
use crate::figure::{Axis, Color, Figure, Layer, Marks, Plot};
use crate::job::Job;
use crate::prepare::Prepared;
use crate::stats::survival::{Concordance, CoxModel, CrossValidation, Cut, FOLDS, REPEATS};

pub const RISK: &str = "risk score";

struct Judged {
    name: &'static str,
    /// On the patients of the fit.
    apparent: f64,
    held_out: CrossValidation,
}

/// The names of the whole model and, if it has both genes and covariates, of the latter alone.
pub fn model_names(patients: &Patients) -> &'static [&'static str] {
    match (patients.variables.iter().any(Variable::is_gene), patients.covariates().next()) {
        (true, Some(_)) => &["Genes and covariates", "Covariates alone"],
        (true, None) => &["Genes"],
        (false, _) => &["Covariates"],
    }
}

pub fn add(
    data: &Prepared,
    patients: &Patients,
    fit: &Fit,
    output: &mut Output,
    job: &Job,
) -> Result<()> {
    let (cohort, names) = (&patients.cohort, model_names(patients));
    let mut models = Vec::new();
    for (name, rows) in
        names.iter().zip([rows_of(&patients.variables), rows_of(patients.covariates())])
    {
        let apparent = Concordance::of(cohort, CoxModel::fit(cohort, &rows).predictor());
        let held_out = CrossValidation::of(cohort, &rows, &job.part(1.0 / names.len() as f64))?;
        models.push(Judged { name, apparent: apparent.index(), held_out });
    }
    output.summary.push(SummaryValue::new("apparent_concordance", models[0].apparent));
    if models[0].held_out.concordance().is_nan() {
        output
            .notices
            .push(Notice::warning("There are too few patients to cross-validate the model."));
        return Ok(());
    }
    let keys = [
        ("concordance", "Cross-validated concordance"),
        ("clinical_concordance", "Covariates alone"),
    ];
    for (model, (key, label)) in models.iter().zip(keys) {
        let index = model.held_out.concordance();
        output.summary.push(SummaryValue::new(key, index).shown_as(label, text::ratio(index)));
    }
    let index = |model: &Judged| text::ratio(model.held_out.concordance());
    output.headline += &format!(" Its cross-validated concordance is {}", index(&models[0]));
    if let Some(clinical) = models.get(1) {
        output.headline += &format!(", against {} without genes", index(clinical));
    }
    output.headline += ".";
    output.methods += &format!(
        " Concordance (Harrell et al. 1982) was averaged over {REPEATS} repeats of {FOLDS}-fold \
         cross-validation, refitting the coefficients each time and comparing patients within \
         folds. The choice of terms was not repeated in each fold."
    );
    if fit.terms.iter().any(|term| term.is_gene) {
        output.notices.push(Notice::info(
            "If these genes were picked from a screen of the same patients, their p-values and \
             even the cross-validated concordance are too good. Only a second cohort can test them.",
        ));
    }
    let columns = vec![
        Column::text("model", "Model", models.iter().map(|model| model.name)),
        decimals("concordance", "Cross-validated", models.iter().map(|m| m.held_out.concordance())),
        decimals("apparent_concordance", "Apparent", models.iter().map(|model| model.apparent))
            .with_help("On the patients that the model was fitted to, and so too good."),
    ];
    output.tables.push(Table::new("validation", "Concordance", RowKind::Other, columns));
    output.figures.push(boxes(&models));
    add_risks(data, patients, fit, &models[0].held_out, output);
    Ok(())
}

fn boxes(models: &[Judged]) -> Figure {
    let mut layers = vec![Layer::new(Marks::VerticalRule(0.5), Color::Muted)];
    layers.extend(models.iter().enumerate().map(|(at, model)| {
        let values = model.held_out.concordances.clone();
        Layer::new(Marks::Box { at: at as f64, values, notched: false }, Color::group(at))
    }));
    let caption = format!(
        "Concordance on held-out patients in {REPEATS} repeats of cross-validation, with the same \
         folds for each model. The dashed line is chance. The repeats share their patients, so \
         the boxes are no confidence intervals."
    );
    let y = Axis::categories("", models.iter().map(|model| model.name));
    let plot = Plot::new(Axis::linear("Concordance"), y, layers);
    Figure::new("concordance", "Cross-validated concordance", &caption, plot)
}

/// Each patient's score, and the curves of the two halves by the held-out one.
fn add_risks(
    data: &Prepared,
    patients: &Patients,
    fit: &Fit,
    held_out: &CrossValidation,
    output: &mut Output,
) {
    let (samples, outcome) = (patients.cohort.samples(), &patients.outcome);
    let columns = vec![
        Column::samples(pick(&data.expression.samples, samples)),
        decimals("risk_score", "Risk score", fit.model.predictor().iter().copied())
            .with_help("The log hazard ratio against a patient with average values."),
        decimals("held_out_risk_score", "Held-out risk score", held_out.risks.iter().copied())
            .with_help("The same, from the models that were fitted without this patient."),
    ];
    output.tables.push(Table::new("patients", "Risk scores", RowKind::Samples, columns));
    output
        .products
        .push(Product::Columns { table: "patients", columns: vec!["held_out_risk_score".into()] });

    let mut row = vec![f64::NAN; data.expression.samples.len()];
    samples.iter().zip(&held_out.risks).for_each(|(&sample, &risk)| row[sample] = risk);
    let measure = Measure::new(RISK, String::new(), row, &outcome.cohort);
    if let Some(split) = Cut::Median.split(&measure.values, &mut Vec::new()) {
        let groups = measure.parted(&split.into());
        output.figures.push(Curves::new(outcome, &groups, None).figure(
            "risk-groups",
            &format!("{} by held-out risk", outcome.endpoint.label),
            "Patients are parted at the median of their cross-validated scores. These scores \
             depend on the other patients' outcomes, so a log-rank test would not be valid.",
        ));
    }
}
