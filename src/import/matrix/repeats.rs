//! Samples that have the same name.

use foldhash::HashMap;

use super::Part;
use crate::data::Notice;
use crate::error::{Result, refuse};
use crate::import::names;
use crate::import::review::{Decision, Reviewer};
use crate::import::text::Document;

/// Only the user knows whether they are lanes of one library or a slip, so there is no guess.
pub fn settle(part: &mut Part, document: &Document, reviewer: &mut Reviewer) -> Result<()> {
    let mut first_with_name = HashMap::default();
    let firsts: Vec<usize> = (part.samples.iter().enumerate())
        .map(|(sample, name)| *first_with_name.entry(name).or_insert(sample))
        .collect();
    let repeats: Vec<usize> =
        (0..firsts.len()).filter(|&sample| firsts[sample] != sample).collect();
    let Some(&repeat) = repeats.first() else { return Ok(()) };

    let question = "What should be done with samples that have the same name?";
    let decision = Decision::on_file("repeated-samples", &document.file, question)
        .or("rename", "Keep them apart, numbering the later ones")
        .or("sum", "Add them up, as counts from several lanes");
    match reviewer.decide(decision)?.as_deref() {
        Some("rename") => {
            names::make_unique(&mut part.samples);
            let renamed = repeats.iter().map(|&sample| part.samples[sample].clone()).collect();
            reviewer.list(Notice::info, "Renamed", "sample", renamed);
        }
        Some(_) => {
            part.values.add_columns_to(&firsts);
            let keep: Vec<bool> =
                (0..firsts.len()).map(|sample| firsts[sample] == sample).collect();
            let added = part.keep_samples(&keep);
            reviewer.list(
                Notice::info,
                "Added to an earlier one of the same name",
                "sample",
                added,
            );
        }
        None => refuse!(
            "In {}, sample columns {} and {} are both called \"{}\". Give each its own name, or \
             choose to rename or to sum them (repeated-samples:{}).",
            document.name(),
            firsts[repeat] + 1,
            repeat + 1,
            part.samples[repeat],
            document.file
        ),
    }
    Ok(())
}
