//! Flags, derived from the catalog.
//!
//! Values stay text here. The engine checks them, so its messages are the same as in the page.

use std::path::{Path, PathBuf};

use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use ogive::analysis::{Entry, OptionKind, OptionSpec, Options, find};
use ogive::data::option::Names;
use ogive::engine::catalog;
use ogive::error::Result;
use ogive::import::{Choices, Role};
use serde_json::Value;

const FILE_FLAGS: [(&str, Role, &str); 2] = [
    ("expression", Role::Expression, "The expression matrix, or one file for each sample"),
    ("samples", Role::Samples, "The sample sheet; several are joined"),
];

const RUN: &str = "run";

pub struct Arguments {
    pub task: Task,
    pub exports: Exports,
    /// 0 stands for one for each core.
    pub threads: usize,
}

/// What to write beside the usual files.
pub struct Exports {
    pub report: Option<PathBuf>,
    /// The report may name samples.
    pub sample_ids: bool,
    pub xlsx: bool,
    pub r_script: bool,
}

pub enum Task {
    Analysis(AnalysisRun),
    Project(ProjectRun),
}

pub struct ProjectRun {
    pub path: PathBuf,
    /// The folder of the files, in place of any that the project holds.
    pub data: Option<PathBuf>,
    pub out: PathBuf,
}

pub struct AnalysisRun {
    pub analysis: &'static Entry,
    pub files: Vec<(PathBuf, Role)>,
    /// The files that options name.
    pub attached: Vec<PathBuf>,
    pub choices: Choices,
    pub options: Options,
    /// The genes to take a closer look at.
    pub details: Vec<String>,
    /// Where to save the run as a project, and whether with its data.
    pub save: Option<(PathBuf, bool)>,
    pub out: PathBuf,
}

impl Arguments {
    pub fn parse() -> Result<Self> {
        let (id, matches) = command().get_matches().remove_subcommand().expect("it is required");
        let task = match id.as_str() {
            RUN => Task::Project(ProjectRun {
                path: required_path(&matches, "project"),
                data: matches.get_one("data").cloned(),
                out: required_path(&matches, "out"),
            }),
            id => Task::Analysis(AnalysisRun::of(find(id)?, &matches)),
        };
        let threads = matches.get_one::<u16>("threads").map_or(0, |&threads| threads.into());
        let exports = Exports {
            report: matches.get_one("report").cloned(),
            sample_ids: matches.get_flag("sample-ids"),
            xlsx: matches.get_flag("xlsx"),
            r_script: matches.get_flag("r-script"),
        };
        Ok(Self { task, exports, threads })
    }
}

impl AnalysisRun {
    fn of(analysis: &'static Entry, matches: &ArgMatches) -> Self {
        let files = FILE_FLAGS.iter().flat_map(|&(flag, role, _)| {
            all::<PathBuf>(matches, flag).into_iter().map(move |path| (path, role))
        });
        let options = catalog().options_of(Some(analysis)).into_iter().filter_map(|spec| {
            let values = all::<String>(matches, &spec.name);
            let first = Value::from(values.first()?.as_str());
            Some((spec.name.clone(), if spec.list { values.into() } else { first }))
        });
        let attached = analysis.options.iter().flat_map(|spec| {
            let values = all::<String>(matches, &spec.name);
            values.into_iter().filter(|value| names_file(spec, value)).map(PathBuf::from)
        });
        let save = matches.get_one("save").cloned();
        Self {
            attached: attached.collect(),
            analysis,
            files: files.collect(),
            choices: all(matches, "choose").into_iter().collect(),
            options: options.collect(),
            details: all(matches, "detail"),
            save: save.map(|path| (path, matches.get_flag("with-data"))),
            out: required_path(matches, "out"),
        }
    }
}

fn required_path(matches: &ArgMatches, id: &str) -> PathBuf {
    matches.get_one(id).cloned().expect("it is required")
}

fn names_file(spec: &OptionSpec, value: &str) -> bool {
    match spec.kind {
        OptionKind::Text { names: Some(Names::File) } => {
            spec.built_in.iter().all(|choice| !choice.value.eq_ignore_ascii_case(value))
        }
        OptionKind::Text { names: Some(Names::Gene) } => spec.list && Path::new(value).is_file(),
        _ => false,
    }
}

fn all<T: Clone + Send + Sync + 'static>(matches: &ArgMatches, id: &str) -> Vec<T> {
    matches.get_many(id).into_iter().flatten().cloned().collect()
}

