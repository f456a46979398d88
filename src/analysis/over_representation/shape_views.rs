//! The tables and figures of `shape-enrichment`.

use super::detail::description;
use super::overlap::{self, Overlap};
use super::shapes::{Class, Enrichment};
use crate::analysis::Detail;
use crate::analysis::parts::p_values::{by_significance, p_value_column, q_value_column};
use crate::analysis::parts::sets::{evidence_layer, short_name};
use crate::analysis::shapes;
use crate::data::NumberStyle::{Integer, PValue};
use crate::data::{Column, RowKind, Table, words};
use crate::figure::{Axis, AxisScale, Color, Figure, Layer, Link, Marks, Plot};
use crate::stats::shape::Shape;

const PLOTTED_OF_EACH_SHAPE: usize = 5;

fn shape_column(name: &str, label: &str, shapes: impl Iterator<Item = Option<Shape>>) -> Column {
    let codes = shapes.map(|shape| shape.map(|shape| shape as usize));
    Column::category(name, label, Shape::ALL.map(Shape::name), codes)
}

fn class_column(classes: &[Class]) -> Column {
    shape_column("shape", "Shape", classes.iter().map(|class| Some(class.shape)))
}

fn shape_axis(classes: &[Class]) -> Axis {
    Axis::categories("Shape", classes.iter().map(|class| shapes::title(class.shape)))
}

fn bars(lengths: impl Iterator<Item = f64>, color: Color, legend: &str) -> Layer {
    let (at, length) = lengths.enumerate().map(|(at, length)| (at as f64, length)).unzip();
    Layer::new(Marks::Bars { at, length }, color).in_legend(legend)
}

/// The sets by their smallest p-value in any shape.
pub fn order(enrichment: &Enrichment) -> Vec<usize> {
    let smallest = |set| enrichment.strongest(set).overlaps[set].p_value;
    by_significance(&(0..enrichment.sets.names.len()).map(smallest).collect::<Vec<_>>())
}

pub fn results(enrichment: &Enrichment, order: &[usize]) -> Table {
    let sets = &enrichment.sets;
    let strongest = || order.iter().map(|&set| (set, enrichment.strongest(set)));
    let overlaps: Vec<Overlap> = strongest().map(|(set, class)| class.overlaps[set]).collect();
    let enriched_in = |&set: &usize| {
        enrichment.enriched_in(set).map(|class| class.shape.name()).collect::<Vec<_>>().join(", ")
    };
    let mut columns = sets.leading_columns(order);
    columns.push(
        shape_column("shape", "Strongest shape", strongest().map(|(_, class)| Some(class.shape)))
            .with_help("The shape with the smallest p-value, which the next columns describe."),
    );
    columns.extend(overlap::columns(&overlaps, "the shape's class"));
    columns.extend([
        p_value_column(overlaps.iter().map(|overlap| overlap.p_value)),
        q_value_column(strongest().map(|(set, class)| class.q_values[set])),
        Column::text("enriched_in", "Enriched in", order.iter().map(enriched_in)),
        shape_column("unique_to", "Unique to", order.iter().map(|&set| enrichment.unique_to(set)))
            .with_help("The shape, if the set is enriched in that one alone."),
    ]);
    columns.extend(enrichment.classes.iter().map(|class| {
        let (name, q_values) = (class.shape.name(), order.iter().map(|&set| class.q_values[set]));
        Column::numbers(&format!("q_{name}"), &format!("q, {name}"), PValue, q_values)
    }));
    columns.extend(sets.description_column(order));
    Table::new("results", "Sets", RowKind::Sets, columns)
}

pub fn shapes(enrichment: &Enrichment) -> Table {
    let classes = &enrichment.classes;
    let column = |name, label, value: &dyn Fn(&Class) -> usize| {
        Column::numbers(name, label, Integer, classes.iter().map(|class| value(class) as f64))
    };
    let columns = vec![
        class_column(classes),
        column("genes", "Genes", &|class| class.genes.size),
        column("enriched", "Enriched sets", &|class| enrichment.tally(class).0),
        column("unique", "Unique sets", &|class| enrichment.tally(class).1),
    ];
    Table::new("shapes", "Shapes", RowKind::Other, columns)
}

