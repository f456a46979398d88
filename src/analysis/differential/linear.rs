//! The methods that fit a linear model: limma, voom and Student's t.

use super::figures::{curve_through, mean_variance};
use super::method::{Findings, Procedure, Study};
use crate::analysis::SummaryValue;
use crate::analysis::parts::model::voom_fit;
use crate::analysis::parts::references::{LAW, SMYTH};
use crate::data::{Notice, words};
use crate::error::{Result, refuse};
use crate::job::Job;
use crate::stats::differential::Test;
use crate::stats::differential::limma::{Moderated, moderated_tests, ordinary_tests};
use crate::stats::differential::linear::LinearFit;

pub const LIMMA: Procedure = Procedure { id: "limma", name: "limma", fits_model: true, run: limma };
pub const VOOM: Procedure = Procedure { id: "voom", name: "voom", fits_model: true, run: voom };
pub const STUDENT: Procedure =
    Procedure { id: "student", name: "Student's t", fits_model: true, run: student };

fn limma(study: &Study, job: &Job) -> Result<Findings> {
    let (data, trend) = (&study.data, study.has_variance_trend());
    let fit = LinearFit::of_rows(&data.expression.values, &study.model.design, &job.part(0.7))?;
    let moderated = moderated_tests(&fit, trend, &job.part(0.3))?;

    let (means, root) = (fit.means(), |variance: &f64| variance.sqrt().sqrt());
    let curve = curve_through(&means, |gene| root(&moderated.prior.variances[gene]));
    let points = (means, fit.variances().iter().map(root).collect());
    let figure = mean_variance(
        &format!("Mean {}", data.unit()),
        points,
        Some(curve),
        "The line is the typical value, towards which limma moves each gene's own.",
    );
    let mut findings = moderated_findings(&fit, moderated);
    findings.figures.push(figure);
    let (towards, source) = match trend {
        true => {
            ("a trend with mean expression (limma-trend; Smyth 2004, Law et al. 2014)", Some(LAW))
        }
        false => ("a common value (limma; Smyth 2004)", None),
    };
    findings.references.extend(source);
    findings.methods = format!(
        "A linear model was fitted to each gene's log2 expression, and its variance was moderated \
         by empirical Bayes towards {towards}."
    );
    Ok(findings)
}

fn voom(study: &Study, job: &Job) -> Result<Findings> {
    let data = &study.data;
    if data.expression.genes.len() < 2 {
        refuse!(
            "A single gene's counts are also the sizes of the libraries, which leaves voom nothing \
             to compare. Add the other genes, or set the scale to linear."
        );
    }
    let weighted = voom_fit(data, study.counts()?, &study.model.design, &job.part(0.9))?;
    let moderated = moderated_tests(&weighted.fit, false, &job.part(0.1))?;

    let mut findings = moderated_findings(&weighted.fit, moderated);
    if weighted.trend.is_none() {
        findings.notices.push(Notice::warning(
            "Too few genes vary for voom to learn how noise depends on the count, so all values \
             have the same weight.",
        ));
    }
    findings.figures.push(mean_variance(
        "Mean log2 count",
        (weighted.log_counts, weighted.root_deviations),
        weighted.trend.map(|trend| (trend.x, trend.y)),
        "voom takes its weights from the line, which should fall smoothly. A dip at the far left \
         means that the filter kept genes with too few reads.",
    ));
    findings.references.push(LAW);
    findings.methods = "For the tests, voom (Law et al. 2014) turned the counts into log2 counts \
        per million with an offset of 0.5 and precision weights. A weighted linear model was \
        fitted to each gene, and its variance was moderated by empirical Bayes (limma; Smyth 2004)."
        .into();
    Ok(findings)
}

fn student(study: &Study, job: &Job) -> Result<Findings> {
    let values = &study.data.expression.values;
    let fit = LinearFit::of_rows(values, &study.model.design, &job.part(0.7))?;
    let (statistic, test) =
        if fit.tested == 1 { ("t", "Student's t test") } else { ("F", "an analysis of variance") };
    let methods = format!(
        "Each gene's log2 expression was tested by {test} in a linear model, with one variance \
         for all groups."
    );
    Ok(Findings { statistic, methods, ..findings_of(&fit, ordinary_tests(&fit, &job.part(0.3))?) })
}

fn findings_of(fit: &LinearFit, tests: Vec<Test>) -> Findings {
    let effects = |group| (0..fit.genes()).map(|gene| fit.coefficients(gene)[group]).collect();
    let group_effects = (0..fit.tested).filter(|_| fit.tested > 1).map(effects).collect();
    Findings { tests, means: fit.means(), group_effects, ..Findings::default() }
}

fn moderated_findings(fit: &LinearFit, Moderated { tests, prior }: Moderated) -> Findings {
    let constant = fit.variances().iter().filter(|&&variance| variance == 0.0).count();
    let doubt = (2 * constant > fit.genes() && prior.df > 0.0).then(|| {
        Notice::warning(format!(
            "There is no variation within the groups in {}, over half of all. What the others \
             borrow from them is unreliable: filter such genes out first.",
            words::counted(constant, "gene")
        ))
    });
    Findings {
        statistic: if fit.tested == 1 { "Moderated t" } else { "Moderated F" },
        summary: vec![SummaryValue::new("prior_df", prior.df)],
        notices: doubt.into_iter().collect(),
        references: vec![SMYTH],
        ..findings_of(fit, tests)
    }
}
