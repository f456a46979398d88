//! `mixture`: groups of samples by Gaussian mixtures, with one skewed population as their rival.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::features::{Features, gene_details};
use super::genes::FeatureOptions;
use super::mixture_views::{self as views, model_name};
use super::skew_t_views::family_name;
use super::{PAPER, SKEW_T};
use crate::analysis::{About, Analysis, Context, Output, Product, SummaryValue, Topic};
use crate::data::{Notice, words};
use crate::error::{Error, Result};
use crate::job::Job;
use crate::math::Matrix;
use crate::stats::pca::principal_components;
use crate::stats::projection::mixture::{Mixture, Precision, choose_mixture};
use crate::stats::projection::pursuit::{Index, pursue};
use crate::stats::projection::skew_t_fit::{Family, Fit, best_by_bic, fit_families};
use crate::stats::projection::sphere::Sphered;

const FRALEY: &str = "Fraley C, Raftery AE (2002). Model-based clustering, discriminant analysis, \
    and density estimation. J Am Stat Assoc 97:611-631.";
/// A smaller difference of BIC decides nothing.
const CLEAR_LEAD: f64 = 6.0;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct MixtureGroups {
    /// # Most groups
    /// Every number of groups from 1 to this is tried.
    #[schemars(range(min = 1, max = 30))]
    pub max_groups: usize,

    #[serde(flatten)]
    pub features: FeatureOptions,
}

impl Default for MixtureGroups {
    fn default() -> Self {
        Self { max_groups: 9, features: FeatureOptions::default() }
    }
}

/// The features, or a two-dimensional summary of them, and the groups that are found there.
pub struct Space {
    /// In names of columns, files and summary values. Empty for the features themselves.
    pub prefix: &'static str,
    pub title: &'static str,
    /// The labels and the values of the axes on which it is drawn.
    pub axes: Vec<(String, Vec<f64>)>,
    pub mixture: Mixture,
}

/// The best model of one population.
pub struct Rival {
    pub family: Family,
    /// With the credit for a simpler covariance that the mixtures can have too.
    pub bic: f64,
    skew_t_bic: f64,
}

impl Analysis for MixtureGroups {
    const ABOUT: About = About {
        id: "mixture",
        topic: Topic::Projection,
        title: "Groups of samples",
        question: "Do my samples fall into groups?",
        explanation: "Describes the samples as a mixture of bell-shaped groups, and lets BIC choose \
            their number and shape. One skewed population also looks like several groups, so it \
            is fitted as a rival. Groups are a hypothesis: check them against batches, and test \
            them on an outcome, since the genes that formed them differ by construction.",
    };

    fn run(&self, context: &Context, job: &Job) -> Result<Output> {
        let data = context.data()?;
        let features = self.features.features(context, &job.stage("Choosing features", 0.1))?;
        let job = job.stage("Fitting mixtures", 0.9);
        // The single populations keep a thread busy while a mixture's tree or last fit has but one.
        let (spaces, single) = rayon::join(
            || self.spaces(&features, &job.part(0.8)),
            || fit_families(&features.values, 0, &job.part(0.2)),
        );
        let spaces = spaces?;
        let (main, best) = (&spaces[0], spaces[0].mixture.best);
        let rival = match single {
            Err(Error::Input(_)) => None,
            fits => Some(rival(&fits?, &main.mixture)),
        };
        let lead = rival.as_ref().map(|rival| best.bic - rival.bic);

        let mut summary = vec![
            SummaryValue::new("groups", best.groups).shown_as("Groups", best.groups.to_string()),
            SummaryValue::new("model", views::model_code(best.model))
                .shown_as("Covariance", model_name(best.model).into()),
            SummaryValue::new("bic", best.bic),
            SummaryValue::new("log_likelihood", best.log_likelihood),
            SummaryValue::new("skew_t_bic", rival.as_ref().map(|rival| rival.skew_t_bic)),
            SummaryValue::new("rival_bic", rival.as_ref().map(|rival| rival.bic)),
        ];
        summary.extend(lead.filter(|_| best.groups > 1).map(|lead| {
            SummaryValue::new("bic_lead", lead)
                .shown_as("BIC lead over one population", words::number(lead))
        }));
        summary.extend(spaces[1..].iter().map(|space| {
            let count = space.mixture.best.groups;
            SummaryValue::new(&format!("{}groups", space.prefix), count)
                .shown_as(&format!("On {}", space.title), count.to_string())
        }));
        let mut figures = vec![views::groups_figure(&features, main)];
        figures.push(views::bic_figure(main, rival.as_ref()));
        figures.extend(spaces[1..].iter().map(|space| views::groups_figure(&features, space)));
        figures.extend(spaces[1..].iter().map(|space| views::bic_figure(space, None)));
        let columns = spaces.iter().map(|space| format!("{}cluster", space.prefix)).collect();
        let output = Output {
            headline: headline(&features, &main.mixture, rival.as_ref()),
            summary,
            tables: views::tables(&features, &spaces),
            figures,
            notices: self.notices(&main.mixture, lead),
            methods: self.methods(spaces.len() > 1),
            references: vec![FRALEY, SKEW_T, PAPER],
            products: vec![Product::Columns { table: "results", columns }],
            r_script: features.in_r(data).mixture(
                self.max_groups,
                views::model_code(best.model),
                &main.mixture.probabilities,
                &main.mixture.groups,
            ),
            details: Some(gene_details(data, views::annotation_of_all(&features, &main.mixture))),
            ..Output::default()
        };
        Ok(features.complete(output))
    }
}

