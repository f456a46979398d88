//! The robust t test.

use std::sync::Arc;

use super::method::{BetaChoice, Findings, GeneColumn, Procedure, Study};
use crate::analysis::SummaryValue;
use crate::analysis::parts::references::SMYTH;
use crate::data::{Notice, NumberStyle};
use crate::error::Result;
use crate::job::Job;
use crate::math::Matrix;
use crate::stats::differential::robust::{
    FEWEST_TO_VALIDATE, GeneFit, OUTLIER_DISTANCE, Robust, RobustTests, cross_validate_beta,
    published_tests,
};
use crate::stats::differential::{Test, TwoGroups};

pub const ROBUST: Procedure =
    Procedure { id: "robust", name: "Robust t", fits_model: false, run: robust };
/// Not among the methods to choose from: it serves only in comparisons.
pub const PUBLISHED: Procedure = Procedure {
    id: "robust_published",
    name: "Robust t as published",
    fits_model: false,
    run: published,
};

pub const AKOND: &str = "Akond Z, Alam M, Mollah MNH (2018). Biomarker identification from RNA-Seq \
    data using a robust statistical approach. Bioinformation 14:153-163.";

/// How the robust test weighed the values.
pub struct Weighting {
    /// The values that were tested.
    pub values: Arc<Matrix>,
    pub groups: TwoGroups,
    pub beta: f64,
    pub fits: Vec<GeneFit>,
    /// limma's test of the same samples.
    pub ordinary: Vec<Test>,
}

fn robust(study: &Study, job: &Job) -> Result<Findings> {
    let (groups, means) = (study.two_groups()?, study.means(&job.part(0.05))?);
    let trend = study.has_variance_trend().then_some(&means[..]);
    let values = &study.data.expression.values;
    let robust = Robust { values, groups: &groups, trend };
    let (mut beta, mut origin, mut notices) = (study.tuning.beta, "", Vec::new());
    let mut share = 0.95;
    if study.tuning.beta_choice == BetaChoice::CrossValidation {
        if groups.smaller_size() >= FEWEST_TO_VALIDATE {
            (beta, share) = (cross_validate_beta(&robust, &job.part(0.5))?, 0.45);
            origin = ", chosen by five-fold cross-validation";
        } else {
            notices.push(Notice::warning(format!(
                "Cross-validation needs {FEWEST_TO_VALIDATE} samples in each group, so beta stayed \
                 at {beta}."
            )));
        }
    }
    if groups.smaller_size() < 3 {
        notices.push(Notice::warning(
            "With fewer than three samples in a group, no value there can be told to be the \
             outlier, so the robust t has little advantage over limma.",
        ));
    }
    let RobustTests { tests, ordinary, fits, prior_df } = robust.test(beta, &job.part(share))?;

    let outliers = GeneColumn {
        name: "outliers",
        label: "Outliers",
        help: "How many values (with pairs, differences) lie over three robust standard \
            deviations from their group's centre.",
        style: NumberStyle::Integer,
        values: fits.iter().map(|fit| fit.outliers as f64).collect(),
    };
    let plain = GeneColumn {
        name: "limma_p_value",
        label: "limma's p-value",
        help: "From the ordinary moderated t, which gives every value the same weight.",
        style: NumberStyle::PValue,
        values: ordinary.iter().map(|test| test.p_value).collect(),
    };
    let methods = format!(
        "{} was estimated by minimum beta-divergence (Akond et al. 2018; beta = {beta}{origin}) and \
         tested by a t statistic whose variance was moderated by empirical Bayes (Smyth 2004){}. In \
         that variance, a residual counted for at most {OUTLIER_DISTANCE} robust standard \
         deviations or the log2 fold change, whichever was larger.",
        match groups.paired {
            true => "Each gene's mean log2 difference within pairs",
            false => "Each gene's mean log2 expression in each group",
        },
        if trend.is_some() { " towards a trend with mean expression" } else { "" }
    );
    Ok(Findings {
        tests,
        statistic: "Robust t",
        means,
        columns: vec![outliers, plain],
        summary: vec![SummaryValue::new("beta", beta), SummaryValue::new("prior_df", prior_df)],
        notices,
        methods,
        references: vec![AKOND, SMYTH],
        weighting: Some(Weighting { values: values.clone(), groups, beta, fits, ordinary }),
        ..Findings::default()
    })
}

fn published(study: &Study, job: &Job) -> Result<Findings> {
    let (values, beta) = (&study.data.expression.values, study.tuning.beta);
    Ok(Findings {
        tests: published_tests(values, &study.two_groups()?, beta, &job.part(0.95))?,
        statistic: "t",
        means: study.means(&job.part(0.05))?,
        notices: vec![Notice::warning(
            "The robust t as published is shown for comparison only. With few samples, most of \
             the genes that it calls can be false.",
        )],
        methods: format!(
            "For comparison, the minimum beta-divergence t was also computed without moderation, \
             as published (Akond et al. 2018; beta = {beta})."
        ),
        references: vec![AKOND],
        ..Findings::default()
    })
}
