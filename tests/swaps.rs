//! How often `quality` suspects a swap, in simulated studies with and without one.

mod support;

use ogive::data::{SampleColumn, Scale};
use ogive::math::Matrix;
use rand::RngExt;
use rand_distr::StandardNormal;
use serde_json::json;
use support::{dataset, job, run};

const GENES: usize = 200;
/// How many sets, and the samples in each. Pairs are treated within, and larger sets as a whole.
const SIZES: [(usize, usize); 6] = [(4, 2), (6, 2), (12, 2), (30, 2), (4, 3), (6, 6)];
/// Standard deviations on the log2 scale.
const NOISE: f64 = 0.4;
const SET_EFFECTS: [f64; 4] = [0.0, 0.2, 0.35, 0.8];
const TREATMENT_EFFECTS: [f64; 2] = [0.1, 0.5];

#[derive(Clone, Copy, Debug)]
struct Design {
    sets: usize,
    each: usize,
    set_effect: f64,
    treatment: f64,
}

fn designs() -> impl Iterator<Item = Design> {
    SIZES.into_iter().flat_map(|(sets, each)| {
        SET_EFFECTS.into_iter().flat_map(move |set_effect| {
            TREATMENT_EFFECTS.map(|treatment| Design { sets, each, set_effect, treatment })
        })
    })
}

impl Design {
    /// Samples differ in their noise and their response, and sets in how distinct they are.
    fn suspects(self, study: u64, is_swapped: bool) -> Vec<usize> {
        let mut random = job().random(&format!("{self:?}"), study);
        let mut normals =
            |count| -> Vec<f64> { (0..count).map(|_| random.sample(StandardNormal)).collect() };
        let samples = self.sets * self.each;
        let varied =
            |size: f64, z: Vec<f64>| Vec::from_iter(z.iter().map(|z| size * (z / 4.0).exp()));
        let noise = varied(NOISE, normals(samples));
        let distinct = varied(self.set_effect, normals(self.sets));
        let responses = normals(samples);
        let mut values = Vec::new();
        for _ in 0..GENES {
            let (gene, own, errors) = (normals(2), normals(self.sets), normals(samples));
            values.extend((0..samples).map(|s| {
                let set = s / self.each;
                let treated = (if self.each == 2 { s } else { set } % 2) as f64;
                let response = treated * self.treatment * (1.0 + responses[s] / 2.0).max(0.0);
                let level = 6.0 + 2.0 * gene[0] + distinct[set] * own[set];
                level + response * gene[1] + noise[s] * errors[s]
            }));
        }
        let mut labels = Vec::from_iter((0..samples).map(|s| Some(format!("P{}", s / self.each))));
        if is_swapped {
            labels.swap(1, self.each + 1);
        }
        let mut data = dataset(Matrix::new(GENES, samples, values), Scale::Log);
        data.sheet.columns = vec![SampleColumn::from_labels("patient", labels)];
        let output = run("quality", &data, json!({})).unwrap();
        let reasons = output.table("results").unwrap().column("reason").unwrap();
        (0..samples).filter(|&sample| reasons.text(sample).contains("swap")).collect()
    }

    fn false_alarms(self, studies: u64) -> usize {
        (0..studies).filter(|&study| !self.suspects(study, false).is_empty()).count()
    }

    fn swaps_found(self, studies: u64) -> usize {
        let is_found =
            |&study: &u64| self.suspects(study, true).iter().any(|&sample| sample / self.each < 2);
        (0..studies).filter(is_found).count()
    }
}

#[test]
fn clean_studies_seldom_raise_the_flag_and_a_clear_swap_does() {
    let alarms: usize = designs().map(|design| design.false_alarms(2)).sum();
    assert!(alarms * 20 <= 2 * designs().count(), "{alarms}");
    let found = Design { sets: 30, each: 2, set_effect: 0.8, treatment: 0.1 }.swaps_found(10);
    assert!(found >= 5, "{found}");
}

#[test]
#[ignore = "a long simulation, which prints the rates in docs/explore.md"]
fn the_rate_of_false_alarms_is_below_5_percent() {
    let mut total = 0;
    for design in designs() {
        let alarms = design.false_alarms(100);
        let found = (design.set_effect > NOISE).then(|| design.swaps_found(100));
        println!("{design:?}: {alarms}% false alarms, found {found:?}");
        total += alarms;
    }
    assert!(total <= 5 * designs().count(), "{total}");
}
