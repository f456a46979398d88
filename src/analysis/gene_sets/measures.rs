//! The names of the set statistics, and the columns that show their scores.

use crate::stats::gene_set::{Kind, Statistic};

/// A column of decimals, with one for each set.
pub struct Measure {
    pub name: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    pub values: Vec<f64>,
}

/// Such as "maxmean, power 2".
pub fn name(statistic: &Statistic) -> String {
    let mut name = String::from(match statistic.kind {
        Kind::Mean => "mean",
        Kind::AbsMean => "absmean",
        Kind::MaxMean => "maxmean",
        Kind::Gsea => "GSEA",
        Kind::GseaAbs => "GSEA.abs",
    });
    if statistic.power != 1.0 {
        name += &format!(", power {}", statistic.power);
    }
    name + if statistic.exponential { ", exponential" } else { "" }
}

pub fn enrichment_measures(scores: Vec<f64>, normalized: Vec<f64>) -> Vec<Measure> {
    vec![
        Measure {
            name: "score",
            label: "Enrichment score",
            help: "The farthest that the set's running sum gets from 0, between -1 and 1.",
            values: scores,
        },
        Measure {
            name: "normalized_score",
            label: "Normalised enrichment score",
            help: "The enrichment score over the mean that chance gives with the same sign (NES).",
            values: normalized,
        },
    ]
}

pub fn average_measures(scores: Vec<f64>, normalized: Vec<f64>) -> Vec<Measure> {
    vec![
        Measure {
            name: "score",
            label: "Score",
            help: "The restandardised average of the genes' scores. Judge it by its p-value.",
            values: scores,
        },
        Measure {
            name: "normalized_score",
            label: "Normalised score",
            help: "By how many standard deviations the set beats its own permutations, if at all, \
                with the sign of its direction.",
            values: normalized,
        },
    ]
}
