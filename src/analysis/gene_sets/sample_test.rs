//! `gene-sets`: which sets differ between groups of samples, by permutation or by camera.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::arrangements::arrangements;
use super::camera::CameraOptions;
use super::detail::Heat;
use super::permutation::PermutationOptions;
use super::results::{Presentation, Threshold, Wording};
use super::study::{Study, catalogue_of};
use crate::analysis::parts::model::ModelOptions;
use crate::analysis::parts::sets::SetOptions;
use crate::analysis::{About, Analysis, Context, Output, Topic, r_script};
use crate::data::Notice;
use crate::data::words::{count, counted, number};
use crate::error::{Result, refuse};
use crate::job::Job;
use crate::stats::gene_set::{Kind, Statistic};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct GeneSetTest {
    #[serde(flatten)]
    sets: SetOptions,

    #[serde(flatten)]
    model: ModelOptions,

    /// # Statistic
    /// How the genes of a set are summed up.
    statistic: StatisticOption,

    /// # Power
    /// Gene scores are raised to this. Above 1 it favours sets in which a few genes change a lot.
    /// For GSEA it weights the steps, and 0 makes them equal.
    #[schemars(range(min = 0, max = 10), extend("advanced" = true))]
    power: f64,

    /// # Exponential
    /// Take the exponential of each gene's score, after the power. Experimental: a set's strongest
    /// gene then all but decides.
    #[schemars(extend("advanced" = true))]
    exponential: bool,

    #[serde(flatten)]
    permutation: PermutationOptions,

    #[serde(flatten)]
    camera: CameraOptions,

    #[serde(flatten)]
    threshold: Threshold,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum StatisticOption {
    /// # Automatic
    /// maxmean, or camera where the samples are too few to permute or the model needs it.
    Auto,
    /// # camera
    /// A t test of the set's genes against the others. It takes any model, and very few samples.
    Camera,
    /// # maxmean
    /// The rises or the falls of the set's genes, whichever are larger. A good all-rounder.
    Maxmean,
    /// # Mean
    /// The mean of the genes' scores. Best when all move a little, and the same way.
    Mean,
    /// # Absolute mean
    /// The mean size of the genes' scores, for sets whose genes move both ways.
    Absmean,
    /// # GSEA
    /// Whether the set's genes gather at one end of the ranking of all genes.
    Gsea,
    /// # GSEA on sizes
    /// Whether they gather among the most changed genes, in either direction.
    GseaAbs,
}

impl Default for GeneSetTest {
    fn default() -> Self {
        Self {
            sets: SetOptions::default(),
            model: ModelOptions::default(),
            statistic: StatisticOption::Auto,
            power: 1.0,
            exponential: false,
            permutation: PermutationOptions::default(),
            camera: CameraOptions::default(),
            threshold: Threshold::default(),
        }
    }
}

impl Analysis for GeneSetTest {
    const ABOUT: About = About {
        id: "gene-sets",
        topic: Topic::GeneSets,
        title: "Gene-set tests",
        question: "Which pathways differ between groups?",
        explanation: "Tests whether the genes of a set change more than other genes do, which can \
            show a pathway even when none of its genes stands out. It shuffles the samples, within \
            any pairs and batches, so genes that move together do not count as separate evidence. \
            With too few samples for that it uses camera, and says so.",
    };

    fn run(&self, context: &Context, job: &Job) -> Result<Output> {
        let statistic = self.permuted_statistic()?;
        let study = Study::new(context, &self.model, &job.part(0.02))?;
        let sets = self.sets.matched(context, &study.genes, &job.part(0.0))?;
        let (catalogue, threshold) = (catalogue_of(&sets), self.threshold);
        let why_camera = self.why_camera(&study, catalogue.sets());
        let work = job.part(0.97);
        let statistic = statistic.filter(|_| why_camera.is_none());
        let mut findings = match statistic {
            Some(statistic) => {
                self.permutation.test(&study, &catalogue, statistic, threshold, &work)?
            }
            None => self.camera.test(&study, &catalogue, threshold, &work)?,
        };
        let words = &mut findings.words;
        words.notices.splice(0..0, study.model.notices.iter().cloned().chain(why_camera));
        words.summary.extend(study.summary());
        let comparison =
            r_script::Comparison::new(&study.data, context.data()?, &study.model, &self.model);
        let in_r = r_script::gene_sets::SetTest::new(comparison, &sets, &study.rows);
        words.r_script = match statistic {
            Some(statistic) => self.permutation.r_script(in_r, statistic, &catalogue),
            None => self.camera.r_script(in_r),
        };
        words.methods = format!("{} {}", study.methods(), words.methods);
        let (wording, heat) = (Wording::of(&study), Some(Heat::of(&study, context.data()?)?));
        Presentation { sets, catalogue, threshold, wording, heat }.output(findings, &job.part(0.01))
    }
}

impl GeneSetTest {
    fn is_transformed(&self) -> bool {
        self.power != 1.0 || self.exponential
    }

    /// `None` for camera.
    fn permuted_statistic(&self) -> Result<Option<Statistic>> {
        let kind = match self.statistic {
            StatisticOption::Camera if self.is_transformed() => refuse!(
                "camera takes the genes' scores as they are, with no power or exponential. Do \
                 without those, or choose the mean, absmean or maxmean."
            ),
            StatisticOption::Camera => return Ok(None),
            StatisticOption::Auto | StatisticOption::Maxmean => Kind::MaxMean,
            StatisticOption::Mean => Kind::Mean,
            StatisticOption::Absmean => Kind::AbsMean,
            StatisticOption::Gsea => Kind::Gsea,
            StatisticOption::GseaAbs => Kind::GseaAbs,
        };
        let statistic = Statistic { kind, power: self.power, exponential: self.exponential };
        if statistic.is_walk() && self.exponential {
            refuse!(
                "GSEA has no exponential form. Do without it, or choose the mean, absmean or maxmean."
            );
        }
        if !statistic.is_walk() && self.power == 0.0 {
            refuse!("A power of 0 gives every gene the same score. Choose a larger one, or GSEA.");
        }
        Ok(Some(statistic))
    }

    /// Why the automatic choice is camera, if it is.
    fn why_camera(&self, study: &Study, sets: usize) -> Option<Notice> {
        if self.statistic != StatisticOption::Auto || self.is_transformed() {
            return None;
        }
        let reason = match arrangements(study) {
            Err(reason) => reason.to_string(),
            Ok(all) if all.smallest_p() * sets as f64 > self.threshold.fdr => format!(
                "The samples can be arranged in only {} ways, so permuting them gives no p-value \
                 below {}: too large for one of {} to pass {}.",
                count(all.count as usize),
                number(all.smallest_p()),
                counted(sets, "set"),
                self.threshold.in_words()
            ),
            Ok(_) => return None,
        };
        Some(Notice::info(format!("{reason} The sets were tested with camera instead.")))
    }
}
