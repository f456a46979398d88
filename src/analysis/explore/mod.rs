//! First looks at a study: its samples' quality, its main patterns and its clusters.

mod correlate;
mod heatmap;
mod pca;
mod quality;
mod shape_check;

pub use correlate::Correlate;
pub use heatmap::ClusteredHeatmap;
pub use pca::Pca;
pub use quality::Quality;
