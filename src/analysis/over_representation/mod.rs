//! Whether a group of genes holds more of a set than chance would give it.

mod background;
mod detail;
mod list;
mod overlap;
mod shape_views;
mod shapes;

pub use list::OverRepresentation;
pub use shapes::ShapeEnrichment;
