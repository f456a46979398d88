//! The methods of `differential` that R has: all but the robust t.

use super::RScript;
use super::design::Comparison;
use super::literal::logical;
use super::script::Script;
use super::values::refuse_gaps;
use crate::error::Result;

/// `method` is the id of a procedure.
pub fn of(comparison: Comparison, method: &str, has_trend: bool) -> Option<RScript> {
    let write: fn(&Comparison, &mut Script) -> Result<()> = match method {
        "limma" if has_trend => |comparison, script| limma(comparison, script, true),
        "limma" => |comparison, script| limma(comparison, script, false),
        "voom" => voom,
        "student" => student,
        "welch" => |c, script| classical(c, script, include_str!("templates/welch.R")),
        "wilcoxon" => |c, script| classical(c, script, include_str!("templates/wilcoxon.R")),
        "edger" => quasi_likelihood,
        "edger_exact" => exact,
        "samseq" => samseq,
        _ => return None,
    };
    super::recipe("the differential expression", move |script| {
        write(&comparison, script)?;
        script.code("results$q_value <- p.adjust(results$p_value, \"BH\")");
        script.compare("results")
    })
}

fn limma(comparison: &Comparison, script: &mut Script, has_trend: bool) -> Result<()> {
    comparison.of_values(script)?;
    moderated(comparison, script, has_trend);
    Ok(())
}

fn voom(comparison: &Comparison, script: &mut Script) -> Result<()> {
    comparison.of_weighted_counts(script)?;
    moderated(comparison, script, false);
    Ok(())
}

fn moderated(comparison: &Comparison, script: &mut Script, has_trend: bool) {
    script.step("limma's moderated test.");
    let trend = logical(has_trend);
    script.assign("fit", format!("eBayes(lmFit(x, design)[, tested], trend = {trend})"));
    script.code(match comparison.model.design.tested {
        1 => include_str!("templates/moderated_t.R"),
        _ => {
            "results <- data.frame(gene = rownames(x), statistic = fit$F, p_value = fit$F.p.value)"
        }
    });
}

fn student(comparison: &Comparison, script: &mut Script) -> Result<()> {
    comparison.of_values(script)?;
    if comparison.model.design.tested == 1 {
        script.step("Student's t, from each gene's own variance. A constant gene has no test.");
        script.code(include_str!("templates/student.R"));
    } else {
        script.with_gene_loop();
        script.step("The analysis of variance. A constant gene has no test.");
        script.code(include_str!("templates/anova.R"));
    }
    Ok(())
}

fn classical(comparison: &Comparison, script: &mut Script, test: &'static str) -> Result<()> {
    script.values(&comparison.data)?;
    comparison.two_groups(script, "x")?;
    script.with_gene_loop();
    script.step("Each gene by itself.");
    script.assign("paired", logical(comparison.model.pairs.is_some()));
    script.code(test);
    Ok(())
}

fn quasi_likelihood(comparison: &Comparison, script: &mut Script) -> Result<()> {
    refuse_gaps(&comparison.data, "edgeR")?;
    comparison.of_counts(script)?;
    script.step(
        "edgeR's quasi-likelihood F test, in the form of version 3.40. Both sides fit by\n\
         iteration, and stop at slightly different points.",
    );
    script.code(include_str!("templates/edger.R"));
    script.code(match comparison.model.design.tested {
        1 => {
            "results$log2_fold_change <- test$logFC\n\
             results$statistic <- sign(test$logFC) * sqrt(pmax(test$F, 0))"
        }
        _ => "results$statistic <- test$F",
    });
    Ok(())
}

fn exact(comparison: &Comparison, script: &mut Script) -> Result<()> {
    refuse_gaps(&comparison.data, "edgeR")?;
    script.counts(&comparison.data)?;
    comparison.two_groups(script, "dge")?;
    script.step(
        "edgeR's exact test. The two sides' dispersions differ slightly, and so do p-values.",
    );
    script.code(include_str!("templates/edger_exact.R"));
    Ok(())
}

fn samseq(comparison: &Comparison, script: &mut Script) -> Result<()> {
    script.counts(&comparison.data)?;
    script.library("samr");
    let (columns, labels, kind) = if comparison.model.design.tested > 1 {
        comparison.samples(script, "dge")?;
        ("seq_len(ncol(dge))", "as.integer(samples$group)", "\"Multiclass\"")
    } else {
        comparison.two_groups(script, "dge")?;
        let (labels, kind) = match comparison.model.pairs {
            Some(_) => ("c(-seq_along(pairs), seq_along(pairs))", "\"Two class paired\""),
            None => ("rep(1:2, c(length(reference), length(compared)))", "\"Two class unpaired\""),
        };
        ("c(reference, compared)", labels, kind)
    };
    script.step(
        "SAMseq redraws the counts at random, so the results agree only within resampling error:\n\
         judge them by their correlation.",
    );
    script.assign("columns", columns);
    script.assign("labels", labels);
    script.assign("kind", kind);
    script.code(include_str!("templates/samseq.R"));
    Ok(())
}
