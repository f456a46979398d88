//! `projection`: the directions in which the samples are least normal.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::PAPER;
use super::features::{Features, MOST_DIMENSIONS, gene_details};
use super::figures::{loadings_figure, score_caption, score_plot};
use super::genes::FeatureOptions;
use super::pursuit_views::{angle_figure, loadings_table, mardia_table, null_figure};
use super::search::{self, LEVEL, SearchOptions, aim, hypothesis, measure};
use crate::analysis::parts::annotation::{of_column, reordered};
use crate::analysis::{About, Analysis, Context, Output, Product, SummaryValue, Topic};
use crate::data::option::AnyColumn;
use crate::data::{Column, Notice, RowKind, Table, words};
use crate::error::Result;
use crate::figure::{Annotation, AnnotationValues, Figure};
use crate::job::Job;
use crate::stats::projection::evidence::{Design, Tested, mardia, test_projections};
use crate::stats::projection::sphere::Sphered;

const MARDIA: &str = "Mardia KV (1970). Measures of multivariate skewness and kurtosis with \
    applications. Biometrika 57:519-530.";
/// From this share of the moment on, a projection is about one sample.
const DOMINANT: f64 = 0.5;
const STABLE: f64 = 0.8;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ProjectionPursuit {
    #[serde(flatten)]
    pub search: SearchOptions,

    /// # Projections
    /// How many directions to find. Each is uncorrelated with those before it.
    #[schemars(range(min = 1, max = MOST_DIMENSIONS))]
    pub components: usize,

    /// # Colour by
    /// The column that colours the samples. With none, it is the study's groups if they are set.
    pub color: Option<AnyColumn>,

    #[serde(flatten)]
    pub features: FeatureOptions,
}

impl Default for ProjectionPursuit {
    fn default() -> Self {
        let (search, features) = Default::default();
        Self { search, components: 2, color: None, features }
    }
}

impl Analysis for ProjectionPursuit {
    const ABOUT: About = About {
        id: "projection",
        topic: Topic::Projection,
        title: "Projection pursuit",
        question: "In which direction are my samples least like a bell curve?",
        explanation: "Summarises many genes by the weighted sum that is most skewed, or has the \
            heaviest or lightest tails. Such a score can reveal a subgroup that principal \
            components miss. Noise has a skewed direction too, so trust one only if its p-value \
            is small, it is stable, and no single sample makes it. Batches can also make one.",
    };

