//! The simulation's tables, figures and words.

use super::{LEVEL, PARTIAL_LIMIT, Placement, Rule, Score, Series, Simulation, roc_rates};
use crate::analysis::differential::robust::{AKOND, PUBLISHED, ROBUST};
use crate::analysis::{Output, SummaryValue};
use crate::data::words::{count, counted, list, number, percent};
use crate::data::{Column, Notice, NumberStyle, RowKind, Table};
use crate::figure::{Axis, AxisScale, Color, Figure, Layer, Link, Marks, Plot, Stroke};
use crate::math::order::descending;

struct Measure {
    name: &'static str,
    label: &'static str,
    help: &'static str,
    of: fn(&Score) -> f64,
}

const AUC: Measure = Measure {
    name: "auc",
    label: "AUC",
    help: "The chance that a changed gene ranks above an unchanged one.",
    of: |score| score.auc,
};
const FDR: Measure = Measure {
    name: "fdr",
    label: "False discovery rate",
    help: "The share of the calls that are false.",
    of: |score| score.rates.false_discovery,
};
const SENSITIVITY: Measure = Measure {
    name: "sensitivity",
    label: "Sensitivity",
    help: "The share of the changed genes that are called.",
    of: |score| score.rates.sensitivity,
};
const MEASURES: [Measure; 7] = [
    AUC,
    Measure {
        name: "partial_auc",
        label: "Partial AUC",
        help: "The area up to a false positive rate of 10%, so at most 0.1.",
        of: |score| score.partial_auc,
    },
    SENSITIVITY,
    Measure {
        name: "specificity",
        label: "Specificity",
        help: "The share of the unchanged genes that are not called.",
        of: |score| score.rates.specificity,
    },
    FDR,
    Measure {
        name: "misclassification",
        label: "Misclassification",
        help: "The share of all genes that are called or missed wrongly.",
        of: |score| score.rates.misclassification,
    },
    Measure {
        name: "type_one_error",
        label: "Type I error",
        help: "The share of the unchanged genes with p below 0.05. It should not be above 0.05.",
        of: |score| score.type_one_error,
    },
];

impl Series {
    fn mean(&self, measure: &Measure) -> f64 {
        self.scores.iter().map(measure.of).sum::<f64>() / self.scores.len() as f64
    }

    fn line(&self, place: usize, x: Vec<f64>, y: Vec<f64>) -> Layer {
        let stroke = match self.procedure.id {
            id if id == ROBUST.id => Stroke::Bold,
            id if id == PUBLISHED.id => Stroke::Dashed,
            _ => Stroke::Solid,
        };
        let layer = Layer::new(Marks::Line { x, y, stroke }, Color::group(place));
        layer.in_legend(self.procedure.name).labelled([self.procedure.name], Link::None)
    }
}

impl Simulation {
    fn spoiled(&self) -> &'static str {
        if self.outliers_in == Placement::Genes { "genes" } else { "counts" }
    }

    fn amount(&self, outliers: f64) -> String {
        match outliers {
            0.0 => "without outliers".into(),
            _ => format!("with outliers in {outliers}% of {}", self.spoiled()),
        }
    }

    fn rule(&self) -> &'static str {
        if self.call_by == Rule::Fdr { "at 5% FDR" } else { "at p below 0.05" }
    }
}

/// `all` holds each of the `methods` at the first amount of outliers, then at the next, and so on.
pub(super) fn output(options: &Simulation, all: &[Series], methods: usize) -> Output {
    let (least, most) = (&all[..methods], &all[all.len() - methods..]);
    let aucs: Vec<f64> = most.iter().map(|series| series.mean(&AUC)).collect();
    let ranked: Vec<&Series> = descending(&aucs).into_iter().map(|at| &most[at]).collect();
    let (best, auc) = (ranked[0], |series: &Series| format!("{:.3}", series.mean(&AUC)));
    let second =
        ranked.get(1).map(|next| format!(", against {} for {}", auc(next), next.procedure.name));
    let headline = format!(
        "At {} a group and {}, {} ranks the genes best, with an AUC of {}{}.",
        counted(options.group_size, "sample"),
        options.amount(best.outliers),
        best.procedure.name,
        auc(best),
        second.unwrap_or_default()
    );

    let mut figures = vec![roc(options, most, "roc"), spread(options, most)];
    if all.len() > methods {
        figures.insert(1, roc(options, least, "roc-fewest-outliers"));
        figures
            .extend([AUC, SENSITIVITY, FDR].map(|m| against_outliers(options, all, methods, &m)));
    }
    Output {
        headline,
        summary: vec![
            SummaryValue::new("best", best.procedure.name)
                .shown_as("Best ranking", best.procedure.name.into()),
            SummaryValue::new("auc", best.mean(&AUC)).shown_as("Its AUC", auc(best)),
            SummaryValue::new("fdr", best.mean(&FDR))
                .shown_as("Its false discovery rate", percent(best.mean(&FDR))),
            SummaryValue::new("repeats", options.repeats)
                .shown_as("Repeats", count(options.repeats)),
        ],
        tables: vec![means(all), repeats(all)],
        figures,
        notices: too_liberal(options, all, methods).into_iter().collect(),
        methods: methods_text(options, least),
        references: vec![AKOND],
        ..Output::default()
    }
}

fn too_liberal(options: &Simulation, all: &[Series], methods: usize) -> Option<Notice> {
    let liberal = (0..methods).filter_map(|method| {
        let scores = || all.iter().skip(method).step_by(methods).flat_map(|series| &series.scores);
        let error =
            scores().map(|score| score.type_one_error).sum::<f64>() / scores().count() as f64;
        (error > 2.0 * LEVEL)
            .then(|| format!("{} ({})", all[method].procedure.name, percent(error)))
    });
    let liberal = list(liberal, "and");
    let text = format!(
        "Unchanged genes reach p below 0.05 far more often than the 5% that they should by \
         {liberal}. With {} in a group, such p-values cannot be trusted.",
        counted(options.group_size, "sample")
    );
    (!liberal.is_empty()).then(|| Notice::warning(text))
}

