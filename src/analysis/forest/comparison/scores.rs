//! The accuracies of all splits, and how the shape selection stands to the others.

use crate::math::{moments, order};
use crate::stats::survival::forest::{Accuracy, Selection, Trial};

pub const RIVALS: [Selection; 3] = [Selection::Symmetric, Selection::Random, Selection::Cox];

/// One side is consistently better if it wins this share of the splits.
pub const CONSISTENT: f64 = 0.9;

/// With fewer splits, chance alone often gives one side nearly all.
pub const FEWEST_TO_JUDGE: usize = 20;

/// Smaller differences are rounding.
const TIE: f64 = 1e-12;

pub fn title(selection: Selection) -> &'static str {
    match selection {
        Selection::Shape => "Shape",
        Selection::Symmetric => "Symmetric",
        Selection::Random => "Random",
        Selection::Cox => "Cox",
    }
}

#[derive(Clone, Copy)]
pub enum Measure {
    Concordance,
    Misclassification,
}

impl Measure {
    pub const ALL: [Self; 2] = [Self::Concordance, Self::Misclassification];

    pub fn name(self) -> &'static str {
        ["concordance", "misclassification"][self as usize]
    }

    pub fn title(self) -> &'static str {
        ["Concordance", "Misclassification"][self as usize]
    }

    pub fn of(self, accuracy: &Accuracy) -> f64 {
        [accuracy.concordance, accuracy.misclassification][self as usize]
    }

    /// How much better a `difference` makes a forest.
    fn gain(self, difference: f64) -> f64 {
        [difference, -difference][self as usize]
    }
}

pub struct Scores {
    pub trials: Vec<Trial>,
}

/// One side against another, in the splits that could be scored.
pub struct Contest {
    /// The first side less the second, from the lowest difference to the highest.
    pub differences: Vec<f64>,
    pub wins: usize,
    pub losses: usize,
}

impl Scores {
    /// In the splits that could be scored, which are the same for every selection.
    pub fn of(&self, selection: Selection, measure: Measure) -> Vec<f64> {
        let score = |trial: &Trial| measure.of(&trial.accuracies[selection as usize]);
        self.trials.iter().map(score).filter(|score| !score.is_nan()).collect()
    }

    pub fn mean(&self, selection: Selection, measure: Measure) -> f64 {
        moments::mean(&self.of(selection, measure))
    }

    /// The shape selection against `rival`.
    pub fn against(&self, rival: Selection, measure: Measure) -> Contest {
        let pairs = self.of(Selection::Shape, measure).into_iter().zip(self.of(rival, measure));
        Contest::new(pairs.map(|(shape, rival)| shape - rival).collect(), measure)
    }

    pub fn against_chance(&self, selection: Selection) -> Contest {
        let gains = self.of(selection, Measure::Concordance).into_iter().map(|score| score - 0.5);
        Contest::new(gains.collect(), Measure::Concordance)
    }
}

impl Contest {
    fn new(mut differences: Vec<f64>, measure: Measure) -> Self {
        order::sort(&mut differences);
        let gains = || differences.iter().map(|&difference| measure.gain(difference));
        let wins = gains().filter(|&gain| gain > TIE).count();
        let losses = gains().filter(|&gain| gain < -TIE).count();
        Self { differences, wins, losses }
    }

    pub fn splits(&self) -> usize {
        self.differences.len()
    }

    pub fn ties(&self) -> usize {
        self.splits() - self.wins - self.losses
    }

    pub fn is_won(&self) -> bool {
        self.wins as f64 >= CONSISTENT * self.splits() as f64
    }

    pub fn is_lost(&self) -> bool {
        self.losses as f64 >= CONSISTENT * self.splits() as f64
    }
}
