//! Where the sets come from: the library or the user's file.

use std::collections::HashSet;
use std::sync::Arc;

use crate::analysis::Context;
use crate::data::option::FileName;
use crate::data::{GeneSets, Notice};
use crate::error::Result;
use crate::import::read_gene_sets;
use crate::job::Job;
use crate::library::{Collection, LibrarySet};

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
}

/// Without its folders, which have no place in a methods section.
pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Every id in the sets once, in the order in which they first appear.
pub fn distinct_ids(own: &GeneSets) -> Vec<&str> {
    let mut seen = HashSet::new();
    let ids = own.sets.iter().flat_map(|set| &set.genes).map(String::as_str);
    ids.filter(|id| seen.insert(*id)).collect()
}
