//! A small cohort whose ids turn up in every place that they can, and its reports.

use base64::Engine as _;
use ogive::analysis::{Entry, Options};
use ogive::engine::{Engine, Inputs, Report};
use ogive::error::Result;
use ogive::import::{Limits, Role, Source};
use ogive::job::Unwatched;
use ogive::project::report::{self, Finding};
use rand_distr::{Distribution, StandardNormal};
use serde_json::{Value, json};

use crate::support;

pub const SAMPLES: usize = 40;
pub const OUTLIER: usize = 16;

pub struct Cohort {
    pub samples: Vec<String>,
    pub matrix: String,
    pub sheet: String,
    pub sets: String,
}

impl Cohort {
    /// Each patient has two samples. One sample is an outlier, and one has no age.
    pub fn new(sample: impl Fn(usize) -> String, patient: impl Fn(usize) -> String) -> Self {
        let samples: Vec<String> = (0..SAMPLES).map(sample).collect();
        let mut random = support::job().random("cohort", 0);
        let mut matrix = format!("gene,{}\n", samples.join(","));
        for gene in 0..100 {
            matrix += &format!("G{gene}");
            for sample in 0..SAMPLES {
                let noise: f64 = StandardNormal.sample(&mut random);
                let effect = if (40..55).contains(&gene) && sample % 2 == 0 { 2.0 } else { 0.0 };
                let level = if sample == OUTLIER { gene * 3 % 7 } else { gene % 10 };
                matrix += &format!(",{:.3}", 4.0 + f64::from(level) + effect + noise);
            }
            matrix += "\n";
        }
        let mut sheet = String::from("sample,trial_no,group,age,os_months,os_status\n");
        for (s, id) in samples.iter().enumerate() {
            let (group, status) = (["treated", "control"][s % 2], ["alive", "dead", "dead"][s % 3]);
            let age = if s == 5 { String::new() } else { format!("{}.5", 30 + s * 7 % 41) };
            sheet +=
                &format!("{id},{},{group},{age},{},{status}\n", patient(s / 2), 1 + s * 37 % 53);
        }
        let sets = (0..4).map(|set| {
            let members: Vec<String> =
                (0..20).map(|gene| format!("G{}", set * 20 + gene)).collect();
            format!("SET{set}\t\t{}\n", members.join("\t"))
        });
        Self { samples, matrix, sheet, sets: sets.collect() }
    }

    pub fn distinctive() -> Self {
        Self::new(|sample| format!("Qzx-{sample}-k"), |patient| format!("Qzp{patient}"))
    }

    /// A list of genes that options can name, called after a sample.
    pub fn list_name(&self) -> String {
        format!("high{}genes.txt", self.samples[2].to_uppercase())
    }

    pub fn run(&self, analysis: &str, options: &Value) -> Result<Run> {
        let list: String = (40..55).map(|gene| format!("G{gene}\n")).collect();
        let inputs = Inputs {
            id: 0,
            sources: vec![
                Source::from_bytes("matrix.csv", self.matrix.as_bytes(), Some(Role::Expression)),
                Source::from_bytes("sheet.csv", self.sheet.as_bytes(), Some(Role::Samples)),
                Source::from_bytes("sets.gmt", self.sets.as_bytes(), Some(Role::Sets)),
            ],
            choices: Default::default(),
            attached: vec![Source::from_bytes(&self.list_name(), list.as_bytes(), None)],
        };
        let mut options = support::options(options.clone());
        options.insert("scale".into(), "log".into());
        let mut engine = Engine::new(Limits::BROWSER);
        let report = engine.run(&inputs, analysis, &options, &Unwatched)?;
        let samples = engine.read(&inputs, &Unwatched)?.data.unwrap().samples;
        Ok(Run { analysis: analysis.into(), options, report, samples, files: [self.list_name()] })
    }

    /// Few repeats, an excluded sample, and a value for each option that has no default.
    pub fn quick_options(&self, entry: &Entry) -> Value {
        let mut options = support::quick_options(entry, &[self.list_name()]);
        options.insert("exclude".into(), json!([self.samples[3]]));
        if entry.options.iter().any(|spec| spec.name == "group") {
            options.insert("group".into(), "group".into());
        }
        options.into()
    }
}

pub struct Run {
    pub analysis: String,
    pub options: Options,
    pub report: Report,
    samples: ogive::data::Table,
    files: [String; 1],
}

impl Run {
    pub fn html(&self, with_ids: bool) -> String {
        self.html_of(Finding::new(&self.analysis, &self.options, &self.report), with_ids)
    }

    pub fn html_of(&self, finding: Finding, with_ids: bool) -> String {
        let cohort = report::Cohort { samples: Some(&self.samples), files: &self.files };
        report::write(vec![finding], cohort, with_ids).unwrap()
    }
}

/// The report without its images, and the SVG of each without the pixels that it embeds.
pub fn opened(html: &str) -> (String, Vec<String>) {
    fn cut<'a>(text: &'a str, opening: &str) -> (String, Vec<&'a str>) {
        let mut pieces = text.split(opening);
        let mut kept = pieces.next().unwrap().to_owned();
        let taken = pieces.map(|piece| {
            let (data, rest) = piece.split_once('"').unwrap();
            kept += &format!("\"{rest}");
            data
        });
        let taken = taken.collect();
        (kept, taken)
    }
    let (text, images) = cut(html, "data:image/svg+xml;base64,");
    let svg = |image: &&str| {
        let bytes = base64::engine::general_purpose::STANDARD.decode(image).unwrap();
        cut(&String::from_utf8(bytes).unwrap(), "data:image/png;base64,").0
    };
    (text, images.iter().map(svg).collect())
}

/// All that a reader could find in a report.
pub fn legible(html: &str) -> String {
    let (text, images) = opened(html);
    text + &images.concat()
}
