//! `ogive run`, and the project that any other command can save.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use ogive::analysis::Options;
use ogive::engine::{Engine, Inputs, catalog};
use ogive::error::{Error, Result};
use ogive::import::{Limits, Source};
use ogive::job::Unwatched;
use ogive::project::{self, NamedFile, Project, Step};

use super::arguments::{Exports, ProjectRun};
use super::exports::Finished;
use super::{files, printing};

pub fn run(ProjectRun { path, data, out }: &ProjectRun, exports: &Exports) -> Result<()> {
    let name = files::source(path, None)?.name;
    let file = File::open(path).map_err(|error| files::unreadable(path, error))?;
    let (project, contents) =
        project::open::<Vec<u8>>(&name, BufReader::new(file), &Limits::COMMAND_LINE)?;
    let steps = project.analyses.iter().filter(|step| step.run).count();
    if steps == 0 {
        return Err(Error::Input(format!("{name} has no analysis to run. Run one, and save it.")));
    }

    // Only the last part of a name counts, so that a project cannot reach into other folders.
    let folder = data.as_deref().or(path.parent()).unwrap_or(Path::new(""));
    let on_disk =
        |file: &NamedFile| folder.join(Path::new(&file.name).file_name().unwrap_or_default());
    let paths: Vec<PathBuf> = project.all_files().map(on_disk).collect();
    let mut sources = project.all_files().enumerate().map(|(position, file)| {
        match contents.get(position).filter(|_| data.is_none()) {
            Some(bytes) => Ok(Source::from_bytes(&file.name, bytes, file.role)),
            None => match files::source(&paths[position], file.role) {
                Ok(source) => Ok(Source { name: file.name.clone(), ..source }),
                Err(error) => Err(Error::Input(format!(
                    "{error} {name} needs this file: put it there, or name its folder with --data."
                ))),
            },
        }
    });
    let mut inputs = Inputs {
        id: 0,
        sources: sources.by_ref().take(project.files.len()).collect::<Result<_>>()?,
        choices: project.choices.clone(),
        attached: Vec::new(),
    };

    let mut engine = Engine::new(Limits::COMMAND_LINE);
    let reading = engine.read(&inputs, &Unwatched)?;
    printing::reading(&reading);
    let mut results = Vec::new();
    for step in &project.analyses {
        let attached: Vec<_> = sources.by_ref().take(step.attached.len()).collect();
        if step.run {
            inputs.attached = attached.into_iter().collect::<Result<_>>()?;
            let (analysis, options) = (step.analysis.as_str(), project.options_of(step));
            let report = engine.run(&inputs, analysis, &options, &Unwatched)?;
            printing::report(&report);
            let r_bundle =
                exports.r_bundle(|| engine.r_bundle(&inputs, analysis, &options, &Unwatched))?;
            let root = if steps == 1 { out.clone() } else { out.join(analysis) };
            results.push(Finished { analysis, options, report, r_bundle, root });
        }
    }
    let names: Vec<String> = project.all_files().map(|file| file.name.clone()).collect();
    exports.folder(&results, &reading, &names)?.write(paths.iter().chain([path]))
}

/// The saved file for one run of the command.
pub fn saved(
    inputs: Inputs,
    analysis: &str,
    options: &Options,
    with_data: bool,
) -> Result<Vec<u8>> {
    let named = |sources: &[Source]| {
        let named = |source: &Source| NamedFile {
            name: source.name.clone(),
            size: source.size,
            role: source.role,
        };
        sources.iter().map(named).collect()
    };
    let is_shared = |name: &str| catalog().options_of(None).iter().any(|spec| spec.name == name);
    let (shared, options) = options.clone().into_iter().partition(|(name, _)| is_shared(name));
    let step =
        Step { analysis: analysis.into(), options, attached: named(&inputs.attached), run: true };
    let project = Project {
        holds_data: with_data,
        files: named(&inputs.sources),
        choices: inputs.choices,
        shared,
        analyses: vec![step],
    };
    let contents: Vec<Source> = inputs.sources.into_iter().chain(inputs.attached).collect();
    let mut bytes = Vec::new();
    project::save(project, &contents, &mut bytes)?;
    Ok(bytes)
}
