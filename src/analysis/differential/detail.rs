//! The closer look at one gene: its points, with pairs joined and outliers marked.

use super::method::{Findings, Study};
use super::results::Results;
use super::robust::Weighting;
use crate::analysis::parts::annotation::pick;
use crate::analysis::parts::gene_plot::{gene_detail, point_positions};
use crate::analysis::parts::model::{Model, Question};
use crate::analysis::{Detail, Details};
use crate::data::{Column, NumberStyle, RowKind, Table, words};
use crate::figure::{Annotation, AnnotationValues, Body, Color, Layer, Link, Marks, Stroke};
use crate::library;
use crate::math::order::arrange;
use crate::prepare::Prepared;
use crate::stats::differential::robust::{OUTLIER_DISTANCE, weight};

pub fn details(study: Study, findings: Findings, results: Results) -> Details {
    let (Study { shown, model, .. }, weighting) = (study, findings.weighting);
    Box::new(move |gene, _| {
        let row = shown.expression.find_gene(gene)?;
        let outliers = weighting.as_ref().map(|weighting| Outliers::of(weighting, row));
        let mut detail = points(&shown, &model, row, outliers);
        let rank = results.rows.iter().position(|&other| other == row).unwrap_or_default();
        detail.headline = headline(gene_name(&shown, row), &results, rank, &model);
        Ok(detail)
    })
}

/// Its symbol, where its id is something else.
pub fn gene_name(data: &Prepared, row: usize) -> &str {
    let ids = &data.expression.genes;
    let symbol = library::symbols(ids).map(|symbols| symbols[row]);
    symbol.filter(|symbol| !symbol.is_empty()).unwrap_or(&ids[row])
}

fn headline(gene: &str, results: &Results, rank: usize, model: &Model) -> String {
    let effect = results.effects[rank];
    if results.p_values[rank].is_nan() {
        return format!("{gene} could not be tested: it has too few values, or they do not vary.");
    }
    let (fold, is_up) = (words::number(effect.abs().exp2()), effect >= 0.0);
    let way = if is_up { "higher" } else { "lower" };
    let finding = match &model.question {
        &Question::Difference { reference, compared } => {
            let [first, second] = [compared, reference].map(|level| model.group_name(level));
            format!("is {fold}-fold {way} in {first} than in {second}")
        }
        Question::AnyDifference { .. } => format!("is {fold}-fold {way} in {}", model.comparison()),
        Question::Contrast { text, .. } => {
            format!("has a log2 fold change of {} for {text}", words::number(effect))
        }
        Question::Trend { .. } => format!(
            "{} by {} on the log2 scale with each unit of {}",
            if is_up { "rises" } else { "falls" },
            words::number(effect.abs()),
            model.column
        ),
    };
    format!(
        "{gene} {finding} (p = {}, q = {}), which {} {}.",
        words::number(results.p_values[rank]),
        words::number(results.q_values[rank]),
        if results.calls[rank].is_some() { "passes" } else { "does not pass" },
        results.thresholds.in_words()
    )
}

/// The values, or pairs, of one gene that the robust test found far from their group's centre.
pub struct Outliers {
    /// A sample, or the two of a pair.
    members: Vec<Vec<usize>>,
    distances: Vec<f64>,
    beta: f64,
}

impl Outliers {
    pub fn of(Weighting { values, groups, beta, fits, .. }: &Weighting, row: usize) -> Self {
        let (values, fit) = (values.row(row), &fits[row]);
        let mut all = Vec::new();
        if groups.paired {
            for (at, difference) in groups.differences(values).enumerate() {
                all.push((
                    vec![groups.reference[at], groups.compared[at]],
                    fit.distance(difference, 1),
                ));
            }
        } else {
            for (side, samples) in [&groups.reference, &groups.compared].into_iter().enumerate() {
                all.extend(samples.iter().map(|&at| (vec![at], fit.distance(values[at], side))));
            }
        }
        let (members, distances) =
            all.into_iter().filter(|(_, distance)| distance.abs() > OUTLIER_DISTANCE).unzip();
        Self { members, distances, beta: *beta }
    }