fn command() -> Command {
    Command::new("ogive")
        .version(catalog().version)
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .subcommand_required(true)
        .arg_required_else_help(true)
        // So that an unknown analysis gets the engine's message.
        .allow_external_subcommands(true)
        .subcommand_value_name("ANALYSIS")
        .subcommand_help_heading("Analyses")
        .subcommands(catalog().analyses.iter().map(subcommand))
        .subcommand(project_command())
}

fn named(name: &'static str, value: &'static str) -> Arg {
    Arg::new(name).long(name).value_name(value)
}

fn path(name: &'static str, value: &'static str, help: &'static str) -> Arg {
    named(name, value).help(help).value_parser(value_parser!(PathBuf))
}

fn out() -> Arg {
    path("out", "DIR", "The folder for the results").required(true)
}

fn switch(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).help(help).action(ArgAction::SetTrue)
}

fn exports() -> [Arg; 4] {
    [
        path("report", "FILE", "Also writes a report, as one HTML file without sample ids"),
        switch("sample-ids", "Keeps sample and patient ids in the report").requires("report"),
        switch("xlsx", "Also writes results.xlsx, with a sheet for each table"),
        switch("r-script", "Also writes r/script.R, which repeats the run in R, with its data"),
    ]
}

fn threads() -> Arg {
    (named("threads", "N").value_parser(value_parser!(u16).range(1..=1024)))
        .help("The number of threads [default: one for each core]")
}

fn project_command() -> Command {
    let data = "The folder with the project's files [default: those it holds, or else its folder]";
    Command::new(RUN)
        .about("Runs every analysis of a saved project")
        .arg(path("project", "PROJECT", "The saved project").long(None).required(true))
        .args([path("data", "DIR", data), out()])
        .args(exports())
        .arg(threads())
}

fn subcommand(entry: &Entry) -> Command {
    let files = FILE_FLAGS.map(|(name, role, help)| {
        path(name, "FILE", help)
            .num_args(1..)
            .action(ArgAction::Append)
            .required(role == Role::Expression && entry.needs_expression)
    });
    let specs = catalog().options_of(Some(entry));
    let (own, shared) = specs.split_at(entry.options.len());
    Command::new(entry.about.id)
        .about(entry.about.question)
        .long_about(format!("{}\n\n{}", entry.about.question, entry.about.explanation))
        .next_help_heading("Files")
        .args(files)
        .arg(out())
        .args(exports())
        .arg(path("save", "FILE", "Also saves the run as a project, which the page opens"))
        .arg(switch("with-data", "Puts the input files into the saved project").requires("save"))
        .arg(
            (named("choose", "KEY=VALUE").action(ArgAction::Append).value_parser(choice))
                .help("Answers a question about the files, or changes a guess"),
        )
        .next_help_heading("Analysis")
        .args(own.iter().map(|spec| flag(spec)))
        .arg(
            (named("detail", "GENES").action(ArgAction::Append).value_delimiter(','))
                .help("Also writes the closer look at these genes"),
        )
        .next_help_heading("Shared by all analyses")
        .args(shared.iter().map(|spec| flag(spec)))
        .arg(threads())
}

fn flag(spec: &OptionSpec) -> Arg {
    let default = match &spec.default {
        Value::String(text) if !text.is_empty() => format!(" [default: {text}]"),
        value @ (Value::Number(_) | Value::Bool(true)) => format!(" [default: {value}]"),
        _ => String::new(),
    };
    let help = format!("{}{default}", spec.help);
    let flag = Arg::new(&spec.name).long(spec.name.replace('_', "-")).help(&help);
    let flag = match &spec.kind {
        OptionKind::Switch => flag.value_name("BOOL").num_args(0..=1).default_missing_value("true"),
        OptionKind::Number { .. } => flag.value_name("N").allow_negative_numbers(true),
        OptionKind::Text { names: Some(Names::File) } => {
            let built_in = spec.built_in.iter().map(|choice| format!("|{}", choice.value));
            flag.value_name(format!("FILE{}", built_in.collect::<String>()))
        }
        OptionKind::Text { .. } => flag.value_name(if spec.list { "NAMES" } else { "NAME" }),
        OptionKind::Choice { choices } => {
            let values: Vec<&str> = choices.iter().map(|choice| choice.value.as_str()).collect();
            let lines =
                choices.iter().map(|choice| format!("\n- {}: {}", choice.value, choice.help));
            flag.value_name(values.join("|")).long_help(help + &lines.collect::<String>())
        }
    };
    if spec.list { flag.action(ArgAction::Append).value_delimiter(',') } else { flag }
}

fn choice(text: &str) -> std::result::Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write it as KEY=VALUE")?;
    Ok((key.into(), value.into()))
}
