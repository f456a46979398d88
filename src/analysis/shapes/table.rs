//! The tables of a `shapes` result.

use std::sync::Arc;

use super::{Tally, text};
use crate::data::NumberStyle::{Decimal, Integer, PValue, Share};
use crate::data::{Column, RowKind, Table};
use crate::stats::fdr::benjamini_hochberg;
use crate::stats::shape::{BIMODAL_INDEX, GeneShape, LEVEL, Shape};

pub fn shape_column(shapes: impl IntoIterator<Item = Shape>) -> Column {
    let codes = shapes.into_iter().map(|shape| Some(shape as usize));
    Column::category("shape", "Shape", Shape::ALL.map(Shape::name), codes)
}

pub fn results(ids: &Arc<[String]>, genes: &[GeneShape]) -> Table {
    let numbers = |name: &str, label: &str, style, value: &dyn Fn(&GeneShape) -> Option<f64>| {
        Column::numbers(name, label, style, genes.iter().map(|g| value(g).unwrap_or(f64::NAN)))
    };
    let p_values = |family| -> Vec<f64> { genes.iter().map(|g| g.p_value(family)).collect() };
    let p_as_given = |gene: &GeneShape, family: Shape| {
        let given = gene.rounded.and_then(|rounded| rounded.p_values.get(family as usize).copied());
        given.unwrap_or(gene.p_value(family))
    };
    let fitting = |gene: &GeneShape| {
        let accepted = gene.accepted().filter(|_| gene.is_classified());
        accepted.map(|fit| fit.curve.family().name()).collect::<Vec<_>>().join(", ")
    };
    let two_modes = |gene: &GeneShape| gene.mixture.filter(|_| gene.shape == Shape::Bimodal);

    let mut columns = vec![
        Column::genes(ids.clone()),
        shape_column(genes.iter().map(|gene| gene.shape))
            .with_help("The shape chosen for the gene's log2 values."),
        numbers("bimodality_index", "Bimodality", Decimal, &|gene| {
            Some(gene.rounded.map_or(gene.mixture?.bimodality_index(), |r| r.bimodality_index))
        })
        .with_help(&format!(
            "How far apart and how balanced two fitted modes are. Bimodal genes exceed \
             {BIMODAL_INDEX}."
        )),
    ];
    columns.extend(Shape::FAMILIES.map(|family| {
        let (name, adjective) = (format!("p_{}", family.name()), text::adjective(family));
        let floor = match family {
            Shape::Normal | Shape::Lognormal => "",
            _ => " The bootstrap cannot go below 0.0001.",
        };
        numbers(&name, &format!("p {adjective}"), PValue, &|gene| Some(p_as_given(gene, family)))
            .with_help(&format!("Below {LEVEL}, the gene does not fit a {adjective} curve.{floor}"))
    }));
    if genes.iter().any(|gene| gene.rounded.is_some()) {
        columns.extend([Shape::Normal, Shape::Lognormal].map(|family| {
            let name = family.name();
            let (name, label) = (format!("p_{name}_unrounded"), format!("p {name}, unrounded"));
            Column::numbers(&name, &label, PValue, p_values(family))
                .with_help("With the ties from rounding spread out. This p decides the shape.")
        }));
    }
    columns.extend([
        Column::numbers(
            "q_normal",
            "q normal",
            PValue,
            benjamini_hochberg(&p_values(Shape::Normal)),
        )
        .with_help("The false discovery rate (Benjamini-Hochberg) of calling it not normal."),
        Column::text("families_that_fit", "Families that fit", genes.iter().map(fitting))
            .with_help("Every one-peaked family that its test does not reject."),
        numbers("mean", "Mean", Decimal, &|gene| Some(gene.mean)).with_help("Of the log2 values."),
        numbers("sd", "SD", Decimal, &|gene| Some(gene.sd))
            .with_help("The standard deviation of the log2 values."),
        numbers("skewness", "Skewness", Decimal, &|gene| Some(gene.skewness))
            .with_help("Above 0, the longer tail is towards high values; below 0, towards low."),
        numbers("excess_kurtosis", "Excess kurtosis", Decimal, &|gene| Some(gene.kurtosis))
            .with_help("0 for a bell curve, higher with outliers, lower with two even modes."),
        numbers("cut", "Cut", Decimal, &|gene| Some(two_modes(gene)?.cut()))
            .with_help("For a bimodal gene, the log2 value that parts the low and high groups."),
        numbers("high_share", "High group", Share, &|gene| Some(two_modes(gene)?.high_share))
            .with_help("For a bimodal gene, the share of samples in the higher mode."),
        numbers("n", "Values", Integer, &|gene| Some(gene.count as f64))
            .with_help("The samples in which the gene is not missing."),
        Column::text("reason", "Note", genes.iter().map(text::caveats))
            .with_help("Why a shape is unknown or a test was not run, and whether ties matter."),
    ]);
    Table::new("results", "Shape of each gene", RowKind::Genes, columns)
}

pub fn shares(tally: &Tally) -> Table {
    let columns = vec![
        shape_column(Shape::ALL),
        Column::numbers("genes", "Genes", Integer, Shape::ALL.map(|s| tally.count(s) as f64)),
        Column::numbers("share", "Share", Share, Shape::ALL.map(|shape| tally.share(shape))),
        Column::text("meaning", "Meaning", Shape::ALL.map(text::meaning)),
    ];
    Table::new("shares", "Genes by shape", RowKind::Other, columns)
}
