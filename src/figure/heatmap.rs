//! A heatmap, with its dendrograms and annotation bars.

use serde::{Deserialize, Serialize};

use super::{Link, Ramp};
use crate::data::bytes;

/// Rows and columns are given in the order in which they are shown.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Heatmap {
    pub rows: Vec<String>,
    pub columns: Vec<String>,
    /// Row by row; NaN where missing.
    #[serde(with = "bytes")]
    pub values: Vec<f32>,
    /// The title of the colour bar.
    pub value_label: String,
    pub ramp: Ramp,
    /// The values at the two ends of the ramp. Those beyond take the end's colour.
    pub range: (f64, f64),
    /// Empty if there is no dendrogram.
    pub row_tree: Vec<Merge>,
    pub column_tree: Vec<Merge>,
    pub row_annotations: Vec<Annotation>,
    pub column_annotations: Vec<Annotation>,
    /// What a click on a row does.
    pub link: Link,
}

/// One step of a dendrogram of `n` leaves. Node `i < n` is the leaf shown at position `i`, and
/// node `n + k` is the result of step `k`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Merge {
    pub left: usize,
    pub right: usize,
    pub height: f64,
}

/// A strip of colour along the rows or the columns.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Annotation {
    pub name: String,
    pub values: AnnotationValues,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum AnnotationValues {
    Categories { levels: Vec<String>, codes: Vec<Option<usize>> },
    Numbers(#[serde(with = "bytes")] Vec<f64>),
}
