//! Whether a study's samples can be permuted, and what too few arrangements mean.

use super::results::Threshold;
use super::study::Study;
use crate::analysis::parts::model::Question;
use crate::data::Notice;
use crate::data::words::{count, counted, list, number};
use crate::error::{Result, refuse};
use crate::stats::gene_set::Arrangements;
use crate::stats::gene_set::permutation::Permuted;

/// The design's arrangements, or the term that permutation cannot honour.
pub fn arrangements(study: &Study) -> Result<Arrangements> {
    let model = &study.model;
    match (Arrangements::of(&model.design), &model.question) {
        (Some(arrangements), _) if arrangements.count > 1.0 => Ok(arrangements),
        (None, Question::Contrast { text, .. }) => {
            refuse!("Permuting samples cannot test the contrast {text}.")
        }
        _ => refuse!(
            "Permuting samples cannot adjust for {}: it swaps only samples that are alike in every \
             other column, so it allows for pairs and batches but not for measurements.",
            list(&model.adjusted_for, "and")
        ),
    }
}

/// Like [`arrangements`], with a remedy for the user who asked for permutation.
pub fn needed_arrangements(study: &Study) -> Result<Arrangements> {
    arrangements(study).or_else(|reason| refuse!("{reason} Test the sets with camera, which can."))
}

/// Says so if no set could pass the correction by itself.
pub fn floor_notice(permuted: &Permuted, sets: usize, threshold: Threshold) -> Option<Notice> {
    let needed = (permuted.smallest_p * sets as f64 / threshold.fdr - 1e-9).ceil() as usize;
    let (draws, level) = (count(permuted.permutations), threshold.in_words());
    let cause = match permuted.enumerated {
        true => format!("This design has only {draws} arrangements, so"),
        false => format!("With {draws} permutations,"),
    };
    let effect = match needed {
        0 | 1 => return None,
        _ if needed > sets => format!("No set can pass {level}"),
        _ => format!(
            "At least {} have to reach that for any to pass {level}",
            counted(needed, "set")
        ),
    };
    let remedy = match permuted.enumerated {
        true => "camera has no such limit",
        false => "More permutations or fewer sets ease that",
    };
    let smallest = number(permuted.smallest_p);
    let text = format!("{cause} no p-value can be below {smallest}. {effect}. {remedy}.");
    Some(if permuted.enumerated { Notice::warning(text) } else { Notice::info(text) })
}
