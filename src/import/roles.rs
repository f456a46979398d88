//! Opens each file and works out what it is for.

use foldhash::HashSet;

use super::matrix::Format;
use super::review::{Decision, Reviewer};
use super::samples::{self, loose_id};
use super::text::{Document, Header, Row, cell};
use super::{Limits, Role, Source, names};
use crate::data::Notice;
use crate::error::{Error, Result};
use crate::job::Job;

const ROLES: [(Role, &str, &str); 4] = [
    (Role::Expression, "expression", "Expression values"),
    (Role::Samples, "samples", "Sample sheet"),
    (Role::Sets, "sets", "Gene sets"),
    (Role::Ranks, "ranks", "Gene ranking"),
];

/// A file that is used.
pub struct Input<'a> {
    /// Its index among the sources.
    pub source: usize,
    pub role: Role,
    /// Whether the role is the user's, and not a guess.
    pub is_given: bool,
    /// The one in use is first.
    pub documents: Vec<Document<'a>>,
}

impl<'a> Input<'a> {
    pub fn document(&self) -> &Document<'a> {
        &self.documents[0]
    }
}

pub fn assign<'a>(
    sources: &'a [Source],
    files: &[String],
    limits: &'a Limits,
    reviewer: &mut Reviewer,
    job: &Job,
) -> Result<Vec<Input<'a>>> {
    let mut opened = Vec::new();
    for (source, file) in sources.iter().zip(files) {
        job.advance(0.0)?;
        opened.push(match Document::open(source, file, limits, job) {
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            documents => documents,
        });
    }
    let guesses = guess_all(sources, &opened);

    let (mut inputs, mut problems) = (Vec::new(), Vec::new());
    for (source, documents) in opened.into_iter().enumerate() {
        let decision = Decision::on_file("role", &files[source], "What is this file?");
        let is_given = sources[source].role.is_some() || reviewer.choice(&decision.key).is_some();
        let decision = ROLES.iter().fold(decision, |decision, role| decision.or(role.1, role.2));
        let guess = ROLES.iter().find(|role| Some(role.0) == guesses[source]);
        let decision =
            decision.or("none", "Not used").guess(Some(guess.map_or("none", |role| role.1)));
        let chosen = reviewer.decide(decision)?;
        let role = ROLES.iter().find(|role| Some(role.1) == chosen.as_deref()).map(|role| role.0);
        reviewer.summary(source).role = role;
        match (documents, role) {
            (Ok(documents), Some(role)) => inputs.push(Input { source, role, is_given, documents }),
            (Err(problem), _) if role.is_some() || !is_given => problems.push((problem, is_given)),
            _ => reviewer.summary(source).description = "Not used".into(),
        }
    }
    // A stray file among many is passed over, but not one that may have been the matrix.
    let has_matrix = inputs.iter().any(|input| input.role == Role::Expression);
    for (problem, is_given) in problems {
        if is_given || !has_matrix {
            return Err(problem);
        }
        reviewer.note(Notice::warning(problem.to_string()));
    }
    for input in inputs.iter_mut().filter(|input| input.documents.len() > 1) {
        choose_sheet(input, reviewer)?;
    }
    Ok(inputs)
}

/// A file that comes by itself, for a known purpose.
pub fn open_as<'a>(
    source: &'a Source,
    role: Role,
    limits: &'a Limits,
    reviewer: &mut Reviewer,
    job: &Job,
) -> Result<Input<'a>> {
    let documents = Document::open(source, &source.name, limits, job)?;
    let mut input = Input { source: 0, role, is_given: true, documents };
    choose_sheet(&mut input, reviewer)?;
    Ok(input)
}

/// Puts the sheet to use first. A sample sheet is chosen later, by the samples that it matches.
fn choose_sheet(input: &mut Input, reviewer: &mut Reviewer) -> Result<()> {
    let fitting = || input.documents.iter().filter(|sheet| guess(sheet) == input.role);
    // A sheet of notes may look like anything, but is short.
    let best = fitting().rev().max_by_key(|sheet| sheet.head.rows.len().min(20));
    let mut chosen = best.unwrap_or(input.document()).sheet.clone();
    if input.role != Role::Samples {
        let decision =
            Decision::on_file("sheet", &input.document().file, "Which sheet should be read?")
                .among(input.documents.iter().flat_map(|document| &document.sheet));
        if fitting().count() > 1 && reviewer.choice(&decision.key).is_none() {
            let text = format!(
                "Several sheets could be meant, and only {} is read",
                best.map_or("", Document::name)
            );
            let sheets = fitting().flat_map(|sheet| sheet.sheet.clone()).collect();
            reviewer.list(Notice::warning, &text, "candidate", sheets);
        }
        chosen = reviewer.decide(decision.guess(chosen.as_deref()))?;
    }
    let index = input.documents.iter().position(|document| document.sheet == chosen);
    input.documents[..=index.unwrap_or(0)].rotate_right(1);
    Ok(())
}

