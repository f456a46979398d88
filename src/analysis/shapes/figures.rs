//! The figures that give an overview of all genes' shapes.

use super::{Tally, text};
use crate::data::words;
use crate::figure::{Axis, AxisScale, Color, Figure, Layer, Link, Marks, Plot, Stroke};
use crate::math::order;
use crate::stats::shape::{GeneShape, Shape};

/// Genes are split into this many groups by mean, if each then has this many genes.
const LEVELS: usize = 10;
const FEWEST_IN_A_LEVEL: usize = 30;

pub fn color(shape: Shape) -> Color {
    Color::Series(shape as usize)
}

pub fn overview(ids: &[String], genes: &[GeneShape], tally: &Tally) -> Vec<Figure> {
    let classified: Vec<_> =
        ids.iter().zip(genes).filter(|(_, gene)| gene.is_classified()).collect();
    let present: Vec<Shape> = Shape::ALL.into_iter().filter(|&s| tally.count(s) > 0).collect();
    let mut figures = vec![shares(tally)];
    if !classified.is_empty() {
        figures.push(skewness_and_kurtosis(&classified, &present));
    }
    if classified.len() >= LEVELS * FEWEST_IN_A_LEVEL {
        figures.push(by_level(&classified, &present));
    }
    figures
}

fn shares(tally: &Tally) -> Figure {
    let bars = Shape::ALL.map(|shape| {
        let bar = Marks::Bars { at: vec![shape as usize as f64], length: vec![tally.share(shape)] };
        Layer::new(bar, color(shape)).labelled([shape.name()], Link::Filter("shape".into()))
    });
    let names = Shape::ALL
        .map(|shape| format!("{} ({})", text::title(shape), words::count(tally.count(shape))));
    let x = Axis::new("Share of genes", AxisScale::Percent).from(0.0);
    Figure::new(
        "shares",
        "Genes by shape",
        "The share of genes given each shape, with their number in brackets. Unknown genes fit \
         none of the six, as when many samples are zero or the longer tail is towards low values.",
        Plot::new(x, Axis::categories("", names), bars),
    )
}

fn skewness_and_kurtosis(genes: &[(&String, &GeneShape)], shapes: &[Shape]) -> Figure {
    // The grey of unknown genes goes underneath.
    let mut shapes = shapes.to_vec();
    if shapes.last() == Some(&Shape::Unknown) {
        shapes.rotate_right(1);
    }
    let layers = shapes.iter().map(|&shape| {
        let members = genes.iter().filter(|(_, gene)| gene.shape == shape);
        let (x, y) = members.clone().map(|(_, gene)| (gene.skewness, gene.kurtosis + 3.0)).unzip();
        Layer::new(Marks::Points { x, y }, color(shape))
            .in_legend(text::title(shape))
            .labelled(members.map(|&(id, _)| id), Link::Gene)
    });
    let y = Axis::new("Kurtosis (weight of the tails)", AxisScale::Log);
    Figure::new(
        "skewness-kurtosis",
        "Skew and tails of each gene",
        "Each point is a gene. A bell curve has skewness 0 and kurtosis 3. Genes to the right \
         have a tail of high values, those to the left a tail of low values, and those higher up \
         have outliers. Two modes put a gene near the lower edge.",
        Plot::new(Axis::linear("Skewness"), y, layers),
    )
}

fn by_level(genes: &[(&String, &GeneShape)], shapes: &[Shape]) -> Figure {
    let means: Vec<f64> = genes.iter().map(|(_, gene)| gene.mean).collect();
    let genes: Vec<&GeneShape> = order::ascending(&means).iter().map(|&at| genes[at].1).collect();
    let (means, tallies): (Vec<f64>, Vec<Tally>) = (0..LEVELS)
        .map(|level| &genes[level * genes.len() / LEVELS..(level + 1) * genes.len() / LEVELS])
        .map(|group| (group[group.len() / 2].mean, Tally::of(group.iter().copied())))
        .unzip();
    let lines = shapes.iter().map(|&shape| {
        let y = tallies.iter().map(|tally| tally.share(shape)).collect();
        Layer::new(Marks::Line { x: means.clone(), y, stroke: Stroke::Solid }, color(shape))
            .in_legend(text::title(shape))
            .labelled([shape.name()], Link::Filter("shape".into()))
    });
    let y = Axis::new("Share of genes", AxisScale::Percent).from(0.0);
    Figure::new(
        "shares-by-level",
        "Shapes by expression level",
        "Genes in ten equal groups by their mean. A shape that is common only on the left may \
         reflect the detection limit more than biology.",
        Plot::new(Axis::linear("Mean log2 expression"), y, lines),
    )
}
