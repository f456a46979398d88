//! `skew-t`: one skewed, heavy-tailed population, and the direction of its skewness.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::features::gene_details;
use super::figures::loadings_figure;
use super::genes::FeatureOptions;
use super::skew_t_views::{self as views, Comparison, family_name};
use super::{PAPER, SKEW_T};
use crate::analysis::{About, Analysis, Context, Output, Product, SummaryValue, Topic};
use crate::data::{Column, Expression, Notice, RowKind, Table, words};
use crate::error::Result;
use crate::figure::{Annotation, AnnotationValues};
use crate::job::Job;
use crate::math::moments::{mean, variance};
use crate::stats::projection::combine;
use crate::stats::projection::skew_t_fit::{
    FEWEST_DF, Family, Fit, RESTARTS, UNBOUNDED_SHAPE, best_by_bic, fit_families,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum FamilyOption {
    /// # Skew-t
    /// Skewed, with tails as heavy as the data needs.
    #[default]
    SkewT,
    /// # Skew-normal
    /// Skewed, with normal tails.
    SkewNormal,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SkewTModel {
    /// # Model
    /// The model to report. Both are always compared with the normal and the t.
    pub family: FamilyOption,

    #[serde(flatten)]
    pub features: FeatureOptions,

    /// # Simulated samples
    /// How many new samples to draw from the fitted model, as a further table.
    #[schemars(range(min = 0, max = 100_000), extend("advanced" = true))]
    pub simulate: usize,
}

impl Analysis for SkewTModel {
    const ABOUT: About = About {
        id: "skew-t",
        topic: Topic::Projection,
        title: "Skew-t model",
        question: "Are my samples one skewed population with heavy tails?",
        explanation: "Fits a distribution that may lean in one direction and have heavy tails, and \
            compares it with symmetric ones. If it holds, the most skewed and the most \
            heavy-tailed projections both estimate that direction, so their agreement with it is \
            a check of the model.",
    };

    fn run(&self, context: &Context, job: &Job) -> Result<Output> {
        let data = context.data()?;
        let features = self.features.features(context, &job.stage("Choosing features", 0.2))?;
        let (fits, projections) = rayon::join(
            || fit_families(&features.values, RESTARTS, &job.stage("Fitting", 0.8)),
            || Comparison::projections(&features, &job.part(0.0)),
        );
        let fits = fits?;
        let family =
            Family { is_skewed: true, is_heavy_tailed: self.family == FamilyOption::SkewT };
        let (fit, best) = (&fits[family.position()], best_by_bic(&fits));
        let (law, name) = (&fit.law, family_name(family));

        // A fit without any skewness has no direction, and any feature shows it as well.
        let mut direction = law.direction.clone();
        if law.shape_length() == 0.0 {
            direction[0] = 1.0;
        }
        let raw = combine(&features.values, &direction);
        let (centre, spread) = (mean(&raw), variance(&raw).sqrt());
        let scores: Vec<f64> = raw.iter().map(|score| (score - centre) / spread).collect();
        direction.iter_mut().for_each(|weight| *weight /= spread);
        let mut marginal = law.projected(&direction)?;
        marginal.location[0] -= centre / spread;
        let comparison = Comparison::new(&projections?, &scores);

        let columns = vec![
            Column::samples(data.expression.samples.clone()),
            features.score_column("shape_score", "Shape score", &scores).with_help(
                "The sample's position along the skewed direction, in standard deviations.",
            ),
            features
                .score_column("log_density", "Log density", &law.log_densities(&features.values))
                .with_help("Low for a sample that the model does not expect."),
        ];
        let mut tables = vec![
            Table::new("results", "Scores of samples", RowKind::Samples, columns),
            views::model_table(&fits),
            comparison.table(),
            views::parameter_table(&features, law),
        ];
        if self.simulate > 0 {
            let values = law.simulate(self.simulate, &mut job.random("skew-t samples", 0))?;
            let ids = (1..=self.simulate).map(|sample| format!("simulated_{sample}")).collect();
            let drawn = Expression::new(features.names.clone(), ids, values);
            tables.push(Table::of_expression("simulated", "Simulated samples", &drawn));
        }
        let correlations = features.gene_correlations(&scores);
        let figures = vec![
            views::density_figure(&scores, &marginal, name),
            comparison.figure(),
            views::distance_figure(&features, &[&fits[0], fit]),
            loadings_figure(&features.gene_ids(), &correlations, "the shape score"),
        ];

        let (agreement, shape) = (comparison.with_skewness(), law.shape_length());
        let df = if law.df.is_finite() { words::number(law.df) } else { "infinite".into() };
        let summary = vec![
            SummaryValue::new("best_model", family_name(best.family))
                .shown_as("Best by BIC", family_name(best.family).into()),
            SummaryValue::new("shape_length", shape).shown_as(
                "Strength of the skew",
                if shape < UNBOUNDED_SHAPE { words::number(shape) } else { "unbounded".into() },
            ),
            SummaryValue::new("df", law.df).shown_as("Degrees of freedom", df),
            SummaryValue::new("correlation_with_skewness", agreement)
                .shown_as("Correlation with greatest skewness", format!("{agreement:.2}")),
            SummaryValue::new("log_likelihood", fit.log_likelihood),
            SummaryValue::new("bic", fit.bic),
        ];
        let values = AnnotationValues::Numbers(features.for_all_samples(&scores, f64::NAN));
        let output = Output {
            headline: format!(
                "Of four single populations, the {} describes {} best by BIC. The {name}'s skewed \
                 direction correlates {agreement:.2} with the projection of greatest skewness.",
                family_name(best.family),
                features.description()
            ),
            summary,
            tables,
            figures,
            notices: notices(fit, best),
            methods: format!(
                "Multivariate normal, t, skew-normal and skew-t distributions (Azzalini and \
                 Capitanio 2003) were fitted by maximum likelihood from several starts, and compared \
                 by BIC. The shape direction of the {name} was compared with the projections of \
                 extreme skewness and kurtosis (Arevalillo and Navarro 2021) by the correlation of \
                 their scores."
            ),
            references: vec![SKEW_T, PAPER],
            products: vec![Product::Columns {
                table: "results",
                columns: vec!["shape_score".into()],
            }],
            r_script: features.in_r(data).skew_t(family.is_heavy_tailed, law.df),
            details: Some(gene_details(data, Annotation { name: "Shape score".into(), values })),
            ..Output::default()
        };
        Ok(features.complete(output))
    }
}

fn notices(fit: &Fit, best: &Fit) -> Vec<Notice> {
    let (df, is_heavy_tailed) = (fit.law.df, fit.family.is_heavy_tailed);
    let cases = [
        (
            !best.family.is_skewed,
            Notice::warning(
                "A symmetric model is better by BIC, so the skewed direction may be noise.",
            ),
        ),
        (
            fit.law.shape_length() >= UNBOUNDED_SHAPE,
            Notice::warning(
                "The likelihood keeps rising as the shape grows, which is common with few samples: \
             the fit has a sharp edge. Its direction is usable, but the size of the shape is not.",
            ),
        ),
        (
            df < 1.1 * FEWEST_DF,
            Notice::warning(
                "The degrees of freedom reached their lower limit, which points to many tied values.",
            ),
        ),
        (
            df <= 4.0,
            Notice::info(
                "With at most 4 degrees of freedom the model has no kurtosis, and with at most 3 no \
             skewness. Projections then follow single samples, and the fitted direction is safer.",
            ),
        ),
        (
            is_heavy_tailed && df.is_infinite(),
            Notice::info(
                "The tails are no heavier than normal, so the best skew-t is the skew-normal.",
            ),
        ),
    ];
    cases.into_iter().filter_map(|(applies, notice)| applies.then_some(notice)).collect()
}
