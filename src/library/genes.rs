//! The genes of one species, and the ids that they go by.

use std::sync::OnceLock;

use foldhash::{HashMap, HashMapExt};

use super::archive::{self, Lists};
use super::naming::Id;
use crate::error::Result;

/// A position in the [`GeneTable`] of a species.
pub type Gene = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Species {
    Human,
    Mouse,
}

impl Species {
    pub fn name(self) -> &'static str {
        match self {
            Self::Human => "human",
            Self::Mouse => "mouse",
        }
    }

    pub fn genes(self) -> Result<&'static GeneTable> {
        static TABLES: [OnceLock<GeneTable>; 2] = [const { OnceLock::new() }; 2];
        archive::once(&TABLES[self as usize], || GeneTable::read(self))
    }

    /// For each gene of this species, the genes of `other` that correspond to it.
    pub fn counterparts(self, other: Self) -> Result<Vec<Vec<Gene>>> {
        let genes = 0..self.genes()?.gene_count() as Gene;
        if self == other {
            return Ok(genes.map(|gene| vec![gene]).collect());
        }
        let mut counterparts = vec![Vec::new(); genes.len()];
        for (human, mice) in (0..).zip(Lists::read("orthologues")?.iter()) {
            for &mouse in mice {
                let (from, to) = if self == Self::Human { (human, mouse) } else { (mouse, human) };
                counterparts[from as usize].push(to);
            }
        }
        Ok(counterparts)
    }
}

/// What an id or a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// A current symbol, an Entrez id or an Ensembl id.
    Current(Gene),
    /// Another name of one gene alone, such as its former symbol.
    Alias(Gene),
    /// An alias of several genes.
    Ambiguous,
    Unknown,
}

impl Meaning {
    pub fn gene(self) -> Option<Gene> {
        match self {
            Self::Current(gene) | Self::Alias(gene) => Some(gene),
            Self::Ambiguous | Self::Unknown => None,
        }
    }
}

pub struct GeneTable {
    species: Species,
    /// Ascending.
    entrez: Vec<u32>,
    /// The symbol, then the aliases in upper case, with tabs between them.
    names: Vec<&'static str>,
    /// The number in each Ensembl id in the upper half, and its gene in the lower. Ascending.
    ensembl: Vec<u64>,
    /// Keys are in upper case. A matrix of Entrez or Ensembl ids never needs it.
    by_name: OnceLock<HashMap<&'static str, Meaning>>,
}

impl GeneTable {
    fn read(species: Species) -> Result<Self> {
        let section = |name: &str| format!("{}.{name}", species.name());
        let mut ensembl = Vec::new();
        for (gene, numbers) in (0_u64..).zip(Lists::read(&section("ensembl"))?.iter()) {
            ensembl.extend(numbers.iter().map(|&number| (u64::from(number) << 32) | gene));
        }
        ensembl.sort_unstable();
        Ok(Self {
            species,
            entrez: Lists::read(&section("entrez"))?.get(0).to_vec(),
            names: archive::text(&section("names"))?.lines().collect(),
            ensembl,
            by_name: OnceLock::new(),
        })
    }

    pub fn gene_count(&self) -> usize {
        self.entrez.len()
    }

    pub fn symbol(&self, gene: Gene) -> &'static str {
        let names = self.names[gene as usize];
        names.split_once('\t').map_or(names, |(symbol, _)| symbol)
    }

    /// Takes any kind of id, in any letter case.
    pub fn meaning(&self, id: &str) -> Meaning {
        let gene = match Id::parse(id) {
            Id::Entrez(number) => self.entrez.binary_search(&number).ok().map(|gene| gene as Gene),
            Id::Ensembl(species, number) if species == self.species => {
                let position =
                    self.ensembl.binary_search_by_key(&number, |entry| (entry >> 32) as u32);
                position.ok().map(|position| self.ensembl[position] as Gene)
            }
            Id::Ensembl(..) => None,
            Id::Name => {
                let known = self.by_name().get(id.to_ascii_uppercase().as_str());
                return known.copied().unwrap_or(Meaning::Unknown);
            }
        };
        gene.map_or(Meaning::Unknown, Meaning::Current)
    }

    /// The symbols of all the genes that have this alias.
    pub fn sharing_alias(&self, alias: &str) -> Vec<&'static str> {
        let has_alias = |&gene: &Gene| {
            self.names[gene as usize].split('\t').any(|name| name.eq_ignore_ascii_case(alias))
        };
        (0..self.gene_count() as Gene).filter(has_alias).map(|gene| self.symbol(gene)).collect()
    }

    fn by_name(&self) -> &HashMap<&'static str, Meaning> {
        self.by_name.get_or_init(|| {
            let mut text = self.names.join("\n");
            text.make_ascii_uppercase();
            let text: &'static str = text.leak();
            let count = text.bytes().filter(u8::is_ascii_control).count() + 1;
            let mut by_name = HashMap::with_capacity(count);
            // No alias in the file is also a symbol, so only aliases can meet.
            for (gene, line) in (0..).zip(text.lines()) {
                for (position, name) in line.split('\t').enumerate() {
                    let meaning = if position == 0 { Meaning::Current } else { Meaning::Alias };
                    let entry = by_name.entry(name);
                    entry.and_modify(|known| *known = Meaning::Ambiguous).or_insert(meaning(gene));
                }
            }
            by_name
        })
    }
}
