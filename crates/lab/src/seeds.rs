//! Every random stream is derived from (seed, purpose, generation, index), so none needs storing.

use evorover_sim::mix;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use serde::{Deserialize, Serialize};

/// What a stream is for. Worlds of different purposes are different worlds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Purpose {
    Training = 1,
    Validation = 2,
    /// The figure that a run reports.
    Test = 3,
    /// `eval`.
    Evaluation = 4,
    Breeding = 5,
}

pub(crate) fn derive(seed: u64, purpose: Purpose, generation: u64, index: u64) -> u64 {
    [purpose as u64, generation, index]
        .into_iter()
        .fold(mix(seed), |state, part| {
            mix(state.wrapping_add(0x9e37_79b9_7f4a_7c15) ^ part)
        })
}

pub(crate) fn stream(
    seed: u64,
    purpose: Purpose,
    generation: u64,
    index: u64,
) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(derive(seed, purpose, generation, index))
}
