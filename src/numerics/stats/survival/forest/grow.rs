//! Growing one tree on a bootstrap sample.

use std::ops::Range;

use rand::RngExt;
use rand::seq::SliceRandom;

use super::Settings;
use super::features::Features;
use super::split::{CUTS, Member, best_cut};
use super::tree::{Extent, Fall, Grove, Leaf, Node, leaf_of};
use crate::job::Random;
use crate::stats::survival::Cohort;

/// What a tree needs to know of a training patient's outcome.
#[derive(Clone, Copy)]
pub struct Fate {
    /// The position of the patient's time among the distinct times.
    moment: u32,
    /// 1 for an event and 0 for a censored patient.
    event: f32,
    /// The share of all events that happen at this time or later.
    events_to_come: f32,
    /// The first horizon at this time or later, if there is one.
    horizon: Option<u32>,
}

impl Fate {
    pub fn of_each(cohort: &Cohort, horizons: &[f64]) -> Vec<Self> {
        let (times, all_events) = (cohort.times(), cohort.event_count());
        let (mut fates, mut to_come) = (Vec::with_capacity(times.len()), all_events);
        for (tied, moment) in times.chunk_by(|a, b| a == b).zip(0..) {
            let events = &cohort.events()[fates.len()..][..tied.len()];
            let next = horizons.partition_point(|&horizon| horizon < tied[0]);
            fates.extend(events.iter().map(|&event| Self {
                moment,
                event: f32::from(event),
                events_to_come: to_come as f32 / all_events as f32,
                horizon: (next < horizons.len()).then_some(next as u32),
            }));
            to_come -= events.iter().filter(|&&event| event).count();
        }
        fates
    }
}

/// The buffers for growing one tree after another.
pub struct Grower<'a> {
    features: &'a Features,
    /// In the order of the columns of `features`, which is from the shortest time to the longest.
    fates: &'a [Fate],
    settings: Settings,
    draws: Vec<f32>,
    genes: Vec<u32>,
    /// Each open node is a range of these, from the longest time to the shortest.
    members: Vec<Member>,
    high: Vec<Member>,
    open: Vec<(usize, Range<usize>)>,
}

impl<'a> Grower<'a> {
    pub fn new(features: &'a Features, fates: &'a [Fate], settings: Settings) -> Self {
        let (draws, genes, members, high, open) = Default::default();
        Self { features, fates, settings, draws, genes, members, high, open }
    }

    pub fn grow(&mut self, random: &mut Random, grove: &mut Grove) {
        let (root, first_left_out) = (grove.nodes.len(), grove.left_out.len());
        self.draw_patients(random, &mut grove.left_out);
        self.genes.clear();
        self.genes.extend(0..self.features.genes() as u32);

        let unset = Node::Leaf(Leaf::default());
        grove.nodes.push(unset);
        self.open.push((root, 0..self.members.len()));
        while let Some((node, range)) = self.open.pop() {
            grove.nodes[node] = match self.choose_split(range.clone(), random) {
                Some((gene, cut)) => {
                    let (middle, cut) = self.partition(range.clone(), gene, cut);
                    let low = grove.nodes.len();
                    grove.nodes.extend([unset; 2]);
                    self.open.extend([(low, range.start..middle), (low + 1, middle..range.end)]);
                    Node::Split { gene, cut, low: (low - root) as u32 }
                }
                None => Node::Leaf(self.leaf(range, &mut grove.falls)),
            };
        }

        let (nodes, left_out) = (root..grove.nodes.len(), first_left_out..grove.left_out.len());
        let total: f64 = (grove.left_out[first_left_out..].iter())
            .map(|&patient| leaf_of(&grove.nodes[root..], self.features, patient).mortality as f64)
            .sum();
        let usual_mortality = total / left_out.len().max(1) as f64;
        grove.trees.push(Extent { nodes, left_out, usual_mortality });
    }

    fn draw_patients(&mut self, random: &mut Random, left_out: &mut Vec<u32>) {
        let count = self.fates.len() as u32;
        self.draws.clear();
        self.draws.resize(count as usize, 0.0);
        for _ in 0..count {
            self.draws[random.random_range(0..count) as usize] += 1.0;
        }
        self.members.clear();
        for patient in 0..count {
            let draws = self.draws[patient as usize];
            if draws > 0.0 {
                self.members.push(Member::new(patient, draws));
            } else {
                left_out.push(patient);
            }
        }
        self.members.reverse();
    }

