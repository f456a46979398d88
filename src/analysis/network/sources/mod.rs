//! The nodes and links of a network: from an edge file, or from co-expression.

mod coexpression;
mod known_links;

use super::GeneNetwork;
use super::edge_file::EdgeFile;
use crate::analysis::Context;
use crate::data::{Notice, words};
use crate::error::{Result, refuse};
use crate::import::{read_gene_list, read_table};
use crate::job::Job;
use crate::library::{Finder, Found};
use crate::stats::network::{Link, strongest_first};

const MOST_GENES: usize = 5000;
const MOST_LINKS: usize = 200_000;

pub struct Network {
    pub names: Vec<String>,
    /// How many of the first `names` were asked for. The rest are partners from the edge file.
    pub listed: usize,
    /// What the `listed` are: a whole edge file may hold more than genes.
    pub noun: &'static str,
    /// The strongest first.
    pub links: Vec<Link>,
    /// What a link's score is, if links have one.
    pub score: Option<&'static str>,
    /// Follows "linked" in a sentence.
    pub linked_by: String,
    pub methods: String,
    pub notices: Vec<Notice>,
}

impl GeneNetwork {
    pub(super) fn network(&self, context: &Context, job: &Job) -> Result<Network> {
        let mut genes: Vec<String> = self.genes.iter().map(|gene| gene.0.clone()).collect();
        let (mut notices, reading) = (Vec::new(), job.part(0.0));
        if let Some(name) = &self.gene_file {
            let list = read_gene_list(context.file(name)?, &context.limits, &reading)?;
            genes.extend(list.content);
            notices.extend(list.notices);
        }
        let expression = context.prepared.as_ref().map(|data| &data.expression);
        let mut network = match (&self.edges, expression) {
            (Some(name), _) => {
                let source = context.file(name)?;
                let table = read_table(source, &context.limits, job)?;
                notices.extend(table.notices);
                let file =
                    EdgeFile::new(&source.name, table.content, &self.edge_columns, self.min_score)?;
                self.known_links(file, &genes, expression, &reading)?
            }
            (None, Some(expression)) => self.coexpression(expression, &genes, job)?,
            (None, None) => refuse!(
                "A network needs links. Choose an edge file, or load an expression matrix to link \
                 genes by co-expression."
            ),
        };
        network.notices.splice(..0, notices);
        network.links = strongest_first(&network.links);
        if network.links.len() >= MOST_LINKS {
            network.links.truncate(MOST_LINKS);
            network.notices.push(Notice::warning(format!(
                "Only the {} strongest links are used. Raise the weakest link, or use fewer genes.",
                words::count(MOST_LINKS)
            )));
        }
        Ok(network)
    }
}

fn rows_of(finder: &Finder, gene: &str) -> Vec<usize> {
    match finder.find(gene) {
        Found::Rows(rows) => rows,
        Found::Ambiguous(_) | Found::Nothing => Vec::new(),
    }
}

/// In rising order, so that the order of the list has no bearing on the result.
fn find_all(
    genes: &[String],
    place: &str,
    notices: &mut Vec<Notice>,
    find: &dyn Fn(&str) -> Vec<usize>,
) -> Result<Vec<usize>> {
    let (mut found, mut unknown) = (Vec::new(), Vec::new());
    for gene in genes {
        let rows = find(gene);
        if rows.is_empty() {
            unknown.push(gene);
        }
        found.extend(rows);
    }
    found.sort_unstable();
    found.dedup();
    if found.is_empty() {
        refuse!(
            "None of the genes ({}) is in {place}. Check that both are of one species and use ids \
             that can be matched.",
            words::list(genes, "and")
        );
    }
    if found.len() > MOST_GENES {
        let (count, most) = (words::count(found.len()), words::count(MOST_GENES));
        refuse!("The list has {count} genes, and a network can have {most}. Use a shorter list.");
    }
    if !unknown.is_empty() {
        let text =
            format!("Not in {place}, and left out: {}.", words::counted(unknown.len(), "gene"));
        notices.push(Notice::warning(text).listing(unknown));
    }
    Ok(found)
}
