//! Parallel loops, progress, cancellation and random streams.

mod support;

use std::sync::Mutex;

use ogive::error::Error;
use ogive::job::{Job, Monitor};
use rand::Rng;
use support::{job, on_threads};

struct Recorder {
    done: Mutex<f64>,
    cancel_at: f64,
}

impl Monitor for Recorder {
    fn advance(&self, share: f64) {
        *self.done.lock().unwrap() += share;
    }

    fn is_cancelled(&self) -> bool {
        *self.done.lock().unwrap() >= self.cancel_at
    }
}

#[test]
fn map_keeps_order_on_any_number_of_threads() {
    let draw = || job().map(5000, || (), |(), i| job().random("test", i as u64).next_u64());
    assert_eq!(on_threads(1, draw), on_threads(3, draw));
    assert_eq!(job().map(1500, || (), |(), i| i).unwrap(), Vec::from_iter(0..1500));
}

#[test]
fn parts_add_up_to_the_whole() {
    let recorder = Recorder { done: Mutex::new(0.0), cancel_at: f64::INFINITY };
    let job = Job::new(&recorder, 1);
    job.part(0.25).map(777, || (), |(), i| i).unwrap();
    let mut rows = vec![0; 3000];
    job.part(0.75).for_each_row(&mut rows, 3, || (), |(), i, row| row.fill(i)).unwrap();
    assert!((*recorder.done.lock().unwrap() - 1.0).abs() < 1e-12);
    assert_eq!(rows[2997..], [999; 3]);
}

#[test]
fn a_cancelled_loop_stops_early() {
    let recorder = Recorder { done: Mutex::new(0.0), cancel_at: 0.1 };
    let result = on_threads(2, || Job::new(&recorder, 1).map(10_000, || (), |(), i| i));
    assert_eq!(result, Err(Error::Cancelled));
    assert!(*recorder.done.lock().unwrap() < 0.2);
}

#[test]
fn streams_differ_by_seed_purpose_and_index() {
    let first = |seed, purpose, index| Job::unwatched(seed).random(purpose, index).next_u64();
    let mut draws = vec![first(1, "a", 0), first(2, "a", 0), first(1, "b", 0), first(1, "a", 1)];
    draws.sort_unstable();
    draws.dedup();
    assert_eq!(draws.len(), 4);
}
