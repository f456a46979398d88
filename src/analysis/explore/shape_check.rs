//! Whether the genes that correlate with a column have other shapes than the rest: the tumour
//! purity check of de Torrenté et al. (2020).

use crate::analysis::parts::p_values::{p_value_column, q_value_column};
use crate::analysis::shapes::SHAPE_PAPER;
use crate::analysis::{Output, SummaryValue};
use crate::data::{Column, Notice, NumberStyle, RowKind, Table, words};
use crate::error::{Result, refuse};
use crate::figure::{Axis, AxisScale, Color, Figure, Layer, Link, Marks, Plot};
use crate::job::Job;
use crate::math::Matrix;
use crate::stats::fdr::benjamini_hochberg;
use crate::stats::fisher::{Fisher, fisher_exact};
use crate::stats::shape::{Classifier, FEWEST_VALUES, Rule, Shape};

pub struct ShapeCheck {
    /// Each gene's shape; `None` if it could not be classified.
    shapes: Vec<Option<Shape>>,
    /// For each shape that occurs.
    rows: Vec<ShapeRow>,
}

struct ShapeRow {
    shape: Shape,
    genes: usize,
    correlated: usize,
    /// This shape against all others.
    test: Fisher,
}

impl ShapeCheck {
    /// `correlated` is `None` for a gene that could not be tested.
    pub fn new(values: &Matrix, correlated: &[Option<bool>], job: &Job) -> Result<Self> {
        let shapes: Vec<Option<Shape>> = (Classifier::new(Rule::Parsimonious)
            .classify(values, job)?)
        .iter()
        .map(|gene| gene.is_classified().then_some(gene.shape))
        .collect();
        if shapes.iter().all(Option::is_none) {
            refuse!(
                "No gene could be given a shape, which takes at least {FEWEST_VALUES} samples. Run \
                 the correlation without the check of shapes."
            );
        }
        let known = || shapes.iter().zip(correlated).filter_map(|(a, b)| a.zip(*b));
        let row = |shape: Shape| {
            let mut counts = [[0; 2]; 2];
            for (own, is_correlated) in known() {
                counts[usize::from(own != shape)][usize::from(!is_correlated)] += 1;
            }
            let [correlated, others] = counts[0];
            ShapeRow { shape, genes: correlated + others, correlated, test: fisher_exact(counts) }
        };
        let rows = Shape::ALL.into_iter().map(row).filter(|row| row.genes > 0).collect();
        Ok(Self { shapes, rows })
    }

    /// Adds to the `output` of a screen against the column `name`, whose genes are in this `order`.
    pub fn report(&self, name: &str, order: &[usize], output: &mut Output) {
        let shapes = order.iter().map(|&gene| self.shapes[gene]);
        output.tables[0].columns.push(shape_column(shapes));
        output.tables.push(self.table());
        output.figures.push(self.figure(name));
        output.methods += " Genes were classified by the shape of their distribution (de Torrenté \
            et al. 2020; normal unless rejected), and each shape was tested for association with \
            significant correlation by Fisher's exact test.";
        output.references.push(SHAPE_PAPER);

        let normal = self.rows.iter().find(|row| row.shape == Shape::Normal);
        let Some(ShapeRow { test, .. }) = normal.filter(|row| !row.test.odds_ratio.is_nan()) else {
            output.notices.push(Notice::info(
                "Shape and correlation cannot be compared: that takes genes that are correlated \
                 and genes that are not, and both normal genes and others.",
            ));
            return;
        };
        let comparison = match (test.p_value <= 0.05, test.odds_ratio > 1.0) {
            (false, _) => "not clearly more or less often",
            (true, true) => "more often",
            (true, false) => "less often",
        };
        output.headline += &format!(
            " Normal genes are correlated {comparison} than genes of other shapes (odds ratio {}, \
             p = {}).",
            words::number(test.odds_ratio),
            words::number(test.p_value)
        );
        output.summary.extend([
            SummaryValue::new("normal_odds_ratio", test.odds_ratio),
            SummaryValue::new("normal_p_value", test.p_value),
        ]);
        output.notices.push(Notice::info(
            "Fisher's test treats genes as independent, which they are not, so its p-values are \
             too small. Judge the link with shape by the size of the odds ratio.",
        ));
    }

    fn table(&self) -> Table {
        use NumberStyle::{Decimal, Integer, Share};
        let column = |name, label, style, value: fn(&ShapeRow) -> f64| {
            Column::numbers(name, label, style, self.rows.iter().map(value))
        };
        let p_values: Vec<f64> = self.rows.iter().map(|row| row.test.p_value).collect();
        let columns = vec![
            shape_column(self.rows.iter().map(|row| Some(row.shape))),
            column("genes", "Genes", Integer, |row| row.genes as f64),
            column("correlated", "Correlated", Integer, |row| row.correlated as f64),
            column("share", "Share correlated", Share, ShapeRow::share),
            column("odds_ratio", "Odds ratio", Decimal, |row| row.test.odds_ratio).with_help(
                "Above 1, genes of this shape are correlated more often than other genes. Missing \
                 if all genes are correlated, or none is, or all have one shape.",
            ),
            column("odds_ratio_low", "Lower 95% limit", Decimal, |row| row.test.interval.0),
            column("odds_ratio_high", "Upper 95% limit", Decimal, |row| row.test.interval.1),
            p_value_column(p_values.iter().copied()),
            q_value_column(benjamini_hochberg(&p_values)),
        ];
        Table::new("shapes", "Correlation by shape", RowKind::Other, columns)
    }

    fn figure(&self, name: &str) -> Figure {
        let mut layers: Vec<Layer> = (self.rows.iter().enumerate())
            .map(|(place, row)| {
                let bar = Marks::Bars { at: vec![place as f64], length: vec![row.share()] };
                Layer::new(bar, Color::Series(row.shape as usize))
                    .labelled([row.shape.name()], Link::Filter("shape".into()))
            })
            .collect();
        let total = |count: fn(&ShapeRow) -> usize| self.rows.iter().map(count).sum::<usize>();
        let overall = total(|row| row.correlated) as f64 / total(|row| row.genes) as f64;
        layers.push(Layer::new(Marks::HorizontalRule(overall), Color::Ink));
        let x = Axis::categories("Shape", self.rows.iter().map(|row| row.shape.name()));
        let y = Axis::new("Share of genes correlated", AxisScale::Percent).from(0.0);
        let caption = format!(
            "The dashed line is the share among all genes. If {name} were behind a shape, that \
             shape's bar would stand well above it."
        );
        let title = format!("Correlation with {name}, by shape");
        Figure::new("shapes", &title, &caption, Plot::new(x, y, layers))
    }
}

impl ShapeRow {
    fn share(&self) -> f64 {
        self.correlated as f64 / self.genes as f64
    }
}

fn shape_column(shapes: impl Iterator<Item = Option<Shape>>) -> Column {
    let codes = shapes.map(|shape| shape.map(|shape| shape as usize));
    Column::category("shape", "Shape", Shape::ALL.map(Shape::name), codes)
}
