//! Saved projects: what goes in comes out, and anything else gets a reason.

mod support;

use std::io::{Cursor, Write};

use ogive::engine::{Engine, Inputs};
use ogive::error::Result;
use ogive::import::{Limits, Source};
use ogive::job::{Random, Unwatched};
use ogive::project::{Project, open, save};
use rand::seq::IndexedRandom;
use serde_json::{Value, json};
use support::fuzz::{mutate_text, try_cases};
use zip::write::SimpleFileOptions;

const MATRIX: &[u8] = b"gene,a,b,c,d\ng1,1.5,2,3,9\ng2,4,5,6,2\n";
const LIST: &[u8] = b"g1\ng2\n";

fn recipe(holds_data: bool) -> Value {
    json!({
        "holds_data": holds_data,
        "files": [{ "name": "m.csv", "size": MATRIX.len(), "role": null }],
        "choices": {},
        "shared": { "scale": "log" },
        "analyses": [{
            "analysis": "heatmap",
            "options": { "genes": ["m.csv"] },
            "attached": [{ "name": "m.csv", "size": LIST.len(), "role": null }],
            "run": true,
        }],
    })
}

fn saved(holds_data: bool) -> Vec<u8> {
    let contents = [MATRIX, LIST].map(|bytes| Source::from_bytes("m.csv", bytes, None));
    let mut file = Vec::new();
    save(serde_json::from_value(recipe(holds_data)).unwrap(), &contents, &mut file).unwrap();
    file
}

fn opened(file: &[u8]) -> Result<(Project, Vec<Vec<u8>>)> {
    open("p.ogive", Cursor::new(file), &Limits::BROWSER)
}

/// A saved recipe with these fields changed.
fn edited(changes: Value) -> Value {
    let mut edited = recipe(true);
    edited["format"] = 1.into();
    edited["ogive"] = "7.0.0".into();
    edited.as_object_mut().unwrap().extend(support::options(changes));
    edited
}

fn archive_of(recipe: &str) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::DEFAULT.compression_method(zip::CompressionMethod::Stored);
    for (name, bytes) in [("project.json", recipe.as_bytes()), ("data/1", MATRIX), ("data/2", LIST)]
    {
        archive.start_file(name, stored).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn refusal(changes: Value) -> String {
    opened(&archive_of(&edited(changes).to_string())).unwrap_err().to_string()
}

fn inputs_of<'a>(project: &Project, contents: &'a [Vec<u8>]) -> Inputs<'a> {
    let files = project.all_files().zip(contents);
    let mut sources: Vec<Source> =
        files.map(|(file, bytes)| Source::from_bytes(&file.name, bytes, file.role)).collect();
    let attached = sources.split_off(project.files.len().min(sources.len()));
    Inputs { id: 0, sources, choices: project.choices.clone(), attached }
}

#[test]
fn data_is_saved_only_when_asked_for_and_namesakes_stay_apart() {
    let (project, contents) = opened(&saved(true)).unwrap();
    assert!(project.holds_data);
    assert_eq!(contents, [MATRIX, LIST]);

    let without = saved(false);
    assert!(!opened(&without).unwrap().0.holds_data);
    let archive = zip::ZipArchive::new(Cursor::new(without)).unwrap();
    assert_eq!(archive.len(), 1);
}

#[test]
fn defaults_and_the_seed_are_written_out() {
    let (project, _) = opened(&saved(false)).unwrap();
    let options = project.options_of(&project.analyses[0]);
    assert_eq!(
        [&options["seed"], &options["top"], &options["scale"]],
        [&json!(1), &json!(50), &json!("log")]
    );
}

#[test]
fn a_damaged_file_is_refused_or_opens_unchanged() {
    let file = saved(true);
    let whole = opened(&file).unwrap();
    for position in 0..file.len() {
        assert!(opened(&file[..position]).is_err());
        let mut flipped = file.clone();
        flipped[position] ^= 1 << (position % 8);
        match opened(&flipped) {
            Ok(project) => assert!(project == whole, "byte {position}"),
            Err(error) => assert!(error.to_string().starts_with("p.ogive is damaged"), "{error}"),
        }
    }
}

