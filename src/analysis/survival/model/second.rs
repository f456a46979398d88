//! The frozen model, applied to a second cohort.

use super::validation::{RISK, model_names};
use crate::analysis::parts::annotation::pick;
use crate::analysis::parts::second_cohort::SecondCohort;
use crate::analysis::survival::curves::Curves;
use crate::analysis::survival::measure::Measure;
use crate::analysis::survival::outcome::Outcome;
use crate::analysis::survival::patients::Patients;
use crate::analysis::survival::text::{self, decimals, estimate_columns};
use crate::analysis::survival::variable::{Coding, rows_of};
use crate::analysis::{Output, SummaryValue};
use crate::data::{Column, Notice, NumberStyle, RowKind, SampleColumn, Table, words};
use crate::error::{Result, refuse};
use crate::job::Job;
use crate::math::{moments, order};
use crate::stats::survival::{Concordance, CoxModel, Estimate, NoEstimate, SingleCox, Split};

/// `models` are the whole model and that of its covariates alone.
pub fn add(
    second: &SecondCohort,
    patients: &Patients,
    models: [&CoxModel; 2],
    output: &mut Output,
    job: &Job,
) -> Result<()> {
    let first_rows = rows_of(&patients.variables);
    if (0..first_rows.len()).any(|term| models[0].coefficient(term) == Err(NoEstimate::Separation))
    {
        refuse!(
            "The model cannot score a second cohort, because a hazard ratio in it is zero or \
             infinite. Leave out that term, or merge the group that has no events with another."
        );
    }
    output.notices.extend(second.notices.clone());
    let rows = read_terms(second, patients, output)?;
    let samples = &second.data.expression.samples;
    let centres: Vec<f64> =
        first_rows.iter().map(|row| moments::mean(&patients.cohort.gather(row))).collect();
    // The covariates come first, so the smaller model's weights match the first rows.
    let score = |weights: &[f64], rows: &[&[f64]], sample: usize| -> f64 {
        let terms = weights.iter().zip(rows).zip(&centres);
        terms.map(|((weight, row), centre)| weight * (row[sample] - centre)).sum()
    };
    let (rows, weights) =
        (Vec::from_iter(rows.iter().map(Vec::as_slice)), models.map(CoxModel::weights));
    let risks: [Vec<f64>; 2] = weights
        .each_ref()
        .map(|weights| (0..samples.len()).map(|s| score(weights, &rows, s)).collect());
    let first_risks = patients.cohort.samples().iter().map(|&s| score(&weights[0], &first_rows, s));
    let cut = order::median(&mut first_risks.collect::<Vec<f64>>());

    let unscored: Vec<usize> = (0..samples.len()).filter(|&s| !risks[0][s].is_finite()).collect();
    if unscored.len() == samples.len() {
        refuse!(
            "No sample of the second cohort has all of the model's values. Check that its columns \
             name their groups as the first cohort's do."
        );
    }
    if !unscored.is_empty() {
        let text = format!(
            "Second cohort: no score for {}, with a missing value or a group that the first \
             cohort lacks.",
            words::counted(unscored.len(), "sample")
        );
        output.notices.push(Notice::warning(text).listing(pick(samples, &unscored)));
    }
    let groups = risks[0].iter().map(|&risk| risk.is_finite().then_some(usize::from(risk > cut)));
    let columns = vec![
        Column::text("sample", "Sample", samples.iter()),
        decimals("risk_score", "Risk score", risks[0].iter().copied())
            .with_help("The log hazard ratio against an average patient of the first cohort."),
        Column::category("risk_group", "Risk group", ["Low", "High"], groups),
    ];
    output.tables.push(Table::new(
        "second-cohort",
        "Scores of the second cohort",
        RowKind::Other,
        columns,
    ));
    output.methods += &format!(
        " The coefficients, and the median risk score as a cut, were then frozen and applied to a \
         second cohort of {}.",
        words::counted(samples.len() - unscored.len(), "sample")
    );
    match second.outcome(&patients.outcome.endpoint)? {
        Some(outcome) => {
            let measure = Measure::new(RISK, String::new(), risks[0].clone(), &outcome.cohort);
            add_concordance(second, patients, &measure, &risks, output)?;
            add_curves(&outcome, &measure, cut, output, job)
        }
        None => {
            let text = "The second cohort has no matching outcome, so its scores were not checked.";
            output.notices.push(Notice::info(text));
            Ok(())
        }
    }
}

