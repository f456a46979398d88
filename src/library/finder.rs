//! Finding the rows that a typed gene name means.

use std::cell::OnceCell;

use foldhash::{HashMap, HashMapExt};

use super::{Gene, GeneTable, Meaning, Naming};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Found {
    /// At least one. There are several where several ids stand for one gene.
    Rows(Vec<usize>),
    /// The name is an alias of each of the genes with these symbols.
    Ambiguous(Vec<&'static str>),
    Nothing,
}

/// Looks names up in one list of gene ids. Keep it for many names: it indexes the list once.
pub struct Finder<'a> {
    ids: &'a [String],
    /// Keys are in upper case.
    by_id: HashMap<String, Vec<usize>>,
    by_gene: OnceCell<Option<ByGene>>,
}

struct ByGene {
    genes: &'static GeneTable,
    /// Each gene's rows, and whether they go by an alias.
    rows: HashMap<(Gene, bool), Vec<usize>>,
}

impl<'a> Finder<'a> {
    pub fn new(ids: &'a [String]) -> Self {
        let mut by_id: HashMap<String, Vec<usize>> = HashMap::with_capacity(ids.len());
        for (row, id) in ids.iter().enumerate() {
            by_id.entry(id.to_ascii_uppercase()).or_default().push(row);
        }
        Self { ids, by_id, by_gene: OnceCell::new() }
    }

    /// Tries the exact id, then the id in another letter case, then the gene's other ids: its
    /// symbol, aliases, Entrez id and Ensembl ids.
    pub fn find(&self, name: &str) -> Found {
        let name = name.trim();
        if let Some(rows) = self.by_id.get(&name.to_ascii_uppercase()) {
            let exact = rows.iter().find(|&&row| self.ids[row] == name);
            return Found::Rows(exact.map_or_else(|| rows.clone(), |&row| vec![row]));
        }
        let Some(ByGene { genes, rows }) = self.by_gene.get_or_init(|| self.index_genes()) else {
            return Found::Nothing;
        };
        match genes.meaning(name) {
            Meaning::Current(gene) | Meaning::Alias(gene) => {
                let rows = rows.get(&(gene, false)).or(rows.get(&(gene, true)));
                rows.map_or(Found::Nothing, |rows| Found::Rows(rows.clone()))
            }
            Meaning::Ambiguous => Found::Ambiguous(genes.sharing_alias(name)),
            Meaning::Unknown => Found::Nothing,
        }
    }

    fn index_genes(&self) -> Option<ByGene> {
        let genes = Naming::of(self.ids).ok()??.species.genes().ok()?;
        let mut rows: HashMap<(Gene, bool), Vec<usize>> = HashMap::default();
        for (row, id) in self.ids.iter().enumerate() {
            let meaning = genes.meaning(id);
            if let Some(gene) = meaning.gene() {
                rows.entry((gene, meaning == Meaning::Alias(gene))).or_default().push(row);
            }
        }
        Some(ByGene { genes, rows })
    }
}
