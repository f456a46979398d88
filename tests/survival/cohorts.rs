//! Data for the tests, and ways to read a result.

use ogive::analysis::Output;
use ogive::data::{Dataset, Endpoint, SampleColumn, Scale, TimeUnit};
use rand_distr::{Distribution, Exp1, StandardNormal};
use serde_json::Value;

use crate::support::{self, numbers};

pub fn study(genes: &[Vec<f64>], times: &[f64], events: &[f64]) -> Dataset {
    let mut dataset = support::dataset(support::matrix(genes), Scale::Log);
    dataset.sheet.columns = vec![
        SampleColumn::from_numbers("time", times.into()),
        SampleColumn::from_numbers("event", events.into()),
    ];
    dataset.sheet.endpoints.push(Endpoint {
        label: "Overall survival".into(),
        time: "time".into(),
        event: "event".into(),
        unit: Some(TimeUnit::Months),
    });
    dataset
}

pub fn labels<'a>(name: &str, labels: impl IntoIterator<Item = &'a str>) -> SampleColumn {
    SampleColumn::from_labels(name, labels.into_iter().map(|label| Some(label.into())).collect())
}

/// The cohort of `tests/reference/survival.R`, and R's results for it.
pub fn reference() -> (Dataset, Value) {
    let r = support::reference("survival");
    let genes: Vec<Vec<f64>> = r["genes"].as_array().unwrap().iter().map(numbers).collect();
    let mut dataset = study(&genes, &numbers(&r["time"]), &numbers(&r["event"]));
    dataset.sheet.columns.push(SampleColumn::from_numbers("age", numbers(&r["age"])));
    for name in ["stage", "centre"] {
        let values = r[name].as_array().unwrap().iter().map(|value| value.as_str().unwrap());
        dataset.sheet.columns.push(labels(name, values));
    }
    (dataset, r)
}

pub fn normals(count: usize, stream: u64) -> Vec<f64> {
    StandardNormal.sample_iter(support::job().random("normals", stream)).take(count).collect()
}

/// Whole times and statuses for these log hazards. A larger `loss` censors more.
pub fn follow(risks: &[f64], loss: f64, stream: u64) -> (Vec<f64>, Vec<f64>) {
    let mut random = support::job().random("follow-up", stream);
    let mut wait =
        |rate: f64| (100.0 / rate * Distribution::<f64>::sample(&Exp1, &mut random)).ceil();
    let patients = risks.iter().map(|risk| (wait(risk.exp()), wait(loss)));
    patients.map(|(death, lost)| (death.min(lost), f64::from(death <= lost))).unzip()
}

pub fn column(output: &Output, table: &str, name: &str) -> Vec<f64> {
    let table = output.table(table).unwrap();
    (0..table.row_count()).map(|row| table.column(name).unwrap().number(row)).collect()
}

pub fn texts(output: &Output, table: &str, name: &str) -> Vec<String> {
    let table = output.table(table).unwrap();
    (0..table.row_count()).map(|row| table.column(name).unwrap().text(row).into()).collect()
}

/// The rows of the main table for the genes `g1, g2, ...`.
pub fn gene_rows(output: &Output) -> Vec<usize> {
    let ids = texts(output, "results", "gene");
    (1..=ids.len())
        .map(|gene| ids.iter().position(|id| *id == format!("g{gene}")).unwrap())
        .collect()
}

pub fn by_gene(output: &Output, name: &str) -> Vec<f64> {
    let values = column(output, "results", name);
    gene_rows(output).into_iter().map(|row| values[row]).collect()
}

pub fn value(output: &Output, name: &str) -> f64 {
    output.summary_value(name).unwrap().as_f64().unwrap_or(f64::NAN)
}

pub fn mentions(output: &Output, words: &str) -> bool {
    output.notices.iter().any(|notice| notice.text.contains(words))
}
