//! The closer look at one set: its running sum, and its leading edge as a table and a heatmap.

use std::sync::Arc;

use foldhash::HashMap;

use super::study::Study;
use crate::analysis::Detail;
use crate::analysis::parts::annotation::{of_column, pick};
use crate::analysis::parts::gene_heatmap::HeatmapDesign;
use crate::analysis::parts::gene_plot::gene_detail;
use crate::analysis::parts::model::Question;
use crate::analysis::parts::sets::{MatchedSets, short_name};
use crate::data::words::{count, counted, number};
use crate::data::{Column, Factor, Notice, NumberStyle, RowKind, Table};
use crate::error::{Error, Result};
use crate::figure::{Annotation, Axis, Color, Figure, Layer, Link, Marks, Plot, Stroke};
use crate::job::Job;
use crate::prepare::Prepared;
use crate::stats::gene_set::Catalogue;
use crate::stats::gene_set::walk::Ranking;

/// More rows than this cannot be named in a heatmap.
const MOST_ROWS: usize = 60;

pub struct RankedGenes {
    pub ids: Arc<[String]>,
    pub scores: Vec<f64>,
    /// What the scores are, such as "z".
    pub label: &'static str,
    pub ranking: Ranking,
}

impl RankedGenes {
    /// A set without a direction leads from the top, where the largest scores are.
    pub fn leading_edge(
        &self,
        members: &[u32],
        is_up: Option<bool>,
        positions: &mut Vec<u32>,
    ) -> Vec<usize> {
        self.ranking.leading_edge(members, is_up != Some(false), positions)
    }
}

/// The expression values to show, and how their samples are grouped.
pub struct Heat {
    data: Arc<Prepared>,
    by: Option<Annotation>,
    groups: Option<Factor>,
}

impl Heat {
    pub fn ungrouped(data: &Arc<Prepared>) -> Self {
        Self { data: data.clone(), by: None, groups: None }
    }

    /// `shown` is the study's data as it was prepared, with any correction for batch.
    pub fn of(study: &Study, shown: &Arc<Prepared>) -> Result<Self> {
        let column = shown.sheet.column(&study.model.column)?;
        let groups = match study.model.question {
            Question::Trend { .. } => column.as_factor(),
            _ => study.model.groups.clone(),
        };
        Ok(Self { data: shown.clone(), by: Some(of_column(column)), groups: Some(groups) })
    }

    /// `None` if the data has none of the genes.
    fn figure(&self, ids: &[String], name: &str, job: &Job) -> Result<Option<Figure>> {
        let expression = &self.data.expression;
        let row_of: HashMap<&String, usize> = expression.genes.iter().zip(0..).collect();
        let found = ids.iter().filter_map(|id| row_of.get(id).copied());
        let rows: Vec<usize> = found.take(MOST_ROWS).collect();
        if rows.is_empty() {
            return Ok(None);
        }
        let design = HeatmapDesign {
            sample_groups: self.groups.clone(),
            annotations: self.by.iter().cloned().collect(),
            ..HeatmapDesign::default()
        };
        let caption = format!(
            "The {} of the leading edge, each scaled to mean 0 and standard deviation 1.",
            if rows.len() < ids.len() {
                format!("{} strongest genes", rows.len())
            } else {
                "genes".into()
            }
        );
        let heatmap = design.build(expression, &rows, job)?.heatmap;
        Ok(Some(Figure::new("leading-edge", &format!("Leading edge: {name}"), &caption, heatmap)))
    }
}

pub struct SetDetails {
    pub sets: MatchedSets,
    pub catalogue: Catalogue,
    pub ranked: RankedGenes,
    pub is_up: Vec<Option<bool>>,
    pub p_values: Vec<f64>,
    pub q_values: Vec<f64>,
    /// What down and up mean.
    pub ways: [String; 2],
    pub heat: Option<Heat>,
}

impl SetDetails {
    /// `name` is that of a set, or else of a gene that was clicked in one of its figures.
    pub fn of(&self, name: &str, job: &Job) -> Result<Detail> {
        match (self.sets.find(name), &self.heat) {
            (Ok(set), _) => self.of_set(set, job),
            (Err(error), Some(Heat { data, by, .. })) => {
                let row = data.expression.find_gene(name).map_err(|_| error)?;
                Ok(gene_detail(data, row, by.as_ref()))
            }
            (Err(error), None) => Err(error),
        }
    }

