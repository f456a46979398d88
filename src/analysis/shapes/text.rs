//! The words of a `shapes` result.

use super::Tally;
use crate::data::{Expression, Notice, words};
use crate::math::order;
use crate::stats::shape::{
    BIMODAL_INDEX, DRAWS, FEWEST_VALUES, GeneShape, LEVEL, MOST_FOR_SHAPIRO, Obstacle, Rule, Shape,
};

/// Below this, the tests of fit reject so little that most shapes pass for most genes.
const ENOUGH_SAMPLES: usize = 50;

pub const SHAPE_PAPER: &str = "de Torrenté L, et al. (2020). The shape of gene expression \
    distributions matter: how incorporating distribution shape improves the interpretation of \
    cancer transcriptomic data. BMC Bioinformatics 21(Suppl 21), 562.";

pub const ROUNDING_METHOD: &str = " Where a gene's values had been rounded, tied values were first \
    spread evenly over their rounding interval.";

/// At the start of a sentence or label.
pub fn title(shape: Shape) -> &'static str {
    ["Normal", "Lognormal", "Cauchy", "Gamma", "Pareto", "Bimodal", "Unknown"][shape as usize]
}

/// Within a sentence.
pub fn adjective(shape: Shape) -> &'static str {
    if matches!(shape, Shape::Cauchy | Shape::Pareto) { title(shape) } else { shape.name() }
}

pub fn meaning(shape: Shape) -> &'static str {
    match shape {
        Shape::Normal => "a symmetric bell curve",
        Shape::Lognormal => "one peak with a long tail towards high values",
        Shape::Cauchy => "a narrow peak with outlying samples",
        Shape::Gamma => "one peak with a somewhat longer tail towards high values",
        Shape::Pareto => "most samples near the lowest value, with a long tail above",
        Shape::Bimodal => "a low and a high group of samples",
        Shape::Unknown => "none of the six shapes fits, or the gene could not be tested",
    }
}

pub fn normality_test_name(values: usize) -> &'static str {
    if values > MOST_FOR_SHAPIRO { "Lilliefors" } else { "Shapiro-Wilk" }
}

pub fn reason(obstacle: Obstacle) -> String {
    match obstacle {
        Obstacle::TooFewValues => format!("fewer than {FEWEST_VALUES} values"),
        Obstacle::Constant => "the same value in every sample".into(),
        Obstacle::Infinite => "an infinite or extremely large value".into(),
        Obstacle::NotPositive => "values of zero or below".into(),
    }
}

/// The bootstrap tests are more lenient than Shapiro-Wilk, so a family can pass on that alone.
pub fn is_weak_fit(gene: &GeneShape) -> bool {
    let fits = gene.fit(gene.shape).zip(gene.fit(Shape::Normal));
    fits.is_some_and(|(chosen, normal)| {
        !normal.is_accepted() && chosen.log_likelihood < normal.log_likelihood
    })
}

/// Why a gene has no shape, or lacks a p-value, or should be read with care. Often empty.
pub fn caveats(gene: &GeneShape) -> String {
    let mut caveats = Vec::new();
    if gene.shape == Shape::Unknown && gene.is_classified() {
        let tail = if gene.skewness < 0.0 { "left" } else { "right" };
        caveats.push(format!("no shape fits (longer tail to the {tail})"));
    }
    if is_weak_fit(gene) {
        caveats.push("weak fit: no likelier than the rejected normal curve".into());
    }
    if let Some(rounded) = gene.rounded {
        // The step is a difference of two values, and the cast drops its rounding noise.
        caveats.push(format!("rounded to {}: judged with ties spread out", rounded.step as f32));
    }
    if gene.tied {
        let no_cauchy = gene.fit(Shape::Cauchy).is_none();
        caveats.push(format!(
            "many tied values{}",
            if no_cauchy { ": Cauchy not tested" } else { "" }
        ));
    }
    caveats.extend(gene.obstacle.map(|obstacle| match obstacle {
        Obstacle::NotPositive => {
            format!("{}: lognormal, gamma and Pareto not tested", reason(obstacle))
        }
        _ => format!("not classified: {}", reason(obstacle)),
    }));
    caveats.join("; ")
}

pub fn headline(genes: &[GeneShape], tally: &Tally) -> String {
    if !genes.iter().any(GeneShape::is_classified) {
        return format!(
            "No gene could be given a shape: that takes at least {FEWEST_VALUES} finite values \
             that are not all the same."
        );
    }
    let normal = tally.count(Shape::Normal);
    let mut others = Vec::from_iter(Shape::Lognormal as usize..Shape::Unknown as usize);
    order::arrange(&mut others, &|a, b| tally.0[b].cmp(&tally.0[a]));
    let others = others.into_iter().map(|at| Shape::ALL[at]).filter(|&s| tally.count(s) > 0);
    let part = |shape, name: &str| format!("{} {name}", words::percent(tally.share(shape)));
    let mut parts: Vec<_> = others.map(|shape| part(shape, adjective(shape))).collect();
    if tally.count(Shape::Unknown) > 0 {
        parts.push(part(Shape::Unknown, "of unknown shape"));
    }
    format!(
        "{} of {} ({}) {} a bell curve{}{}.",
        words::count(normal),
        words::counted(genes.len(), "gene"),
        words::percent(tally.share(Shape::Normal)),
        if normal == 1 { "fits" } else { "fit" },
        if parts.is_empty() { "" } else { ", with " },
        words::list(parts, "and"),
    )
}

