//! Scoring a second cohort with the forest of the first.

use super::patients::Patients;
use super::{Model, concordance_summary, figures, text};
use crate::analysis::parts::second_cohort::SecondCohort;
use crate::analysis::survival::outcome::Outcome;
use crate::analysis::{Output, SummaryValue};
use crate::data::{Notice, words};
use crate::error::Result;
use crate::job::Job;
use crate::stats::survival::forest::concordance_interval;

/// Adds the second cohort's results to `output`.
pub fn score(model: &Model, second: SecondCohort, output: &mut Output, job: &Job) -> Result<()> {
    let forest = &model.held_out.forest;
    let matched = second.matched(forest.genes(), model.outcome.cohort.samples())?;
    let outcome = second.outcome(&model.outcome.endpoint)?;
    let [genes, samples] =
        [matched.values.rows(), matched.values.columns()].map(|count| Vec::from_iter(0..count));
    let patients = Patients {
        ids: second.data.expression.samples.clone(),
        prediction: forest.predict(&matched.values, &genes, &samples, job)?,
        followed: outcome.as_ref().map(|outcome| outcome.cohort.clone()).unwrap_or_default(),
    };

    output.tables.extend([
        patients.table("second_patients", "Risks in the second cohort", model),
        patients.curves("second_curves", "Predicted survival in the second cohort", model),
    ]);
    output.summary.push(SummaryValue::new("second_samples", samples.len()));
    output.notices.extend(second.notices.into_iter().chain([matched.notice]));
    output.methods += &format!(
        " The forest was restricted to genes measured in a second cohort of {}, and applied to it \
         {}.",
        words::counted(samples.len(), "sample"),
        if matched.is_rescaled {
            "after giving each gene the mean and standard deviation that it had in the first"
        } else {
            "unchanged"
        }
    );
    match outcome {
        Some(outcome) => validate(model, &outcome, &patients, output, job)?,
        None => {
            let count = words::counted(samples.len(), "sample");
            output.headline += &format!(" It also scored a second cohort of {count}.");
            output.notices.push(Notice::info(format!(
                "No {} was found for the second cohort, so its risks could not be checked. Add \
                 its sample sheet, or name its time and status columns.",
                model.outcome.name()
            )));
        }
    }
    Ok(())
}

fn validate(
    model: &Model,
    outcome: &Outcome,
    patients: &Patients,
    output: &mut Output,
    job: &Job,
) -> Result<()> {
    let cohort = &outcome.cohort;
    let risks = cohort.gather(&patients.prediction.risks);
    let concordance = concordance_interval(cohort, &risks, false, job)?;
    output.notices.extend(outcome.notices_as_second());
    if concordance.value.is_nan() {
        output.notices.push(Notice::warning(
            "No patient of the second cohort is known to have outlived another, so its risks \
             could not be checked.",
        ));
        return Ok(());
    }
    output.headline += &format!(
        " In a second cohort of {} it was {}.",
        words::counted(cohort.len(), "patient"),
        text::judged(concordance)
    );
    let summary = concordance_summary("second_concordance", "In the second cohort", concordance);
    output.summary.splice(1..1, summary);
    output.figures.insert(1, figures::second_risk_groups(model, outcome, &risks));
    output.methods += &format!(
        " There, {} with {} had a known outcome (time from \"{}\", status from \"{}\").",
        words::counted(cohort.len(), "patient"),
        words::counted(cohort.event_count(), "event"),
        outcome.endpoint.time,
        outcome.endpoint.event
    );
    Ok(())
}
