//! The genes that a list was drawn from, and the list's place among them.

use std::sync::Arc;

use foldhash::HashSet;

use crate::analysis::Context;
use crate::analysis::parts::sets::{MatchedSets, SetOptions};
use crate::data::option::GeneId;
use crate::data::{Notice, words};
use crate::error::{Result, refuse};
use crate::job::Job;
use crate::library::{Finder, Found};

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Given,
    Matrix,
    Ranking,
    /// The last resort: it holds genes that the experiment could never have found.
    Collection,
}

impl Origin {
    pub fn name(self) -> &'static str {
        ["list", "matrix", "ranking", "collection"][self as usize]
    }

    /// Follows "the 16,218 genes".
    pub fn words(self) -> &'static str {
        match self {
            Self::Given => "of the background list",
            Self::Matrix => "that were kept in the expression matrix",
            Self::Ranking => "of the ranking",
            Self::Collection => "that are in any set of the collection",
        }
    }
}

/// Each id once, without blank ones.
pub fn distinct(ids: &[GeneId]) -> Vec<String> {
    let mut seen = HashSet::default();
    let ids = ids.iter().map(|id| id.trim());
    ids.filter(|id| !id.is_empty() && seen.insert(*id)).map(Into::into).collect()
}

pub fn choose(
    given: &[GeneId],
    list: &[String],
    sets: &SetOptions,
    context: &Context,
    job: &Job,
) -> Result<(Origin, Arc<[String]>)> {
    let given = distinct(given);
    Ok(match (&context.prepared, &context.dataset.ranks) {
        _ if !given.is_empty() => (Origin::Given, given.into()),
        (Some(data), _) => (Origin::Matrix, data.expression.genes.clone()),
        (None, Some(ranks)) => (Origin::Ranking, ranks.genes.as_slice().into()),
        (None, None) if sets.probes.is_some() => refuse!(
            "A list of probes needs a background. Load the expression matrix, or give all the \
             probes that were tested as the background."
        ),
        (None, None) => (Origin::Collection, sets.all_genes(list, context, job)?.into()),
    })
}

/// The rows of the `background` that the `list` names. There is at least one.
pub fn rows_of(
    list: &[String],
    (origin, background): (Origin, &[String]),
    sets: &MatchedSets,
    notices: &mut Vec<Notice>,
) -> Result<Vec<usize>> {
    // The labels name the genes of probes.
    let (by_id, by_label) = (Finder::new(background), Finder::new(&sets.labels));
    let (mut rows, mut absent, mut ambiguous) = (Vec::new(), Vec::new(), Vec::new());
    for name in list {
        let found = match by_id.find(name) {
            Found::Nothing => by_label.find(name),
            found => found,
        };
        match found {
            Found::Rows(found) => rows.extend(found),
            Found::Ambiguous(symbols) => {
                ambiguous.push(format!("{name} ({})", words::list(symbols, "or")));
            }
            Found::Nothing => absent.push(name),
        }
    }
    let among = format!("the {} {}", words::counted(background.len(), "gene"), origin.words());
    let examples = format!(
        "The list has ids such as {}, and the background has ids such as {}.",
        words::list(absent.iter().take(3), "and"),
        words::list(background.iter().take(3), "and")
    );
    if rows.is_empty() && absent.is_empty() {
        let names = words::list(ambiguous, "and");
        refuse!("Each name in the list is an alias of several genes: {names}. Use their symbols.");
    } else if rows.is_empty() {
        refuse!(
            "No gene of the list is among {among}. {examples} Check that both are of one \
             species, and add a probe table for probes."
        );
    }
    if !absent.is_empty() {
        let text = format!(
            "Left out, as they were not found among {among}: {} of the list's {}.",
            words::count(absent.len()),
            words::counted(list.len(), "gene")
        );
        // Most genes are in no set of a small collection.
        let is_poor = 2 * absent.len() > list.len() && origin != Origin::Collection;
        let notice = if is_poor {
            Notice::warning(format!("{text} {examples}"))
        } else {
            Notice::info(text)
        };
        notices.push(notice.listing(absent));
    }
    if !ambiguous.is_empty() {
        let names = words::counted(ambiguous.len(), "name");
        let text = format!("Left out as an alias of several genes: {names}. Use their symbols.");
        notices.push(Notice::warning(text).listing(ambiguous));
    }
    Ok(rows)
}
