//! Where the sets come from: the library or the user's file.

use std::sync::Arc;

use foldhash::HashSet;

use crate::analysis::Context;
use crate::data::option::FileName;
use crate::data::{GeneSets, Notice};
use crate::error::Result;
use crate::import::read_gene_sets;
use crate::job::Job;
use crate::library::{Collection, Gene, LibrarySet, Naming, Species};

pub enum SetSource {
    BuiltIn(Collection, &'static [LibrarySet]),
    Own(Arc<GeneSets>),
}

impl SetSource {
    pub fn choose(
        option: Option<&FileName>,
        context: &Context,
        notices: &mut Vec<Notice>,
        job: &Job,
    ) -> Result<Self> {
        let collection = match (option, &context.dataset.sets) {
            (None, Some(loaded)) => return Ok(Self::Own(loaded.clone())),
            (None, None) => Collection::Hallmark,
            (Some(name), loaded) => match (Collection::with_id(name), context.file(name), loaded) {
                (Some(collection), ..) => collection,
                (_, Err(_), Some(loaded)) if loaded.name == name.0 => {
                    return Ok(Self::Own(loaded.clone()));
                }
                (_, file, _) => {
                    let read = read_gene_sets(file?, &context.limits, &job.part(0.0))?;
                    notices.extend(read.notices);
                    return Ok(Self::Own(Arc::new(read.content)));
                }
            },
        };
        Ok(Self::BuiltIn(collection, collection.sets()?))
    }

    pub fn title(&self) -> &str {
        match self {
            Self::BuiltIn(collection, _) => collection.title(),
            Self::Own(own) => file_name(&own.name),
        }
    }

    pub fn name(&self, set: usize) -> &str {
        match self {
            Self::BuiltIn(_, sets) => sets[set].name,
            Self::Own(own) => &own.sets[set].name,
        }
    }

    pub fn description(&self, set: usize) -> &str {
        match self {
            Self::BuiltIn(_, sets) => sets[set].description,
            Self::Own(own) => &own.sets[set].description,
        }
    }

    pub fn listed(&self, set: usize) -> usize {
        match self {
            Self::BuiltIn(_, sets) => sets[set].genes.len(),
            Self::Own(own) => own.sets[set].genes.len(),
        }
    }

    pub fn all_genes(&self, like: &[String]) -> Result<Vec<String>> {
        let to = Naming::of(like)?.map_or(Species::Human, |naming| naming.species);
        let (from, genes): (Species, Vec<Gene>) = match self {
            Self::BuiltIn(_, sets) => {
                (Species::Human, sets.iter().flat_map(|set| &set.genes).copied().collect())
            }
            Self::Own(own) => {
                let ids = distinct_ids(own);
                let known: HashSet<&str> = ids.iter().copied().collect();
                let is_shared = like.iter().any(|id| known.contains(id.as_str()));
                match Naming::of(&ids)?.filter(|naming| naming.species != to && !is_shared) {
                    Some(Naming { species, .. }) => {
                        let table = species.genes()?;
                        (species, ids.iter().filter_map(|id| table.meaning(id).gene()).collect())
                    }
                    None => return Ok(ids.into_iter().map(Into::into).collect()),
                }
            }
        };
        let (counterparts, table) = (from.counterparts(to)?, to.genes()?);
        let mut is_listed = vec![false; table.gene_count()];
        for &gene in genes.iter().flat_map(|&gene| &counterparts[gene as usize]) {
            is_listed[gene as usize] = true;
        }
        let listed = (0..).zip(is_listed).filter(|&(_, is_listed)| is_listed);
        Ok(listed.map(|(gene, _)| table.symbol(gene).into()).collect())
    }
}

/// Without its folders, which have no place in a methods section.
pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Every id in the sets once, in the order in which they first appear.
fn distinct_ids(own: &GeneSets) -> Vec<&str> {
    let mut seen = HashSet::default();
    let ids = own.sets.iter().flat_map(|set| &set.genes).map(String::as_str);
    ids.filter(|id| seen.insert(*id)).collect()
}