/// `ids` are the genes with heavy ties, out of `total`.
pub fn tie_notice(ids: Vec<&String>, total: usize) -> Option<Notice> {
    let text = format!(
        "In {}, many samples share exactly the same value, as happens with zero counts or rounded \
         data. The tests assume no ties, so they reject a shape too readily there.",
        words::counted(ids.len(), "gene")
    );
    let notice = if 4 * ids.len() > total { Notice::warning(text) } else { Notice::info(text) };
    (!ids.is_empty()).then(|| notice.listing(ids))
}

pub fn notices(expression: &Expression, genes: &[GeneShape], rule: Rule) -> Vec<Notice> {
    let samples = expression.samples.len();
    let ids_where = |holds: &dyn Fn(&GeneShape) -> bool| -> Vec<&String> {
        let pairs = expression.genes.iter().zip(genes);
        pairs.filter(|(_, gene)| holds(gene)).map(|(id, _)| id).collect()
    };
    let mut notices = Vec::new();
    if (FEWEST_VALUES..ENOUGH_SAMPLES).contains(&samples) {
        notices.push(Notice::warning(format!(
            "With {samples} samples the tests can rarely tell shapes apart; that takes about \
             {ENOUGH_SAMPLES}. Read a gene's shape as \"not ruled out\"."
        )));
    }
    if rule == Rule::Paper {
        notices.push(Notice::warning(
            "The paper's rule gives about half of truly normal genes another label, and in small \
             cohorts calls many bimodal by chance. Use it to compare with the paper.",
        ));
    }
    let mut about_genes = |ids: Vec<&String>, say: &dyn Fn(String) -> Notice| {
        if !ids.is_empty() {
            notices.push(say(words::counted(ids.len(), "gene")).listing(ids));
        }
    };
    for obstacle in [Obstacle::TooFewValues, Obstacle::Constant, Obstacle::Infinite] {
        about_genes(ids_where(&|gene| gene.obstacle == Some(obstacle)), &|genes| {
            Notice::warning(format!(
                "The shape of {genes} with {} cannot be judged, and is counted as unknown.",
                reason(obstacle)
            ))
        });
    }
    about_genes(ids_where(&|gene| gene.obstacle == Some(Obstacle::NotPositive)), &|genes| {
        Notice::info(format!(
            "Lognormal, gamma and Pareto curves need log2 values above zero, so they were not \
             tried for {genes}."
        ))
    });
    about_genes(ids_where(&|gene| gene.is_classified() && gene.count < samples), &|genes| {
        Notice::info(format!(
            "Values are missing in {genes}. Each was tested on the samples that it has."
        ))
    });
    about_genes(ids_where(&|gene| gene.rounded.is_some()), &|genes| {
        Notice::info(format!(
            "The values of {genes} are rounded, which tests of fit mistake for a misfit. Their \
             shapes were judged with tied values spread over the rounding interval. The table has \
             the normal and lognormal p-values both as given and unrounded."
        ))
    });
    notices.extend(tie_notice(ids_where(&|gene| gene.tied), genes.len()));
    if uses_lilliefors(genes) {
        notices.push(Notice::info(format!(
            "The Shapiro-Wilk test is calibrated up to {} values, so genes with more took the \
             Lilliefors test instead. With this many samples even a slight misfit rejects a shape.",
            words::count(MOST_FOR_SHAPIRO)
        )));
    }
    notices
}

fn uses_lilliefors(genes: &[GeneShape]) -> bool {
    genes.iter().any(|gene| gene.count > MOST_FOR_SHAPIRO)
}

pub fn methods(genes: &[GeneShape], rule: Rule) -> String {
    let large = match uses_lilliefors(genes) {
        true => format!("; beyond {} values, the Lilliefors test", words::count(MOST_FOR_SHAPIRO)),
        false => String::new(),
    };
    let rounding =
        if genes.iter().any(|gene| gene.rounded.is_some()) { ROUNDING_METHOD } else { "" };
    let choice = match rule {
        Rule::Parsimonious => format!(
            "A gene was called bimodal if its index exceeded {BIMODAL_INDEX}, the smaller \
             component held at least 5% of the samples and at least three, and the mixture had a \
             lower BIC (with n at least 50) than every family not rejected and, for an index \
             below 2, than the normal, lognormal and gamma fits and a shifted lognormal leaning \
             either way. Otherwise it was called normal unless normality was rejected at \
             p < {LEVEL}, and failing that took the family with the lowest AIC among those not rejected."
        ),
        Rule::Paper => format!(
            "A gene was called bimodal if its index exceeded {BIMODAL_INDEX}, and otherwise took \
             the family with the largest p-value, if that was at least {LEVEL}."
        ),
    };
    format!(
        "The distribution of each gene's log2 values was classified following de Torrenté et al. \
         (2020). The bimodality index (Wang et al. 2009) came from a mixture of two normal \
         distributions with equal variance. Normal and lognormal fits were tested with the \
         Shapiro-Wilk test (Royston 1992{large}). Cauchy (median and half the interquartile \
         range), gamma and Pareto (maximum likelihood) fits were tested by the Kolmogorov-Smirnov \
         distance against {} refitted parametric bootstrap draws, shared between genes. {choice} \
         Genes that fitted no family were called unknown.{rounding}",
        words::count(DRAWS)
    )
}

pub fn references() -> Vec<&'static str> {
    vec![
        SHAPE_PAPER,
        "Wang J, Wen S, Symmans WF, Pusztai L, Coombes KR (2009). The bimodality index: a \
         criterion for discovering and ranking bimodal signatures from cancer gene expression \
         profiling data. Cancer Informatics 7, 199-216.",
        "Royston P (1992). Approximating the Shapiro-Wilk W-test for non-normality. Statistics \
         and Computing 2, 117-119.",
    ]
}
