//! A cohort on which every analysis can run, and a run that draws and writes all that it can.

use ogive::analysis::{Entry, Options};
use ogive::engine::{Engine, Inputs, Report, SizedFigure};
use ogive::error::Result;
use ogive::figure::{View, draw};
use ogive::import::{Limits, Role, Source};
use ogive::job::{Monitor, Unwatched};
use rand_distr::{Distribution, StandardNormal};
use serde_json::json;

use crate::support;

#[derive(Clone)]
pub struct Cohort {
    pub expression: String,
    pub scale: &'static str,
    pub sheet: String,
    pub sets: String,
    /// The name and text of each file that options can name.
    pub attached: Vec<(&'static str, Vec<u8>)>,
}

/// A cohort with something for every analysis to pick: groups, survival, a number and gene sets.
pub fn cohort(genes: usize, samples: usize, value: impl Fn(f64) -> f64) -> Cohort {
    let mut random = support::job().random("cohort", 0);
    let line = |first: String, cells: Vec<String>| format!("{first},{}\n", cells.join(","));
    let mut expression = line("gene".into(), (0..samples).map(|s| format!("S{s}")).collect());
    for gene in 0..genes {
        let cells = (0..samples).map(|sample| {
            let noise: f64 = StandardNormal.sample(&mut random);
            let effect = if gene < 15 && sample % 2 == 0 { 2.0 } else { 0.0 };
            value(8.0 + effect + noise).to_string()
        });
        expression += &line(format!("G{gene}"), cells.collect());
    }
    let rows = (0..samples).map(|s| {
        let (group, status) = (["treated", "control"][s % 2], ["alive", "dead", "dead"][s % 3]);
        format!("S{s},{group},{}.5,{},{status}\n", 30 + s * 7 % 41, 1 + s * 37 % 53)
    });
    let sets = (0..4).map(|set| {
        let members: Vec<String> =
            (0..20).map(|member| format!("G{}", set * 20 + member)).collect();
        format!("SET{set}\t\t{}\n", members.join("\t"))
    });
    Cohort {
        expression,
        scale: "log",
        attached: Vec::new(),
        sheet: format!("sample,group,age,os_months,os_status\n{}", rows.collect::<String>()),
        sets: sets.collect(),
    }
}

pub fn usual() -> Cohort {
    cohort(120, 60, |value| value)
}

pub fn quick_options(entry: &Entry) -> Options {
    support::quick_options(entry, &Vec::from_iter((0..15).map(|gene| format!("G{gene}"))))
}

impl Cohort {
    /// The same values, as the logarithms of read counts.
    pub fn of_counts(genes: usize, samples: usize, count: impl Fn(f64) -> f64) -> Self {
        Self { scale: "counts", ..cohort(genes, samples, |log| count(log.exp2().round())) }
    }

    pub fn inputs(&self) -> Inputs<'_> {
        let sources = vec![
            Source::from_bytes("matrix.csv", self.expression.as_bytes(), Some(Role::Expression)),
            Source::from_bytes("sheet.csv", self.sheet.as_bytes(), Some(Role::Samples)),
            Source::from_bytes("sets.gmt", self.sets.as_bytes(), Some(Role::Sets)),
        ];
        let attached =
            self.attached.iter().map(|(name, text)| Source::from_bytes(name, text, None));
        Inputs { id: 0, sources, choices: Default::default(), attached: attached.collect() }
    }

    /// Fails the test if any text for the user, or any figure, has a NaN in it.
    pub fn run(&self, entry: &Entry, options: &Options, monitor: &dyn Monitor) -> Result<Report> {
        let (inputs, id) = (self.inputs(), entry.about.id);
        let (mut engine, mut all) = (Engine::new(Limits::BROWSER), Options::new());
        all.insert("scale".into(), json!(self.scale));
        // Apart from the run, so that `monitor` watches the analysis alone.
        engine.prepare(&inputs, &all, &Unwatched).inspect_err(assert_readable)?;
        all.extend(options.clone());
        let report = engine.run(&inputs, id, &all, monitor).inspect_err(assert_readable)?;
        let shown = report.summary.iter().map(|value| &value.shown);
        let notices = report.notices.iter().chain(&report.preparation).map(|notice| &notice.text);
        assert_readable(&json!([
            report.headline,
            Vec::from_iter(shown),
            Vec::from_iter(notices),
            report.methods
        ]));
        report.figures.iter().for_each(assert_drawn);
        // Either may be refused, as for a gene that the analysis left out.
        if let Ok(detail) = engine.detail(&inputs, id, &all, "G0", &Unwatched) {
            assert_readable(&detail.headline);
            detail.notices.iter().for_each(|notice| assert_readable(&notice.text));
            detail.figures.iter().for_each(assert_drawn);
        }
        if let Ok(bundle) = engine.r_bundle(&inputs, id, &all, &Unwatched) {
            assert_readable(&bundle.script);
        }
        Ok(report)
    }
}

fn assert_drawn(SizedFigure { figure, size }: &SizedFigure) {
    assert_readable(&figure.caption);
    let svg = draw(figure, &View::standalone(*size)).unwrap().svg;
    let without_pixels = svg.split('"').filter(|part| !part.starts_with("data:"));
    without_pixels.for_each(|part| assert_readable(&part));
}

fn assert_readable(text: &impl ToString) {
    let text = text.to_string();
    assert!(!text.contains("NaN"), "{text}");
}