#[test]
fn a_newer_or_oversized_project_is_refused_with_the_reason() {
    assert!(refusal(json!({ "format": 2, "files": 0 })).contains("saved by Ogive 7.0.0"));
    assert!(refusal(json!({ "shared": { "new": 1 } })).contains("saved by Ogive 7.0.0"));
    let sized = |size: u64| json!({ "files": [{ "name": "m.csv", "size": size }] });
    assert!(refusal(sized(u64::MAX)).contains("command line"));
    assert!(refusal(sized(5)).contains("too long"));
    assert!(refusal(sized(500)).contains("cut short"));
}

/// The checksum stops a damaged archive, so these are sound archives with a damaged recipe.
#[test]
fn an_edited_recipe_is_refused_or_opens_runs_and_saves() {
    let places = [
        "/format",
        "/ogive",
        "/holds_data",
        "/files",
        "/files/0/name",
        "/files/0/size",
        "/files/0/role",
        "/choices",
        "/shared",
        "/shared/scale",
        "/analyses/0",
        "/analyses/0/analysis",
        "/analyses/0/options",
        "/analyses/0/options/genes",
        "/analyses/0/attached",
    ];
    let misfits = json!([
        null, false, 0, -1, 1.5, u64::MAX, "", "pca", "samples", "../x", [], [[]], {},
        { "top": 1e300 }, { "seed": "x" }, { "role:m.csv": "sets" }, { "": "" },
    ]);
    let make = |random: &mut Random| {
        let mut recipe = edited(json!({}));
        let misfit = misfits.as_array().unwrap().choose(random).unwrap();
        *recipe.pointer_mut(places.choose(random).unwrap()).unwrap() = misfit.clone();
        let damaged = mutate_text(&edited(json!({})).to_string(), random);
        [recipe.to_string(), damaged]
    };
    try_cases(600, make, |texts| {
        let projects = Vec::from_iter(texts.iter().flat_map(|text| opened(&archive_of(text))));
        let is_accepted = !projects.is_empty();
        for (project, contents) in projects {
            let (inputs, mut engine) =
                (inputs_of(&project, &contents), Engine::new(Limits::BROWSER));
            for step in &project.analyses {
                let options = project.options_of(step);
                if let Err(error) = engine.run(&inputs, &step.analysis, &options, &Unwatched) {
                    assert!(error.to_string().ends_with('.'), "{error}");
                }
            }
            let mut file = Vec::new();
            let sources = Vec::from_iter(inputs.sources.into_iter().chain(inputs.attached));
            save(project, &sources, &mut file).unwrap();
            assert_eq!(opened(&file).unwrap().1, contents);
        }
        is_accepted
    });
}

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// Never replace this fixture: a later format adds one of its own.
#[test]
fn a_project_of_format_1_opens_and_gives_the_results_that_it_gave() {
    let (project, contents) = opened(&fixture("format-1.ogive")).unwrap();
    let inputs = inputs_of(&project, &contents);

    let expected: Value = serde_json::from_slice(&fixture("format-1.json")).unwrap();
    assert_eq!(project.analyses.len(), expected.as_object().unwrap().len());
    let mut engine = Engine::new(Limits::BROWSER);
    for step in &project.analyses {
        let report = engine.run(&inputs, &step.analysis, &project.options_of(step), &Unwatched);
        let report = report.unwrap();
        for (column, numbers) in expected[&step.analysis].as_object().unwrap() {
            let values = report.tables[0].column(column).unwrap();
            for (row, number) in numbers.as_array().unwrap().iter().enumerate() {
                let number = number.as_f64().unwrap();
                let error = (values.number(row) - number).abs();
                assert!(error <= 1e-6 * number.abs(), "{} {column} {row}", step.analysis);
            }
        }
    }
}