fn column<'a>(second: &'a SecondCohort, name: &str) -> Result<&'a SampleColumn> {
    match second.data.sheet.column(name) {
        Ok(column) => Ok(column),
        Err(_) => refuse!(
            "The model uses \"{name}\", so the second cohort needs a sample sheet with a column of \
             that name. Add it, or leave it out of the model."
        ),
    }
}

/// The model's terms, with a value for each sample of the second cohort.
fn read_terms(
    second: &SecondCohort,
    patients: &Patients,
    output: &mut Output,
) -> Result<Vec<Vec<f64>>> {
    let (mut rows, mut genes) = (Vec::new(), Vec::new());
    for variable in patients.variables.iter().filter(|variable| !variable.rows.is_empty()) {
        match &variable.coding {
            Coding::Gene(gene) => genes.push(*gene),
            coding => rows.extend(coding.encode(column(second, &variable.name)?)?),
        }
    }
    if !genes.is_empty() {
        let matched = second.matched(&genes, patients.cohort.samples())?;
        rows.extend((0..genes.len()).map(|gene| matched.values.row(gene).to_vec()));
        output.notices.push(matched.notice);
        if matched.is_rescaled {
            output.methods += " In a second cohort, each gene was given the mean and standard \
                deviation that it had in the first.";
        }
    }
    Ok(rows)
}

fn add_concordance(
    second: &SecondCohort,
    patients: &Patients,
    measure: &Measure,
    risks: &[Vec<f64>; 2],
    output: &mut Output,
) -> Result<()> {
    let cohort = match &patients.stratum {
        Some(name) => measure.cohort.stratified(&column(second, name)?.as_factor().codes),
        None => measure.cohort.clone(),
    };
    let names = model_names(patients);
    let risks: Vec<Vec<f64>> = risks[..names.len()].iter().map(|row| cohort.gather(row)).collect();
    let indices: Vec<Estimate> =
        risks.iter().map(|risks| Concordance::estimate(&cohort, risks)).collect();
    if indices[0].value.is_nan() {
        output
            .notices
            .push(Notice::warning("The second cohort has too few events to check the scores."));
        return Ok(());
    }
    let slope = |risks: &Vec<f64>| {
        SingleCox::default().fit(&cohort, risks).map_or(f64::NAN, |fit| fit.value)
    };
    let mut columns = vec![Column::text("model", "Model", names.iter().copied())];
    let words = ["concordance", "Concordance", "Of the frozen model in the second cohort."];
    columns.extend(estimate_columns(words, NumberStyle::Decimal, &indices));
    columns.push(decimals("calibration_slope", "Calibration slope", risks.iter().map(slope)).with_help(
        "1 if differences in risk are as large as predicted, and less if the model overstates them.",
    ));
    output.tables.push(Table::new(
        "second-validation",
        "Concordance in the second cohort",
        RowKind::Other,
        columns,
    ));

    let index = text::ratio(indices[0].value);
    output.summary.extend([
        SummaryValue::new("second_concordance", indices[0].value)
            .shown_as("Second cohort", index.clone()),
        SummaryValue::new("second_patients", cohort.len()),
        SummaryValue::new("second_events", cohort.event_count()),
    ]);
    output.headline += &format!(
        " In the second cohort, concordance is {index} (95% CI {})",
        text::interval(indices[0])
    );
    if let Some(clinical) = indices.get(1) {
        output.headline += &format!(", against {} without genes", text::ratio(clinical.value));
    }
    output.headline += ".";
    output.methods += &format!(
        " There, concordance and its jackknife interval came from {} with {}.",
        words::counted(cohort.len(), "patient"),
        words::counted(cohort.event_count(), "event")
    );
    Ok(())
}

fn add_curves(
    outcome: &Outcome,
    measure: &Measure,
    cut: f64,
    output: &mut Output,
    job: &Job,
) -> Result<()> {
    output.notices.extend(outcome.notices_as_second());
    let groups = measure.parted(&Split::Above(cut).into());
    if groups.groups.is_empty() {
        return Ok(());
    }
    let comparison = groups.compare(job)?;
    let curves = Curves::new(outcome, &groups, comparison.as_ref());
    let title = format!("{} in the second cohort", outcome.endpoint.label);
    let remark = "The score and its cut were fixed in the first cohort.";
    output.figures.push(curves.figure("second-cohort", &title, remark));
    output.tables.push(Table {
        title: "Risk groups of the second cohort".into(),
        ..curves.table("second-groups")
    });
    Ok(())
}
