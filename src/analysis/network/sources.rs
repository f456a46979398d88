//! The nodes and links of a network: from an edge file, or from co-expression.

use std::cmp::Reverse;

use super::edge_file::EdgeFile;
use super::{Correlation, GeneNetwork};
use crate::analysis::Context;
use crate::analysis::parts::annotation::pick;
use crate::data::{Expression, Notice, words};
use crate::error::{Result, refuse};
use crate::import::{read_gene_list, read_table};
use crate::job::Job;
use crate::library::{Finder, Found};
use crate::math::Matrix;
use crate::stats::network::{Coexpression, FDR, Link};
use crate::stats::spread::{Spread, most_variable};

const MOST_GENES: usize = 5000;
const MOST_LINKS: usize = 200_000;
/// An edge file with up to this many names was made for a list, and is not a whole database.
const SMALL_FILE: usize = 500;
const USUAL_PARTNERS: usize = 30;
const USUAL_CORRELATION: f64 = 0.5;
const FEWEST_SAMPLES: usize = 4;
const FEWEST_TO_RANK: usize = 12;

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
        let size = |link: &Link| link.score.abs();
        network
            .links
            .sort_unstable_by(|a, b| size(b).total_cmp(&size(a)).then(a.ends.cmp(&b.ends)));
        if network.links.len() >= MOST_LINKS {
            network.links.truncate(MOST_LINKS);
            network.notices.push(Notice::warning(format!(
                "Only the {} strongest links are used. Raise the weakest link, or use fewer genes.",
                words::count(MOST_LINKS)
            )));
        }
        Ok(network)
    }

    fn coexpression(
        &self,
        expression: &Expression,
        genes: &[String],
        job: &Job,
    ) -> Result<Network> {
        let (values, samples) = (&expression.values, expression.samples.len());
        let least = self.min_score.unwrap_or(USUAL_CORRELATION);
        if samples < FEWEST_SAMPLES {
            refuse!(
                "Co-expression needs at least {FEWEST_SAMPLES} samples. Choose an edge file instead."
            );
        }
        if least > 1.0 {
            refuse!("No correlation is above 1, so the weakest link cannot be {least}. Lower it.");
        }
        let mut spreads = Spread::of_rows(values, &job.part(0.05))?;
        for (row, spread) in spreads.iter_mut().enumerate() {
            let missing = values.row(row).iter().filter(|value| value.is_nan()).count();
            if 3 * missing > samples || !spread.standard_deviation.is_finite() {
                *spread = Spread::default();
            }
        }
        let mut notices = Vec::new();
        let mut rows = most_variable(&spreads, Some(self.top));
        if !genes.is_empty() {
            let finder = Finder::new(&expression.genes);
            rows = find_all(genes, "the expression data", &mut notices, |gene| {
                rows_of(&finder, gene)
            })?;
            let unusable: Vec<usize> = rows.extract_if(.., |row| !spreads[*row].varies()).collect();
            if !unusable.is_empty() {
                let text = format!(
                    "Left out for being constant, or missing in over a third of the samples: {}.",
                    words::counted(unusable.len(), "gene")
                );
                notices.push(Notice::info(text).listing(pick(&expression.genes, &unusable)));
            }
        }
        if rows.len() < 2 {
            refuse!(
                "Co-expression needs at least two genes that vary and have values in two thirds of \
                 the samples. Name more genes, or choose an edge file."
            );
        }

        let by_rank = match self.correlation {
            Correlation::Auto => samples >= FEWEST_TO_RANK,
            choice => choice == Correlation::Spearman,
        };
        let chosen = rows.iter().flat_map(|&row| values.row(row)).copied().collect();
        let rule = Coexpression { by_rank, least, negative: self.negative, most_links: MOST_LINKS };
        let (links, cut) = rule.links(Matrix::new(rows.len(), samples, chosen), &job.part(0.95))?;
        if links.is_empty() {
            notices.push(Notice::info(format!(
                "No correlation of {least} or more stands out from chance in {samples} samples. \
                 Try a lower weakest link, other genes or an edge file."
            )));
        } else if cut > least + 0.05 && links.len() < MOST_LINKS {
            notices.push(Notice::info(format!(
                "The weakest link has a correlation of {}: no weaker one stands out from chance in \
                 {samples} samples.",
                words::number(cut)
            )));
        }
        let score = if by_rank { "Spearman correlation" } else { "Pearson correlation" };
        let methods = format!(
            "Among the {} {} genes, two were linked if the {}{score} of their log2 expression in \
             {} samples was at least {least} and passed a false discovery rate of {}, judged by \
             permuting each gene's values independently.",
            words::count(rows.len()),
            if genes.is_empty() { "most variable" } else { "listed" },
            if self.negative { "absolute " } else { "" },
            words::count(samples),
            words::percent(FDR)
        );
        let (names, linked_by) = (pick(&expression.genes, &rows), "by co-expression".into());
        Ok(Network {
            names,
            listed: rows.len(),
            noun: "gene",
            links,
            score: Some(score),
            linked_by,
            methods,
            notices,
        })
    }

    fn known_links(
        &self,
        file: EdgeFile,
        genes: &[String],
        expression: Option<&Expression>,
        job: &Job,
    ) -> Result<Network> {
        let EdgeFile { names, links, sides, has_scores, mut notices } = file;
        let finders = sides.each_ref().map(|side| Finder::new(side));
        let find = |gene: &str| -> Vec<usize> {
            let on_side =
                |(finder, side): (&Finder, &Vec<String>)| pick(side, &rows_of(finder, gene));
            let found = finders.iter().zip(&sides).flat_map(on_side);
            found.filter_map(|name| names.binary_search(&name).ok()).collect()
        };
        let (mut nodes, among) = match expression {
            _ if !genes.is_empty() => {
                (find_all(genes, "the edge file", &mut notices, find)?, "listed genes")
            }
            Some(expression) if names.len() > SMALL_FILE => {
                let mut spreads = Spread::of_rows(&expression.values, job)?;
                for (spread, gene) in spreads.iter_mut().zip(expression.genes.iter()) {
                    if find(gene).is_empty() {
                        *spread = Spread::default();
                    }
                }
                let genes = pick(&expression.genes, &most_variable(&spreads, Some(self.top)));
                if genes.is_empty() {
                    refuse!(
                        "No gene of the expression data is in the edge file, which has names such \
                         as {}. Name the genes to link as the file does.",
                        names[0]
                    );
                }
                notices.push(Notice::info(format!(
                    "The edge file has {} names, of which the most variable genes are used. Name \
                     genes to choose others.",
                    words::count(names.len())
                )));
                (find_all(&genes, "the edge file", &mut notices, find)?, "most variable genes")
            }
            _ if names.len() > MOST_GENES => refuse!(
                "The edge file has {} names, and a network can have {}. Name the genes to link.",
                words::count(names.len()),
                words::count(MOST_GENES)
            ),
            _ => ((0..names.len()).collect(), "names"),
        };

        let (listed, mut numbers) = (nodes.len(), vec![None; names.len()]);
        nodes.iter().enumerate().for_each(|(number, &node)| numbers[node] = Some(number));
        let (mut to_listed, mut any_within) = (vec![0; names.len()], false);
        for &Link { ends: [a, b], .. } in &links {
            match (numbers[a], numbers[b]) {
                (Some(_), Some(_)) => any_within = true,
                (Some(_), None) => to_listed[b] += 1,
                (None, Some(_)) => to_listed[a] += 1,
                (None, None) => {}
            }
        }
        let mut partners: Vec<usize> = (0..names.len()).filter(|&n| to_listed[n] > 0).collect();
        partners.sort_unstable_by_key(|&node| (Reverse(to_listed[node]), node));
        partners.truncate(self.partners.unwrap_or(if any_within { 0 } else { USUAL_PARTNERS }));
        for &partner in &partners {
            numbers[partner] = Some(nodes.len());
            nodes.push(partner);
        }
        let renumbered = |&Link { ends: [a, b], score }: &Link| {
            Some(Link { ends: [numbers[a]?, numbers[b]?], score })
        };

        let mut methods =
            format!("Links between {} {among} came from an edge file", words::count(listed));
        if let Some(least) = self.min_score {
            methods += &format!(", with a score of at least {least}");
        }
        if !partners.is_empty() {
            let added = words::counted(partners.len(), "other name");
            methods += &format!(", with the addition of the {added} linked to most of them");
            let text = format!("Added from the edge file for being linked to most genes: {added}.");
            notices.push(Notice::info(text).listing(pick(&names, &partners)));
        }
        Ok(Network {
            names: pick(&names, &nodes),
            listed,
            noun: if genes.is_empty() && listed == names.len() { "name" } else { "gene" },
            links: links.iter().filter_map(renumbered).collect(),
            score: has_scores.then_some("Score"),
            linked_by: "in the edge file".into(),
            methods: methods + ".",
            notices,
        })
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
    find: impl Fn(&str) -> Vec<usize>,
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
