//! The built-in library, the matching of ids and over-representation.

#[path = "library/ids.rs"]
mod ids;
#[path = "library/matching.rs"]
mod matching;
#[path = "library/over_representation.rs"]
mod over_representation;
mod support;

use std::sync::Arc;

use ogive::data::{Dataset, Expression, GeneSet, GeneSets, Notice, Scale};

fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(Into::into).collect()
}

fn numbered(prefix: &str, numbers: impl Iterator<Item = usize>) -> Vec<String> {
    numbers.map(|number| format!("{prefix}{number}")).collect()
}

/// Three samples, in which each gene is higher than the one before.
fn cohort(genes: &[String]) -> Dataset {
    let row = |gene: usize| vec![gene as f64, gene as f64 + 1.0, gene as f64 + 3.0];
    let values = support::matrix(&(0..genes.len()).map(row).collect::<Vec<_>>());
    let expression = Expression::new(genes.to_vec(), words("a b c"), values.clone());
    Dataset { expression: Some(expression), ..support::dataset(values, Scale::Log) }
}

/// With sets named `set1`, `set2` and so on.
fn with_sets(dataset: Dataset, sets: &[Vec<String>]) -> Dataset {
    let set = |(genes, number): (&Vec<String>, usize)| GeneSet {
        name: format!("set{number}"),
        description: String::new(),
        genes: genes.clone(),
    };
    let sets = GeneSets { name: "own.gmt".into(), sets: sets.iter().zip(1..).map(set).collect() };
    Dataset { sets: Some(Arc::new(sets)), ..dataset }
}

#[track_caller]
fn notice<'a>(notices: &'a [Notice], part: &str) -> &'a Notice {
    let found = notices.iter().find(|notice| notice.text.contains(part));
    found.unwrap_or_else(|| panic!("no notice says \"{part}\": {notices:#?}"))
}
