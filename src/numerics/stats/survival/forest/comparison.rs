//! The experiment of de Torrenté et al. (2020): which way of choosing genes predicts best?

use super::{Forest, Selection, Selector, Settings, Training};
use crate::error::Result;
use crate::job::Job;
use crate::math::order;
use crate::stats::survival::validation::deal;
use crate::stats::survival::{Cohort, Concordance, KaplanMeier};

/// With a smaller share followed beyond the horizon, a few test patients would carry half the weight.
const FOLLOWED_BEYOND: f64 = 0.1;

/// One random split into two thirds for training and one third for testing.
#[derive(Clone, Debug, PartialEq)]
pub struct Trial {
    /// An event up to this time is a poor outcome.
    pub horizon: f64,
    /// If not, survival fell to one half late or never, and the horizon is the median event time.
    pub is_median_survival: bool,
    /// In the order of [`Selection::ALL`].
    pub accuracies: Vec<Accuracy>,
}

/// On the test patients. NaN if their follow-up does not allow it to be measured.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Accuracy {
    pub concordance: f64,
    pub misclassification: f64,
}

/// The trial numbered `repeat`. `cohort` has at least three events.
pub fn compare(
    cohort: &Cohort,
    selector: &mut Selector,
    settings: Settings,
    repeat: usize,
    job: &Job,
) -> Result<Trial> {
    let thirds = deal(cohort, 3, &mut job.random("forest split", repeat as u64));
    let (train, test) = (cohort.subset(|at| thirds[at] != 0), cohort.subset(|at| thirds[at] == 0));
    let curve = KaplanMeier::of(&train);
    let median = curve.median().value;
    let beyond = train.times().iter().filter(|&&time| time > median).count();
    let is_median_survival = beyond as f64 >= FOLLOWED_BEYOND * train.len() as f64;
    let (horizon, poor_below) = if is_median_survival {
        (median, 0.5)
    } else {
        let with_event = train.subset(|at| train.events()[at]);
        let horizon = order::quantile(with_event.times(), 0.5);
        (horizon, curve.at(horizon).value)
    };

    let values = selector.values;
    let training = Training { values, cohort: &train, horizons: &[horizon], settings };
    let choosing: f64 = Selection::ALL.iter().map(|&selection| selector.cost(selection)).sum();
    let choosing = choosing / (choosing + (Selection::ALL.len() * settings.trees) as f64);
    let chosen = selector.choose_each(&Selection::ALL, &train, repeat, &job.part(choosing))?;
    let each = job.part((1.0 - choosing) / Selection::ALL.len() as f64);
    let accuracy = |genes: &Vec<usize>| {
        // One stream for all four forests gives them the same bootstrap samples.
        let forest = Forest::grow(&training, genes, repeat, &each.part(0.9))?;
        let predicted = forest.predict(values, genes, test.samples(), &each.part(0.1))?;
        let is_poor = |at: usize| predicted.survival.row(at)[0] < poor_below;
        Ok(Accuracy {
            concordance: Concordance::of(&test, &predicted.risks).index(),
            misclassification: misclassification(&test, horizon, is_poor),
        })
    };
    let accuracies = chosen.iter().map(accuracy).collect::<Result<_>>()?;
    Ok(Trial { horizon, is_median_survival, accuracies })
}

/// The share of patients for whom `is_poor` wrongly says whether they have an event by `horizon`.
///
/// Those censored by then have no known outcome. The others stand in for them, each weighted by
/// the inverse of their chance to have been followed for long enough.
pub fn misclassification(cohort: &Cohort, horizon: f64, is_poor: impl Fn(usize) -> bool) -> f64 {
    let followed = KaplanMeier::of_follow_up(cohort);
    let (mut wrong, mut all) = (0.0, 0.0);
    for (at, (&time, &event)) in cohort.times().iter().zip(cohort.events()).enumerate() {
        let is_early = time <= horizon;
        if event || !is_early {
            let weight =
                1.0 / if is_early { followed.before(time) } else { followed.at(horizon).value };
            all += weight;
            wrong += if is_poor(at) == is_early { 0.0 } else { weight };
        }
    }
    wrong / all
}