    fn run(&self, context: &Context, job: &Job) -> Result<Output> {
        let (data, design) = (context.data()?, self.search.design(self.components)?);
        let color = self.color.as_deref().or(data.options.group.as_deref());
        let color = color.map(|name| data.sheet.column(name).map(of_column)).transpose()?;
        let features = self.features.features(context, &job.stage("Choosing features", 0.15))?;
        search::check_work(context, &design, 1, features.names.len())?;
        let sphered = Sphered::of(&features.values);
        let found = test_projections(&sphered, &design, &job.stage("Searching and testing", 0.75))?;
        let normality = mardia(&sphered, design.null_draws, &job.stage("Testing normality", 0.1))?;

        let first = &found[0];
        let names: Vec<String> = (1..=found.len()).map(|k| format!("projection_{k}")).collect();
        let axes: Vec<(String, &[f64])> = (1..)
            .zip(&found)
            .map(|(k, tested)| (format!("Projection {k}"), &tested.projection.scores[..]))
            .collect();
        let mut scores = vec![Column::samples(data.expression.samples.clone())];
        scores.extend(names.iter().zip(&axes).map(|(name, (label, scores))| {
            (features.score_column(name, label, scores))
                .with_help("The sample's score, in standard deviations from the mean.")
        }));
        let rows: Vec<(&Features, &Tested)> = found.iter().map(|one| (&features, one)).collect();
        let mut evidence = vec![Column::text("projection", "Projection", &names)];
        evidence.extend(search::evidence_columns(&rows, design.index));
        let correlations: Vec<Vec<f64>> =
            axes.iter().map(|axis| features.gene_correlations(axis.1)).collect();
        let tables = vec![
            Table::new("results", "Scores of samples", RowKind::Samples, scores),
            Table::new("projections", "Evidence for each projection", RowKind::Other, evidence),
            loadings_table(&features, &found, &correlations),
            mardia_table(&normality),
        ];

        let color = color.map(|color| reordered(&color, &features.samples));
        let title = format!("Samples along the direction of {}", aim(design.index));
        let plot = score_plot(&features, &axes, color.as_ref());
        let mut figures = vec![
            Figure::new("scores", &title, score_caption(axes.len()), plot),
            null_figure(first, &design),
            loadings_figure(&features.gene_ids(), &correlations[0], "projection 1"),
        ];
        figures.extend(angle_figure(&features, &first.projection, design.index));

        let (value, share) =
            (first.projection.value, first.projection.most_extreme(design.index.order()).1);
        let test = hypothesis(design.null).1;
        let summary = vec![
            SummaryValue::new("index", value).shown_as(measure(design.index), words::number(value)),
            SummaryValue::new("p_value", first.p_value)
                .shown_as(&format!("p, test of {test}"), words::number(first.p_value)),
            SummaryValue::new("stability", first.stability)
                .shown_as("Bootstrap stability", format!("{:.2}", first.stability)),
            SummaryValue::new("extreme_share", share)
                .shown_as("From the most extreme sample", words::percent(share)),
            SummaryValue::new("test_of", test),
            SummaryValue::new("smallest_p_value", 1.0 / (design.null_draws + 1) as f64),
            SummaryValue::new("p_mardia_skewness", normality[0].p_value),
            SummaryValue::new("p_mardia_kurtosis", normality[1].p_value),
        ];
        let values = features.for_all_samples(&first.projection.scores, f64::NAN);
        let by =
            Annotation { name: "Projection 1".into(), values: AnnotationValues::Numbers(values) };
        let output = Output {
            headline: headline(&features, first, &design),
            summary,
            tables,
            figures,
            notices: self.notices(&features, &found, &design),
            methods: search::methods(&design)
                + " Each further projection was sought and tested among the directions uncorrelated \
                   with the earlier ones. Multivariate normality was tested by Mardia's (1970) \
                   skewness and kurtosis, with simulated null distributions.",
            references: vec![PAPER, MARDIA],
            products: vec![Product::Columns { table: "results", columns: names }],
            details: Some(gene_details(data, by)),
            ..Output::default()
        };
        Ok(features.complete(output))
    }
}

fn headline(features: &Features, first: &Tested, design: &Design) -> String {
    let (like, test) = hypothesis(design.null);
    let verdict = if first.p_value <= LEVEL { "more" } else { "no more" };
    format!(
        "In {}, the direction of {} has {} {}, which is {verdict} extreme than {like} noise gives \
         (test of {test}, p = {}).",
        features.description(),
        aim(design.index),
        measure(design.index).to_lowercase(),
        words::number(first.projection.value),
        words::number(first.p_value)
    )
}

impl ProjectionPursuit {
    fn notices(&self, features: &Features, found: &[Tested], design: &Design) -> Vec<Notice> {
        let mut notices = Vec::new();
        for (k, tested) in (1..).zip(found) {
            let (sample, share) = tested.projection.most_extreme(design.index.order());
            // Where the cubes nearly cancel, any sample can seem to give most of their sum.
            let sizes =
                || tested.projection.scores.iter().map(|z| z.abs().powi(design.index.order()));
            let stands_out = sizes().fold(0.0, f64::max) >= DOMINANT * sizes().sum::<f64>();
            let matters = stands_out || tested.p_value <= LEVEL;
            if share >= DOMINANT && matters && design.index.sign() > 0.0 {
                let text = format!(
                    "One sample gives {} of the moment of projection {k}. Check that sample, and \
                     see whether the projection remains without it.",
                    words::percent(share)
                );
                let id = &features.expression.samples[features.samples[sample]];
                notices.push(Notice::warning(text).listing([id]));
            }
            if tested.stability < STABLE && tested.p_value <= LEVEL {
                notices.push(Notice::warning(format!(
                    "Projection {k} changes between resamples (stability {:.2}). Another cohort \
                     may well give other genes.",
                    tested.stability
                )));
            }
        }
        if found.len() < self.components {
            let count = words::counted(found.len(), "dimension");
            notices.push(Notice::info(format!("There are no more projections in {count}.")));
        }
        notices
    }
}
