//! Named lists of genes, and genes with a score each.

#[derive(Clone, Debug, PartialEq)]
pub struct GeneSet {
    pub name: String,
    /// May be empty.
    pub description: String,
    /// No id repeats.
    pub genes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct GeneSets {
    /// Where the sets come from, such as the name of their file.
    pub name: String,
    /// No name repeats.
    pub sets: Vec<GeneSet>,
}

/// A score for each gene, in the order of the file.
#[derive(Clone, Debug, PartialEq)]
pub struct Ranks {
    /// No id repeats.
    pub genes: Vec<String>,
    /// Never NaN, but may be infinite.
    pub scores: Vec<f64>,
}
