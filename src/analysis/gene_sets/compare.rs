//! `compare-set-statistics`: several statistics over the same permutations.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::detail::{Heat, SetDetails};
use super::measures::name;
use super::permutation::PermutationOptions;
use super::results::Threshold;
use super::study::{Study, catalogue_of};
use crate::analysis::parts::annotation::pick;
use crate::analysis::parts::model::ModelOptions;
use crate::analysis::parts::p_values::{p_value_column, q_value_column};
use crate::analysis::parts::references::BENJAMINI_HOCHBERG;
use crate::analysis::parts::sets::{SetOptions, SetResults, short_name};
use crate::analysis::{About, Analysis, Context, Output, SummaryValue, Topic};
use crate::data::words::{count, counted};
use crate::data::{Column, NumberStyle, RowKind, Table};
use crate::error::Result;
use crate::figure::{Axis, AxisScale, Color, Figure, Heatmap, Layer, Link, Marks, Plot, Ramp};
use crate::job::Job;
use crate::stats::fdr::benjamini_hochberg;
use crate::stats::gene_set::{Kind, Statistic};

/// Those of the paper's comparison, each with the end of its column's name. Maxmean comes first.
pub const STATISTICS: [(&str, Statistic); 9] = [
    ("maxmean", Statistic::new(Kind::MaxMean, 1.0)),
    ("maxmean_2", Statistic::new(Kind::MaxMean, 2.0)),
    ("maxmean_3", Statistic::new(Kind::MaxMean, 3.0)),
    ("mean", Statistic::new(Kind::Mean, 1.0)),
    ("mean_2", Statistic::new(Kind::Mean, 2.0)),
    ("mean_3", Statistic::new(Kind::Mean, 3.0)),
    ("absmean", Statistic::new(Kind::AbsMean, 1.0)),
    ("gsea", Statistic::new(Kind::Gsea, 1.0)),
    ("gsea_abs", Statistic::new(Kind::GseaAbs, 1.0)),
];
const PLOTTED: usize = 25;

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CompareSetStatistics {
    #[serde(flatten)]
    sets: SetOptions,

    #[serde(flatten)]
    model: ModelOptions,

    #[serde(flatten)]
    permutation: PermutationOptions,

    #[serde(flatten)]
    threshold: Threshold,
}

impl Analysis for CompareSetStatistics {
    const ABOUT: About = About {
        id: "compare-set-statistics",
        topic: Topic::GeneSets,
        title: "Compare set statistics",
        question: "Do the gene-set findings depend on the statistic?",
        explanation: "Tests every set by nine statistics over the same shuffles of the samples. A \
            set found by the mean has many genes that move one way; one found only by higher powers \
            rests on a few. Picking the best statistic afterwards overstates the evidence, so each \
            set also gets one p-value that allows for the choice.",
    };

