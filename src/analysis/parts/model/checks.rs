//! Puts the terms together, and explains a design that cannot answer its question.

use super::Question;
use super::terms::Term;
use crate::data::{Notice, words};
use crate::error::{Error, Result, refuse};
use crate::stats::differential::Design;
use crate::stats::differential::linear::Basis;

/// A gene with weights or missing values costs time in proportion to the square of this.
const MOST_COLUMNS: usize = 200;
/// With less than this share of its information left, a comparison is nearly confounded.
const LITTLE_INFORMATION: f64 = 0.3;

pub(super) struct Checked {
    pub design: Design,
    pub adjusted_for: Vec<String>,
    pub adjusting_columns: usize,
    pub notices: Vec<Notice>,
}

pub(super) fn assemble(
    samples: Vec<usize>,
    tested: &Term,
    question: &Question,
    pair: Option<&Term>,
    terms: &[Term],
) -> Result<Checked> {
    let all_terms = || terms.iter().chain([tested]);
    let width: usize = all_terms().map(Term::width).sum();
    if let Some(widest) = all_terms().max_by_key(|t| t.width()).filter(|_| width > MOST_COLUMNS) {
        refuse!(
            "A model can have up to {MOST_COLUMNS} coefficients, and this has {}, of which \"{}\" \
             takes {}. Do without that column or, if it names patients, choose it as the pairs.",
            words::count(width),
            widest.name,
            words::count(widest.width())
        );
    }
    let (own_columns, count) = question.columns(tested);
    let design_with = |pair: Option<&Term>, terms: &[Term]| Design {
        samples: samples.clone(),
        blocks: pair.map_or(vec![0; samples.len()], |pair| pair.codes.clone()),
        columns: terms.iter().flat_map(Term::columns).chain(own_columns.clone()).collect(),
        tested: count,
    };
    // The least share that any tested column keeps of what it has without the other terms.
    let alone = Basis::new(&design_with(None, &[])).squares;
    let information = |design: Design| {
        let squares = Basis::new(&design).squares;
        let shares = squares.iter().rev().zip(alone.iter().rev()).map(|(left, all)| left / all);
        shares.take(count).fold(1.0, f64::min)
    };

    let mut notices = Vec::new();
    let left = information(design_with(pair, terms));
    if left < LITTLE_INFORMATION {
        let by_pair = pair.map(|pair| (pair, information(design_with(Some(pair), &[]))));
        let by_term = (terms.iter())
            .map(|term| (term, information(design_with(None, std::slice::from_ref(term)))));
        let suspects: Vec<(&Term, f64)> = by_pair.into_iter().chain(by_term).collect();
        if left == 0.0 {
            return Err(confounded(tested, &suspects, pair));
        }
        let worst = suspects.iter().min_by(|a, b| a.1.total_cmp(&b.1));
        notices.extend(worst.map(|(term, _)| {
            let text = format!(
                "The columns {} and {} largely go together, which leaves {} of the information \
                 for the comparison. Real differences will be hard to find.",
                tested.name,
                term.name,
                words::percent(left)
            );
            Notice::warning(text).listing(term.cross_table(tested))
        }));
    }

    let mut design = design_with(pair, terms);
    let squares = Basis::new(&design).squares;
    let mut is_free = squares.iter().map(|&square| square > 0.0);
    design.columns.retain(|_| is_free.next() == Some(true));
    let (mut adjusted_for, mut rest) = (Vec::new(), &squares[..]);
    for term in terms {
        let own = rest.split_off(..term.width()).unwrap_or_default();
        if own.iter().any(|&square| square > 0.0) {
            adjusted_for.push(term.name.clone());
        } else {
            notices.push(redundant(term, pair, &adjusted_for));
        }
    }
    if design.residual_df() == 0 {
        refuse!(
            "The model takes {} from {}, which leaves nothing to measure chance variation by. It \
             needs more samples in a group, or fewer things to adjust for.",
            words::counted(design.block_count() + design.columns.len(), "coefficient"),
            words::counted(samples.len(), "sample")
        );
    }
    let adjusting = &squares[..squares.len() - rest.len()];
    let adjusting_columns = adjusting.iter().filter(|&&square| square > 0.0).count();
    Ok(Checked { design, adjusted_for, adjusting_columns, notices })
}

/// `suspects` holds every other term, with the information that it would leave by itself.
fn confounded(tested: &Term, suspects: &[(&Term, f64)], pair: Option<&Term>) -> Error {
    let name = &tested.name;
    let Some((culprit, _)) = suspects.iter().find(|(_, left)| *left == 0.0) else {
        return Error::Input(format!(
            "The column \"{name}\" is confounded with {} taken together: they determine it, so no \
             method can tell its effect from theirs. Adjust for fewer of them.",
            words::list(suspects.iter().map(|(term, _)| format!("\"{}\"", term.name)), "and")
        ));
    };
    let remedy = if pair.is_some_and(|pair| pair.name == culprit.name) {
        "Pairing needs samples from different groups within a pair. Choose another column as the \
         pairs, or keep one sample of each and do without pairing."
    } else {
        "Keep only groups that share its values, or do without it and report that any difference \
         may be due to it."
    };
    let table = words::list(culprit.cross_table(tested), "and");
    Error::Input(format!(
        "The column \"{name}\" is confounded with \"{}\"{}{table}. A difference in expression \
         could come from either, and no method can tell them apart. {remedy}",
        culprit.name,
        if table.is_empty() { "" } else { ": " }
    ))
}

/// Says why a term that was asked for adds nothing to those before it.
fn redundant(term: &Term, pair: Option<&Term>, earlier: &[String]) -> Notice {
    let name = &term.name;
    let is_constant_in = |blocks: &[usize]| {
        let samples = (0..blocks.len()).collect();
        let design = Design { samples, blocks: blocks.into(), columns: term.columns(), tested: 0 };
        Basis::new(&design).squares.iter().all(|&square| square == 0.0)
    };
    Notice::info(match pair {
        _ if is_constant_in(&vec![0; term.codes.len()]) => {
            format!("Every sample has the same {name}, so there is nothing to adjust for.")
        }
        Some(pair) if is_constant_in(&pair.codes) => format!(
            "Pairing already covers {name}: the samples of each {} share the same {name}.",
            pair.name
        ),
        _ => format!(
            "Allowing for {} already covers {name}.",
            words::list(pair.map(|pair| &pair.name).into_iter().chain(earlier), "and")
        ),
    })
}
