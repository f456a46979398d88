//! The choice of where to cut one gene, score or column.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::analysis::shapes::SHAPE_PAPER;
use crate::analysis::survival::groups::Groups;
use crate::analysis::survival::measure::{BEST_CUT, Cuts, Measure, cut_in_words};
use crate::analysis::survival::text;
use crate::analysis::{Output, SummaryValue};
use crate::data::{Notice, words};
use crate::error::{Result, refuse};
use crate::job::Job;
use crate::math::{Matrix, moments};
use crate::stats::shape::{Classifier, Rule, Shape};
use crate::stats::survival::{Cut, SingleCox, SplitRule, screen_markers};

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CutOptions {
    /// # Split
    /// How to part the patients by a gene, a score or a column of numbers.
    split: Splitting,

    /// # Cut at
    /// A value to cut at instead, such as one from an earlier study. For a gene it is on the
    /// prepared log2 scale, as in the histogram.
    #[schemars(range(min = -1e15, max = 1e15), extend("of_subject" = true))]
    cut: Option<f64>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Splitting {
    /// # Automatic
    /// Between the two modes if the values have two, and otherwise at the median.
    #[default]
    Auto,
    /// # Median
    /// The upper half against the lower.
    Median,
    /// # By shape
    /// Both tails, one tail or the two modes, as in the screen for prognostic markers.
    Shape,
    /// # Both tails
    /// The lowest and highest tenth together against the rest.
    Symmetric,
    /// # Best cut
    /// Where survival differs most, with the p-value corrected for the search.
    Best,
    /// # Thirds
    /// Three groups of equal size.
    Tertiles,
    /// # Quarters
    /// Four groups of equal size.
    Quartiles,
}

impl CutOptions {
    /// At least two groups, and the p-value of the search if one found them. Adds the histogram
    /// and the words on the cut to `output`.
    pub fn part(
        &self,
        measure: &Measure,
        output: &mut Output,
        job: &Job,
    ) -> Result<(Groups, Option<f64>)> {
        let Measure { name, cohort, values, row, .. } = measure;
        let Some(halves) = Cut::Median.split(values, &mut Vec::new()) else {
            refuse!(
                "The patients cannot be parted by {name}: its values are all equal or missing."
            );
        };
        let matrix = Matrix::new(1, row.len(), row.clone());
        let mut classifier = Classifier::new(Rule::Parsimonious);
        let shape = classifier.classify_among(&matrix, cohort.samples(), &job.part(0.5))?.remove(0);
        let has_modes = shape.shape == Shape::Bimodal;
        let cut = match (self.cut, self.split) {
            (Some(value), _) => Some(Cut::At(value)),
            (_, Splitting::Auto) if has_modes => Some(Cut::for_shape(&shape)),
            (_, Splitting::Shape) => Some(Cut::for_shape(&shape)),
            (_, Splitting::Auto | Splitting::Median) => Some(Cut::Median),
            (_, Splitting::Symmetric) => Some(Cut::BothTails),
            (_, Splitting::Best | Splitting::Tertiles | Splitting::Quartiles) => None,
        };
        let mut searched = None;
        let (cuts, rule) = match cut {
            Some(cut) => {
                let Some(split) = cut.split(values, &mut Vec::new()) else {
                    let ends = [f64::min, f64::max].map(|end| values.iter().copied().reduce(end));
                    let ends = ends.into_iter().flatten().map(words::number);
                    let range = words::list(ends, "and");
                    refuse!("The cut leaves one group empty: {name} lies between {range}.");
                };
                (
                    split.into(),
                    if self.cut.is_some() { "at a given value" } else { cut_in_words(cut) },
                )
            }
            None if self.split == Splitting::Best => {
                let found = screen_markers(cohort, &matrix, SplitRule::Best, &job.part(0.5))?;
                let Ok(marker) = found[0] else {
                    refuse!(
                        "{name} has no cut between its 10th and 90th percentile at which survival \
                         can be compared. Split at the median instead."
                    );
                };
                searched = Some(marker.p_value);
                (marker.split.into(), BEST_CUT)
            }
            None => self.quantiles(measure, halves.into(), output),
        };
        let groups = measure.parted(&cuts);
        output.notices.extend(cut.and_then(|cut| measure.tie_warning(cut, &groups)));
        let mut figure = measure.histogram(&cuts, &groups, rule);
        figure.caption += &format!(" The fitted shape is {}.", shape.shape.name());
        output.figures.push(figure);
        output.summary.push(SummaryValue::new("shape", shape.shape.name()));
        let at = cuts.values().iter().zip(["cut", "second_cut", "third_cut"]);
        output.summary.extend(at.map(|(&cut, name)| SummaryValue::new(name, cut)));

        output.methods += &format!(" Patients were parted by {name} {rule} ({})", cuts.in_words());
        output.methods += match (searched, self.cut) {
            (Some(_), _) => {
                ", and the p-value was corrected for that search by permutation (Lausen and \
                 Schumacher 1992)."
            }
            (None, Some(_)) => ".",
            (None, None) => ", a rule that does not use the outcome.",
        };
        if self.cut.is_none() && cut == Some(Cut::for_shape(&shape)) {
            let shape = shape.shape.name();
            output.methods += &format!(" Its shape was {shape} (de Torrenté et al. 2020).");
            output.references.push(SHAPE_PAPER);
        }
        note_without_cut(measure, output);
        Ok((groups, searched))
    }

    fn quantiles(
        &self,
        measure: &Measure,
        halves: Cuts,
        output: &mut Output,
    ) -> (Cuts, &'static str) {
        let (parts, rule) = match self.split {
            Splitting::Tertiles => (3, "at the tertiles"),
            _ => (4, "at the quartiles"),
        };
        let cuts = measure.quantiles(parts);
        if cuts.values().len() + 1 < parts {
            output.notices.push(Notice::warning(format!(
                "Many patients have the same value of {}, so there are fewer than {parts} groups.",
                measure.name
            )));
        }
        (if cuts.values().is_empty() { halves } else { cuts }, rule)
    }
}

/// A cut discards information, so the straight trend is given too.
fn note_without_cut(measure: &Measure, output: &mut Output) {
    let Ok(coefficient) = SingleCox::default().fit(&measure.cohort, &measure.values) else {
        return;
    };
    let per_sd = coefficient.per(moments::variance(&measure.values).sqrt());
    let ratio = per_sd.hazard_ratio();
    output.summary.push(SummaryValue::new("hazard_ratio_per_sd", ratio.value));
    output.notices.push(Notice::info(format!(
        "Without a cut, each standard deviation more of {} multiplies the hazard by {} (95% CI \
         {}; Cox {}).",
        measure.name,
        text::ratio(ratio.value),
        text::interval(ratio),
        text::p_value(per_sd.p_value())
    )));
}
