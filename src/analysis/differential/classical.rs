//! Welch's and Wilcoxon's tests, which take each gene by itself.

use super::method::{Findings, GeneColumn, Procedure, Study};
use crate::analysis::SummaryValue;
use crate::data::{Notice, NumberStyle, words};
use crate::error::{Result, refuse};
use crate::job::Job;
use crate::stats::differential::welch::welch_tests;
use crate::stats::differential::wilcoxon::{smallest_p_value, wilcoxon_tests};

pub const WELCH: Procedure =
    Procedure { id: "welch", name: "Welch's t", fits_model: false, run: welch };
pub const WILCOXON: Procedure =
    Procedure { id: "wilcoxon", name: "Wilcoxon", fits_model: false, run: wilcoxon };

const WELCH_PAPER: &str = "Welch BL (1947). The generalization of Student's problem when several \
    different population variances are involved. Biometrika 34:28-35.";
const WILCOXON_PAPER: &str =
    "Wilcoxon F (1945). Individual comparisons by ranking methods. Biometrics Bulletin 1:80-83.";

fn welch(study: &Study, job: &Job) -> Result<Findings> {
    let groups = study.two_groups()?;
    if groups.smaller_size() < 2 {
        refuse!("Welch's t needs two samples in each group, to measure its variance. Use limma.");
    }
    let mut findings = Findings {
        tests: welch_tests(&study.data.expression.values, &groups, &job.part(0.7))?,
        statistic: "t",
        means: study.means(&job.part(0.3))?,
        ..Findings::default()
    };
    if groups.paired {
        findings.methods = "Each gene's log2 expression was tested by the paired t test.".into();
        findings.notices.push(Notice::info(
            "Differences within pairs have only one variance, so this is the paired t test.",
        ));
    } else {
        findings.methods = "Each gene's log2 expression was tested by Welch's (1947) t test, with \
            a variance for each group."
            .into();
        findings.references.push(WELCH_PAPER);
    }
    Ok(findings)
}

fn wilcoxon(study: &Study, job: &Job) -> Result<Findings> {
    let groups = study.two_groups()?;
    let ranked = wilcoxon_tests(&study.data.expression.values, &groups, &job.part(0.95))?;
    let smallest = smallest_p_value(&groups);
    // Even if a tenth of the genes reached this p-value, none would pass 5% FDR.
    let too_few = (smallest > 0.005).then(|| {
        Notice::warning(format!(
            "With so few samples, an exact rank test cannot give a p-value below {}, so it will \
             find little or nothing after correction. limma and the robust t have no such limit.",
            words::number(smallest)
        ))
    });
    let rank_sums = GeneColumn {
        name: "rank_sum",
        label: if groups.paired { "V" } else { "W" },
        help: "The statistic as R's wilcox.test gives it, with the compared group first.",
        style: NumberStyle::Decimal,
        values: ranked.iter().map(|ranked| ranked.rank_sum).collect(),
    };
    Ok(Findings {
        tests: ranked.iter().map(|ranked| ranked.test).collect(),
        statistic: "z",
        means: study.means(&job.part(0.05))?,
        columns: vec![rank_sums],
        summary: vec![SummaryValue::new("smallest_exact_p", smallest)],
        notices: too_few.into_iter().collect(),
        methods: format!(
            "Each gene's log2 expression was tested by Wilcoxon's (1945) {} test: exactly for \
             fewer than 50 {} without ties, and otherwise by the normal approximation with a \
             continuity correction. Fold changes are Hodges-Lehmann estimates.",
            if groups.paired { "signed-rank" } else { "rank-sum" },
            if groups.paired { "pairs" } else { "samples a group" }
        ),
        references: vec![WILCOXON_PAPER],
        ..Findings::default()
    })
}