    /// The gene and cut with the greatest log-rank statistic, among random ones.
    fn choose_split(&mut self, range: Range<usize>, random: &mut Random) -> Option<(u32, f32)> {
        let members = &mut self.members[range];
        let draws: f32 = members.iter().map(|member| member.draws).sum();
        if draws < (2 * self.settings.node_size) as f32 || !score_members(members, self.fates) {
            return None;
        }
        // The values of a few random members are random cuts for every gene.
        let cutters: [u32; CUTS] = std::array::from_fn(|index| match members.len() {
            count @ ..=CUTS => members[index % count].patient,
            count => members[random.random_range(0..count as u32) as usize].patient,
        });
        let mut best = (0.0, None);
        for &gene in &*self.genes.partial_shuffle(random, self.settings.genes_tried).0 {
            let values = self.features.gene(gene as usize);
            let cuts = cutters.map(|patient| values[patient as usize]);
            if let Some((chi_square, cut)) = best_cut(members, values, cuts, best.0) {
                best = (chi_square, Some((gene, cut)));
            }
        }
        best.1
    }

    /// Moves the members with values up to `cut` to the front, keeping the order on each side.
    /// Returns where the others start, and a cut in the middle of the gap between the sides.
    fn partition(&mut self, range: Range<usize>, gene: u32, cut: f32) -> (usize, f32) {
        let (values, start) = (self.features.gene(gene as usize), range.start);
        let members = &mut self.members[range];
        self.high.clear();
        self.high.extend_from_slice(members);
        let (mut low, mut high, mut next_value) = (0, 0, f32::INFINITY);
        for index in 0..members.len() {
            // Writing to both sides spares a branch that no processor could predict.
            let member = members[index];
            let value = values[member.patient as usize];
            (members[low], self.high[high]) = (member, member);
            low += usize::from(value <= cut);
            high += usize::from(value > cut);
            let above = if value > cut { value } else { f32::INFINITY };
            next_value = if above < next_value { above } else { next_value };
        }
        members[low..].copy_from_slice(&self.high[..high]);
        let middle = cut.midpoint(next_value);
        (start + low, if middle < next_value { middle } else { cut })
    }

    fn leaf(&self, range: Range<usize>, falls: &mut Vec<Fall>) -> Leaf {
        let (members, first) = (&self.members[range], falls.len());
        let mut at_risk: f32 = members.iter().map(|member| member.draws).sum();
        let (mut mortality, mut survival) = (0.0, 1.0);
        for tied in members.chunk_by(|a, b| share_a_time(a, b, self.fates)).rev() {
            let fate = self.fates[tied[0].patient as usize];
            let (draws, events) = count_draws(tied, self.fates);
            let hazard = events / at_risk;
            let size = survival * hazard;
            mortality += hazard * fate.events_to_come;
            (survival, at_risk) = (survival - size, at_risk - draws);
            match (fate.horizon, falls[first..].last_mut()) {
                (Some(horizon), Some(last)) if last.horizon == horizon => last.size += size,
                (Some(horizon), _) if size > 0.0 => falls.push(Fall { horizon, size }),
                _ => {}
            }
        }
        Leaf { mortality, falls: [first as u32, falls.len() as u32] }
    }
}

/// Fills in the members' log-rank terms. False if no split could tell their outcomes apart.
fn score_members(members: &mut [Member], fates: &[Fate]) -> bool {
    let (mut at_risk, mut later_hazard, mut is_informative) = (0.0, 0.0, false);
    for tied in members.chunk_by_mut(|a, b| share_a_time(a, b, fates)) {
        let (draws, events) = count_draws(tied, fates);
        at_risk += draws;
        for member in &mut *tied {
            *member = Member { score: later_hazard, at_risk, variance_factor: 0.0, ..*member };
        }
        let hazard = events / at_risk;
        let factor = hazard * (at_risk - events) / (at_risk * (at_risk - 1.0).max(1.0));
        tied[tied.len() - 1].variance_factor = factor;
        is_informative |= factor > 0.0;
        later_hazard += hazard;
    }
    for member in members {
        // The hazard up to a patient's time is the whole hazard less that which came later.
        let expected = later_hazard - member.score;
        member.score = member.draws * (fates[member.patient as usize].event - expected);
    }
    is_informative
}

fn share_a_time(a: &Member, b: &Member, fates: &[Fate]) -> bool {
    fates[a.patient as usize].moment == fates[b.patient as usize].moment
}

/// All the draws of `members`, and those that end in an event.
fn count_draws(members: &[Member], fates: &[Fate]) -> (f32, f32) {
    members.iter().fold((0.0, 0.0), |(draws, events), member| {
        (draws + member.draws, events + member.draws * fates[member.patient as usize].event)
    })
}
