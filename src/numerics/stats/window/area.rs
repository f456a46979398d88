//! The area between two strata's curves, for each gene.

use wide::f64x8;

use super::{Arrangements, Windows};
use crate::error::Result;
use crate::job::Job;
use crate::math::Matrix;

const LANES: usize = 8;
/// Genes whose test has ended are set aside after this many arrangements.
const ROUND: usize = 256;
/// Areas that are equal but for rounding count as ties.
const TIE: f64 = 1.0 - 1e-9;

#[derive(Clone, Copy, Debug, Default)]
pub struct Area {
    pub observed: f64,
    /// The mean over the arrangements that the gene was given.
    pub expected: f64,
    pub p_value: f64,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    observed: f64,
    sum: f64,
    /// Neither counts the observed arrangement.
    tried: usize,
    reached: usize,
}

/// Every label is 0 or 1. A gene's test ends once `enough` random draws have reached its area,
/// and its p-value is then their share of the draws so far (Besag and Clifford 1991).
pub fn areas(
    values: &Matrix,
    windows: &Windows,
    arrangements: &Arrangements,
    enough: usize,
    job: &Job,
) -> Result<Vec<Area>> {
    let enough = if arrangements.is_complete() { usize::MAX } else { enough };
    let mut tallies = vec![Tally::default(); values.columns()];
    let mut open: Vec<usize> = (0..values.columns()).collect();
    let (lengths, mut labels, count) = (windows.lengths(), Vec::new(), arrangements.count());
    for first in (0..count).step_by(ROUND) {
        let round = first..count.min(first + ROUND);
        // Early rounds have more genes, and take longer.
        let done = |index: usize| (index as f64 / count as f64).sqrt();
        let job = job.part(done(round.end) - done(first));
        let plan = |index| {
            arrangements.fill(index, &job, &mut labels);
            Plan::new(windows, &lengths, &labels)
        };
        let plans: Vec<Plan> = round.map(plan).collect();
        let groups = job.map_blocks(open.len(), LANES, Lanes::default, |lanes, range| {
            let genes = &open[range];
            let mut group = std::array::from_fn::<_, LANES, _>(|lane| tallies[gene(genes, lane)]);
            lanes.load(values, windows, genes);
            for (index, plan) in (first..).zip(&plans) {
                for (tally, area) in group.iter_mut().zip(lanes.area(plan).to_array()) {
                    if index == 0 {
                        tally.observed = area;
                    } else if tally.reached < enough {
                        tally.sum += area;
                        tally.tried += 1;
                        tally.reached += usize::from(area >= TIE * tally.observed);
                    }
                }
            }
            group
        })?;
        open.iter().zip(groups.as_flattened()).for_each(|(&gene, &tally)| tallies[gene] = tally);
        open.retain(|&gene| tallies[gene].reached < enough);
        if open.is_empty() {
            break;
        }
    }
    let finish = |&Tally { observed, sum, tried, reached }: &Tally| {
        let own = usize::from(reached < enough);
        let p_value = (reached + own) as f64 / (tried + own) as f64;
        Area { observed, expected: (observed + sum) / (tried + 1) as f64, p_value }
    };
    Ok(tallies.iter().map(finish).collect())
}

/// A gene's mean in each window, among the pairs that have this `label`; NaN where there are none.
pub fn curve(gene: &[f64], windows: &Windows, labels: &[u32], label: u32) -> Vec<f64> {
    let mean = |pairs: &std::ops::Range<usize>| {
        let members = pairs.clone().filter(|&pair| labels[pair] == label);
        let (sum, count) = members.fold((0.0, 0.0), |(sum, n), pair| (sum + gene[pair], n + 1.0));
        sum / count
    };
    windows.pairs.iter().map(mean).collect()
}

/// One gene's mean in each window, in each stratum.
pub struct Course {
    pub gene: usize,
    pub means: [Vec<f64>; 2],
}

impl Course {
    pub fn of(values: &Matrix, windows: &Windows, labels: &[u32], gene: usize) -> Self {
        let values: Vec<f64> = values.column(gene).collect();
        Self { gene, means: [0, 1].map(|label| curve(&values, windows, labels, label)) }
    }

    pub fn gap(&self, window: usize) -> f64 {
        self.means[1][window] - self.means[0][window]
    }

    /// The window with the widest gap, and that gap.
    pub fn peak(&self) -> (usize, f64) {
        let gaps = (0..self.means[0].len()).map(|window| (window, self.gap(window)));
        gaps.fold((0, 0.0), |peak, own| if own.1.abs() > peak.1.abs() { own } else { peak })
    }
}

/// The last gene fills the lanes that are left over.
fn gene(genes: &[usize], lane: usize) -> usize {
    genes[lane.min(genes.len() - 1)]
}

/// What one arrangement asks of every gene.
struct Plan {
    /// The pairs labelled 1.
    members: Vec<u32>,
    terms: Vec<Term>,
}

/// A window's part of the area: |`of_members` × the members' sum - `of_all` × the sum of all|.
struct Term {
    /// Among the members.
    start: u32,
    end: u32,
    of_members: f64,
    of_all: f64,
}

impl Plan {
    fn new(windows: &Windows, lengths: &[f64], labels: &[u32]) -> Self {
        let members: Vec<u32> = (0..).zip(labels).filter(|(_, l)| **l == 1).map(|m| m.0).collect();
        let (mut start, mut end) = (0, 0);
        let terms =
            windows.steps().zip(&windows.pairs).zip(lengths).map(|((step, all), length)| {
                start += labels[step.0].iter().sum::<u32>();
                end += labels[step.1].iter().sum::<u32>();
                let sizes = [f64::from(end - start), all.len() as f64 - f64::from(end - start)];
                let [own, other] =
                    if sizes.contains(&0.0) { [0.0; 2] } else { sizes.map(|n| length / n) };
                Term { start, end, of_members: own + other, of_all: other }
            });
        Self { members, terms: terms.collect() }
    }
}

/// Eight genes at once.
#[derive(Default)]
struct Lanes {
    values: Vec<f64x8>,
    window_sums: Vec<f64x8>,
    running: Vec<f64x8>,
}

impl Lanes {
    fn load(&mut self, values: &Matrix, windows: &Windows, genes: &[usize]) {
        let lanes = |row: &[f64]| f64x8::from(std::array::from_fn(|lane| row[gene(genes, lane)]));
        self.values.clear();
        self.values.extend((0..values.rows()).map(|pair| lanes(values.row(pair))));
        self.running.resize(values.rows() + 1, f64x8::ZERO);
        for (pair, &value) in self.values.iter().enumerate() {
            self.running[pair + 1] = self.running[pair] + value;
        }
        self.window_sums.clear();
        let sums = windows.pairs.iter().map(|all| self.running[all.end] - self.running[all.start]);
        self.window_sums.extend(sums);
    }

    fn area(&mut self, plan: &Plan) -> f64x8 {
        let mut sum = f64x8::ZERO;
        for (running, &pair) in self.running[1..].iter_mut().zip(&plan.members) {
            sum += self.values[pair as usize];
            *running = sum;
        }
        plan.terms.iter().zip(&self.window_sums).fold(f64x8::ZERO, |area, (term, &all)| {
            let members = self.running[term.end as usize] - self.running[term.start as usize];
            area + (members * term.of_members - all * term.of_all).abs()
        })
    }
}