    fn run(&self, context: &Context, job: &Job) -> Result<Output> {
        let study = Study::new(context, &self.model, &job.part(0.01))?;
        let mut sets = self.sets.matched(context, &study.genes, &job.part(0.0))?;
        let (catalogue, threshold) = (catalogue_of(&sets), self.threshold);
        let statistics = STATISTICS.map(|(_, statistic)| statistic);
        let (permuted, mut output) = self.permutation.permute(
            &study,
            &catalogue,
            &statistics,
            threshold,
            &job.part(0.99),
        )?;

        let (p_values, maxmean) = (permuted.combined, &permuted.tests[0]);
        let q_values = benjamini_hochberg(&p_values);
        let scores: Vec<f64> = maxmean.iter().map(|test| test.normalized).collect();
        let order =
            SetResults { sets: &sets, scores: &scores, p_values: &p_values, q_values: &q_values }
                .order();
        let own_p: Vec<Vec<f64>> = (permuted.tests.iter())
            .map(|tests| order.iter().map(|&set| tests[set].p_value).collect())
            .collect();
        let passes = |q_values: &[f64]| q_values.iter().map(|&q| q <= threshold.fdr).collect();
        let calls: Vec<Vec<bool>> = own_p.iter().map(|p| passes(&benjamini_hochberg(p))).collect();
        let votes: Vec<usize> =
            (0..order.len()).map(|row| calls.iter().filter(|calls| calls[row]).count()).collect();
        let found: Vec<f64> =
            calls.iter().map(|c| c.iter().filter(|&&is| is).count() as f64).collect();
        let names: Vec<String> = statistics.iter().map(name).collect();

        let mut columns = sets.leading_columns(&order);
        columns.extend([
            p_value_column(pick(&p_values, &order))
                .with_help("Of the set's strongest statistic, allowing for having tried them all."),
            q_value_column(pick(&q_values, &order)),
            Column::numbers(
                "found_by",
                "Found by",
                NumberStyle::Integer,
                votes.iter().map(|&v| v as f64),
            )
            .with_help(&format!(
                "How many statistics pass {}, each by itself.",
                threshold.in_words()
            )),
        ]);
        columns.extend(STATISTICS.iter().zip(&names).zip(&own_p).map(|(((id, _), name), p)| {
            Column::numbers(&format!("p_{id}"), name, NumberStyle::PValue, p.iter().copied())
                .with_help("The p-value by this statistic alone.")
        }));
        let tally = vec![
            Column::text("statistic", "Statistic", &names),
            Column::numbers("significant", "Significant sets", NumberStyle::Integer, found.clone()),
        ];
        output.tables = vec![
            Table::new("results", "Gene sets", RowKind::Sets, columns),
            Table::new("statistics", "Statistics", RowKind::Other, tally),
        ];
        let top = order.iter().take(PLOTTED).map(|&set| sets.names[set].clone()).collect();
        output.figures = vec![
            evidence(top, &names, &own_p, permuted.smallest_p),
            bars(&names, found, threshold),
        ];

        let called = q_values.iter().filter(|&&q_value| q_value <= threshold.fdr).count();
        let [by_any, by_all] =
            [1, names.len()].map(|least| votes.iter().filter(|&&v| v >= least).count());
        let (tested, level) = (counted(order.len(), "gene set"), threshold.in_words());
        output.headline = format!(
            "Of {tested}, {} {} {level} for {} after allowing for the choice among nine statistics{}.",
            if called == 0 { "none".into() } else { count(called) },
            if called > 1 { "pass" } else { "passes" },
            study.subject(),
            if called == 0 {
                String::new()
            } else {
                format!(", led by {}", short_name(&sets.names[order[0]]))
            }
        );
        let shown = |name, label, sets| SummaryValue::new(name, sets).shown_as(label, count(sets));
        let own = [
            SummaryValue::new("significant", called),
            shown("found_by_any", "Found by any statistic", by_any),
            shown("found_by_all", "Found by all nine", by_all),
        ];
        output.summary.splice(0..0, own);
        output.summary.extend(sets.summary.drain(..).chain(study.summary()));
        output.notices.splice(0..0, study.model.notices.iter().cloned());
        output.notices.append(&mut sets.notices);
        output.methods = format!(
            "{} {} The set statistics were maxmean and the mean, each with powers 1, 2 and 3, absmean, \
             GSEA and GSEA.abs. {} Each set's statistics were standardised by their permutation mean \
             and standard deviation, and their maximum was tested over the same permutations. {}",
            sets.methods,
            study.methods(),
            output.methods,
            threshold.methods()
        );
        output.references.extend(sets.references.iter().chain([&BENJAMINI_HOCHBERG]));

        let details = SetDetails {
            is_up: maxmean.iter().map(|test| test.observed.is_up).collect(),
            ranked: self.permutation.ranked(&study, permuted.gene_scores, &statistics[0]),
            ways: study.model.directions(),
            heat: Some(Heat::of(&study, context.data()?)?),
            sets,
            catalogue,
            p_values,
            q_values,
        };
        output.details = Some(Box::new(move |name, job| details.of(name, job)));
        Ok(output)
    }
}

/// `p_values` has, for each statistic, those of the `sets` first.
fn evidence(sets: Vec<String>, names: &[String], p_values: &[Vec<f64>], smallest: f64) -> Figure {
    let row = |set: usize| p_values.iter().map(move |p_values| -p_values[set].log10() as f32);
    let heatmap = Heatmap {
        values: (0..sets.len()).flat_map(row).collect(),
        rows: sets,
        columns: names.into(),
        value_label: "−log₁₀ p".into(),
        ramp: Ramp::Sequential,
        range: (0.0, (-smallest.log10()).max(1.0)),
        link: Link::Gene,
        ..Heatmap::default()
    };
    Figure::new(
        "evidence",
        "The top sets by each statistic",
        "Each cell is a set's p-value by one statistic, before any correction. A row of one colour \
         is a finding that does not depend on the choice.",
        heatmap,
    )
}

fn bars(names: &[String], length: Vec<f64>, threshold: Threshold) -> Figure {
    let at = (0..names.len()).map(|position| position as f64).collect();
    let x = Axis::new(&format!("Sets that pass {}", threshold.in_words()), AxisScale::Integer);
    let layer = Layer::new(Marks::Bars { at, length }, Color::Series(0));
    Figure::new(
        "significant-sets",
        "Sets found by each statistic",
        "Each statistic is corrected for the number of sets by itself. They ask different \
         questions, so the longest bar is not the best statistic.",
        Plot::new(x.from(0.0), Axis::categories("", names), [layer]),
    )
}
