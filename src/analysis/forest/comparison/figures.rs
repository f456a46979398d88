//! Box plots of the splits.

use super::scores::{Measure, RIVALS, Scores, title};
use crate::figure::{Axis, AxisScale, Color, Figure, Layer, Marks, Plot};
use crate::stats::survival::forest::Selection;

const NOTCHES: &str = "A notch shows how well these splits fix the median. They share patients, so \
    notches that do not overlap are no proof of a difference in other cohorts.";

pub fn all(scores: &Scores) -> Vec<Figure> {
    let pair = |measure| [accuracy(scores, measure), differences(scores, measure)];
    Measure::ALL.into_iter().flat_map(pair).collect()
}

fn accuracy(scores: &Scores, measure: Measure) -> Figure {
    let (reading, chance) = match measure {
        Measure::Concordance => ("Higher is better, and the dashed line is chance.", Some(0.5)),
        Measure::Misclassification => ("Lower is better.", None),
    };
    let rule = chance.map(|chance| Layer::new(Marks::HorizontalRule(chance), Color::Muted));
    let boxes = Selection::ALL
        .map(|selection| notched(selection as usize, selection, scores.of(selection, measure)));
    let plot = Plot::new(
        Axis::categories("Selection of genes", Selection::ALL.map(title)),
        Axis::new(measure.title(), scale(measure)),
        rule.into_iter().chain(boxes),
    );
    Figure::new(
        measure.name(),
        &format!("{} in the test patients", measure.title()),
        &format!("Each box holds one value for each split. {reading} {NOTCHES}"),
        plot,
    )
}

fn differences(scores: &Scores, measure: Measure) -> Figure {
    let mut layers = vec![Layer::new(Marks::HorizontalRule(0.0), Color::Muted)];
    layers.extend(
        RIVALS.into_iter().enumerate().map(|(place, rival)| {
            notched(place, rival, scores.against(rival, measure).differences)
        }),
    );
    let plot = Plot::new(
        Axis::categories("", RIVALS.map(|rival| format!("Shape − {}", title(rival)))),
        Axis::new(&format!("Difference in {}", measure.name()), scale(measure)),
        layers,
    );
    let side = match measure {
        Measure::Concordance => "Above",
        Measure::Misclassification => "Below",
    };
    Figure::new(
        &format!("{}_differences", measure.name()),
        &format!("Paired differences in {}", measure.name()),
        &format!(
            "Each value compares two forests on the same training and test patients. {side} the \
             dashed line, the shape selection did better. {NOTCHES}"
        ),
        plot,
    )
}

fn notched(place: usize, selection: Selection, values: Vec<f64>) -> Layer {
    let marks = Marks::Box { at: place as f64, values, notched: true };
    Layer::new(marks, Color::Series(selection as usize))
}

fn scale(measure: Measure) -> AxisScale {
    match measure {
        Measure::Concordance => AxisScale::Linear,
        Measure::Misclassification => AxisScale::Percent,
    }
}
