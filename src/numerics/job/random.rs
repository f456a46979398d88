//! Random streams that depend on the seed alone, never on threads or the platform.

use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;

use super::Job;

pub const DEFAULT_SEED: u64 = 1;

/// Named in full because rand's `StdRng` and `SmallRng` differ between platforms and versions.
pub type Random = rand_xoshiro::Xoshiro256PlusPlus;

impl Job<'_> {
    /// The stream for item `index` (a draw, a tree, a split) of one `purpose`.
    pub fn random(&self, purpose: &str, index: u64) -> Random {
        let with_purpose = purpose
            .bytes()
            .fold(scramble(self.seed), |state, byte| scramble(state ^ u64::from(byte)));
        Random::seed_from_u64(with_purpose ^ scramble(index))
    }

    /// Fills `into` with standard normal values from that stream.
    pub fn fill_normal(&self, purpose: &str, index: u64, into: &mut [f64]) {
        let mut random = self.random(purpose, index);
        into.fill_with(|| random.sample(StandardNormal));
    }
}

fn scramble(state: u64) -> u64 {
    rand::Rng::next_u64(&mut rand_xoshiro::SplitMix64::seed_from_u64(state))
}
