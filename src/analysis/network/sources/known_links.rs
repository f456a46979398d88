//! A network of the links that an edge file has among the chosen genes.

use super::{MOST_GENES, Network, find_all, rows_of};
use crate::analysis::network::GeneNetwork;
use crate::analysis::network::edge_file::EdgeFile;
use crate::analysis::parts::annotation::pick;
use crate::data::{Expression, Notice, words};
use crate::error::{Result, refuse};
use crate::job::Job;
use crate::library::Finder;
use crate::math::order::arrange;
use crate::stats::network::Link;
use crate::stats::spread::{Spread, most_variable};

/// An edge file with up to this many names was made for a list, and is not a whole database.
const SMALL_FILE: usize = 500;
const USUAL_PARTNERS: usize = 30;

impl GeneNetwork {
    pub(super) fn known_links(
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
                (find_all(genes, "the edge file", &mut notices, &find)?, "listed genes")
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
                (find_all(&genes, "the edge file", &mut notices, &find)?, "most variable genes")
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
        let (mut to_listed, mut any_within) = (vec![0_usize; names.len()], false);
        for &Link { ends: [a, b], .. } in &links {
            match (numbers[a], numbers[b]) {
                (Some(_), Some(_)) => any_within = true,
                (Some(_), None) => to_listed[b] += 1,
                (None, Some(_)) => to_listed[a] += 1,
                (None, None) => {}
            }
        }
        let mut partners: Vec<usize> = (0..names.len()).filter(|&n| to_listed[n] > 0).collect();
        arrange(&mut partners, &|a, b| to_listed[b].cmp(&to_listed[a]));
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
