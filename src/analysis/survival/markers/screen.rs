//! All genes under one split: the main table, and the closer look at one.

use std::f64::consts::LN_2;
use std::sync::Arc;

use super::rule::Splitting;
use crate::analysis::Detail;
use crate::analysis::parts::annotation::pick;
use crate::analysis::shapes::shape_column;
use crate::analysis::survival::curves::Curves;
use crate::analysis::survival::findings::{Findings, Threshold};
use crate::analysis::survival::groups::{Groups, Label};
use crate::analysis::survival::measure::{BEST_CUT, Cuts, Measure, cut_in_words};
use crate::analysis::survival::outcome::Outcome;
use crate::analysis::survival::text::{self, UNKNOWN, estimate_columns};
use crate::data::NumberStyle::{Decimal, Integer, PValue};
use crate::data::{Column, RowKind, Table};
use crate::error::Result;
use crate::job::Job;
use crate::prepare::Prepared;
use crate::stats::shape::GeneShape;
use crate::stats::survival::{Marker, NoSplit, Split, screen_markers, shuffle_gene};

pub struct Study {
    pub data: Arc<Prepared>,
    pub outcome: Outcome,
    /// Among the patients. Empty if no split needs them.
    pub shapes: Vec<GeneShape>,
}

pub struct Screen {
    pub split: Splitting,
    markers: Vec<std::result::Result<Marker, NoSplit>>,
    pub findings: Findings,
    seed: u64,
}

impl Screen {
    pub fn run(study: &Study, split: Splitting, threshold: Threshold, job: &Job) -> Result<Self> {
        let (cohort, values) = (&study.outcome.cohort, &study.data.expression.values);
        let markers = screen_markers(cohort, values, split.rule(&study.shapes), job)?;
        let tests = markers.iter().map(|marker| match marker {
            Ok(Marker { p_value, coefficient: Ok(fit), .. }) => (*p_value, fit.value / LN_2),
            Ok(marker) => (marker.p_value, f64::INFINITY.copysign(marker.test.excess())),
            Err(_) => (f64::NAN, f64::NAN),
        });
        let findings = Findings::new(tests.unzip(), threshold);
        Ok(Self { split, markers, findings, seed: job.seed() })
    }