impl MixtureGroups {
    fn spaces(&self, features: &Features, job: &Job) -> Result<Vec<Space>> {
        let (values, size) = (&features.values, features.names.len());
        let all: Vec<usize> = (0..size).collect();
        let components = principal_components(values, &all, false, 2, &job.part(0.0))?.scores;
        let found = pursue(&Sphered::of(values), Index::Skewness, 2);
        let scores = found.iter().flat_map(|projection| projection.scores.iter().copied());
        let projections = Matrix::new(found.len(), values.columns(), scores.collect());
        let axes = |of: &Matrix, stem: &str| -> Vec<(String, Vec<f64>)> {
            (0..of.rows()).map(|k| (format!("{stem}{}", k + 1), of.row(k).to_vec())).collect()
        };
        let own_axes = match size {
            1 | 2 => {
                all.iter().map(|&a| (features.names[a].clone(), values.row(a).into())).collect()
            }
            _ => axes(&components, "PC"),
        };
        let plans = [
            ("", "all features", values, own_axes),
            ("projection_", "two projections", &projections, axes(&projections, "Projection ")),
            ("pca_", "two principal components", &components, axes(&components, "PC")),
        ];
        let count = if size > 1 { plans.len() } else { 1 };
        let each = job.part(1.0 / count as f64);
        let fit = |(): &mut (), plan: usize| {
            let first = if plan == 0 { Precision::Usual } else { Precision::Rough };
            choose_mixture(plans[plan].2, self.max_groups, first, &each)
        };
        let mixtures = job.part(0.0).map(count, || (), fit)?;
        (plans.into_iter().zip(mixtures))
            .map(|((prefix, title, _, axes), mixture)| {
                Ok(Space { prefix, title, axes, mixture: mixture? })
            })
            .collect()
    }

    fn notices(&self, mixture: &Mixture, lead: Option<f64>) -> Vec<Notice> {
        let (mut notices, groups) = (Vec::new(), mixture.best.groups);
        match lead {
            Some(lead) if groups > 1 && lead < CLEAR_LEAD => notices.push(Notice::warning(
                "The groups may only be slices of one skewed or heavy-tailed population. Do not \
                 call them subtypes without other evidence.",
            )),
            None => notices.push(Notice::warning(
                "No single population could be fitted as a rival, because too many values are tied.",
            )),
            _ => {}
        }
        if groups == self.max_groups && groups > 1 {
            notices.push(Notice::warning(
                "The best number of groups is the largest that was tried. Allow more to see \
                 whether BIC rises further.",
            ));
        }
        let failed = mixture.candidates.iter().filter(|fit| !fit.is_credible).count();
        if failed > 0 {
            notices.push(Notice::info(format!(
                "Of the {} fits, {failed} could not be chosen: a group collapsed, or had too few \
                 samples for a covariance of its own.",
                mixture.candidates.len()
            )));
        }
        notices
    }

    fn methods(&self, has_summaries: bool) -> String {
        let summaries = " The same choice was made on the two projections of greatest skewness and \
            on the first two principal components (Arevalillo and Navarro 2021).";
        format!(
            "Gaussian mixtures of 1 to {} groups with spherical, diagonal or full covariances, \
             equal or varying, were fitted by EM from model-based and Ward's hierarchical \
             clusterings, and chosen by BIC (Fraley and Raftery 2002). The choice was compared with \
             the best single normal, t, skew-normal or skew-t (Azzalini and Capitanio 2003), whose \
             BIC was credited with what a simpler covariance gains for a single normal.{}",
            self.max_groups,
            if has_summaries { summaries } else { "" }
        )
    }
}

/// The single populations have full covariances. On uncorrelated features, such as principal
/// components, a diagonal mixture would beat them merely by leaving out the correlations.
fn rival(fits: &[Fit], mixture: &Mixture) -> Rival {
    let (normal, best) = (fits[0].bic, best_by_bic(fits));
    let single = mixture.candidates.iter().filter(|fit| fit.groups == 1);
    let credit = single.map(|fit| fit.bic).fold(normal, f64::max) - normal;
    let skew_t_bic = fits[Family::ALL.len() - 1].bic;
    Rival { family: best.family, bic: best.bic + credit, skew_t_bic }
}

fn headline(features: &Features, mixture: &Mixture, rival: Option<&Rival>) -> String {
    let (best, description) = (mixture.best, features.description());
    if best.groups == 1 {
        return format!("BIC finds no groups in {description}: the samples are best taken as one.");
    }
    let sizes = words::list(mixture.sizes().into_iter().map(words::count), "and");
    let verdict = rival.map_or(String::new(), |rival| {
        let name = family_name(rival.family);
        match best.bic - rival.bic {
            lead if lead >= CLEAR_LEAD => ", and they fit better than one skewed population".into(),
            lead if lead > -CLEAR_LEAD => format!(", but one {name} population fits about as well"),
            _ => format!(", but one {name} population fits better"),
        }
    });
    format!("BIC finds {} groups of {sizes} samples in {description}{verdict}.", best.groups)
}