    fn table(&self, ids: &[String]) -> Table {
        let names = self.members.iter().map(|members| pick(ids, members).join(" and "));
        let weights = self.distances.iter().map(|&distance| weight(distance, self.beta));
        let columns = vec![
            Column::text("samples", "Sample", names),
            Column::numbers("distance", "Distance", NumberStyle::Decimal, self.distances.clone())
                .with_help("From the centre, in robust standard deviations."),
            Column::numbers("weight", "Weight", NumberStyle::Share, weights),
        ];
        Table::new("outliers", "Weighted down by the robust t", RowKind::Other, columns)
    }
}

/// The gene's values in the samples of the model.
pub fn points(data: &Prepared, model: &Model, row: usize, outliers: Option<Outliers>) -> Detail {
    let (ids, y, groups) =
        (&data.expression.samples, data.expression.values.row(row), &model.groups);
    // The reference stands on the left, so that a rise is drawn as one.
    let mut order: Vec<usize> = (0..groups.levels.len()).collect();
    if let Question::Difference { reference, .. } | Question::AnyDifference { reference } =
        model.question
    {
        order[..=reference].rotate_right(1);
    }
    let (x, values) = if let Question::Trend { numbers } = &model.question {
        let mut x = vec![f64::NAN; ids.len()];
        model.design.samples.iter().zip(numbers).for_each(|(&sample, &number)| x[sample] = number);
        (x.clone(), AnnotationValues::Numbers(x))
    } else {
        let levels = pick(&groups.levels, &order);
        let place = |code: &Option<usize>| order.iter().position(|&level| Some(level) == *code);
        let codes: Vec<Option<usize>> = groups.codes.iter().map(place).collect();
        (point_positions(levels.len(), &codes), AnnotationValues::Categories { levels, codes })
    };
    let mut detail =
        gene_detail(data, row, Some(&Annotation { name: model.column.clone(), values }));
    let figure = &mut detail.figures[0];
    figure.title = format!("{} by {}", gene_name(data, row), model.column);
    let Body::Plot(plot) = &mut figure.body else { return detail };
    // Each group keeps the colour that it has in every other figure.
    if let Some(table) = detail.tables.first_mut() {
        let codes = order.iter().copied().map(Some);
        table.columns[0] = Column::category("group", &model.column, &groups.levels, codes);
    }
    for layer in &mut plot.layers {
        if let Color::Series(place) = layer.color {
            layer.color = Color::Series(order[place]);
        }
    }
    let join = |chains: &mut dyn Iterator<Item = &[usize]>, stroke| {
        let links = chains.flat_map(|chain| chain.windows(2));
        let (from, to) =
            links.map(|ends| ([x[ends[0]], y[ends[0]]], [x[ends[1]], y[ends[1]]])).unzip();
        Marks::Segments { from, to, stroke }
    };

    if let Some((name, pairs)) = &model.pairs {
        let mut samples = model.design.samples.clone();
        samples.retain(|&sample| !y[sample].is_nan());
        arrange(&mut samples, &|a, b| {
            pairs.codes[a].cmp(&pairs.codes[b]).then(x[a].total_cmp(&x[b]))
        });
        let mut chains = samples.chunk_by(|&a, &b| pairs.codes[a] == pairs.codes[b]);
        plot.layers.insert(0, Layer::new(join(&mut chains, Stroke::Thin), Color::Muted));
        figure.caption += &format!(" Lines join the samples of each {name}.");
    }
    if let Some(outliers) = outliers.filter(|outliers| !outliers.members.is_empty()) {
        let far = outliers.members.concat();
        let lines = join(&mut outliers.members.iter().map(Vec::as_slice), Stroke::Dashed);
        let (x, y, names) = (pick(&x, &far), pick(y, &far), pick(ids, &far));
        let marks = Layer::new(Marks::Points { x: x.clone(), y: y.clone() }, Color::Ink);
        plot.layers.extend([
            Layer::new(lines, Color::Ink),
            marks.in_legend("Weighted down").labelled(&names, Link::Sample),
            Layer::new(Marks::Text { x, y, text: names }, Color::Ink),
        ]);
        detail.tables.push(outliers.table(ids));
    }
    detail
}
