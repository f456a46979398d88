//! One gene's values, by group or against a number.

use super::annotation::sample_points;
use crate::analysis::Detail;
use crate::data::{Column, NumberStyle, RowKind, Table, words};
use crate::figure::{
    Annotation, AnnotationValues, Axis, Color, Figure, Layer, Marks, Plot, Stroke,
};
use crate::math::order::{copy_present, quantile, sort};
use crate::prepare::Prepared;
use crate::stats::correlation::fitted_line;

/// Half the width of a group's box, where groups are one apart.
const HALF_WIDTH: f64 = 0.3;

/// The closer look at the gene in `row`: its value in each sample, arranged `by` an annotation.
pub fn gene_detail(data: &Prepared, row: usize, by: Option<&Annotation>) -> Detail {
    let (expression, value_axis) = (&data.expression, Axis::linear(data.unit()));
    let (gene, values) = (&expression.genes[row], expression.values.row(row));
    let everyone = Annotation {
        name: "Samples".into(),
        values: AnnotationValues::Categories {
            levels: vec!["All".into()],
            codes: vec![Some(0); values.len()],
        },
    };
    let annotation = by.unwrap_or(&everyone);
    let title = by.map_or(gene.clone(), |by| format!("{gene} by {}", by.name));
    let (plot, caption, tables) = match &annotation.values {
        AnnotationValues::Numbers(x) => (
            Plot::new(
                Axis::linear(&annotation.name),
                value_axis,
                scatter(&expression.samples, x, values),
            ),
            "Each point is a sample. The line is the least-squares fit.",
            Vec::new(),
        ),
        AnnotationValues::Categories { levels, codes } => {
            let groups = Groups::new(levels, codes, values);
            (
                Plot::new(
                    Axis::categories(&annotation.name, levels),
                    value_axis,
                    groups.boxes(&expression.samples, annotation),
                ),
                "Each point is a sample. A box spans the middle half of a group, and its bold \
                 line is the median.",
                vec![groups.table(&annotation.name)],
            )
        }
    };
    let all = Summary::of(values);
    let headline = match all.samples {
        0 => format!("{gene} has no value in any sample."),
        samples => format!(
            "{gene} has a median of {} ({}) in {}, with the middle half from {} to {}.",
            words::number(all.median),
            data.unit(),
            words::counted(samples, "sample"),
            words::number(all.lower),
            words::number(all.upper)
        ),
    };
    let figures = vec![Figure::new("gene", &title, caption, plot)];
    Detail { headline, figures, tables, ..Detail::default() }
}

/// Where [`gene_detail`] puts each sample on an axis of `groups`; NaN if it has no group.
pub fn point_positions(groups: usize, codes: &[Option<usize>]) -> Vec<f64> {
    let mut placed = vec![0.0_f64; groups];
    let mut place = |code: usize| {
        // Steps of the golden ratio spread any number of points evenly, without chance.
        let offset = (0.5 + 0.618_033_988_75 * placed[code]).fract() - 0.5;
        placed[code] += 1.0;
        code as f64 + 1.6 * HALF_WIDTH * offset
    };
    codes.iter().map(|code| code.map_or(f64::NAN, &mut place)).collect()
}

fn scatter(samples: &[String], x: &[f64], y: &[f64]) -> Vec<Layer> {
    let mut layers = sample_points(samples, x, y, None);
    if let Some((intercept, slope)) = fitted_line(x, y) {
        let shown = || x.iter().zip(y).filter(|(_, y)| !y.is_nan()).map(|(&x, _)| x);
        let ends = [f64::min, f64::max].map(|extreme| shown().fold(f64::NAN, extreme));
        let y = ends.map(|x| intercept + slope * x).into();
        let line = Marks::Line { x: ends.into(), y, stroke: Stroke::Solid };
        layers.push(Layer::new(line, Color::Ink));
    }
    layers
}

struct Summary {
    samples: usize,
    lower: f64,
    median: f64,
    upper: f64,
}

impl Summary {
    fn of(values: &[f64]) -> Self {
        let mut sorted = Vec::new();
        copy_present(values, &mut sorted);
        sort(&mut sorted);
        let [lower, median, upper] = [0.25, 0.5, 0.75].map(|p| quantile(&sorted, p));
        Self { samples: sorted.len(), lower, median, upper }
    }
}

struct Groups<'a> {
    levels: &'a [String],
    values: &'a [f64],
    positions: Vec<f64>,
    summaries: Vec<Summary>,
}

impl<'a> Groups<'a> {
    fn new(levels: &'a [String], codes: &[Option<usize>], values: &'a [f64]) -> Self {
        let mut members = vec![Vec::new(); levels.len()];
        for (code, &value) in codes.iter().zip(values).filter_map(|(c, x)| Some(((*c)?, x))) {
            members[code].push(value);
        }
        let positions = point_positions(levels.len(), codes);
        let summaries = members.iter().map(|values| Summary::of(values)).collect();
        Self { levels, values, positions, summaries }
    }

    fn boxes(&self, samples: &[String], annotation: &Annotation) -> Vec<Layer> {
        let mut layers = sample_points(samples, &self.positions, self.values, Some(annotation));
        layers.iter_mut().for_each(|layer| layer.legend = None);
        for (group, &Summary { lower, median, upper, .. }) in self.summaries.iter().enumerate() {
            let (left, right) = (group as f64 - HALF_WIDTH, group as f64 + HALF_WIDTH);
            let (x, y) = ([left, right, right, left, left], [lower, lower, upper, upper, lower]);
            let outline = Marks::Line { x: x.into(), y: y.into(), stroke: Stroke::Thin };
            let (x, y) = (vec![left, right], vec![median; 2]);
            let middle = Marks::Line { x, y, stroke: Stroke::Bold };
            layers.extend([outline, middle].map(|marks| Layer::new(marks, Color::Ink)));
        }
        layers
    }

    fn table(&self, name: &str) -> Table {
        let column = |name, label, style, value: fn(&Summary) -> f64| {
            Column::numbers(name, label, style, self.summaries.iter().map(value))
        };
        let columns = vec![
            Column::category("group", name, self.levels, (0..self.levels.len()).map(Some)),
            column("samples", "Samples", NumberStyle::Integer, |group| group.samples as f64),
            column("median", "Median", NumberStyle::Decimal, |group| group.median),
            column("lower_quartile", "Lower quartile", NumberStyle::Decimal, |group| group.lower),
            column("upper_quartile", "Upper quartile", NumberStyle::Decimal, |group| group.upper),
        ];
        Table::new("groups", "Expression in each group", RowKind::Other, columns)
    }
}