    /// What is amiss with a gene, if anything.
    pub fn note(&self, study: &Study, gene: usize) -> &'static str {
        let cut = self.split.rule(&study.shapes).cut(gene);
        match self.markers[gene] {
            Err(NoSplit::NoCut) => "equal or missing values leave no cut, so there is no test",
            Err(NoSplit::NoComparison) => {
                "no event sets a patient apart while both groups are followed, so there is no test"
            }
            Ok(Marker { coefficient: Err(failure), .. }) => text::reason(failure),
            Ok(m) if cut.is_some_and(|cut| cut.is_displaced(m.test.size, m.patients)) => {
                "equal values gave the groups other sizes than the rule aims at"
            }
            Ok(_) => "",
        }
    }

    /// Of the genes in `order`.
    pub fn table(&self, study: &Study, order: &[usize], others: &[Self], notes: &[&str]) -> Table {
        let in_order: Vec<_> = order.iter().map(|&gene| self.markers[gene].ok()).collect();
        let markers = || in_order.iter().map(Option::as_ref);
        let numbers = |name: &str, label: &str, style, value: fn(&Marker) -> f64| {
            Column::numbers(name, label, style, markers().map(|m| m.map_or(f64::NAN, value)))
        };
        let mut columns = vec![Column::genes(pick(&study.data.expression.genes, order))];
        if !study.shapes.is_empty() {
            columns.push(shape_column(order.iter().map(|&gene| study.shapes[gene].shape)));
        }
        let kinds = markers().map(|marker| match (self.split, marker?.split) {
            (Splitting::Random, _) => Some(2),
            (_, split) => Some(usize::from(matches!(split, Split::Outside { .. }))),
        });
        let levels = ["high vs low", "extreme vs middle", "random vs rest"];
        columns.push(Column::category("comparison", "Comparison", levels, kinds));
        let ratios = markers().map(|m| m.map_or(UNKNOWN, |m| text::hazard_ratio(m.coefficient)));
        let help = "Above 1, the group named first in the comparison fares worse.";
        let ratios: Vec<_> = ratios.collect();
        columns.extend(estimate_columns(["hazard_ratio", "Hazard ratio", help], Decimal, &ratios));
        columns.extend(self.findings.columns(order));
        columns.extend([
            numbers("chisq", "Chi-square", Decimal, |marker| marker.test.chi_square())
                .with_help("The log-rank statistic, as in R's survdiff."),
            numbers("p_chisq", "p by chi-square", PValue, |marker| {
                marker.test.asymptotic_p_value()
            })
            .with_help(
                "As in R's survdiff, for comparison only. It is too small when a group is small \
                 or the cut was searched for.",
            ),
        ]);
        for other in others.iter().filter(|other| other.split != Splitting::Random) {
            let (name, title) = (other.split.name(), other.split.title().to_lowercase());
            for (kind, values) in [("p", &other.findings.p_values), ("q", &other.findings.q_values)]
            {
                let (name, label) = (format!("{kind}_{name}"), format!("{kind}, {title}"));
                columns.push(
                    Column::numbers(&name, &label, PValue, pick(values, order))
                        .with_help("Empty if this rule cannot split the gene."),
                );
            }
        }
        if self.split != Splitting::Random {
            columns.extend([
                numbers("cut", "Cut", Decimal, |marker| match marker.split {
                    Split::Above(high) | Split::Outside { high, .. } => high,
                })
                .with_help("Values above this are high or extreme."),
                numbers("lower_cut", "Lower cut", Decimal, |marker| match marker.split {
                    Split::Outside { low, .. } => low,
                    Split::Above(_) => f64::NAN,
                })
                .with_help("Values up to this are extreme too. Empty for high against low."),
            ]);
        }
        columns.extend([
            numbers("patients", "Patients", Integer, |marker| marker.patients as f64),
            numbers("group_size", "In group", Integer, |marker| marker.test.size as f64)
                .with_help("The patients of the group named first in the comparison."),
            numbers("observed", "Events", Integer, |marker| marker.test.observed as f64)
                .with_help("In that group."),
            numbers("expected", "Expected", Decimal, |marker| marker.test.expected)
                .with_help("The events to expect in that group if the gene did not matter."),
            Column::text("note", "Note", pick(notes, order)),
        ]);
        Table::new("results", "Genes", RowKind::Genes, columns)
    }

    pub fn detail(&self, study: &Study, gene: usize, job: &Job) -> Result<Detail> {
        let Study { data, outcome, shapes } = study;
        let measure = Measure::of_gene(data, gene, &outcome.cohort);
        let Ok(marker) = self.markers[gene] else {
            let headline = format!("For {}, {}.", measure.name, self.note(study, gene));
            return Ok(Detail { headline, ..Detail::default() });
        };
        let mut detail = Detail::default();
        let groups = if self.split == Splitting::Random {
            self.random_groups(measure, gene, marker.split)
        } else {
            let (cuts, cut) = (Cuts::from(marker.split), self.split.rule(shapes).cut(gene));
            let groups = measure.parted(&cuts);
            let mut figure = measure.histogram(&cuts, &groups, cut.map_or(BEST_CUT, cut_in_words));
            if let Some(fitted) = shapes.get(gene) {
                figure.caption += &format!(" The fitted shape is {}.", fitted.shape.name());
            }
            detail.figures.push(figure);
            detail.notices.extend(cut.and_then(|cut| measure.tie_warning(cut, &groups)));
            groups
        };
        let mut comparison = groups.compare(job)?;
        if self.split == Splitting::Best {
            comparison = comparison.map(|comparison| comparison.corrected(marker.p_value));
        }
        if let Some(comparison) = &comparison {
            detail.headline = comparison.sentence(outcome, &groups.title) + " ";
            detail.notices.extend(comparison.notices());
        }
        detail.headline += &self.findings.verdict(gene);
        let curves = Curves::new(outcome, &groups, comparison.as_ref());
        let title = format!("{} by {}", outcome.endpoint.label, groups.title);
        detail.figures.insert(0, curves.figure("kaplan-meier", &title, ""));
        detail.tables.push(curves.table("groups"));
        Ok(detail)
    }

    fn random_groups(&self, mut measure: Measure, gene: usize, split: Split) -> Groups {
        shuffle_gene(&mut measure.values, gene, &Job::unwatched(self.seed));
        let levels: Vec<usize> = measure.values.iter().map(|&x| split.contains(x).into()).collect();
        let labels = vec![
            Label::plain("Rest", "a place among the rest".into()),
            Label::plain("Random", self.split.group().into()),
        ];
        Groups::new(&format!("shuffled {}", measure.name), measure.cohort, labels, &levels)
    }
}
