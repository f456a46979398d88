//! The command line. The only home of clap and the file system.

mod arguments;
mod exports;
mod files;
mod printing;
mod projects;

use ogive::engine::{Engine, Inputs, catalog};
use ogive::error::{Error, Result};
use ogive::import::Limits;
use ogive::job::Unwatched;

use arguments::{AnalysisRun, Arguments, Exports, Task};
use exports::Finished;

pub fn run() -> Result<()> {
    let Arguments { task, exports, threads } = Arguments::parse()?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build_global();
    pool.map_err(|error| Error::Input(format!("The threads cannot be started: {error}.")))?;
    match task {
        Task::Analysis(run) => run_analysis(run, &exports),
        Task::Project(run) => projects::run(&run, &exports),
    }
}

fn run_analysis(run: AnalysisRun, exports: &Exports) -> Result<()> {
    let AnalysisRun { analysis, files, attached, choices, options, details, save, out } = run;
    catalog().check(&options, Some(analysis))?;
    let id = analysis.about.id;

    let sources = files.iter().map(|(path, role)| files::source(path, Some(*role)));
    let named = attached.iter().map(|path| files::attachment(path));
    let inputs = Inputs {
        id: 0,
        sources: sources.collect::<Result<_>>()?,
        choices,
        attached: named.collect::<Result<_>>()?,
    };
    let mut engine = Engine::new(Limits::COMMAND_LINE);
    let reading = engine.read(&inputs, &Unwatched)?;
    printing::reading(&reading);
    let report = engine.run(&inputs, id, &options, &Unwatched)?;
    printing::report(&report);
    let r_bundle = exports.r_bundle(|| engine.r_bundle(&inputs, id, &options, &Unwatched))?;

    let results =
        [Finished { analysis: id, options: options.clone(), report, r_bundle, root: out.clone() }];
    let names = inputs.sources.iter().chain(&inputs.attached).map(|source| source.name.clone());
    let mut folder = exports.folder(&results, &reading, &Vec::from_iter(names))?;
    let looks = (details.iter())
        .map(|gene| Ok((gene, engine.detail(&inputs, id, &options, gene, &Unwatched)?)));
    let looks = looks.collect::<Result<Vec<_>>>()?;
    for (gene, look) in &looks {
        printing::detail(look);
        folder.add_detail(&out, gene, look);
    }
    if let Some((path, with_data)) = save {
        folder.add_file(path, projects::saved(inputs, id, &options, with_data)?);
    }
    folder.write(files.iter().map(|(path, _)| path).chain(&attached))
}
