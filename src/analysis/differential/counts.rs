//! The methods that take read counts as they are: edgeR's two tests, and SAMseq.

use super::figures::curve_through;
use super::method::{Findings, GeneColumn, Procedure, Study};
use crate::analysis::SummaryValue;
use crate::analysis::parts::model::{Question, with_counts};
use crate::data::{Notice, NumberStyle, words};
use crate::error::Result;
use crate::figure::{Axis, Color, Figure, Layer, Marks, Plot, Stroke};
use crate::job::Job;
use crate::prepare::Normalization;
use crate::stats::counts::samseq::{PERMUTATIONS, RESAMPLES, several_groups, two_groups};
use crate::stats::counts::{Dispersions, exact_tests, quasi_likelihood_tests};

pub const EDGER: Procedure = Procedure { id: "edger", name: "edgeR", fits_model: true, run: quasi };
pub const EXACT: Procedure =
    Procedure { id: "edger_exact", name: "edgeR's exact test", fits_model: false, run: exact };
pub const SAMSEQ: Procedure =
    Procedure { id: "samseq", name: "SAMseq", fits_model: false, run: samseq };

const ROBINSON: &str = "Robinson MD, McCarthy DJ, Smyth GK (2010). edgeR: a Bioconductor package \
    for differential expression analysis of digital gene expression data. Bioinformatics 26:139-140.";
const LUND: &str = "Lund SP, Nettleton D, McCarthy DJ, Smyth GK (2012). Detecting differential \
    expression in RNA-sequence data using quasi-likelihood with shrunken dispersion estimates. \
    Statistical Applications in Genetics and Molecular Biology 11(5):8.";
const LI: &str = "Li J, Tibshirani R (2013). Finding consistent patterns: a nonparametric approach \
    for identifying differential expression in RNA-Seq data. Statistical Methods in Medical \
    Research 22:519-536.";
/// With fewer ways to label the samples, SAMseq's p-values are too coarse to survive correction.
const FEW_ARRANGEMENTS: usize = 100;

/// Quantile normalisation changes the logged values, which these methods do not read.
fn unused_quantiles(study: &Study) -> Vec<Notice> {
    let text = format!(
        "{} works on the counts, so it used the library sizes and not the quantile normalisation. \
         Choose TMM, or use voom.",
        study.procedure.name
    );
    let is_asked = study.data.options.normalize == Normalization::Quantile;
    is_asked.then(|| Notice::warning(text)).into_iter().collect()
}

fn quasi(study: &Study, job: &Job) -> Result<Findings> {
    let design = &study.model.design;
    let fit = with_counts(&study.data, study.counts()?, |counts| {
        quasi_likelihood_tests(counts, design, &study.dispersions, job)
    })?;
    let mut findings = Findings {
        tests: fit.tests,
        statistic: "F",
        methods:
            "For the tests, a negative binomial model with a trended dispersion was fitted to \
            each gene's counts and tested by the quasi-likelihood F test, as in edgeR 3.40 \
            (Robinson et al. 2010; Lund et al. 2012)."
                .into(),
        references: vec![ROBINSON, LUND],
        ..negative_binomial(study, fit.dispersions)
    };
    findings.summary.push(SummaryValue::new("prior_df", fit.prior.df));
    if design.tested > 1 {
        findings.group_effects = fit.effects;
        return Ok(findings);
    }
    // The main statistic has the sign of the change, as in every other method.
    findings.statistic = "Signed root of F";
    findings.columns.push(GeneColumn {
        name: "f_statistic",
        label: "F",
        help: "The quasi-likelihood statistic, as edgeR gives it.",
        style: NumberStyle::Decimal,
        values: findings.tests.iter().map(|test| test.statistic).collect(),
    });
    for test in &mut findings.tests {
        test.statistic = test.statistic.sqrt().copysign(test.effect);
    }
    Ok(findings)
}

