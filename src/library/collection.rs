//! The built-in collections of gene sets.

use std::sync::OnceLock;

use super::Gene;
use super::archive::{self, Lists};
use crate::error::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collection {
    Hallmark,
    Reactome,
    WikiPathways,
    BiologicalProcess,
    CellularComponent,
    MolecularFunction,
}

pub struct LibrarySet {
    pub name: &'static str,
    pub description: &'static str,
    /// Human genes, ascending.
    pub genes: Vec<Gene>,
}

impl Collection {
    pub const ALL: [Self; 6] = [
        Self::Hallmark,
        Self::Reactome,
        Self::WikiPathways,
        Self::BiologicalProcess,
        Self::CellularComponent,
        Self::MolecularFunction,
    ];

    /// The release that every collection was taken from.
    pub const SOURCE: &str = "MSigDB 7.5.1";

    pub fn with_id(id: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|collection| collection.id().eq_ignore_ascii_case(id))
    }

    /// The value of the option that chooses it.
    pub fn id(self) -> &'static str {
        ["hallmark", "reactome", "wikipathways", "go-bp", "go-cc", "go-mf"][self as usize]
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Hallmark => "Hallmark",
            Self::Reactome => "Reactome",
            Self::WikiPathways => "WikiPathways",
            Self::BiologicalProcess => "GO biological process",
            Self::CellularComponent => "GO cellular component",
            Self::MolecularFunction => "GO molecular function",
        }
    }

    /// In the order of their names.
    pub fn sets(self) -> Result<&'static [LibrarySet]> {
        static SETS: [OnceLock<Vec<LibrarySet>>; 6] = [const { OnceLock::new() }; 6];
        let decode = || {
            let members = Lists::read(&format!("{}.members", self.id()))?;
            let lines = archive::text(&format!("{}.sets", self.id()))?.lines();
            let sets = lines.zip(members.iter()).map(|(line, genes)| {
                let (name, description) = line.split_once('\t').unwrap_or((line, ""));
                LibrarySet { name, description, genes: genes.to_vec() }
            });
            Ok(sets.collect())
        };
        Ok(archive::once(&SETS[self as usize], decode)?)
    }
}
