//! Gene-set tests and scores.

mod support;

#[path = "gene_sets/agreement.rs"]
mod agreement;
#[path = "gene_sets/designs.rs"]
mod designs;
#[path = "gene_sets/permutation.rs"]
mod permutation;
#[path = "gene_sets/preranked.rs"]
mod preranked;
#[path = "gene_sets/simulations.rs"]
mod simulations;

use std::sync::Arc;

use ogive::analysis::Output;
use ogive::data::{Dataset, GeneSet, GeneSets, Ranks, SampleColumn, Scale};
use ogive::job::Job;
use ogive::math::Matrix;
use rand_distr::{Distribution, StandardNormal};
use serde_json::Value;

/// Sets `set1, set2, ...` of the genes at these positions.
fn sets_of(sets: &[Vec<usize>]) -> Option<Arc<GeneSets>> {
    let set = |(index, genes): (usize, &Vec<usize>)| GeneSet {
        name: format!("set{}", index + 1),
        description: String::new(),
        genes: genes.iter().map(|gene| format!("g{}", gene + 1)).collect(),
    };
    let sets = sets.iter().enumerate().map(set).collect();
    Some(Arc::new(GeneSets { name: "sets.gmt".into(), sets }))
}

/// A fixture's sets, which count genes from 1.
fn fixture_sets(fixture: &Value) -> Vec<Vec<usize>> {
    let genes = |set: &Value| support::numbers(set).iter().map(|&g| g as usize - 1).collect();
    fixture["sets"].as_array().unwrap().iter().map(genes).collect()
}

/// `count` sets of `size` consecutive genes.
fn blocks(count: usize, size: usize) -> Vec<Vec<usize>> {
    (0..count).map(|set| (set * size..(set + 1) * size).collect()).collect()
}

/// Odd samples are treated, and each follows its `pair`'s control.
fn cohort(values: Matrix, scale: Scale, sets: &[Vec<usize>]) -> Dataset {
    let mut dataset = Dataset { sets: sets_of(sets), ..support::dataset(values, scale) };
    add_column(&mut dataset, "group", |sample| ["control", "treated"][sample % 2].into());
    add_column(&mut dataset, "pair", |sample| format!("p{}", sample / 2));
    dataset
}

/// Replaces any column of that name.
fn add_column(dataset: &mut Dataset, name: &str, label: impl Fn(usize) -> String) {
    let samples = dataset.expression.as_ref().unwrap().samples.len();
    dataset.sheet.columns.retain(|column| column.name != name);
    dataset.sheet.columns.push(column(name, (0..samples).map(label).collect()));
}

fn column(name: &str, labels: Vec<String>) -> SampleColumn {
    match labels.iter().map(|label| label.parse()).collect() {
        Ok(numbers) => SampleColumn::from_numbers(name, numbers),
        Err(_) => SampleColumn::from_labels(name, labels.into_iter().map(Some).collect()),
    }
}

/// Standard normal noise on top of `mean(gene, sample)`.
fn noise(genes: usize, samples: usize, seed: u64, mean: impl Fn(usize, usize) -> f64) -> Matrix {
    let mut random = Job::unwatched(seed).random("noise", 0);
    let value = |cell: usize| {
        let noise: f64 = StandardNormal.sample(&mut random);
        noise + mean(cell / samples, cell % samples)
    };
    Matrix::new(genes, samples, (0..genes * samples).map(value).collect())
}

fn ranked(scores: &[f64], sets: &[Vec<usize>]) -> Dataset {
    let genes = (1..=scores.len()).map(|gene| format!("g{gene}")).collect();
    let ranks = Some(Arc::new(Ranks { genes, scores: scores.into() }));
    Dataset { ranks, sets: sets_of(sets), ..Dataset::default() }
}

/// The rows of the main table for `set1, set2, ...`.
fn rows(output: &Output) -> Vec<usize> {
    let table = output.table("results").unwrap();
    let mut rows: Vec<usize> = (0..table.row_count()).collect();
    rows.sort_by_key(|&row| table.column("set").unwrap().text(row)[3..].parse::<usize>().unwrap());
    rows
}

fn by_set(output: &Output, column: &str) -> Vec<f64> {
    let values = output.table("results").unwrap().column(column).unwrap();
    rows(output).into_iter().map(|row| values.number(row)).collect()
}

fn leading_edge(output: &Output, set: usize) -> Vec<&str> {
    let edges = output.table("results").unwrap().column("leading_edge").unwrap();
    edges.text(rows(output)[set]).split(", ").collect()
}

fn mentions(output: &Output, text: &str) -> bool {
    output.notices.iter().any(|notice| notice.text.contains(text))
}

fn share_up_to(p_values: &[f64], level: f64) -> f64 {
    p_values.iter().filter(|&&p| p <= level).count() as f64 / p_values.len() as f64
}