pub fn figures(enrichment: &Enrichment, order: &[usize]) -> Vec<Figure> {
    let tallies = || enrichment.classes.iter().map(|class| enrichment.tally(class));
    let layers = [
        bars(tallies().map(|tally| tally.0 as f64), Color::Muted, "Enriched"),
        bars(tallies().map(|tally| tally.1 as f64), Color::Ink, "In this shape alone"),
    ];
    let y = Axis::new("Sets", AxisScale::Integer).from(0.0);
    let counts = Figure::new(
        "sets-by-shape",
        "Enriched sets of each shape",
        "How many sets are over-represented among the genes of each shape, and how many of those \
         are in no other shape. A shape with more genes has more power to show a set.",
        Plot::new(shape_axis(&enrichment.classes), y, layers),
    );
    dot_plot(enrichment, order).into_iter().chain([counts]).collect()
}

/// `None` if no set is enriched.
fn dot_plot(enrichment: &Enrichment, order: &[usize]) -> Option<Figure> {
    let Enrichment { sets, classes, fdr, .. } = enrichment;
    let top = classes.iter().flat_map(|class| {
        let leads = move |&set: &usize| {
            class.q_values[set] <= *fdr && enrichment.strongest(set).shape == class.shape
        };
        order.iter().copied().filter(leads).take(PLOTTED_OF_EACH_SHAPE)
    });
    let top: Vec<usize> = top.collect();
    top.first()?;
    let [mut x, mut y, mut size, mut q_values] = [const { Vec::new() }; 4];
    let mut labels = Vec::new();
    for (row, &set) in top.iter().enumerate() {
        for (column, class) in classes.iter().enumerate() {
            if class.q_values[set] <= *fdr {
                x.push(column as f64);
                y.push(row as f64);
                size.push(class.overlaps[set].count as f64);
                q_values.push(class.q_values[set]);
                labels.push(&sets.names[set]);
            }
        }
    }
    let dots = evidence_layer(Marks::Bubbles { x, y, size, size_label: "Genes".into() }, q_values);
    let y = Axis::categories("", top.iter().map(|&set| short_name(&sets.names[set])));
    Some(Figure::new(
        "top-sets",
        &format!("Top sets of each shape: {}", sets.collection),
        "A dot marks each shape in which a set is enriched, so a set with one dot is unique to \
         that shape. Its area shows how many of the set's genes have the shape.",
        Plot::new(shape_axis(classes), y, [dots.labelled(labels, Link::Gene)]),
    ))
}

pub fn detail(enrichment: &Enrichment, set: usize) -> Detail {
    let Enrichment { ids, sets, classes, .. } = enrichment;
    let (name, members) = (short_name(&sets.names[set]), &sets.members[set]);
    let overlaps: Vec<Overlap> = classes.iter().map(|class| class.overlaps[set]).collect();
    let share = |genes: f64| genes / members.len() as f64;
    let layers = [
        bars(overlaps.iter().map(|overlap| share(overlap.count as f64)), Color::Ink, "This set"),
        bars(overlaps.iter().map(|overlap| share(overlap.expected)), Color::Muted, "All genes"),
    ];
    let y = Axis::new("Genes", AxisScale::Percent).from(0.0);
    let caption = "The shapes of the set's genes, beside those of all the classified genes.";

    let mut tests = vec![class_column(classes)];
    tests.extend(overlap::columns(&overlaps, "the shape's class"));
    tests.push(q_value_column(classes.iter().map(|class| class.q_values[set])));
    let strongest = enrichment.strongest(set);
    let genes: Vec<String> = strongest.genes.among(members).map(|row| ids[row].clone()).collect();
    let title = format!("Its {} genes", strongest.shape.name());

    let shapes = words::list(enrichment.enriched_in(set).map(|class| class.shape.name()), "and");
    Detail {
        headline: match shapes.is_empty() {
            true => format!("{name} is not enriched among the genes of any shape."),
            false => format!("{name} is enriched among {shapes} genes."),
        },
        figures: vec![Figure::new(
            "shapes",
            &name,
            caption,
            Plot::new(shape_axis(classes), y, layers),
        )],
        tables: vec![
            Table::new("shapes", "Shapes", RowKind::Other, tests),
            Table::new("genes", &title, RowKind::Genes, vec![Column::genes(genes)]),
        ],
        notices: description(sets, set),
    }
}