fn labels<'a>(rows: impl Iterator<Item = &'a Series> + Clone) -> Vec<Column> {
    vec![
        Column::text("method", "Method", rows.clone().map(|series| series.procedure.name)),
        Column::numbers(
            "outliers",
            "Outliers",
            NumberStyle::Share,
            rows.map(|s| s.outliers / 100.0),
        ),
    ]
}

fn means(all: &[Series]) -> Table {
    let mut columns = labels(all.iter());
    columns.extend(MEASURES.iter().map(|measure| {
        let means = all.iter().map(|series| series.mean(measure));
        Column::numbers(measure.name, measure.label, NumberStyle::Decimal, means)
            .with_help(measure.help)
    }));
    Table::new("results", "Means over the repeats", RowKind::Other, columns)
}

fn repeats(all: &[Series]) -> Table {
    let mut columns =
        labels(all.iter().flat_map(|series| series.scores.iter().map(move |_| series)));
    let numbers = all.iter().flat_map(|series| 1..=series.scores.len()).map(|repeat| repeat as f64);
    columns.push(Column::numbers("repeat", "Repeat", NumberStyle::Integer, numbers));
    columns.extend(MEASURES.iter().map(|measure| {
        let values = all.iter().flat_map(|series| &series.scores).map(measure.of);
        Column::numbers(measure.name, measure.label, NumberStyle::Decimal, values)
    }));
    Table::new("repeats", "Each repeat", RowKind::Other, columns)
}

fn roc(options: &Simulation, level: &[Series], name: &str) -> Figure {
    let chance = Marks::Line { x: vec![0.0, 1.0], y: vec![0.0, 1.0], stroke: Stroke::Thin };
    let curves = (level.iter().enumerate())
        .map(|(place, series)| series.line(place, roc_rates().collect(), series.curve.clone()));
    let axis = |label| Axis::new(label, AxisScale::Percent).from(0.0).to(1.0);
    let layers = [Layer::new(chance, Color::Muted)].into_iter().chain(curves);
    Figure::new(
        name,
        &format!("ROC curves {}", options.amount(level[0].outliers)),
        "Going down each method's list of genes, how many changed ones it has found for the \
         unchanged ones that it has let in. Higher is better, and the diagonal is chance.",
        Plot::new(axis("False positive rate"), axis("Sensitivity"), layers),
    )
}

fn spread(options: &Simulation, level: &[Series]) -> Figure {
    let boxes = level.iter().enumerate().map(|(place, series)| {
        let values = series.scores.iter().map(AUC.of).collect();
        Layer::new(Marks::Box { at: place as f64, values, notched: false }, Color::group(place))
    });
    let methods = Axis::categories("", level.iter().map(|series| series.procedure.name));
    Figure::new(
        "auc-repeats",
        &format!("AUC {}", options.amount(level[0].outliers)),
        "Each box spans the middle half of the repeats. All methods saw the same data sets.",
        Plot::new(Axis::linear(AUC.label), methods, boxes),
    )
}

fn against_outliers(
    options: &Simulation,
    all: &[Series],
    methods: usize,
    measure: &Measure,
) -> Figure {
    let line = |place: usize| {
        let series = all.iter().skip(place).step_by(methods);
        let (x, y) = series.map(|series| (series.outliers / 100.0, series.mean(measure))).unzip();
        all[place].line(place, x, y)
    };
    let mut layers: Vec<Layer> = (0..methods).map(line).collect();
    let (mut y, mut caption) = (Axis::linear(measure.label), measure.help.to_owned());
    if measure.name != AUC.name {
        y = Axis::new(&format!("{} {}", measure.label, options.rule()), AxisScale::Percent)
            .from(0.0);
    }
    if measure.name == FDR.name && options.call_by == Rule::Fdr {
        layers.push(Layer::new(Marks::HorizontalRule(LEVEL), Color::Ink));
        caption += " The level dashed line is the 5% that was asked for.";
    }
    let x =
        Axis::new(&format!("Share of {} with an outlier", options.spoiled()), AxisScale::Percent);
    let title = format!("{} as outliers increase", measure.label);
    Figure::new(measure.name, &title, &caption, Plot::new(x, y, layers))
}

fn methods_text(options: &Simulation, level: &[Series]) -> String {
    let experiment = options.experiment();
    format!(
        "Following Akond et al. (2018), negative binomial counts were simulated for {} in two groups \
         of {}, in {}. Means were log-uniform from 16 to 2,048, and dispersions were ({} + 1/mean) \
         times a lognormal factor with a log standard deviation of 0.5. In {}, the log2 fold change \
         was {} times a uniform factor from 0.5 to 1.5, up and down in turn. {} After TMM \
         normalisation, the counts were tested by {}. Genes were ranked by p-value and called {}; \
         the partial AUC runs to a false positive rate of {PARTIAL_LIMIT}.",
        counted(experiment.genes, "gene"),
        count(experiment.group_size),
        counted(options.repeats, "repeat"),
        experiment.dispersion,
        counted(experiment.changed, "gene"),
        number(experiment.log_fold_change),
        match options.outliers_in {
            Placement::Genes =>
                "In the stated share of genes, one count was multiplied by a \
                uniform factor from 5 to 10.",
            Placement::Counts =>
                "The stated share of counts was multiplied or divided by a \
                uniform factor from 5 to 10.",
        },
        list(level.iter().map(|series| series.procedure.name), "and"),
        options.rule()
    )
}
