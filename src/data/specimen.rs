//! Which of a patient's samples stands for the patient.

use foldhash::HashMap;

use crate::math::order::arrange;

/// In the order in which they are preferred to stand for a patient.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tissue {
    Primary,
    Tumour,
    Unstated,
    /// A metastasis or a recurrence.
    Later,
    Normal,
}

/// Where a sample was taken from.
#[derive(Clone, Copy, Debug)]
pub struct Specimen {
    /// The same number for all samples of one patient.
    pub patient: usize,
    pub tissue: Tissue,
}

/// A sample's part in a survival analysis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Counts,
    Normal,
    /// The sample at this position has a tissue that is preferred.
    Outranked(usize),
    /// The sample at this position is no better, but comes first by name.
    Tied(usize),
}

/// Chooses one usable sample for each patient. Normal tissue counts only if there is nothing else
/// in the cohort. With no `specimens`, all count; so do those that are not usable.
pub fn standings(
    specimens: &[Specimen],
    ids: &[String],
    is_usable: impl Fn(usize) -> bool,
) -> Vec<Standing> {
    let mut order: Vec<usize> = (0..specimens.len()).filter(|&sample| is_usable(sample)).collect();
    // By name, so that the order of the matrix's columns does not matter.
    let preference = |sample: usize| (specimens[sample].tissue, &ids[sample]);
    arrange(&mut order, &|a, b| preference(a).cmp(&preference(b)));
    let has_tumours = order.first().is_some_and(|&best| specimens[best].tissue != Tissue::Normal);
    let (mut standings, mut chosen) = (vec![Standing::Counts; ids.len()], HashMap::default());
    for sample in order {
        let Specimen { patient, tissue } = specimens[sample];
        standings[sample] = match *chosen.entry(patient).or_insert(sample) {
            _ if has_tumours && tissue == Tissue::Normal => Standing::Normal,
            best if best == sample => Standing::Counts,
            best if specimens[best].tissue == tissue => Standing::Tied(best),
            best => Standing::Outranked(best),
        };
    }
    standings
}
