//! Gene symbols beside Ensembl and Entrez ids, in every table and figure.

use std::collections::HashMap;

use crate::data::{Column, RowKind, Table, Values};
use crate::figure::{AxisScale, Body, Figure, Link, Marks};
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

    /// Replaces the ids that are drawn, where the symbol names that gene alone.
    fn show_in_figure(&self, figure: &mut Figure) {
        let rename = |label: &mut String| {
            if let Some(symbol) = self.by_id.get(label.as_str()).filter(|s| self.uses[*s] == 1) {
                *label = (*symbol).into();
            }
        };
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
            }
        }
    }
}
