//! The figures of `quality`, which must read well with eight samples and with thousands.

use crate::analysis::parts::annotation::{pick, reordered, sample_points};
use crate::analysis::parts::clustering::Arrangement;
use crate::data::Scale;
use crate::error::Result;
use crate::figure::{
    Annotation, AnnotationValues, Axis, AxisScale, Color, Figure, Heatmap, Layer, Link, Marks,
    Plot, Ramp, Stroke,
};
use crate::math::order::{copy_present, quantile, sort};
use crate::stats::cluster::{Distances, Linkage, Tree};
use crate::stats::sample_profile::Profiles;

/// With more samples than this, an axis numbers them instead of naming them.
const MOST_ON_AXIS: usize = 30;
/// With more samples than this, a band stands in for their curves.
const MOST_CURVES: usize = 60;
const MOST_NAMED: usize = 8;
const LEGEND: [&str; 2] = ["Typical", "Stands out"];

pub struct SampleFigures<'a> {
    samples: &'a [String],
    flagged: &'a [usize],
    typical: Vec<usize>,
}

impl<'a> SampleFigures<'a> {
    pub fn new(samples: &'a [String], flagged: &'a [usize]) -> Self {
        let typical = (0..samples.len()).filter(|s| flagged.binary_search(s).is_err()).collect();
        Self { samples, flagged, typical }
    }

    pub fn likeness(&self, medians: &[f64], threshold: Option<f64>) -> Figure {
        let mut plot = self.dots(medians, Axis::linear("Median correlation with the others"));
        let rule = if self.are_named() { Marks::VerticalRule } else { Marks::HorizontalRule };
        let threshold = threshold.filter(|&lowest| lowest > -1.0);
        plot.layers.extend(threshold.map(|lowest| Layer::new(rule(lowest), Color::Muted)));
        let caption = "Each point is a sample. One that is lower than the dashed line is much \
            less like the others than is usual in this study.";
        Figure::new("likeness", "Likeness to the other samples", caption, plot)
    }

    pub fn totals(&self, sums: &[f64], scale: Scale) -> Figure {
        let (title, quantity, caption) = match scale {
            Scale::Counts => (
                "Library sizes",
                "Reads counted",
                "The reads counted in each sample. Normalisation evens out moderate differences, \
                 but a very small library stays noisy.",
            ),
            _ => ("Sample totals", "Sum of values", "The sum of each sample's values in the file."),
        };
        let in_millions = sums.iter().any(|&sum| sum >= 1e6);
        let (unit, suffix) = if in_millions { (1e6, " (millions)") } else { (1.0, "") };
        let sums: Vec<f64> = sums.iter().map(|sum| sum / unit).collect();
        let lowest = sums.iter().copied().fold(0.0, f64::min);
        let mut plot = self.dots(&sums, Axis::linear(&format!("{quantity}{suffix}")).from(lowest));
        if self.are_named() {
            for layer in &mut plot.layers {
                if let Marks::Points { x, y } = &layer.marks {
                    layer.marks = Marks::Bars { at: y.clone(), length: x.clone() };
                }
            }
        }
        Figure::new("library-sizes", title, caption, plot)
    }

    pub fn densities(&self, profiles: &Profiles, unit: &str) -> Figure {
        let line =
            |y: &[f64], stroke| Marks::Line { x: profiles.grid.clone(), y: y.into(), stroke };
        let curve = |&sample: &usize, kind: usize, stroke| {
            let layer =
                Layer::new(line(profiles.densities.row(sample), stroke), Color::Series(kind));
            let legend = (!self.flagged.is_empty()).then(|| LEGEND[kind].into());
            Layer { legend, ..layer }.labelled([&self.samples[sample]], Link::Sample)
        };
        let mut layers: Vec<Layer> = if self.typical.len() <= MOST_CURVES {
            self.typical.iter().map(|sample| curve(sample, 0, Stroke::Thin)).collect()
        } else {
            let columns: Vec<Vec<f64>> = (0..profiles.grid.len())
                .map(|point| sorted_present(&profiles.densities.column(point).collect::<Vec<_>>()))
                .collect();
            let at = |p| columns.iter().map(|sorted| quantile(sorted, p)).collect::<Vec<f64>>();
            let band = |p| Marks::Band { x: profiles.grid.clone(), low: at(p), high: at(1.0 - p) };
            vec![
                Layer::new(band(0.0), Color::Muted).in_legend("All samples"),
                Layer::new(band(0.05), Color::Series(0)).in_legend("Middle 90%"),
                Layer::new(line(&at(0.5), Stroke::Solid), Color::Series(0)).in_legend("Median"),
            ]
        };
        layers.extend(self.flagged.iter().take(MOST_CURVES).map(|s| curve(s, 1, Stroke::Thin)));
        let (x, y) = (Axis::linear(unit), Axis::linear("Density").from(0.0));
        let caption = "How each sample's values are spread after preparation. The curves should \
            lie close together; one that is shifted or misshapen points to a technical fault.";
        Figure::new("densities", "Distribution of values", caption, Plot::new(x, y, layers))
    }

