//! The ways to share out the tested labels that leave all the other terms of a design as they are.

use rand::seq::SliceRandom;

use crate::job::Random;
use crate::math::order::arrange;
use crate::stats::differential::Design;

/// An arrangement gives, for each sample of the design, a sample whose label it takes.
pub struct Arrangements {
    strata: Vec<Stratum>,
    /// How many there are, with the observed one. Rounded if huge, and possibly infinite.
    pub count: f64,
    /// Each has a mirror image that reverses every gene's sign, as with groups of equal size.
    pub mirrored: bool,
}

/// Samples that agree in every term but the tested one.
struct Stratum {
    samples: Vec<usize>,
    /// In the order of the labels. One sample stands for all that have its label.
    labels: Vec<usize>,
    count: f64,
}

impl Arrangements {
    /// The design's last column holds the labels.
    ///
    /// `None` if another column is a measurement, since samples that differ in it cannot be swapped.
    pub fn of(design: &Design) -> Option<Self> {
        let (tested, others) = design.columns.split_last()?;
        if !others.iter().all(|column| has_two_values(column)) {
            return None;
        }
        let terms = |sample: usize| {
            let flags = others.iter().map(|column| column[sample] == column[0]);
            (design.blocks[sample], flags.collect::<Vec<bool>>())
        };
        let terms: Vec<_> = (0..tested.len()).map(terms).collect();
        let mut samples: Vec<usize> = (0..tested.len()).collect();
        arrange(&mut samples, &|a, b| {
            terms[a].cmp(&terms[b]).then(tested[a].total_cmp(&tested[b]))
        });

        let (mut strata, mut mirrored) = (Vec::new(), true);
        for samples in samples.chunk_by(|&a, &b| terms[a] == terms[b]) {
            let (mut labels, mut count) = (Vec::new(), 1.0);
            for same in samples.chunk_by(|&a, &b| tested[a] == tested[b]) {
                for repeat in 1..=same.len() {
                    labels.push(same[0]);
                    count = count * labels.len() as f64 / repeat as f64;
                }
            }
            let (low, high) = (tested[labels[0]], tested[labels[labels.len() - 1]]);
            mirrored &= (labels.iter().zip(labels.iter().rev()))
                .all(|(&a, &b)| (tested[a] + tested[b] - low - high).abs() <= 1e-9 * (high - low));
            strata.push(Stratum { samples: samples.into(), labels, count: count.round() });
        }
        Some(Self { count: strata.iter().map(|stratum| stratum.count).product(), strata, mirrored })
    }

    /// No two-sided test over these arrangements can give less.
    pub fn smallest_p(&self) -> f64 {
        (if self.mirrored { 2.0 } else { 1.0 } / self.count).min(1.0)
    }

    /// Writes arrangement number `index`, which is below `count`.
    pub fn enumerated(&self, mut index: u64, into: &mut [usize], scratch: &mut Vec<usize>) {
        self.arrange(into, scratch, |labels, count| {
            let (mut ways, mut rank) = (count as u64, index % count as u64);
            index /= count as u64;
            for place in 0..labels.len() {
                // The labels that are left stay sorted, and each starts its share of the ways.
                let (rest, mut first) = (&mut labels[place..], 0);
                loop {
                    let same = rest[first..].iter().take_while(|&&l| l == rest[first]).count();
                    let share = ways * same as u64 / rest.len() as u64;
                    if rank < share {
                        ways = share;
                        break;
                    }
                    (rank, first) = (rank - share, first + same);
                }
                rest[..=first].rotate_right(1);
            }
        });
    }

    pub fn shuffled(&self, random: &mut Random, into: &mut [usize], scratch: &mut Vec<usize>) {
        self.arrange(into, scratch, |labels, _| labels.shuffle(random));
    }

    fn arrange(
        &self,
        into: &mut [usize],
        scratch: &mut Vec<usize>,
        mut reorder: impl FnMut(&mut [usize], f64),
    ) {
        for stratum in &self.strata {
            scratch.clone_from(&stratum.labels);
            reorder(scratch, stratum.count);
            stratum.samples.iter().zip(&*scratch).for_each(|(&sample, &l)| into[sample] = l);
        }
    }
}

pub(super) fn has_two_values(column: &[f64]) -> bool {
    let mut others = column.iter().filter(|&&value| value != column[0]);
    let second = others.next();
    others.all(|value| Some(value) == second)
}
