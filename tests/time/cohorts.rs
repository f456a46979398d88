//! Simulated pairs, and ways to read results.

use ogive::analysis::Output;
use ogive::data::{Dataset, SampleColumn, Scale, Table};
use ogive::math::Matrix;
use rand::RngExt;
use rand_distr::StandardNormal;

use crate::support::{dataset, job};

#[derive(Clone)]
pub struct Design {
    pub times: Vec<f64>,
    /// True for stratum "b".
    pub strata: Vec<bool>,
}

impl Design {
    /// Times from 0 to 1. `share` gives the chance of stratum "b" at a time.
    pub fn random(pairs: usize, seed: u64, share: fn(f64) -> f64) -> Self {
        let mut random = job().random("design", seed);
        let times: Vec<f64> = (0..pairs).map(|_| random.random()).collect();
        Self { strata: times.iter().map(|&time| random.random_bool(share(time))).collect(), times }
    }

    /// Differences with a mean of `shift(gene, time, stratum)`. The noise has unequal spreads
    /// around 1, and a correlation of 0.4 within each of three sets of genes.
    pub fn differences(
        &self,
        genes: usize,
        seed: u64,
        shift: fn(usize, f64, bool) -> f64,
    ) -> Dataset {
        let (mut random, pairs) = (job().random("differences", seed), self.times.len());
        let mut normal = || random.sample::<f64, _>(StandardNormal);
        let shared: Vec<f64> = (0..3 * pairs).map(|_| normal()).collect();
        let values = (0..genes * pairs).map(|cell| {
            let (gene, pair) = (cell / pairs, cell % pairs);
            let noise = 0.4_f64.sqrt() * shared[3 * pair + gene % 3] + 0.6_f64.sqrt() * normal();
            noise * (0.7 + 0.1 * (gene % 7) as f64)
                + shift(gene, self.times[pair], self.strata[pair])
        });
        let mut data = dataset(Matrix::new(genes, pairs, values.collect()), Scale::Log);
        let strata = self.strata.iter().map(|&is_b| if is_b { "b" } else { "a" });
        data.sheet.columns =
            vec![SampleColumn::from_numbers("time", self.times.clone()), labels("stratum", strata)];
        data
    }
}

pub fn no_shift(_: usize, _: f64, _: bool) -> f64 {
    0.0
}

/// An empty text is a missing value.
pub fn labels<'a>(name: &str, texts: impl IntoIterator<Item = &'a str>) -> SampleColumn {
    let label = |text: &str| (!text.is_empty()).then(|| text.into());
    SampleColumn::from_labels(name, texts.into_iter().map(label).collect())
}

/// NaN where the summary has no number.
pub fn value(output: &Output, name: &str) -> f64 {
    output.summary_value(name).unwrap().as_f64().unwrap_or(f64::NAN)
}

pub fn column(table: &Table, name: &str) -> Vec<f64> {
    (0..table.row_count()).map(|row| table.column(name).unwrap().number(row)).collect()
}

pub fn texts<'a>(table: &'a Table, name: &str) -> Vec<&'a str> {
    (0..table.row_count()).map(|row| table.column(name).unwrap().text(row)).collect()
}

/// The items of the notice that has these `words`.
#[track_caller]
pub fn notice<'a>(output: &'a Output, words: &str) -> &'a [String] {
    let found = output.notices.iter().find(|notice| notice.text.contains(words));
    &found.unwrap_or_else(|| panic!("no \"{words}\" in {:#?}", output.notices)).items
}