fn guess_all(sources: &[Source], opened: &[Result<Vec<Document>>]) -> Vec<Option<Role>> {
    let documents = |source: usize| opened[source].as_deref().unwrap_or_default();
    let own_guess = |source: usize| {
        let roles: Vec<Role> = documents(source).iter().map(guess).collect();
        let best = ROLES.iter().map(|role| role.0).find(|role| roles.contains(role));
        sources[source].role.or(best)
    };
    let mut roles: Vec<Option<Role>> = (0..sources.len()).map(own_guess).collect();
    let matrices = (0..sources.len()).filter(|&source| roles[source] == Some(Role::Expression));
    let main =
        matrices.max_by_key(|&source| (sources[source].role.is_some(), sources[source].size));
    let Some((main, matrix)) = main.and_then(|main| Some((main, documents(main).first()?))) else {
        // Alone, a series without a table is a matrix that is refused with the reason.
        for (source, role) in roles.iter_mut().enumerate() {
            if documents(source).iter().any(|document| Format::of(&document.head) == Format::Geo) {
                *role = sources[source].role.or(Some(Role::Expression));
            }
        }
        return roles;
    };
    for (source, role) in roles.iter_mut().enumerate() {
        if let ([other], None) = (documents(source), sources[source].role)
            && source != main
            && *role != Some(Role::Sets)
            && describes_samples_of(other, matrix)
        {
            *role = Some(Role::Samples);
        }
    }
    roles
}

/// Whether the rows of `table` are the samples of `matrix`, in whichever direction those run.
fn describes_samples_of(table: &Document, matrix: &Document) -> bool {
    let (own, other) = (Header::find(&table.head), Header::find(&matrix.head));
    let ids = || table.head.rows_from(own.body).map(|row| loose_id(row.cell(0)));
    let are_among =
        |known: HashSet<String>| 4 * ids().filter(|id| known.contains(id)).count() > ids().count();
    let is_narrow = 10 * own.names.len() < other.names.len() && names::is_sample_id(own.name(0));
    are_among(other.names.iter().map(|name| loose_id(name)).collect())
        || (is_narrow
            && are_among(matrix.head.rows.iter().map(|row| loose_id(row.cell(0))).collect()))
}

/// The role that a document suggests by itself.
fn guess(document: &Document) -> Role {
    let head = &document.head;
    let has_link = |row: &Row| row.cell(1).starts_with("http");
    if ["gmt", "gmx", "grp"].iter().any(|extension| document.has_extension(extension))
        || head.rows.iter().all(has_link)
    {
        return Role::Sets;
    }
    if document.has_extension("rnk") {
        return Role::Ranks;
    }
    if samples::is_cls(document) {
        return Role::Samples;
    }
    match Format::of(head) {
        Format::Geo if head.rows_from(0).count() < 2 => return Role::Samples,
        Format::Plain | Format::Htseq => {}
        _ => return Role::Expression,
    }

    let header = Header::find(head);
    if head.rows_from(header.body).next().is_none() && names::is_gene_id(header.name(0)) {
        return Role::Expression;
    }
    let width = header.width(head);
    let cells = |column| head.rows_from(header.body).map(move |row| row.cell(column));
    let numeric: Vec<&str> = (1..width)
        .filter(|&column| cell::are_numbers(cells(column)) == Some(true))
        .map(|column| header.name(column))
        .collect();
    let values = numeric.iter().filter(|name| !names::is_gene_annotation(name)).count();
    let clinical = numeric.iter().filter(|name| names::is_clinical(name)).count();
    let mostly =
        |test: fn(&str) -> bool| 2 * cells(0).filter(|id| test(id)).count() > cells(0).count();
    let has_sample_rows = mostly(names::looks_like_sample)
        || (names::is_sample_id(header.name(0))
            && !numeric.iter().any(|name| names::looks_like_sample(name))
            && !cells(0).any(names::looks_like_gene)
            && head.rows.len() < 100);
    let has_statistic = numeric.iter().any(|name| names::statistic_preference(name).is_some());
    let is_signed = width == 2 && cells(1).any(|cell| cell.starts_with('-'));

    if !has_sample_rows && ((has_statistic && values < 3) || (is_signed && values == 1)) {
        Role::Ranks
    } else if values == 0
        || (4 * clinical >= values && !names::is_gene_id(header.name(0)))
        || (has_sample_rows
            && values < 20
            && !numeric.iter().any(|name| names::looks_like_gene(name)))
    {
        Role::Samples
    } else {
        Role::Expression
    }
}
