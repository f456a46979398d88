//! Progress, cancellation, random streams and the parallel loops that respect all three.

mod overlap;
mod parallel;
mod random;
mod threads;

pub use overlap::beside;
pub use random::{DEFAULT_SEED, Random};
pub use threads::share_out;

use crate::error::{Error, Result};

/// Whoever is waiting for a job. It may be called from any thread.
pub trait Monitor: Sync {
    /// Another `share` of the whole job is done. The shares of a job add up to about 1.
    fn advance(&self, _share: f64) {}

    /// The job has moved on to a stage, named for the user.
    fn enter_stage(&self, _name: &str) {}

    fn is_cancelled(&self) -> bool {
        false
    }
}

/// Nobody is waiting.
pub struct Unwatched;

impl Monitor for Unwatched {}

/// A piece of work: its seed, and the share of the progress bar that it fills.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    monitor: &'a dyn Monitor,
    seed: u64,
    share: f64,
}

impl<'a> Job<'a> {
    pub fn new(monitor: &'a dyn Monitor, seed: u64) -> Self {
        Self { monitor, seed, share: 1.0 }
    }

    /// A job that reports to nobody and is never cancelled.
    pub fn unwatched(seed: u64) -> Self {
        Self::new(&Unwatched, seed)
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The part of this job that takes `fraction` of its time.
    pub fn part(&self, fraction: f64) -> Self {
        Self { share: self.share * fraction, ..*self }
    }

    /// Like [`Job::part`], and tells the user what is happening.
    pub fn stage(&self, name: &str, fraction: f64) -> Self {
        self.monitor.enter_stage(name);
        self.part(fraction)
    }

    /// Reports another `fraction` of this job as done, and fails if the job was cancelled.
    pub fn advance(&self, fraction: f64) -> Result<()> {
        self.monitor.advance(self.share * fraction);
        if self.monitor.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }
}