    fn of_set(&self, set: usize, job: &Job) -> Result<Detail> {
        let (RankedGenes { ids, scores, label, ranking }, is_up) = (&self.ranked, self.is_up[set]);
        let (name, mut positions) = (short_name(&self.sets.names[set]), Vec::new());
        let edge = self.ranked.leading_edge(self.catalogue.members(set), is_up, &mut positions);
        if is_up == Some(false) {
            positions.reverse();
        }
        let genes: Vec<usize> =
            positions.iter().map(|&at| ranking.order[at as usize] as usize).collect();
        let ranks = positions.iter().map(|&position| f64::from(position + 1));
        let leads = (0..genes.len()).map(|row| if row < edge.len() { "yes" } else { "no" });
        let columns = vec![
            Column::genes(pick(ids, &genes)),
            Column::numbers("rank", "Rank", NumberStyle::Integer, ranks),
            Column::numbers("score", label, NumberStyle::Decimal, pick(scores, &genes)),
            Column::text("leading_edge", "In the leading edge", leads),
        ];
        let way = is_up.map_or(String::new(), |up| format!("{}; ", self.ways[usize::from(up)]));
        let mut detail = Detail {
            headline: format!(
                "{name} has {} of its {} in the leading edge. {way}q = {}.",
                count(edge.len()),
                counted(genes.len(), "gene"),
                number(self.q_values[set])
            ),
            figures: vec![self.running_sum(set)],
            tables: vec![Table::new("genes", "Genes of the set", RowKind::Genes, columns)],
            notices: Vec::new(),
        };
        match self.heat.as_ref().map(|heat| heat.figure(&pick(ids, &edge), &name, job)) {
            Some(Err(Error::Input(reason))) => detail.notices.push(Notice::info(reason)),
            figure => detail.figures.extend(figure.transpose()?.flatten()),
        }
        Ok(detail)
    }

    pub fn running_sum(&self, set: usize) -> Figure {
        let (RankedGenes { ids, label, ranking, .. }, is_up) = (&self.ranked, self.is_up[set]);
        let (mut positions, up) = (Vec::new(), is_up != Some(false));
        let walk = ranking.walk(self.catalogue.members(set), &mut positions);
        let (mut x, mut y) = (vec![0.0], vec![0.0]);
        for (&position, [before, after]) in positions.iter().zip(ranking.steps(&positions)) {
            x.extend([f64::from(position), f64::from(position + 1)]);
            y.extend([before, after]);
        }
        x.push(ids.len() as f64);
        y.push(0.0);

        // The members stand in a strip of their own under the curve.
        let [top, bottom] = [true, false].map(|up| walk.peak(up).height);
        let strip = [0.06, 0.16].map(|depth| bottom - depth * (top - bottom));
        let (passed, color) = (walk.peak(up).passed, Color::Series(usize::from(up)));
        let (early, late) = positions.split_at(passed);
        let (leading, others) = if up { (early, late) } else { (late, early) };
        let ticks = |positions: &[u32], color: Color, entry: &str| {
            let ends = |y: f64| positions.iter().map(|&at| [f64::from(at + 1), y]).collect();
            let marks =
                Marks::Segments { from: ends(strip[0]), to: ends(strip[1]), stroke: Stroke::Thin };
            let genes = positions.iter().map(|&at| &ids[ranking.order[at as usize] as usize]);
            (!positions.is_empty())
                .then(|| Layer::new(marks, color).in_legend(entry).labelled(genes, Link::Gene))
        };
        let (p_value, q_value) = (number(self.p_values[set]), number(self.q_values[set]));
        let layers = [
            Some(Layer::new(Marks::HorizontalRule(0.0), Color::Muted)),
            ticks(leading, color.clone(), "Leading edge"),
            ticks(others, Color::Muted, "Other genes of the set"),
            Some(Layer::new(Marks::Line { x, y, stroke: Stroke::Bold }, color)),
            Some(Layer::new(Marks::Note(format!("p = {p_value}\nq = {q_value}")), Color::Ink)),
        ];
        let axis = match is_up {
            Some(_) => {
                format!("Rank by {label}: {} (left) to {} (right)", self.ways[1], self.ways[0])
            }
            None => format!("Rank by the size of {label}, largest first"),
        };
        let x = Axis::linear(&axis).from(0.0).to(ids.len() as f64);
        Figure::new(
            "running-sum",
            &format!("Running sum: {}", short_name(&self.sets.names[set])),
            "Walking down the ranked genes, the line rises at each gene of the set (the strokes \
             below) and falls at all others. An early peak or a late trough shows a set that \
             gathers at one end; its genes up to there are the leading edge.",
            Plot::new(x, Axis::linear("Running sum"), layers.into_iter().flatten()),
        )
    }
}
