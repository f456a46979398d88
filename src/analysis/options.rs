//! Options as data: described from a struct's schema, and checked against that description.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::data::option::Names;
use crate::data::words;
use crate::error::{Error, Result, refuse};

/// Values by option name, as a script, the form or the command line gave them.
pub type Options = serde_json::Map<String, Value>;

#[derive(Clone, Debug, Serialize, TS)]
pub struct OptionSpec {
    pub name: String,
    pub label: String,
    pub help: String,
    pub kind: OptionKind,
    /// The option takes a list of values of its kind.
    pub list: bool,
    #[ts(type = "string | number | boolean | string[] | null")]
    pub default: Value,
    pub advanced: bool,
    /// There is no default, and the analysis cannot run without it.
    pub needed: bool,
    /// The option whose column holds the values that this one can take.
    pub levels_of: Option<String>,
    /// What a file option takes in place of a file.
    pub built_in: Vec<Choice>,
    /// The value with which the analysis is shown on the page's example, if not the default.
    #[ts(type = "string | number | boolean | string[] | null")]
    pub in_example: Value,
    /// Left unset, the option is worked out from the data.
    pub guessed: bool,
    /// The option says or depends on what is analysed in place of, or about, the chosen genes.
    pub of_subject: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum OptionKind {
    Switch,
    Choice { choices: Vec<Choice> },
    Number { whole: bool, min: Option<f64>, max: Option<f64> },
    Text { names: Option<Names> },
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Choice {
    #[serde(alias = "const")]
    pub value: String,
    #[serde(alias = "title")]
    pub label: String,
    #[serde(alias = "description", default)]
    pub help: String,
}

/// One description for each field of `T`, in the order of the fields.
pub fn describe_options<T: JsonSchema>() -> Vec<OptionSpec> {
    let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
    let schema = settings.into_generator().into_root_schema_for::<T>();
    let fields = schema.get("properties").and_then(Value::as_object);
    fields.into_iter().flatten().map(|(name, field)| describe_field(name, field)).collect()
}

fn describe_field(name: &str, field: &Value) -> OptionSpec {
    let text = |key: &str| unwrap_lines(field[key].as_str().unwrap_or_default());
    OptionSpec {
        name: name.into(),
        label: text("title"),
        help: text("description"),
        kind: describe_kind(field.get("items").unwrap_or(field)),
        list: field.get("items").is_some(),
        default: field["default"].clone(),
        advanced: field["advanced"] == true,
        needed: field["needed"] == true,
        levels_of: field["levels_of"].as_str().map(Into::into),
        built_in: Vec::deserialize(&field["built_in"]).unwrap_or_default(),
        in_example: field["in_example"].clone(),
        of_subject: field["of_subject"] == true,
        guessed: field["guessed"] == true,
    }
}

fn describe_kind(schema: &Value) -> OptionKind {
    if let Ok(mut choices) = Vec::<Choice>::deserialize(&schema["oneOf"]) {
        choices.iter_mut().for_each(|choice| choice.help = unwrap_lines(&choice.help));
        return OptionKind::Choice { choices };
    }
    // An `Option` has two types, and the second is "null".
    match schema["type"].as_str().or(schema["type"][0].as_str()) {
        Some("boolean") => OptionKind::Switch,
        Some(number @ ("integer" | "number")) => OptionKind::Number {
            whole: number == "integer",
            min: schema["minimum"].as_f64(),
            max: schema["maximum"].as_f64(),
        },
        Some("string") => OptionKind::Text { names: Names::deserialize(&schema["names"]).ok() },
        _ => panic!("an option is a bool, a number, text or an enum with documented variants"),
    }
}

fn unwrap_lines(doc_comment: &str) -> String {
    doc_comment.replace('\n', " ")
}

/// Builds `T` from those of `options` that `specs` describes, with defaults for the rest.
pub fn parse_options<T: DeserializeOwned>(specs: &[OptionSpec], options: &Options) -> Result<T> {
    let mut checked = Options::new();
    for spec in specs {
        match options.get(&spec.name) {
            None | Some(Value::Null) if spec.needed => {
                refuse!("The option `{}` has to be set. {}", spec.name, spec.help)
            }
            None | Some(Value::Null) => {}
            Some(value) => drop(checked.insert(spec.name.clone(), spec.check(value)?)),
        }
    }
    T::deserialize(Value::Object(checked))
        .map_err(|error| Error::Input(format!("The options cannot be used: {error}.")))
}

impl OptionSpec {
    /// The value in its proper type. Text is accepted for every kind, since flags are text.
    fn check(&self, value: &Value) -> Result<Value> {
        match value {
            Value::Array(items) if self.list => items.iter().map(|i| self.check_one(i)).collect(),
            _ if self.list => Ok(Value::Array(vec![self.check_one(value)?])),
            _ => self.check_one(value),
        }
    }

    fn check_one(&self, value: &Value) -> Result<Value> {
        let text = match value {
            Value::String(text) => text.trim().to_owned(),
            other => other.to_string(),
        };
        let is_single = !value.is_array() && !value.is_object();
        match self.kind.parse(&text).filter(|_| is_single) {
            Some(value) => Ok(value),
            None => {
                refuse!("The option `{}` takes {}, not \"{text}\".", self.name, self.kind.takes())
            }
        }
    }
}

impl OptionKind {
    fn parse(&self, text: &str) -> Option<Value> {
        match self {
            Self::Switch => text.parse::<bool>().ok().map(Value::from),
            Self::Choice { choices } => (choices.iter())
                .find(|choice| choice.value.eq_ignore_ascii_case(text))
                .map(|choice| choice.value.as_str().into()),
            Self::Number { whole, min, max } => {
                let number: f64 = text.parse().ok()?;
                let allowed = min.unwrap_or(f64::MIN)..=max.unwrap_or(f64::MAX);
                match (allowed.contains(&number), whole) {
                    (true, false) => Some(number.into()),
                    (true, true) if number.fract() == 0.0 => Some((number as i64).into()),
                    _ => None,
                }
            }
            Self::Text { .. } => Some(text.into()),
        }
    }

    /// What the option accepts, in words.
    pub fn takes(&self) -> String {
        match self {
            Self::Switch => "true or false".into(),
            Self::Choice { choices } => words::list(choices.iter().map(|c| &c.value), "or"),
            Self::Number { whole, min, max } => {
                let noun = if *whole { "a whole number" } else { "a number" };
                match (min, max) {
                    (Some(min), Some(max)) => format!("{noun} from {min} to {max}"),
                    (Some(min), None) => format!("{noun} of at least {min}"),
                    (None, Some(max)) => format!("{noun} of at most {max}"),
                    (None, None) => noun.into(),
                }
            }
            Self::Text { .. } => "a name".into(),
        }
    }
}
