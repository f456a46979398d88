//! Gene symbols beside Ensembl and Entrez ids, in every table and figure.

use foldhash::HashMap;

use crate::data::{Column, RowKind, Table, Values};
use crate::figure::{AxisScale, Body, Color, Figure, Layer, Link, Marks, Plot};
use crate::library;

/// Empty when the ids are symbols already, or of no known kind.
#[derive(Default)]
pub struct Symbols {
    by_id: HashMap<String, &'static str>,
    /// How many ids have each symbol.
    uses: HashMap<&'static str, usize>,
}

impl Symbols {
    pub fn of(ids: &[String]) -> Self {
        let mut known = Self::default();
        for (id, symbol) in ids.iter().zip(library::symbols(ids).unwrap_or_default()) {
            if !symbol.is_empty() {
                known.by_id.insert(id.clone(), symbol);
                *known.uses.entry(symbol).or_default() += 1;
            }
        }
        known
    }

    pub fn show_in(&self, tables: &mut [Table], figures: &mut [Figure]) {
        if !self.by_id.is_empty() {
            tables.iter_mut().for_each(|table| self.add_to_table(table));
            figures.iter_mut().for_each(|figure| self.show_in_figure(figure));
        }
    }

    /// Adds a column after the ids. A matrix gets none, so that it can be read back as one.
    fn add_to_table(&self, table: &mut Table) {
        if table.rows != RowKind::Genes || table.is_matrix() {
            return;
        }
        if let (Values::Text(ids), None) = (&table.columns[0].values, table.column("symbol")) {
            let symbols = ids.iter().map(|id| self.by_id.get(id.as_str()).copied().unwrap_or(""));
            table.columns.insert(1, Column::text("symbol", "Symbol", symbols));
        }
    }

    /// The symbol, if it names that gene alone.
    fn own(&self, id: &str) -> Option<&'static str> {
        self.by_id.get(id).copied().filter(|symbol| self.uses[symbol] == 1)
    }

    /// Replaces the ids in a sentence, but not Entrez ids, which look like any count.
    pub fn show_in_text(&self, text: &mut String) {
        let ends_word = |c: char| !c.is_alphanumeric() && !matches!(c, '.' | '_');
        let shown = |piece: &str| {
            let word = piece.trim_end_matches(|c| c == '.' || ends_word(c));
            let symbol = self.own(word).filter(|_| word.starts_with(char::is_alphabetic));
            [symbol.unwrap_or(word), &piece[word.len()..]].concat()
        };
        *text = text.split_inclusive(ends_word).map(shown).collect();
    }

    /// Points keep their ids, which clicks need. These texts have no place until one is selected.
    fn names_of_marks(&self, plot: &Plot) -> Option<Layer> {
        let linked = plot.layers.iter().filter(|layer| {
            layer.link == Link::Gene
                && matches!(layer.marks, Marks::Points { .. } | Marks::Bubbles { .. })
        });
        let (labels, text): (Vec<&str>, Vec<String>) = (linked
            .flat_map(|layer| layer.labels.iter()))
        .filter_map(|id| Some((id, self.own(id)?.to_owned())))
        .unzip();
        let (x, y) = (vec![f64::NAN; text.len()], vec![f64::NAN; text.len()]);
        (!labels.is_empty()).then(|| {
            Layer::new(Marks::Text { x, y, text }, Color::Ink).labelled(labels, Link::None)
        })
    }

    /// Replaces the ids that are drawn.
    fn show_in_figure(&self, figure: &mut Figure) {
        let rename = |label: &mut String| {
            if let Some(symbol) = self.own(label) {
                *label = symbol.into();
            }
        };
        self.show_in_text(&mut figure.title);
        self.show_in_text(&mut figure.caption);
        match &mut figure.body {
            Body::Heatmap(heatmap) if heatmap.link == Link::Gene => {
                heatmap.rows.iter_mut().for_each(rename);
            }
            Body::Heatmap(_) => {}
            Body::Plot(plot) => {
                let names_genes = plot.layers.iter().any(|layer| layer.link == Link::Gene);
                for layer in plot.layers.iter_mut().filter(|_| names_genes) {
                    if let Marks::Text { text, .. } = &mut layer.marks {
                        text.iter_mut().for_each(rename);
                    }
                }
                if let (AxisScale::Categories(names), true) = (&mut plot.y.scale, names_genes) {
                    names.iter_mut().for_each(rename);
                }
                let texts = [&mut plot.x.label, &mut plot.y.label].into_iter();
                let legend = plot.layers.iter_mut().flat_map(|layer| &mut layer.legend);
                (texts.chain(&mut plot.legend_title).chain(legend))
                    .for_each(|text| self.show_in_text(text));
                let names = self.names_of_marks(plot);
                plot.layers.extend(names);
            }
        }
    }
}
