//! The heatmap of the top genes.

use super::results::Results;
use crate::analysis::parts::annotation::{of_column, pick};
use crate::analysis::parts::gene_heatmap::HeatmapDesign;
use crate::analysis::parts::model::{Model, Question};
use crate::data::{Expression, Factor, words};
use crate::error::Result;
use crate::figure::Figure;
use crate::job::Job;
use crate::math::Matrix;
use crate::math::order::arrange;
use crate::prepare::Prepared;
use crate::stats::differential::Design;
use crate::stats::differential::linear::{Basis, Solver, adjusted_values};
use crate::stats::spread::Spread;

const MOST_GENES: usize = 50;

/// The genes with the strongest evidence, without the effects that the model allows for.
pub fn top_genes(
    results: &Results,
    data: &Prepared,
    model: &Model,
    job: &Job,
) -> Result<Option<Figure>> {
    let (expression, order) = (&data.expression, sample_order(model));
    let samples = pick(&model.design.samples, &order);
    let removed: Vec<&String> =
        model.pairs.iter().map(|(name, _)| name).chain(&model.adjusted_for).collect();
    let kept = model.design.columns.len() - model.adjusting_columns;
    let design = Design { tested: kept, ..model.design.clone() };
    let basis = Basis::new(&design);
    let mut solver = Solver::new(&design, &basis);

    let is_called = results.called() != [0, 0];
    let (ranks, rows): (Vec<usize>, Vec<Vec<f64>>) = (0..results.tested())
        .filter(|&rank| !is_called || results.calls[rank].is_some())
        .map(|rank| {
            let row = expression.values.row(results.rows[rank]);
            match removed.is_empty() {
                true => (rank, pick(row, &samples)),
                false => (rank, pick(&adjusted_values(&mut solver, row), &order)),
            }
        })
        .filter(|(_, values)| Spread::of(values, &mut Vec::new()).varies())
        .take(MOST_GENES)
        .unzip();
    if ranks.len() < 2 {
        return job.advance(1.0).map(|()| None);
    }
    let top = Expression::new(
        pick(&results.genes, &ranks),
        pick(&expression.samples, &samples),
        Matrix::new(ranks.len(), samples.len(), rows.concat()),
    );
    let sheet = data.sheet.select(&samples);
    let bars = [&model.column].into_iter().chain(&model.adjusted_for);
    let groups = Factor { levels: Vec::new(), codes: pick(&model.groups.codes, &samples) };
    let design = HeatmapDesign {
        annotations: bars.map(|name| sheet.column(name).map(of_column)).collect::<Result<_>>()?,
        sample_groups: Some(groups),
        ..HeatmapDesign::default()
    };
    let heatmap = design.build(&top, &(0..ranks.len()).collect::<Vec<usize>>(), job)?.heatmap;

    let mut caption = String::from("Each row is a gene, scaled to its own mean and spread. ");
    if !removed.is_empty() {
        let removed = words::list(removed, "and");
        caption += &format!("Differences due to {removed} are taken out, for display only. ");
    }
    caption += if is_called {
        "These genes were chosen because they differ, so the pattern is no further evidence."
    } else {
        "None of them survives correction: the best of many genes show a pattern by chance."
    };
    let title = format!("The top {}", words::counted(ranks.len(), "gene"));
    Ok(Some(Figure::new("top-genes", &title, &caption, heatmap)))
}

/// Positions among the design's samples. One without a partner is left out, since nothing remains
/// of it once its pair's level is removed.
fn sample_order(model: &Model) -> Vec<usize> {
    let blocks = &model.design.blocks;
    let mut sizes = vec![0_usize; model.design.block_count()];
    blocks.iter().for_each(|&block| sizes[block] += 1);
    let mut order: Vec<usize> = (0..blocks.len()).filter(|&at| sizes[blocks[at]] > 1).collect();
    match &model.question {
        Question::Trend { numbers } => {
            arrange(&mut order, &|a, b| numbers[a].total_cmp(&numbers[b]))
        }
        _ => arrange(&mut order, &|a, b| blocks[a].cmp(&blocks[b])),
    }
    order
}
