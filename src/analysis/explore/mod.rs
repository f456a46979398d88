//! First looks at a study: its samples' quality, its main patterns and its clusters.

mod correlate;
mod heatmap;
mod pca;
mod pca_columns;
mod quality;
mod quality_figures;
mod shape_check;
mod swaps;

pub use correlate::Correlate;
pub use heatmap::ClusteredHeatmap;
pub use pca::Pca;
pub use quality::Quality;
