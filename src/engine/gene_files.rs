//! A list of genes may be given as a file.

use serde_json::Value;

use crate::analysis::{Context, Entry, OptionKind, Options};
use crate::data::Notice;
use crate::data::option::Names;
use crate::error::Result;
use crate::import::read_gene_list;
use crate::job::Job;

/// `options` with each such file replaced by its genes, and what reading them found.
pub fn expand(
    entry: &Entry,
    options: &Options,
    context: &Context,
    job: &Job,
) -> Result<(Options, Vec<Notice>)> {
    let (mut options, mut notices) = (options.clone(), Vec::new());
    let lists = entry.options.iter().filter(|spec| {
        spec.list && matches!(spec.kind, OptionKind::Text { names: Some(Names::Gene) })
    });
    for spec in lists {
        let Some(value) = options.get_mut(&spec.name).filter(|value| !value.is_null()) else {
            continue;
        };
        let mut genes = Vec::new();
        for item in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
            match context.attached.iter().find(|source| *item == source.name) {
                Some(source) => {
                    let list = read_gene_list(source, &context.limits, &job.part(0.0))?;
                    genes.extend(list.content.into_iter().map(Value::from));
                    notices.extend(list.notices);
                }
                None => genes.push(item.clone()),
            }
        }
        *value = genes.into();
    }
    Ok((options, notices))
}
