//! The figures of one forest.

use super::Model;
use super::genes::{DIRECTIONS, Gene};
use super::patients::{GROUPS, Patients};
use crate::analysis::survival::curves::Curves;
use crate::analysis::survival::groups::{Groups, Label};
use crate::analysis::survival::outcome::Outcome;
use crate::figure::{Axis, AxisScale, Color, Figure, Layer, Link, Marks, Plot, Stroke};
use crate::math::order;

const GENES_SHOWN: usize = 20;

/// More lines would hide each other, and be drawn as an image.
const CURVES_SHOWN: usize = 90;

pub fn risk_groups(model: &Model) -> Figure {
    let groups = by_risk(model, &model.outcome, &model.held_out.prediction.risks);
    Curves::new(&model.outcome, &groups, None).figure(
        "risk_groups",
        "Observed survival by predicted risk",
        "The groups are thirds, by risks from trees that never saw the patient. A log-rank p-value \
         would be too small here, since each patient helped to predict the others.",
    )
}

pub fn second_risk_groups(model: &Model, outcome: &Outcome, risks: &[f64]) -> Figure {
    Curves::new(outcome, &by_risk(model, outcome, risks), None).figure(
        "second_risk_groups",
        "Observed survival by predicted risk in the second cohort",
        "The forest and the limits of the groups were fixed by the first cohort.",
    )
}

/// `risks` holds one for each patient of the outcome's cohort.
fn by_risk(model: &Model, outcome: &Outcome, risks: &[f64]) -> Groups {
    let levels: Vec<usize> = risks.iter().map(|&risk| model.scale.group(risk)).collect();
    let labels = GROUPS.map(|name| Label::plain(name, name.to_lowercase()));
    Groups::new("Forest", outcome.cohort.clone(), labels.into(), &levels)
}

pub fn importance(model: &Model, genes: &[Gene]) -> Figure {
    let shown = &genes[..genes.len().min(GENES_SHOWN)];
    let id = |place: usize| &model.data.expression.genes[shown[place].row];
    let layers = DIRECTIONS.iter().enumerate().filter_map(|(direction, name)| {
        let places = || (0..shown.len()).filter(|&place| shown[place].direction == direction);
        places().next()?;
        let bars = Marks::Bars {
            at: places().map(|place| place as f64).collect(),
            length: places().map(|place| shown[place].importance.loss).collect(),
        };
        let layer = Layer::new(bars, Color::Series(direction)).in_legend(name);
        Some(layer.labelled(places().map(id), Link::Gene))
    });
    let names = Axis::categories("", (0..shown.len()).map(id));
    Figure::new(
        "importance",
        "The genes that the forest relies on most",
        "A bar is the mean fall in a tree's concordance when the gene's values are shuffled. Genes \
         that move together share their importance.",
        Plot::new(Axis::linear("Importance"), names, layers).with_legend_title("Higher expression"),
    )
}

pub fn curves(model: &Model, patients: &Patients) -> Figure {
    let (risks, mut samples) = (&patients.prediction.risks, patients.followed.samples().to_vec());
    order::arrange(&mut samples, &|a, b| risks[a].total_cmp(&risks[b]).then(a.cmp(&b)));
    let shown = samples.len().min(CURVES_SHOWN);
    let layers = (0..shown).map(|index| {
        let sample = samples[index * (samples.len() - 1) / (shown - 1)];
        let line = Marks::Line {
            x: [&[0.0], &model.scale.horizons[..]].concat(),
            y: [&[1.0], patients.prediction.survival.row(sample)].concat(),
            stroke: Stroke::Thin,
        };
        let group = model.scale.group(risks[sample]);
        let layer = Layer::new(line, Color::Series(group)).in_legend(GROUPS[group]);
        layer.labelled([&patients.ids[sample]], Link::Sample)
    });
    let chance = Axis::new("Predicted chance of no event", AxisScale::Percent).from(0.0).to(1.0);
    let mut caption =
        "Each line is one patient's curve, from trees that never saw them.".to_owned();
    if shown < samples.len() {
        caption += &format!(" These {shown} are spread evenly over the risks; the table has all.");
    }
    let plot = Plot::new(Axis::linear(&model.outcome.time_label()).from(0.0), chance, layers);
    Figure::new("curves", "Predicted survival of each patient", &caption, plot)
}