fn exact(study: &Study, job: &Job) -> Result<Findings> {
    let fit = with_counts(&study.data, study.counts()?, |counts| {
        exact_tests(counts, &study.two_groups()?, &study.dispersions, job)
    })?;
    Ok(Findings {
        tests: fit.tests,
        statistic: "z",
        methods: "Each gene's counts were tested by the exact negative binomial test at its \
            moderated dispersion, as in edgeR 3.40 (Robinson et al. 2010)."
            .into(),
        references: vec![ROBINSON],
        ..negative_binomial(study, fit.dispersions)
    })
}

/// What both of edgeR's tests say about the dispersions.
fn negative_binomial(study: &Study, dispersions: Dispersions) -> Findings {
    let Dispersions { average_log_cpm: means, common, trended, tagwise, .. } = dispersions;
    let (x, y) = curve_through(&means, |gene| trended[gene].sqrt());
    let genes = Marks::Points { x: means.clone(), y: tagwise.iter().map(|d| d.sqrt()).collect() };
    let layers = [
        Layer::new(genes, Color::Muted),
        Layer::new(Marks::Line { x, y, stroke: Stroke::Bold }, Color::Series(1)),
        Layer::new(Marks::HorizontalRule(common.sqrt()), Color::Ink),
    ];
    let variation = Axis::linear("Biological coefficient of variation").from(0.0);
    let figure = Figure::new(
        "mean-variance",
        "Noise against expression",
        "Each point is a gene's variation between samples, beyond that of counting reads. The bold \
         line is the trend, and the dashed one is the value that suits all genes best.",
        Plot::new(Axis::linear("Mean log2 counts per million"), variation, layers),
    );
    Findings {
        means,
        summary: vec![SummaryValue::new("common_dispersion", common)],
        figures: vec![figure],
        notices: unused_quantiles(study),
        ..Findings::default()
    }
}

fn samseq(study: &Study, job: &Job) -> Result<Findings> {
    let (model, part) = (&study.model, job.part(0.98));
    let fit = with_counts(&study.data, study.counts()?, |counts| match model.question {
        Question::AnyDifference { reference } => {
            let groups = model.independent_groups(study.procedure.name, reference)?;
            several_groups(counts, &groups, PERMUTATIONS, &part)
        }
        _ => two_groups(counts, &study.two_groups()?, PERMUTATIONS, &part),
    })?;
    let arrangements = words::count(fit.arrangements);
    let mut notices = unused_quantiles(study);
    notices.extend((fit.arrangements < FEW_ARRANGEMENTS).then(|| {
        Notice::warning(format!(
            "These samples can be labelled in only {arrangements} ways, so SAMseq will find little \
             or nothing after correction. voom and edgeR have no such limit."
        ))
    }));
    let own_rate = GeneColumn {
        name: "samseq_fdr",
        label: "SAMseq's FDR",
        help: "The false discovery rate as SAMseq estimates it, which also allows for the share of \
            genes that truly differ.",
        style: NumberStyle::PValue,
        values: fit.false_discovery_rates,
    };
    let is_several = fit.effects.len() > 1;
    Ok(Findings {
        tests: fit.tests,
        statistic: if is_several { "Kruskal-Wallis" } else { "Rank score" },
        means: study.means(&job.part(0.02))?,
        group_effects: if is_several { fit.effects } else { Vec::new() },
        columns: vec![own_rate],
        summary: vec![
            SummaryValue::new("arrangements", fit.arrangements),
            SummaryValue::new("null_share", fit.null_share),
        ],
        notices,
        methods: format!(
            "Each gene's counts were redrawn {RESAMPLES} times at a common depth and compared by \
             their ranks (SAMseq; Li and Tibshirani 2013). P-values came from {}{arrangements} \
             arrangements of the labels, pooled over genes.",
            if fit.is_exhaustive { "all " } else { "" }
        ),
        references: vec![LI],
        ..Findings::default()
    })
}
