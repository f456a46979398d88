//! The seed, and the options that differ from their defaults.

use serde_json::Value;

use super::html::{Html, html};
use super::identifiers::{HIDDEN, Identifiers};
use crate::analysis::{Entry, OptionKind, OptionSpec, Options, parse_options};
use crate::data::option::Names;
use crate::data::words;
use crate::engine::catalog;
use crate::error::Result;

pub fn write(page: &mut Html, entry: &Entry, options: &Options, ids: &Identifiers) -> Result<()> {
    let seed = catalog().check(options, Some(entry))?;
    page.markup("<dl class=\"settings\">");
    for spec in catalog().options_of(Some(entry)).into_iter().filter(|spec| spec.name != "seed") {
        // Flags are text, and "0.050" is the default 0.05.
        let typed: Options = parse_options(std::slice::from_ref(spec), options)?;
        let Some(value) = typed.get(&spec.name).filter(|value| !is_default(spec, value)) else {
            continue;
        };
        let column = spec.levels_of.as_ref().and_then(|option| options.get(option)?.as_str());
        let text = match (&spec.kind, items(value)) {
            (OptionKind::Text { names: Some(Names::Sample) }, samples) if ids.are_hidden() => {
                words::counted(samples.len(), "sample")
            }
            _ if column.is_some_and(|column| ids.is_column(column)) => HIDDEN.into(),
            (_, items) => words::list(items.iter().map(|item| in_words(spec, item, ids)), "and"),
        };
        html!(page, "<div><dt>{}</dt><dd>{}</dd></div>\n", spec.label, text);
    }
    html!(page, "<div><dt>Seed</dt><dd>{}</dd></div></dl>\n", seed);
    page.markup("<p class=\"note\">Every other option has its default.</p>\n");
    Ok(())
}

fn items(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        Value::Null => &[],
        single => std::slice::from_ref(single),
    }
}

fn is_default(spec: &OptionSpec, value: &Value) -> bool {
    let are_same = |(a, b): (&Value, &Value)| a == b || (a.is_number() && a.as_f64() == b.as_f64());
    let (given, usual) = (items(value), items(&spec.default));
    !spec.needed && given.len() == usual.len() && given.iter().zip(usual).all(are_same)
}

/// As the form shows it.
fn in_words(spec: &OptionSpec, value: &Value, ids: &Identifiers) -> String {
    let choices = match &spec.kind {
        OptionKind::Choice { choices } => choices,
        _ => &spec.built_in,
    };
    match value {
        Value::String(text) => (choices.iter().find(|choice| choice.value == *text))
            .map_or_else(|| ids.hide_in(text), |choice| choice.label.clone()),
        Value::Bool(is_on) => if *is_on { "Yes" } else { "No" }.into(),
        number => number.as_f64().unwrap_or_default().to_string(),
    }
}
