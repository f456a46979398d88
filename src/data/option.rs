//! Types for options that name something in the data.
//!
//! Each is plain text in a script or on the command line. Its type tells the page which picker to
//! show, and what an analysis lacks when the data has nothing to pick.

use std::borrow::Cow;
use std::ops::Deref;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// What an option's text names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Names {
    AnyColumn,
    NumberColumn,
    CategoryColumn,
    Gene,
    Sample,
    File,
}

macro_rules! naming_option {
    ($(#[$doc:meta])* $type:ident names $names:ident) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        pub struct $type(pub String);

        impl Deref for $type {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl JsonSchema for $type {
            fn schema_name() -> Cow<'static, str> {
                stringify!($type).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!({ "type": "string", "names": Names::$names })
            }
        }
    };
}

naming_option! {
    /// Any column of the sample sheet.
    AnyColumn names AnyColumn
}
naming_option! {
    /// A column of the sample sheet that holds numbers.
    NumberColumn names NumberColumn
}
naming_option! {
    /// A column of the sample sheet, read as groups.
    CategoryColumn names CategoryColumn
}
naming_option! {
    GeneId names Gene
}
naming_option! {
    SampleId names Sample
}
naming_option! {
    /// A file that comes with the options instead of the cohort, or else one of the values that
    /// the field lists in `#[schemars(extend("built_in" = [{"value": "a", "label": "A"}]))]`.
    FileName names File
}
