//! What an analysis is run on.

use std::sync::Arc;

use crate::data::Dataset;
use crate::data::option::FileName;
use crate::error::{Result, refuse};
use crate::import::{Limits, Source};
use crate::prepare::{NO_EXPRESSION, Prepared};

pub struct Context<'a, 'files> {
    /// All that was read from the user's files. Empty if there are none.
    pub dataset: Arc<Dataset>,
    /// There whenever an expression matrix is loaded.
    pub prepared: Option<Arc<Prepared>>,
    /// The files that this run's options name.
    pub attached: &'a [Source<'files>],
    pub limits: Limits,
}

impl<'a, 'files> Context<'a, 'files> {
    pub fn data(&self) -> Result<&Arc<Prepared>> {
        match &self.prepared {
            Some(prepared) => Ok(prepared),
            None => refuse!("{NO_EXPRESSION}"),
        }
    }

    pub fn file(&self, name: &FileName) -> Result<&'a Source<'files>> {
        match self.attached.iter().find(|source| source.name == name.0) {
            Some(source) => Ok(source),
            None => refuse!("\"{}\" is neither a file nor the name of built-in data.", name.0),
        }
    }
}
