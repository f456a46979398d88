//! Something the user should know about their data or a result.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Info,
    /// The user should check this before trusting the result.
    Warning,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Notice {
    pub level: Level,
    /// A whole sentence. It holds counts; ids belong in `items`.
    pub text: String,
    /// The genes, samples or columns concerned, which the user can unfold.
    #[serde(with = "super::json_text")]
    #[ts(type = "Json<string[]>")]
    pub items: Vec<String>,
}

impl Notice {
    pub fn info(text: impl Into<String>) -> Self {
        Self { level: Level::Info, text: text.into(), items: Vec::new() }
    }

    pub fn warning(text: impl Into<String>) -> Self {
        Self { level: Level::Warning, ..Self::info(text) }
    }

    pub fn listing(self, items: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { items: items.into_iter().map(Into::into).collect(), ..self }
    }
}
