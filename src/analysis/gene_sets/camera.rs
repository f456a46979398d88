//! Sets tested by camera.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::detail::RankedGenes;
use super::measures::Measure;
use super::references::WU;
use super::results::{Findings, Threshold};
use super::study::Study;
use crate::analysis::r_script::gene_sets::SetTest;
use crate::analysis::{Output, RScript, SummaryValue};
use crate::data::Notice;
use crate::data::words::counted;
use crate::error::Result;
use crate::job::Job;
use crate::stats::fdr::benjamini_hochberg;
use crate::stats::gene_set::Catalogue;
use crate::stats::gene_set::camera::{self, Correlation};
use crate::stats::gene_set::walk::Ranking;

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CameraOptions {
    /// # Correlation for camera
    /// The correlation that camera assumes between the genes of every set. 0.01 is limma's default.
    #[schemars(range(min = 0, max = 1), extend("advanced" = true))]
    correlation: f64,

    /// # Estimate each set's correlation
    /// Have camera measure the correlation in each set instead. This holds the error rate however
    /// strongly genes move together, but finds little with few samples.
    #[schemars(extend("advanced" = true))]
    estimate_correlation: bool,
}

impl Default for CameraOptions {
    fn default() -> Self {
        Self { correlation: 0.01, estimate_correlation: false }
    }
}

impl CameraOptions {
    pub fn r_script(&self, test: SetTest) -> Option<RScript> {
        test.camera((!self.estimate_correlation).then_some(self.correlation))
    }

    pub fn test(
        &self,
        study: &Study,
        catalogue: &Catalogue,
        threshold: Threshold,
        job: &Job,
    ) -> Result<Findings> {
        let (values, design) = (&study.data.expression.values, &study.model.design);
        let scores: Vec<f64> =
            study.moderated_tests(&job.part(0.6))?.iter().map(camera::gene_score).collect();
        let measured =
            camera::correlations(values, &study.rows, design, catalogue, &job.part(0.4))?;
        let estimated = Correlation::Estimated(&measured, design.residual_df());
        let test = |correlation| -> (Vec<f64>, Vec<f64>) {
            camera::test(&scores, catalogue, correlation).iter().map(|t| (t.t, t.p_value)).unzip()
        };
        let (t, p_values) = test(if self.estimate_correlation {
            estimated
        } else {
            Correlation::Fixed(self.correlation)
        });

        let [own, strict] = [&p_values, &test(estimated).1].map(|p| benjamini_hochberg(p));
        let called = || (0..own.len()).filter(|&set| own[set] <= threshold.fdr);
        let kept = called().filter(|&set| strict[set] <= threshold.fdr).count();
        let doubt = (kept < called().count()).then(|| {
            Notice::warning(format!(
                "As in limma, camera assumes a correlation of {} within every set. That ranks sets \
                 well, but flatters those whose genes move together more. With each set's \
                 correlation estimated, a far stricter test, {} would remain significant.",
                self.correlation,
                if kept == 0 { "no set".into() } else { counted(kept, "set") }
            ))
        });

        let (moderated, mut references) = study.moderated_words();
        references.push(WU);
        let correlation = match self.estimate_correlation {
            true => "each set's inter-gene correlation estimated from the residuals".into(),
            false => format!("an inter-gene correlation of {}", self.correlation),
        };
        let words = Output {
            summary: vec![
                SummaryValue::new("statistic", "camera").shown_as("Test", "camera".into()),
            ],
            notices: doubt.into_iter().collect(),
            methods: format!(
                "Each gene's {moderated} was turned into a normal deviate. camera (Wu and Smyth \
                 2012) tested, two-sided, whether a set's mean differs from that of the other \
                 genes, with {correlation}."
            ),
            references,
            ..Output::default()
        };
        let is_up = t.iter().map(|&t| Some(t >= 0.0)).collect();
        let measures = vec![
            Measure {
                name: "score",
                label: "camera t",
                help: "How far the set's genes lie above or below the others, in standard errors.",
                values: t,
            },
            Measure {
                name: "correlation",
                label: "Correlation",
                help: "The mean correlation between the set's genes, within the groups.",
                values: measured,
            },
        ];
        let ranking = Ranking::new(&scores, true, 1.0);
        let ranked = RankedGenes { ids: study.genes.clone(), scores, label: "z", ranking };
        Ok(Findings { measures, plotted: 0, p_values, is_up, ranked, words })
    }
}
