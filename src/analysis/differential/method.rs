//! The choice of methods, what each is given, and what it gives back.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::robust::Weighting;
use super::{classical, counts, linear, robust};
use crate::analysis::SummaryValue;
use crate::analysis::parts::combat::undo_combat;
use crate::analysis::parts::model::{Model, ModelOptions};
use crate::data::{Notice, NumberStyle, Scale};
use crate::error::{Result, refuse};
use crate::figure::Figure;
use crate::job::Job;
use crate::prepare::{Counts, Prepared};
use crate::stats::counts::DispersionCache;
use crate::stats::differential::robust::USUAL_BETA;
use crate::stats::differential::{Test, TwoGroups};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// # Automatic
    /// voom for read counts, and limma for anything else.
    #[default]
    Auto,
    /// # limma
    /// A t test whose variances borrow from all genes. The standard for arrays and logged values.
    Limma,
    /// # voom
    /// limma for read counts, giving less weight to small, noisy counts.
    Voom,
    /// # edgeR
    /// A negative binomial model of the read counts, with the quasi-likelihood F test.
    Edger,
    /// # edgeR's exact test
    /// edgeR's older test, for two independent groups.
    EdgerExact,
    /// # SAMseq
    /// Ranks of the read counts, with permutations. Needs about five samples or more in each group.
    Samseq,
    /// # Robust t
    /// Like limma, but outlying values get less weight. For two groups or pairs.
    Robust,
    /// # Student's t
    /// The classical t test or analysis of variance, each gene by itself.
    Student,
    /// # Welch's t
    /// For two groups whose spreads differ.
    Welch,
    /// # Wilcoxon
    /// Uses only the order of the values. For two groups or pairs, with about eight samples or
    /// more in each.
    Wilcoxon,
}

impl Method {
    pub fn procedure(self, scale: Scale) -> &'static Procedure {
        match self {
            Self::Auto if scale == Scale::Counts => &linear::VOOM,
            Self::Auto | Self::Limma => &linear::LIMMA,
            Self::Voom => &linear::VOOM,
            Self::Edger => &counts::EDGER,
            Self::EdgerExact => &counts::EXACT,
            Self::Samseq => &counts::SAMSEQ,
            Self::Robust => &robust::ROBUST,
            Self::Student => &linear::STUDENT,
            Self::Welch => &classical::WELCH,
            Self::Wilcoxon => &classical::WILCOXON,
        }
    }
}

/// The `chosen` methods, each once, or else all for this scale with the usual one first.
pub fn lineup(chosen: &[Method], with_published: bool, scale: Scale) -> Vec<&'static Procedure> {
    use Method::*;
    let methods: &[Method] = match (chosen, scale) {
        ([], Scale::Counts) => {
            &[Voom, Robust, Edger, EdgerExact, Samseq, Limma, Student, Welch, Wilcoxon]
        }
        ([], _) => &[Limma, Robust, Student, Welch, Wilcoxon],
        _ => chosen,
    };
    let mut procedures: Vec<&Procedure> = Vec::new();
    for procedure in methods.iter().map(|method| method.procedure(scale)) {
        if procedures.iter().all(|known| known.id != procedure.id) {
            procedures.push(procedure);
        }
    }
    procedures.extend(with_published.then_some(&robust::PUBLISHED));
    procedures
}

pub struct Procedure {
    /// In the headers of files.
    pub id: &'static str,
    /// As it starts a sentence.
    pub name: &'static str,
    /// It fits the whole of `Model::design`. One that does not takes [`Study::two_groups`].
    pub fits_model: bool,
    pub run: fn(&Study, &Job) -> Result<Findings>,
}

/// Options that only some methods read.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Tuning {
    /// # Variance trend
    /// Whether limma and the robust t expect a gene's variance to depend on how strongly it is
    /// expressed.
    #[schemars(extend("advanced" = true))]
    pub variance_trend: VarianceTrend,

    /// # Beta
    /// How quickly the robust t lowers the weight of distant values. At 0.2, a value three standard
    /// deviations away counts 41%, and one five away 8%.
    #[schemars(range(min = 0.01, max = 0.5), extend("advanced" = true))]
    pub beta: f64,

    /// # Choice of beta
    /// Whether the robust t takes beta as given or learns it from the data.
    #[schemars(extend("advanced" = true))]
    pub beta_choice: BetaChoice,
}

