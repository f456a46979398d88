//! Recognising the species and the kind of a list of gene ids.

use super::Species;
use crate::error::Result;

/// How many ids, spread evenly over a list, decide what it holds.
const SAMPLED: usize = 200;

/// What one id looks like.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Id {
    Entrez(u32),
    Ensembl(Species, u32),
    Name,
}

impl Id {
    pub(super) fn parse(id: &str) -> Self {
        let number = |digits: &str| digits.parse().ok().filter(|_| !digits.starts_with('+'));
        for (prefix, species) in [("ENSG", Species::Human), ("ENSMUSG", Species::Mouse)] {
            if let Some((start, rest)) = id.split_at_checked(prefix.len())
                && start.eq_ignore_ascii_case(prefix)
                // A version or `_PAR_Y` may follow.
                && let Some(number) = rest.split(['.', '_']).next().and_then(number)
            {
                return Self::Ensembl(species, number);
            }
        }
        number(id).map_or(Self::Name, Self::Entrez)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IdKind {
    /// Symbols, or any other text, such as the ids of probes.
    Symbol,
    Entrez,
    Ensembl,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Naming {
    pub species: Species,
    pub kind: IdKind,
}

impl Naming {
    /// What most of `ids` are; `None` for numbers that are not Entrez ids of either species.
    /// Only numbers make it read the library.
    pub fn of(ids: &[impl AsRef<str>]) -> Result<Option<Self>> {
        let step = ids.len().div_ceil(SAMPLED).max(1);
        let sample: Vec<&str> = ids.iter().step_by(step).map(AsRef::as_ref).collect();
        let count = |test: &dyn Fn(&str) -> bool| sample.iter().filter(|id| test(id)).count();
        let are_most = |test: &dyn Fn(&str) -> bool| 2 * count(test) > sample.len();

        for species in [Species::Human, Species::Mouse] {
            if are_most(&|id| matches!(Id::parse(id), Id::Ensembl(own, _) if own == species)) {
                return Ok(Some(Self { species, kind: IdKind::Ensembl }));
            }
        }
        if !are_most(&|id| matches!(Id::parse(id), Id::Entrez(_))) {
            let species = if are_most(&is_capitalized) { Species::Mouse } else { Species::Human };
            return Ok(Some(Self { species, kind: IdKind::Symbol }));
        }
        let mut best = (0, Species::Human);
        for species in [Species::Human, Species::Mouse] {
            let genes = species.genes()?;
            let known = count(&|id| genes.meaning(id).gene().is_some());
            if known > best.0 {
                best = (known, species);
            }
            if 2 * known > sample.len() {
                break;
            }
        }
        // A whole annotation has many predicted genes that the tables lack, but most small numbers
        // are the Entrez id of some gene.
        let needed = if may_be_row_numbers(ids) { 0.97 } else { 0.33 };
        let is_entrez = best.0 as f64 > needed * sample.len() as f64;
        Ok(is_entrez.then_some(Self { species: best.1, kind: IdKind::Entrez }))
    }

    /// Such as "mouse Entrez ids".
    pub fn words(self) -> String {
        let kind = match self.kind {
            IdKind::Symbol => "gene symbols",
            IdKind::Entrez => "Entrez ids",
            IdKind::Ensembl => "Ensembl ids",
        };
        format!("{} {kind}", self.species.name())
    }
}

/// Mouse symbols are written like `Trp53`, and human ones like `TP53`.
fn is_capitalized(symbol: &str) -> bool {
    symbol.starts_with(char::is_uppercase) && symbol.contains(char::is_lowercase)
}

/// Allows for rows that a filter removed.
fn may_be_row_numbers(ids: &[impl AsRef<str>]) -> bool {
    let numbers = ids.iter().filter_map(|id| id.as_ref().parse::<u64>().ok());
    numbers.max().is_some_and(|largest| largest <= 5 * ids.len() as u64)
}

/// The symbol for each of `ids`, empty where there is none. `None` unless they are Entrez or
/// Ensembl ids of a known species.
pub fn symbols(ids: &[impl AsRef<str>]) -> Option<Vec<&'static str>> {
    let naming = Naming::of(ids).ok()?.filter(|naming| naming.kind != IdKind::Symbol)?;
    let genes = naming.species.genes().ok()?;
    let symbol = |id: &str| genes.meaning(id).gene().map_or("", |gene| genes.symbol(gene));
    Some(ids.iter().map(|id| symbol(id.as_ref())).collect())
}
