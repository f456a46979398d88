//! A figure as an image, so that the ids inside one SVG cannot clash with those of another.

use base64::Engine;

use super::html::{Html, html};
use super::identifiers::Identifiers;
use crate::error::Result;
use crate::figure::{
    AnnotationValues, AxisScale, Body, Color, Figure, Heatmap, Link, Marks, Plot, View, draw,
};

/// A figure that wants more CSS pixels than this gets a row to itself.
const HALF_ROW: u32 = 640;

pub fn write(page: &mut Html, mut figure: Figure, ids: &Identifiers) -> Result<()> {
    // Before drawing, which shortens and wraps labels beyond recognition.
    match &mut figure.body {
        Body::Plot(plot) => hide_in_plot(plot, ids),
        Body::Heatmap(heatmap) => hide_in_heatmap(heatmap, ids),
    }
    let (width, height) = figure.natural_size();
    let view = View { standalone: false, ..View::standalone((width, height)) };
    let image = base64::engine::general_purpose::STANDARD.encode(draw(&figure, &view)?.svg);
    let title = ids.hide_in(&figure.title);
    page.markup(if width > HALF_ROW { "<figure class=\"wide\">" } else { "<figure>" });
    html!(page, "<h3>{}</h3><img alt=\"{}\" ", title, title);
    html!(page, "width=\"{}\" height=\"{}\" ", width, height);
    html!(page, "src=\"data:image/svg+xml;base64,{}\">\n", image);
    html!(page, "<figcaption>{}</figcaption></figure>\n", ids.hide_in(&figure.caption));
    Ok(())
}

fn hide(text: &mut String, ids: &Identifiers) {
    *text = ids.hide_in(text);
}

/// Blanks names that are known to be ids or that look it, and hides the ids in any others.
fn hide_names(names: &mut [String], are_ids: bool, ids: &Identifiers) {
    if are_ids || (are_all_ids(names, ids) && ids.abound_in(&*names)) {
        names.fill(String::new());
    } else {
        names.iter_mut().for_each(|name| hide(name, ids));
    }
}

fn are_all_ids(names: &[String], ids: &Identifiers) -> bool {
    names.iter().all(|name| ids.has(name))
}

fn hide_in_plot(plot: &mut Plot, ids: &Identifiers) {
    for axis in [&mut plot.x, &mut plot.y] {
        let shows_ids = ids.is_column(&axis.label);
        match &mut axis.scale {
            AxisScale::Categories(names) => hide_names(names, shows_ids, ids),
            // An axis called "Sample" only counts them off.
            scale if shows_ids && axis.label != "Sample" => *scale = AxisScale::Hidden,
            _ => {}
        }
        hide(&mut axis.label, ids);
    }

    let marks_samples = plot.layers.iter().any(|layer| layer.link == Link::Sample);
    let entries = plot.layers.iter().flat_map(|layer| &layer.legend);
    let legend_shows_ids = plot.legend_title.as_ref().is_some_and(|title| ids.is_column(title))
        || (entries.clone().all(|entry| ids.has(entry)) && ids.abound_in(entries));
    plot.legend_title.take_if(|_| legend_shows_ids);
    plot.legend_title.iter_mut().for_each(|title| hide(title, ids));
    for layer in &mut plot.layers {
        if legend_shows_ids && matches!(layer.color, Color::ByValue { .. }) {
            layer.color = Color::Series(0);
        }
        let names_own_sample =
            |entry: &String| ids.has(entry) && layer.labels.iter().eq([entry.as_str()]);
        layer.legend.take_if(|entry| legend_shows_ids || names_own_sample(entry));
        layer.legend.iter_mut().for_each(|entry| hide(entry, ids));
        match &mut layer.marks {
            Marks::Text { text, .. } => {
                let are_samples = marks_samples && are_all_ids(text, ids);
                hide_names(text, are_samples, ids);
            }
            Marks::TextColumn { heading, text } => {
                hide_names(text, ids.is_column(heading), ids);
                hide(heading, ids);
            }
            Marks::AtRisk { group, .. } if legend_shows_ids => group.clear(),
            Marks::AtRisk { group: text, .. }
            | Marks::Note(text)
            | Marks::Bubbles { size_label: text, .. } => hide(text, ids),
            // Listed, so that a new kind of mark with text cannot be overlooked.
            Marks::Points { .. }
            | Marks::Line { .. }
            | Marks::Band { .. }
            | Marks::Histogram { .. }
            | Marks::Bars { .. }
            | Marks::Segments { .. }
            | Marks::VerticalRule(_)
            | Marks::HorizontalRule(_)
            | Marks::Steps { .. }
            | Marks::StepBand { .. }
            | Marks::Ticks { .. }
            | Marks::Intervals { .. }
            | Marks::Box { .. } => {}
        }
    }
}

fn hide_in_heatmap(heatmap: &mut Heatmap, ids: &Identifiers) {
    let rows_are_ids = heatmap.link != Link::Gene && are_all_ids(&heatmap.rows, ids);
    hide_names(&mut heatmap.rows, rows_are_ids, ids);
    let columns_are_ids = are_all_ids(&heatmap.columns, ids);
    hide_names(&mut heatmap.columns, columns_are_ids, ids);
    hide(&mut heatmap.value_label, ids);
    for annotations in [&mut heatmap.row_annotations, &mut heatmap.column_annotations] {
        annotations.retain(|annotation| !ids.is_column(&annotation.name));
        for annotation in annotations {
            hide(&mut annotation.name, ids);
            if let AnnotationValues::Categories { levels, .. } = &mut annotation.values {
                levels.iter_mut().for_each(|level| hide(level, ids));
            }
        }
    }
}