impl Default for Tuning {
    fn default() -> Self {
        let (variance_trend, beta_choice) = (VarianceTrend::Auto, BetaChoice::Fixed);
        Self { variance_trend, beta: USUAL_BETA, beta_choice }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum BetaChoice {
    /// # As given
    /// The value of beta above.
    Fixed,
    /// # By cross-validation
    /// The value that best predicts samples that are held out. Needs five in each group.
    CrossValidation,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum VarianceTrend {
    /// # Automatic
    /// With a trend, unless the values were already logged.
    #[default]
    Auto,
    /// # With a trend
    /// limma-trend: faint genes may be noisier than strong ones.
    On,
    /// # Without
    /// One typical variance for all genes, as is limma's default in R.
    Off,
}

/// What a method is given.
pub struct Study {
    /// The data to test. For a method that fits a model, they are not corrected for batch.
    pub data: Arc<Prepared>,
    /// The data as they were prepared, for figures.
    pub shown: Arc<Prepared>,
    pub model: Model,
    pub tuning: Tuning,
    pub procedure: &'static Procedure,
    /// Studies of the same data may share this.
    pub dispersions: Arc<DispersionCache>,
}

/// What a method gives back. Every vector of numbers has one for each gene of the data.
#[derive(Default)]
pub struct Findings {
    pub tests: Vec<Test>,
    /// The label of the statistic, such as "Moderated t".
    pub statistic: &'static str,
    /// Each gene's mean log2 expression.
    pub means: Vec<f64>,
    /// Where several coefficients are tested together, the fold changes of each.
    pub group_effects: Vec<Vec<f64>>,
    /// Further columns of the main table.
    pub columns: Vec<GeneColumn>,
    pub summary: Vec<SummaryValue>,
    pub figures: Vec<Figure>,
    pub notices: Vec<Notice>,
    /// The sentences of the methods section on the test itself.
    pub methods: String,
    pub references: Vec<&'static str>,
    /// From a method that weights outliers down.
    pub weighting: Option<Weighting>,
}

pub struct GeneColumn {
    pub name: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    pub style: NumberStyle,
    pub values: Vec<f64>,
}

impl Study {
    /// After ComBat, a method that can adjust for the batch gets the uncorrected values.
    pub fn new(
        shown: &Arc<Prepared>,
        options: &ModelOptions,
        tuning: &Tuning,
        procedure: &'static Procedure,
        job: &Job,
    ) -> Result<Self> {
        let (mut data, mut model) = (shown.clone(), options.build(shown)?);
        if let Some(batch) = &shown.options.combat {
            let mut with_batch = options.clone();
            with_batch.batch.push(batch.clone());
            let full = with_batch.build(shown)?;
            if procedure.fits_model || full.adjusted_for.is_empty() {
                let (uncorrected, notice) = undo_combat(shown, batch, &job.part(0.0))?;
                (data, model) = (uncorrected, full);
                model.notices.push(notice);
            } else {
                model.notices.push(Notice::warning(format!(
                    "{} cannot adjust for {}, so it tests the values after ComBat. That can \
                     overstate the evidence: check the result with limma or voom.",
                    procedure.name, batch.0
                )));
            }
        }
        let (shown, tuning) = (shown.clone(), tuning.clone());
        Ok(Self { data, shown, model, tuning, procedure, dispersions: Arc::default() })
    }

    pub fn run(&self, job: &Job) -> Result<Findings> {
        (self.procedure.run)(self, job)
    }

    pub fn has_variance_trend(&self) -> bool {
        match self.tuning.variance_trend {
            VarianceTrend::Auto => self.data.scale != Scale::Log,
            choice => choice == VarianceTrend::On,
        }
    }

    /// The two groups or their pairs, or a refusal that names what the method cannot honour.
    pub fn two_groups(&self) -> Result<TwoGroups> {
        self.model.two_groups(self.procedure.name)
    }

    /// The library sizes for a method that reads the counts in `data.unnormalized`.
    pub fn counts(&self) -> Result<&Counts> {
        let name = self.procedure.name;
        match (&self.data.counts, &self.data.options.combat) {
            (Some(counts), None) => Ok(counts),
            (Some(_), Some(batch)) => refuse!(
                "{name} works on the counts themselves, which ComBat does not correct, and cannot \
                 adjust for {}. Use voom, which can.",
                batch.0
            ),
            (None, _) => refuse!(
                "{name} needs read counts, and these values are not. Use limma, or set the scale \
                 to counts if they are."
            ),
        }
    }

    /// Each gene's mean over the samples in the model, for a method that does not find it anyway.
    pub fn means(&self, job: &Job) -> Result<Vec<f64>> {
        self.model.design.means(&self.data.expression.values, job)
    }
}
