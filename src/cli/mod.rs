//! The command line. The only home of clap and the file system.

mod arguments;
mod files;
mod printing;

use ogive::engine::{Engine, Inputs, catalog};
use ogive::error::{Error, Result};
use ogive::import::Limits;
use ogive::job::Unwatched;

use arguments::Arguments;
use files::Folder;

pub fn run() -> Result<()> {
    let Arguments { analysis, files, attached, choices, options, details, threads, out } =
        Arguments::parse()?;
    catalog().check(&options, Some(analysis))?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build_global();
    pool.map_err(|error| Error::Input(format!("The threads cannot be started: {error}.")))?;

    let sources = files.iter().map(|(path, role)| files::source(path, Some(*role)));
    let named = attached.iter().map(|path| files::attachment(path));
    let inputs = Inputs {
        id: 0,
        sources: sources.collect::<Result<_>>()?,
        choices,
        attached: named.collect::<Result<_>>()?,
    };
    let mut engine = Engine::new(Limits::COMMAND_LINE);
    printing::reading(&engine.read(&inputs, &Unwatched)?);
    let report = engine.run(&inputs, analysis.about.id, &options, &Unwatched)?;
    printing::report(&report);

    let mut folder = Folder::new(&out);
    folder.add_report(&report);
    let looks = details.iter().map(|gene| {
        Ok((gene, engine.detail(&inputs, analysis.about.id, &options, gene, &Unwatched)?))
    });
    let looks = looks.collect::<Result<Vec<_>>>()?;
    for (gene, look) in &looks {
        printing::detail(look);
        folder.add_detail(gene, look);
    }
    folder.write(files.iter().map(|(path, _)| path).chain(&attached))
}
