//! Columns of the sample sheet as colours: for points, and for the bars beside a heatmap.

pub use crate::data::indices::pick;
use crate::data::option::AnyColumn;
use crate::data::{ColumnKind, Factor, SampleColumn};
use crate::error::Result;
use crate::figure::{Annotation, AnnotationValues, Color, Layer, Link, Marks, Ramp};
use crate::math::order::arrange;
use crate::prepare::Prepared;

/// More groups than this cannot be told apart by colour.
const MOST_COLORS: usize = 12;
/// A numeric column with no more values than this, each used twice on average, reads as groups.
const MOST_NUMBERED_GROUPS: usize = 4;
const DEFAULT_BARS: usize = 4;

/// The column's numbers, if it is better shown on a scale than as groups.
pub fn as_scale(column: &SampleColumn) -> Option<&[f64]> {
    let numbers = column.numbers.as_deref().filter(|_| column.kind == ColumnKind::Number)?;
    let levels = column.as_factor().levels.len();
    (levels > MOST_NUMBERED_GROUPS.min(numbers.len() / 2)).then_some(numbers)
}

/// False for ids, free text and constants, which cannot explain differences between samples.
pub fn is_informative(column: &SampleColumn) -> bool {
    let sizes = column.as_factor().sizes();
    let repeats = 3 * sizes.len() <= 2 * sizes.iter().sum::<usize>();
    sizes.len() > 1 && (repeats || as_scale(column).is_some())
}

pub fn of_column(column: &SampleColumn) -> Annotation {
    let values = match as_scale(column) {
        Some(numbers) => AnnotationValues::Numbers(numbers.to_vec()),
        None => {
            let Factor { levels, codes } = pool_small_groups(column.as_factor());
            AnnotationValues::Categories { levels, codes }
        }
    };
    Annotation { name: column.name.clone(), values }
}

/// The columns that are named or, if none is, the first few that are worth a bar: groups first.
pub fn bars(data: &Prepared, names: &[AnyColumn]) -> Result<Vec<Annotation>> {
    let (sheet, group) = (&data.sheet, data.options.group.as_deref());
    if !names.is_empty() {
        return names.iter().map(|name| sheet.column(name).map(of_column)).collect();
    }
    let columns: Vec<&SampleColumn> = (sheet.columns.iter())
        .filter(|column| is_informative(column))
        .filter(|c| as_scale(c).is_some() || c.as_factor().levels.len() <= MOST_COLORS)
        .collect();
    let lateness =
        |column: &&SampleColumn| (group != Some(&column.name), as_scale(column).is_some());
    let lateness: Vec<(bool, bool)> = columns.iter().map(lateness).collect();
    let mut order: Vec<usize> = (0..columns.len()).collect();
    arrange(&mut order, &|a, b| lateness[a].cmp(&lateness[b]));
    Ok(order.into_iter().take(DEFAULT_BARS).map(|at| of_column(columns[at])).collect())
}

pub fn reordered(annotation: &Annotation, order: &[usize]) -> Annotation {
    let values = match &annotation.values {
        AnnotationValues::Numbers(numbers) => AnnotationValues::Numbers(pick(numbers, order)),
        AnnotationValues::Categories { levels, codes } => {
            AnnotationValues::Categories { levels: levels.clone(), codes: pick(codes, order) }
        }
    };
    Annotation { name: annotation.name.clone(), values }
}

/// One point for each sample, in the colours of an annotation; grey where that is missing.
pub fn sample_points(
    samples: &[String],
    x: &[f64],
    y: &[f64],
    color: Option<&Annotation>,
) -> Vec<Layer> {
    let those = |keep: &dyn Fn(usize) -> bool| (0..x.len()).filter(|&s| keep(s)).collect();
    let mut groups: Vec<(Vec<usize>, Color, Option<&str>)> = Vec::new();
    match color.map(|annotation| &annotation.values) {
        None => groups.push((those(&|_| true), Color::Series(0), None)),
        Some(AnnotationValues::Numbers(numbers)) => {
            groups.push((those(&|s| numbers[s].is_nan()), Color::Muted, Some("Missing")));
            let known: Vec<usize> = those(&|s| !numbers[s].is_nan());
            let color = Color::ByValue { values: pick(numbers, &known), ramp: Ramp::Sequential };
            groups.push((known, color, None));
        }
        Some(AnnotationValues::Categories { levels, codes }) => {
            for (code, level) in levels.iter().enumerate() {
                groups.push((those(&|s| codes[s] == Some(code)), Color::Series(code), Some(level)));
            }
            groups.push((those(&|s| codes[s].is_none()), Color::Muted, Some("Missing")));
        }
    }
    (groups.into_iter().filter(|(members, ..)| !members.is_empty()))
        .map(|(members, color, legend)| {
            let marks = Marks::Points { x: pick(x, &members), y: pick(y, &members) };
            let layer = Layer { legend: legend.map(Into::into), ..Layer::new(marks, color) };
            layer.labelled(pick(samples, &members), Link::Sample)
        })
        .collect()
}

/// Keeps the largest groups and pools the others in a last one.
fn pool_small_groups(factor: Factor) -> Factor {
    if factor.levels.len() <= MOST_COLORS {
        return factor;
    }
    let sizes = factor.sizes();
    let mut kept: Vec<usize> = (0..sizes.len()).collect();
    arrange(&mut kept, &|a, b| sizes[b].cmp(&sizes[a]));
    kept.truncate(MOST_COLORS - 1);
    kept.sort_unstable();
    let mut levels = pick(&factor.levels, &kept);
    levels.push(format!("{} others", sizes.len() - kept.len()));
    let recode = |code: usize| kept.binary_search(&code).unwrap_or(kept.len());
    Factor { levels, codes: factor.codes.iter().map(|code| code.map(recode)).collect() }
}
