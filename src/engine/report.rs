//! A finished analysis, ready to show or to write to files.

use serde::ser::{Error, SerializeStruct};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use ts_rs::TS;

use super::catalog;
use super::runs::Run;
use crate::analysis::{Detail, Output, Product, SummaryValue};
use crate::data::{Notice, Table};
use crate::figure::Figure;
use crate::prepare::Prepared;

#[derive(Serialize, TS)]
pub struct Report {
    pub headline: String,
    pub summary: Vec<SummaryValue>,
    pub tables: Vec<Table>,
    pub figures: Vec<SizedFigure>,
    pub notices: Vec<Notice>,
    /// What was done to the data first.
    pub preparation: Vec<Notice>,
    pub products: Vec<Product>,
    /// Paragraphs for a paper's methods section.
    pub methods: Vec<String>,
    pub references: Vec<&'static str>,
    /// `methods` and `references` as one Markdown document.
    pub methods_file: String,
    /// A gene can be asked for with [`Engine::detail`](super::Engine::detail).
    pub has_details: bool,
    /// R has the method, so [`Engine::r_bundle`](super::Engine::r_bundle) can be asked.
    pub has_r_script: bool,
}

#[derive(Serialize, TS)]
pub struct GeneReport {
    /// The id of the gene, which may have been asked for by another of its names.
    pub gene: Option<String>,
    pub headline: String,
    pub figures: Vec<SizedFigure>,
    pub tables: Vec<Table>,
    pub notices: Vec<Notice>,
}

/// A figure with the size, in CSS pixels, at which it reads best.
#[derive(Clone, Serialize, Deserialize, TS)]
pub struct SizedFigure {
    #[serde(serialize_with = "packed", deserialize_with = "unpacked")]
    #[ts(type = "{ name: string, title: string, caption: string, bytes: Uint8Array }")]
    pub figure: Figure,
    pub size: (u32, u32),
}

/// The page only passes a figure on to the worker that draws it, so it travels as one buffer.
fn packed<S: Serializer>(figure: &Figure, serializer: S) -> Result<S::Ok, S::Error> {
    let bytes = postcard::to_extend(figure, Vec::new()).map_err(S::Error::custom)?;
    let mut fields = serializer.serialize_struct("Figure", 4)?;
    fields.serialize_field("name", &figure.name)?;
    fields.serialize_field("title", &figure.title)?;
    fields.serialize_field("caption", &figure.caption)?;
    fields.serialize_field("bytes", serde_bytes::Bytes::new(&bytes))?;
    fields.end()
}

fn unpacked<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Figure, D::Error> {
    #[derive(Deserialize)]
    struct Packed {
        bytes: serde_bytes::ByteBuf,
    }
    let Packed { bytes } = Packed::deserialize(deserializer)?;
    postcard::from_bytes(&bytes).map_err(serde::de::Error::custom)
}

impl Report {
    /// `kept` is the part of the output that stays with the engine.
    pub(super) fn new(output: Output, data: Option<&Prepared>, kept: &Run, seed: u64) -> Self {
        let version = catalog().version;
        let provenance = format!("Computed with Ogive {version}, random seed {seed}.");
        let mut methods = vec![
            data.map_or(String::new(), |data| data.methods.clone()),
            output.methods,
            provenance,
        ];
        methods.retain(|paragraph| !paragraph.is_empty());
        let mut references = output.references;
        references.extend(data.iter().flat_map(|data| &data.references));
        references.sort_unstable();
        references.dedup();

        Self {
            headline: output.headline,
            summary: output.summary,
            tables: output.tables,
            figures: sized(output.figures),
            notices: output.notices,
            preparation: data.map_or(Vec::new(), |data| data.steps.clone()),
            products: output.products,
            methods_file: markdown(&methods, &references),
            methods,
            references,
            has_details: kept.details.is_some(),
            has_r_script: kept.has_r_script(),
        }
    }
}

impl GeneReport {
    pub(super) fn new(detail: Detail, gene: Option<String>) -> Self {
        let Detail { headline, figures, tables, notices } = detail;
        Self { gene, headline, figures: sized(figures), tables, notices }
    }
}

fn sized(figures: Vec<Figure>) -> Vec<SizedFigure> {
    figures.into_iter().map(|figure| SizedFigure { size: figure.natural_size(), figure }).collect()
}

fn markdown(paragraphs: &[String], references: &[&str]) -> String {
    // Column names are the user's, and must not turn into markup or a remote image.
    let as_text = |text: &str| text.replace('\\', "\\\\").replace('<', "\\<").replace('[', "\\[");
    let mut document = format!("# Methods\n\n{}\n", as_text(&paragraphs.join("\n\n")));
    if !references.is_empty() {
        document += &format!("\n## References\n\n- {}\n", references.join("\n- "));
    }
    document
}
