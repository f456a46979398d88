//! The genes whose call depends on an outlier.

use super::results::Thresholds;
use crate::analysis::SummaryValue;
use crate::analysis::parts::annotation::pick;
use crate::data::{Column, Notice, words};
use crate::figure::{Axis, Color, Figure, Layer, Link, Marks, Plot, Stroke};
use crate::math::order::arrange;
use crate::stats::differential::Test;
use crate::stats::differential::robust::GeneFit;

/// A call that changes with p-values nearer than this factor lay on the threshold anyway.
const CLEAR_DIFFERENCE: f64 = 3.0;
const DEPENDENCES: [&str; 2] = ["Hidden by an outlier", "Rests on an outlier"];
/// How many of the genes that depend on an outlier are named in the figure, of each kind.
const NAMED: usize = 5;

/// The robust test beside one that gives outliers their full weight. Genes are in the data's order.
pub struct Dependence {
    usual_name: &'static str,
    /// The usual test's, then the robust one's.
    p_values: [Vec<f64>; 2],
    /// A position in [`DEPENDENCES`] for a gene that has an outlier and is called by only one test.
    pub kinds: Vec<Option<usize>>,
}

impl Dependence {
    pub fn new(
        (usual_name, usual): (&'static str, &[Test]),
        robust: &[Test],
        fits: &[GeneFit],
        thresholds: &Thresholds,
    ) -> Self {
        let calls = [usual, robust].map(|tests| thresholds.calls(tests).1);
        let kind = |gene: usize| {
            let ratio = robust[gene].p_value / usual[gene].p_value;
            match [0, 1].map(|test| calls[test][gene].is_some()) {
                _ if fits[gene].outliers == 0 => None,
                [false, true] if ratio < CLEAR_DIFFERENCE.recip() => Some(0),
                [true, false] if ratio > CLEAR_DIFFERENCE => Some(1),
                _ => None,
            }
        };
        let p_values = [usual, robust].map(|tests| tests.iter().map(|t| t.p_value).collect());
        Self { usual_name, p_values, kinds: (0..fits.len()).map(kind).collect() }
    }

    /// For the genes in these `rows` of the data.
    pub fn column(&self, rows: &[usize]) -> Column {
        let help = format!(
            "For a gene with an outlier: hidden if only the robust t calls it, and resting on the \
             outlier if only {} does.",
            self.usual_name
        );
        Column::category("outlier_effect", "Outlier", DEPENDENCES, pick(&self.kinds, rows))
            .with_help(&help)
    }

    pub fn count(&self) -> usize {
        self.kinds.iter().flatten().count()
    }

    pub fn summary(&self) -> SummaryValue {
        SummaryValue::new("outlier_dependent", self.count())
            .shown_as("Calls that depend on an outlier", words::count(self.count()))
    }

    pub fn notice(&self, genes: &[String]) -> Option<Notice> {
        let [hidden, due] = [0, 1].map(|kind| self.rows(Some(kind)));
        let text = format!(
            "The call depends on an outlier in {}: {} called only by the robust t, and {} only by \
             {}. Look at their points, since an outlier may also be a real subgroup.",
            words::counted(self.count(), "gene"),
            words::count(hidden.len()),
            words::count(due.len()),
            self.usual_name
        );
        (self.count() > 0).then(|| Notice::info(text).listing(pick(genes, &[hidden, due].concat())))
    }

    fn rows(&self, kind: Option<usize>) -> Vec<usize> {
        (0..self.kinds.len()).filter(|&gene| self.kinds[gene] == kind).collect()
    }

    pub fn figure(&self, genes: &[String]) -> Figure {
        let [x, y]: [Vec<f64>; 2] =
            self.p_values.each_ref().map(|all| all.iter().map(|p| -p.log10()).collect());
        let (mut layers, mut named) = (Vec::new(), Vec::new());
        for kind in [None, Some(0), Some(1)] {
            let mut rows = self.rows(kind);
            let marks = Marks::Points { x: pick(&x, &rows), y: pick(&y, &rows) };
            let layer = Layer::new(marks, kind.map_or(Color::Muted, Color::Series));
            let layer = layer.labelled(rows.iter().map(|&row| &genes[row]), Link::Gene);
            match kind {
                None => layers.push(layer),
                Some(_) if rows.is_empty() => {}
                Some(kind) => {
                    let count = words::count(rows.len());
                    layers.push(layer.in_legend(&format!("{} ({count})", DEPENDENCES[kind])));
                    let gap = |gene: usize| (x[gene] - y[gene]).abs();
                    arrange(&mut rows, &|a, b| gap(b).total_cmp(&gap(a)));
                    named.extend(rows.iter().take(NAMED));
                }
            }
        }
        let top = x.iter().chain(&y).copied().filter(|h| h.is_finite()).fold(1.0, f64::max);
        let diagonal = Marks::Line { x: vec![0.0, top], y: vec![0.0, top], stroke: Stroke::Dashed };
        let text =
            Marks::Text { x: pick(&x, &named), y: pick(&y, &named), text: pick(genes, &named) };
        layers.extend([diagonal, text].map(|marks| Layer::new(marks, Color::Ink)));
        let axis = |name| Axis::linear(&format!("\u{2212}log10 p-value, {name}")).from(0.0);
        Figure::new(
            "outliers",
            "With and without weighting outliers down",
            "Each point is a gene. Above the line, the robust t finds stronger evidence. Coloured \
             genes have an outlier and are called by only one of the two tests.",
            Plot::new(axis(self.usual_name), axis("robust t"), layers),
        )
    }
}