    pub fn correlations(&self, distances: Distances, annotations: &[Annotation]) -> Result<Figure> {
        let tree = Tree::grow(distances.try_clone()?, Linkage::Average);
        let arrangement = Arrangement::of_tree(tree, 1);
        let order = &arrangement.partition.order;
        let values = distances.correlations(order)?;
        // The diagonal of ones, and a failed sample, would leave no colours for all the rest.
        let neighbours = (1..order.len()).flat_map(|row| {
            let distances = &distances;
            (0..row)
                .step_by(1 + order.len() / 200)
                .map(move |other| 1.0 - distances.get(row, other))
        });
        let sorted = sorted_present(&neighbours.collect::<Vec<f64>>());
        let (low, high) = (quantile(&sorted, 0.01), quantile(&sorted, 0.999));
        let heatmap = Heatmap {
            rows: pick(self.samples, order),
            columns: pick(self.samples, order),
            values,
            value_label: "Correlation".into(),
            ramp: Ramp::Sequential,
            range: if low < high { (low, high) } else { (-1.0, 1.0) },
            column_tree: arrangement.dendrogram(),
            column_annotations: (self.flags().iter().chain(annotations))
                .map(|annotation| reordered(annotation, order))
                .collect(),
            link: Link::Sample,
            ..Heatmap::default()
        };
        let caption = "The correlation between every two samples, with similar samples side by \
            side. Blocks are groups of similar samples; a stripe is a sample unlike the rest.";
        Ok(Figure::new("correlations", "Correlation between samples", caption, heatmap))
    }

    fn are_named(&self) -> bool {
        self.samples.len() <= MOST_ON_AXIS
    }

    /// Which samples stand out, if any does.
    fn flags(&self) -> Option<Annotation> {
        let flag = |sample| Some(usize::from(self.flagged.binary_search(&sample).is_ok()));
        let (levels, codes) = (LEGEND.map(Into::into).into(), (0..self.samples.len()).map(flag));
        let values = AnnotationValues::Categories { levels, codes: codes.collect() };
        (!self.flagged.is_empty()).then(|| Annotation { name: "Quality".into(), values })
    }

    /// One value for each sample: a few by name from the top down, many by number from the left.
    fn dots(&self, values: &[f64], axis: Axis) -> Plot {
        let flags = self.flags();
        let places =
            |first: usize| (first..).take(values.len()).map(|p| p as f64).collect::<Vec<_>>();
        if self.are_named() {
            let layers = sample_points(self.samples, values, &places(0), flags.as_ref());
            return Plot::new(axis, Axis::categories("", self.samples), layers);
        }
        let places = places(1);
        let mut layers = sample_points(self.samples, &places, values, flags.as_ref());
        if self.flagged.len() <= MOST_NAMED {
            let (x, y) = (pick(&places, self.flagged), pick(values, self.flagged));
            let text = pick(self.samples, self.flagged);
            layers.push(Layer::new(Marks::Text { x, y, text }, Color::Ink));
        }
        Plot::new(Axis::new("Sample, in the order of the file", AxisScale::Integer), axis, layers)
    }
}

fn sorted_present(values: &[f64]) -> Vec<f64> {
    let mut sorted = Vec::new();
    copy_present(values, &mut sorted);
    sort(&mut sorted);
    sorted
}
