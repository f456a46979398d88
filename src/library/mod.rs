//! The built-in gene sets, and the ids of human and mouse genes.
//!
//! All of it is one file, `data/library/library.bin`, whose sections are decoded when they are
//! first used. A native build embeds the file. The page fetches it beside the module, so that the
//! module stays small, and hands it to `install`.

mod archive;
mod collection;
mod finder;
mod genes;
mod naming;

#[cfg(target_arch = "wasm32")]
pub use archive::install;
pub use collection::{Collection, LibrarySet};
pub use finder::{Finder, Found};
pub use genes::{Gene, GeneTable, Meaning, Species};
pub use naming::{IdKind, Naming, symbols};
