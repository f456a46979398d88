#[path = "differential/designs.rs"]
mod designs;
#[path = "differential/reference.rs"]
mod reference;
#[path = "differential/robust.rs"]
mod robust;
#[path = "differential/simulation.rs"]
mod simulation;
mod support;

use ogive::analysis::Output;
use ogive::data::{Dataset, SampleColumn, Scale};
use ogive::math::Matrix;
use rand::RngExt;
use rand_distr::StandardNormal;

/// `columns` gives each column's name and its values, separated by spaces.
fn study(values: Matrix, scale: Scale, columns: &[(&str, &str)]) -> Dataset {
    let mut study = support::dataset(values, scale);
    for (name, cells) in columns {
        let numbers: Result<Vec<f64>, _> = cells.split_whitespace().map(str::parse).collect();
        let labels = cells.split_whitespace().map(|cell| (cell != "NA").then(|| cell.into()));
        study.sheet.columns.push(match numbers {
            Ok(numbers) => SampleColumn::from_numbers(name, numbers),
            Err(_) => SampleColumn::from_labels(name, labels.collect()),
        });
    }
    study
}

/// Normal values about 8, with a standard deviation of 0.3.
fn noise(genes: usize, samples: usize) -> Matrix {
    let mut random = support::job().random("noise", 0);
    let values = (0..genes * samples).map(|_| 8.0 + 0.3 * random.sample::<f64, _>(StandardNormal));
    Matrix::new(genes, samples, values.collect())
}

/// The rows of the main table for the genes `g1, g2, ...`.
fn rows_by_gene(output: &Output) -> Vec<usize> {
    let table = &output.tables[0];
    let mut rows: Vec<usize> = (0..table.row_count()).collect();
    rows.sort_by_key(|&row| table.columns[0].values.text(row)[1..].parse::<usize>().unwrap());
    rows
}

fn column(output: &Output, name: &str) -> Vec<f64> {
    let values = output.tables[0].column(name).unwrap();
    rows_by_gene(output).into_iter().map(|row| values.number(row)).collect()
}

fn texts<'a>(output: &'a Output, name: &str) -> Vec<&'a str> {
    let values = output.tables[0].column(name).unwrap();
    rows_by_gene(output).into_iter().map(|row| values.text(row)).collect()
}

fn says(output: &Output, words: &str) -> bool {
    output.notices.iter().any(|notice| notice.text.contains(words))
}
