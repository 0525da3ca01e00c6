//! Random streams.
//!
//! Every stream is derived from a seed, a purpose, a generation and an index. So a checkpoint needs
//! no generator's state, and results do not depend on which thread does what.

use evorover_sim::mix;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use serde::{Deserialize, Serialize};

/// What a random stream is for. Each purpose draws its own worlds, starts and noise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Purpose {
    /// The episodes that selection is based on.
    Training = 1,
    /// The episodes on which a champion is chosen and pruned.
    Validation = 2,
    /// The episodes that give the score that a run reports.
    Test = 3,
    /// The episodes of the `eval` command.
    Evaluation = 4,
    /// Selection, crossover and mutation.
    Breeding = 5,
}

/// Hashes the four parts of a stream's identity into one seed.
pub(crate) fn derive(seed: u64, purpose: Purpose, generation: u64, index: u64) -> u64 {
    /// The increment of SplitMix64.
    const GOLDEN_GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;

    let mut state = mix(seed);
    for part in [purpose as u64, generation, index] {
        state = mix(state.wrapping_add(GOLDEN_GAMMA) ^ part);
    }
    state
}

/// The generator that is seeded by [`derive()`].
pub(crate) fn stream(
    seed: u64,
    purpose: Purpose,
    generation: u64,
    index: u64,
) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(derive(seed, purpose, generation, index))
}
