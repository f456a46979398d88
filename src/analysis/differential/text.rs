//! The result in words.

use super::method::{Findings, Study};
use super::results::{Results, Thresholds};
use crate::analysis::SummaryValue;
use crate::analysis::parts::model::{Model, Question};
use crate::data::Notice;
use crate::data::words::{count, counted, list, number};
use crate::stats::differential::TwoGroups;
use crate::stats::differential::welch::spread_ratio;

pub fn headline(results: &Results, model: &Model) -> String {
    let ([lower, higher], level) = (results.called(), results.thresholds.in_words());
    let (genes, column) = (counted(results.tested(), "gene"), &model.column);
    if results.tested() == 0 {
        return "No gene could be tested: none varies enough within the groups.".into();
    }
    if lower + higher == 0 {
        let claim = match &model.question {
            &Question::Difference { reference, compared } => {
                let [first, second] = [compared, reference].map(|level| model.group_name(level));
                format!("differs between {first} and {second}")
            }
            Question::AnyDifference { .. } => format!("differs between the groups of {column}"),
            Question::Contrast { text, .. } => format!("shows the contrast {text}"),
            Question::Trend { .. } => format!("changes with {column}"),
        };
        return format!("Nothing survives correction: of {genes}, none {claim} at {level}.");
    }
    let (up, down) = (count(higher), count(lower));
    let finding = match &model.question {
        &Question::Difference { reference, compared } => format!(
            "{up} {} higher and {down} lower in {} than in {}",
            if higher == 1 { "is" } else { "are" },
            model.group_name(compared),
            model.group_name(reference)
        ),
        Question::AnyDifference { .. } => format!(
            "{} {} between the {} groups of {column}",
            count(lower + higher),
            if lower + higher == 1 { "differs" } else { "differ" },
            model.groups.levels.len()
        ),
        Question::Contrast { text, .. } => {
            format!("the contrast {text} is positive in {up} and negative in {down}")
        }
        Question::Trend { .. } => {
            format!("expression rises with {column} in {up} and falls in {down}")
        }
    };
    format!("Of {genes}, {finding}, at {level}.")
}

pub fn summary(results: &Results, study: &Study, findings: &Findings) -> Vec<SummaryValue> {
    let (model, method) = (&study.model, study.procedure.name);
    let ([lower, higher], [down, up]) = (results.called(), model.directions());
    let (mut samples, df) = (model.design.samples.len(), model.design.residual_df());
    if let (false, Ok(groups)) = (study.procedure.fits_model, study.two_groups()) {
        samples = groups.reference.len() + groups.compared.len();
    }
    let mut summary = vec![
        SummaryValue::new("genes", results.tested()),
        SummaryValue::new("significant", lower + higher),
        SummaryValue::new("up", higher).shown_as(&up, count(higher)),
        SummaryValue::new("down", lower).shown_as(&down, count(lower)),
        SummaryValue::new("samples", samples),
        SummaryValue::new("method", method).shown_as("Method", method.into()),
        SummaryValue::new("comparison", model.comparison()),
        SummaryValue::new("formula", model.formula()).shown_as("Model", model.in_words()),
    ];
    if study.procedure.fits_model {
        let label = "Residual degrees of freedom";
        summary.push(SummaryValue::new("residual_df", df).shown_as(label, count(df)));
    }
    if let Question::Difference { reference, .. } | Question::AnyDifference { reference } =
        model.question
    {
        summary.push(SummaryValue::new("reference", model.groups.levels[reference].clone()));
    }
    summary.push(SummaryValue::new("group_column", model.column.clone()));
    summary.extend(findings.summary.iter().cloned());
    summary
}

pub fn untested(results: &Results) -> Option<Notice> {
    let genes = &results.genes[results.tested()..];
    let text = format!(
        "There is no test for {} with too few values, or with no variation within the groups. \
         These come last and do not count as tests.",
        counted(genes.len(), "gene")
    );
    (!genes.is_empty()).then(|| Notice::info(text).listing(genes))
}

/// A test with one variance calls too many genes when the smaller group is the more variable.
pub fn unequal_spreads(study: &Study) -> Option<Notice> {
    const DOUBTFUL_RATIO: f64 = 1.25;
    let model = &study.model;
    let Question::Difference { reference, compared } = model.question else { return None };
    let mut levels = [reference, compared];
    if model.members(compared).len() < model.members(reference).len() {
        levels.reverse();
    }
    let [smaller, larger] = levels.map(|level| model.members(level));
    if model.pairs.is_some() || 2 * larger.len() < 3 * smaller.len() {
        return None;
    }
    let groups = TwoGroups { reference: larger, compared: smaller, paired: false };
    let ratio = spread_ratio(&study.shown.expression.values, &groups);
    (ratio > DOUBTFUL_RATIO).then(|| {
        Notice::warning(format!(
            "Genes typically vary {} times as much in the smaller group, {}, as in {}. {} takes \
             the spreads to be equal, and may then call too many genes: check with Welch's t.",
            number(ratio),
            model.group_name(levels[0]),
            model.group_name(levels[1]),
            study.procedure.name
        ))
    })
}

/// The sentences on what was compared.
pub fn design(study: &Study) -> String {
    let model = &study.model;
    let sizes = model.groups.sizes();
    let group = |level: usize| format!("{} (n = {})", model.group_name(level), count(sizes[level]));
    let all = || list((0..sizes.len()).map(group), "and");
    let question = match &model.question {
        &Question::Difference { reference, compared } => {
            format!(
                "a difference between {} and the reference, {}",
                group(compared),
                group(reference)
            )
        }
        Question::AnyDifference { .. } => format!("any difference between {}", all()),
        Question::Contrast { text, .. } => format!("the contrast {text} between {}", all()),
        Question::Trend { numbers } => {
            format!("a linear trend with {} in {}", model.column, counted(numbers.len(), "sample"))
        }
    };
    let mut text = format!("Genes were tested for {question}.");
    if study.procedure.fits_model {
        text += &format!(
            " The model was {} ({}), with {} residual degrees of freedom.",
            model.in_words(),
            model.formula(),
            count(model.design.residual_df())
        );
    } else if let Some((name, _)) = &model.pairs {
        text += &format!(" Samples were paired by {name}.");
    }
    if study.shown.options.combat != study.data.options.combat {
        text +=
            " The tests used the values before ComBat, whose correction served for display only.";
    }
    text
}

pub fn methods(study: &Study, findings: &Findings, thresholds: &Thresholds) -> String {
    format!(
        "{} {} P-values were {}adjusted by the method of Benjamini and Hochberg (1995), and genes \
         were called at {}.",
        design(study),
        findings.methods,
        if study.model.design.tested == 1 { "two-sided and " } else { "" },
        thresholds.in_words()
    )
}
