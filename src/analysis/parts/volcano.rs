//! Each gene's effect against its p-value.

use std::f64::consts::LOG10_2;

use super::annotation::pick;
use super::p_values::by_significance;
use crate::data::words;
use crate::figure::{Axis, Color, Layer, Link, Marks, Plot};
use crate::math::logarithm::log2_in_place;

/// How many of the strongest findings are named, on each side.
const NAMED: usize = 6;

pub struct Volcano<'a> {
    pub genes: &'a [String],
    pub effects: &'a [f64],
    pub p_values: &'a [f64],
    pub q_values: &'a [f64],
    /// Genes with a q-value up to this are findings.
    pub fdr: f64,
    pub effect_axis: Axis,
    /// The legend's words for findings with a negative and with a positive effect.
    pub directions: [&'a str; 2],
}

impl Volcano<'_> {
    pub fn plot(self) -> Plot {
        // A p-value that rounds to zero is drawn level with the smallest that does not.
        let lower = |least: f64, &p: &f64| if p > 0.0 && p < least { p } else { least };
        let smallest = self.p_values.iter().fold(1e-3, lower);
        let mut heights: Vec<f64> =
            self.p_values.iter().map(|&p| if p > smallest { p } else { smallest }).collect();
        log2_in_place(&mut heights);
        heights.iter_mut().for_each(|height| *height *= -LOG10_2);
        let mut groups = [Vec::new(), Vec::new(), Vec::new()];
        for gene in by_significance(self.p_values) {
            if self.q_values[gene] <= self.fdr {
                groups[1 + usize::from(self.effects[gene] > 0.0)].push(gene);
            } else if !self.p_values[gene].is_nan() {
                groups[0].push(gene);
            }
        }
        let [negative, positive] = self.directions;
        let styles = [
            ("Not significant", Color::Muted),
            (negative, Color::Series(0)),
            (positive, Color::Series(1)),
        ];
        let mut layers = Vec::new();
        for (genes, (name, color)) in groups.iter().zip(styles).filter(|(g, _)| !g.is_empty()) {
            let marks = Marks::Points { x: pick(self.effects, genes), y: pick(&heights, genes) };
            let legend = format!("{name} ({})", words::count(genes.len()));
            let layer = Layer::new(marks, color).in_legend(&legend);
            layers.push(layer.labelled(genes.iter().map(|&gene| &self.genes[gene]), Link::Gene));
        }
        let named: Vec<usize> =
            groups[1..].iter().flat_map(|genes| genes.iter().take(NAMED).copied()).collect();
        let (x, y) = (pick(self.effects, &named), pick(&heights, &named));
        layers.push(Layer::new(Marks::Text { x, y, text: pick(self.genes, &named) }, Color::Ink));
        Plot::new(self.effect_axis, Axis::linear("\u{2212}log10 p-value").from(0.0), layers)
    }
}
