//! The closer look at a gene: what the forest makes of its expression.

use crate::analysis::Detail;
use crate::analysis::parts::gene_plot::gene_detail;
use crate::data::{Notice, words};
use crate::error::Result;
use crate::figure::{Axis, Color, Figure, Layer, Marks, Plot, Stroke};
use crate::job::Job;
use crate::math::order;
use crate::prepare::Prepared;
use crate::stats::survival::Cohort;
use crate::stats::survival::forest::Forest;

/// The effect is drawn at every 2.5th percentile, short of the two extremes.
const STEPS: usize = 40;

pub fn of(
    data: &Prepared,
    cohort: &Cohort,
    forest: &Forest,
    id: &str,
    job: &Job,
) -> Result<Detail> {
    let row = data.expression.find_gene(id)?;
    let gene = &data.expression.genes[row];
    let Some(index) = forest.genes().iter().position(|&own| own == row) else {
        let notices = vec![Notice::info(format!("{gene} is not among the genes of the forest."))];
        return Ok(Detail { notices, ..gene_detail(data, row, None) });
    };
    let mut sorted = cohort.gather(data.expression.values.row(row));
    sorted.retain(|value| value.is_finite());
    order::sort(&mut sorted);
    let levels: Vec<f64> =
        (1..STEPS).map(|step| order::quantile(&sorted, step as f64 / STEPS as f64)).collect();
    let risks = forest.effect(index, &levels, job)?;

    let [low, middle, high] = [1, 5, 9].map(|tenths| risks[tenths * STEPS / 10 - 1]);
    let headline = format!(
        "With the other genes as they are, the forest's mean risk is {} when {gene} is low (10th \
         percentile), {} at its median and {} when it is high (90th percentile).",
        words::number(low),
        words::number(middle),
        words::number(high)
    );
    let layers = [
        Layer::new(Marks::HorizontalRule(1.0), Color::Muted),
        Layer::new(Marks::Ticks { x: levels.clone(), y: risks.clone() }, Color::Series(0)),
        Layer::new(Marks::Line { x: levels, y: risks, stroke: Stroke::Bold }, Color::Series(0)),
    ];
    let figure = Figure::new(
        "effect",
        &format!("Predicted risk by expression of {gene}"),
        "The patients' mean risk if all had this expression of the gene, where 1 is their mean \
         risk as they are. One patient in 40 lies between each tick and the next. This shows what \
         the forest learned, which may include noise.",
        Plot::new(Axis::linear(data.unit()), Axis::linear("Mean predicted risk"), layers),
    );
    Ok(Detail { headline, figures: vec![figure], ..Detail::default() })
}
