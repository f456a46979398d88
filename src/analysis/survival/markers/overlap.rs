//! How the markers of the splits overlap, and what shapes they have.

use super::screen::Screen;
use crate::analysis::Output;
use crate::analysis::shapes::{shape_column, title};
use crate::analysis::survival::findings::Findings;
use crate::analysis::survival::text::{LEVEL, counts, decimals};
use crate::data::{Column, Notice, RowKind, Table, words};
use crate::figure::{Axis, AxisScale, Color, Figure, Layer, Link, Marks, Plot};
use crate::math::order;
use crate::stats::shape::{GeneShape, Shape};

const MOST_COMBINATIONS: usize = 12;

/// With fewer markers than this, the figures show the genes that pass as single tests.
const FEWEST_TO_DRAW: usize = 10;

type Passes = fn(&Findings, usize) -> bool;

pub struct Overlap<'a> {
    /// The chosen split comes first.
    screens: &'a [Screen],
    shapes: &'a [GeneShape],
    /// The name, the words and the test of each of the two thresholds.
    thresholds: [(&'static str, String, Passes); 2],
    /// The position of the one that the figures use.
    drawn: usize,
}

impl<'a> Overlap<'a> {
    pub fn new(screens: &'a [Screen], shapes: &'a [GeneShape]) -> Self {
        let chosen = &screens[0].findings;
        let thresholds: [(_, _, Passes); 2] = [
            ("significant", chosen.level(), Findings::is_called),
            ("nominal", format!("p < {LEVEL}"), Findings::is_nominal),
        ];
        let drawn = usize::from(chosen.count(Findings::is_called) < FEWEST_TO_DRAW);
        Self { screens, shapes, thresholds, drawn }
    }

    pub fn add_to(&self, output: &mut Output) {
        if self.screens.len() > 1 {
            output.tables.extend([self.splits(), self.pairs()]);
            output.figures.extend(self.combinations());
            output.notices.push(self.notice());
        }
        if !self.shapes.is_empty() {
            output.tables.push(self.by_shape());
            output.figures.push(self.shapes_figure());
        }
    }

    fn notice(&self) -> Notice {
        let others = self.screens[1..].iter().map(|Screen { split, findings, .. }| {
            format!("{} by {}", words::count(findings.count(Findings::is_called)), split.phrase())
        });
        Notice::info(format!(
            "For comparison, the genes at {} number {}. Each split is corrected by itself, so \
             reporting whichever finds most would overstate the evidence.",
            self.thresholds[0].1,
            words::list(others, "and")
        ))
    }

    /// A column for each threshold. `count` takes a row and the threshold's test.
    fn columns(&self, rows: usize, count: &dyn Fn(usize, Passes) -> usize) -> [Column; 2] {
        self.thresholds.each_ref().map(|(name, words, passes)| {
            counts(name, &format!("At {words}"), (0..rows).map(|row| count(row, *passes)))
        })
    }

    fn splits(&self) -> Table {
        let tested = || self.screens.iter().map(|screen| screen.findings.tested());
        let mut columns = vec![
            Column::text("split", "Split", self.screens.iter().map(|screen| screen.split.name())),
            counts("genes", "Genes tested", tested()),
        ];
        let count = |row: usize, passes: Passes| self.screens[row].findings.count(passes);
        columns.extend(self.columns(self.screens.len(), &count));
        columns.push(
            decimals("expected", "By chance", tested().map(|genes| LEVEL * genes as f64))
                .with_help("The number with p < 0.05 to expect if no gene were prognostic."),
        );
        Table::new("splits", "Markers of each split", RowKind::Other, columns)
    }

    fn pairs(&self) -> Table {
        let later = |first: usize| self.screens[first + 1..].iter();
        let pairs: Vec<(&Screen, &Screen)> = (self.screens.iter().enumerate())
            .flat_map(|(index, first)| later(index).map(move |second| (first, second)))
            .collect();
        let mut columns = vec![
            Column::text("split", "Split", pairs.iter().map(|pair| pair.0.split.name())),
            Column::text("other", "Other split", pairs.iter().map(|pair| pair.1.split.name())),
        ];
        columns.extend(self.columns(pairs.len(), &|row, passes| {
            let (first, second) = pairs[row];
            first.findings.count(|own, gene| passes(own, gene) && passes(&second.findings, gene))
        }));
        Table::new("overlap", "Markers that two splits share", RowKind::Other, columns)
    }

    fn of_shape(&self, shape: Shape, findings: &Findings, passes: Passes) -> usize {
        findings.count(|all, gene| self.shapes[gene].shape == shape && passes(all, gene))
    }

    fn by_shape(&self) -> Table {
        let rows: Vec<(&Screen, Shape)> = self
            .screens
            .iter()
            .flat_map(|screen| Shape::ALL.map(|shape| (screen, shape)))
            .collect();
        let count = |row: usize, passes| self.of_shape(rows[row].1, &rows[row].0.findings, passes);
        let mut columns = vec![
            Column::text("split", "Split", rows.iter().map(|row| row.0.split.name())),
            shape_column(rows.iter().map(|row| row.1)),
            counts("genes", "Genes", (0..rows.len()).map(|row| count(row, |_, _| true))),
        ];
        columns.extend(self.columns(rows.len(), &count));
        Table::new("by-shape", "Markers by shape", RowKind::Other, columns)
    }

    fn count_axis(&self) -> Axis {
        let label = format!("Genes at {}", self.thresholds[self.drawn].1);
        Axis::new(&label, AxisScale::Integer).from(0.0)
    }

    fn caveat(&self) -> &'static str {
        let uncorrected = " Few genes or none survive correction, so these are uncorrected: one \
            in twenty passes by chance under each split.";
        ["", uncorrected][self.drawn]
    }

    fn combinations(&self) -> Option<Figure> {
        let passes = self.thresholds[self.drawn].2;
        let mut sizes = vec![0_usize; 1 << self.screens.len()];
        for gene in 0..self.screens[0].findings.p_values.len() {
            let found =
                self.screens.iter().map(|screen| usize::from(passes(&screen.findings, gene)));
            sizes[found.rev().fold(0, |bits, bit| 2 * bits + bit)] += 1;
        }
        let mut shown: Vec<usize> = (1..sizes.len()).filter(|&bits| sizes[bits] > 0).collect();
        order::arrange(&mut shown, &|a, b| sizes[b].cmp(&sizes[a]));
        shown.truncate(MOST_COMBINATIONS);
        let names = shown.iter().map(|bits| {
            let members = self.screens.iter().enumerate().filter(|(bit, _)| bits >> bit & 1 == 1);
            let titles: Vec<&str> = members.map(|(_, screen)| screen.split.title()).collect();
            titles.join(" + ") + if titles.len() == 1 { " only" } else { "" }
        });
        let bars = Marks::Bars {
            at: (0..shown.len()).map(|row| row as f64).collect(),
            length: shown.iter().map(|&bits| sizes[bits] as f64).collect(),
        };
        let layers = [Layer::new(bars, Color::Series(0))];
        let caption = format!(
            "Each gene is counted once, under exactly the splits that find it. The most common \
             combinations are shown.{}",
            self.caveat()
        );
        let plot = Plot::new(self.count_axis(), Axis::categories("", names), layers);
        (!shown.is_empty()).then(|| Figure::new("overlap", "Overlap of the splits", &caption, plot))
    }

    fn shapes_figure(&self) -> Figure {
        let (findings, passes) = (&self.screens[0].findings, self.thresholds[self.drawn].2);
        let (mut layers, mut text) = (Vec::new(), Vec::new());
        for shape in Shape::ALL {
            let [found, all] =
                [passes, |_, _| true].map(|test| self.of_shape(shape, findings, test));
            let bar = Marks::Bars { at: vec![shape as usize as f64], length: vec![found as f64] };
            let layer = Layer::new(bar, Color::Series(shape as usize));
            layers.push(layer.labelled([shape.name()], Link::Filter("shape".into())));
            text.push(words::count(all));
        }
        layers.push(Layer::new(Marks::TextColumn { heading: "Out of".into(), text }, Color::Ink));
        let names = Shape::ALL.map(title);
        let caption = format!("The markers of the chosen split, by their shape.{}", self.caveat());
        let plot = Plot::new(self.count_axis(), Axis::categories("", names), layers);
        Figure::new("by-shape", "Markers by shape", &caption, plot)
    }
}
