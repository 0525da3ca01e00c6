//! The random choices that crossover and the mutations share.

use crate::tree::Program;
use rand::seq::IteratorRandom;
use rand::{Rng, RngExt};

/// The chance that [`pick_acting_part`] takes the whole program without looking further.
const WHOLE_PROGRAM_CHANCE: f64 = 0.15;

/// The position of a random node. It is a function with the chance `function_chance`, if the tree
/// has one, and otherwise a leaf.
pub(super) fn pick_point(program: &Program, function_chance: f64, rng: &mut impl Rng) -> usize {
    let wants_function = rng.random_bool(function_chance) && program.size() > 1;

    // This ends: every tree has a leaf, and at least a fifth of a larger one's nodes are functions.
    loop {
        let position = rng.random_range(0..program.size());
        let is_function = program.nodes()[position].len > 1;
        if is_function == wants_function {
            return position;
        }
    }
}

/// The position of a random subtree that has an effect, or of the root if none has.
///
/// The root is favoured, since a behaviour that works is often best kept whole.
pub(super) fn pick_acting_part(program: &Program, rng: &mut impl Rng) -> usize {
    let candidates = if rng.random_bool(WHOLE_PROGRAM_CHANCE) {
        0..1
    } else {
        0..program.size()
    };
    candidates
        .filter(|&position| program.subtree(position).has_effect())
        .choose(rng)
        .unwrap_or(0)
}

/// The two values in a random order.
pub(super) fn either_way<T>(a: T, b: T, rng: &mut impl Rng) -> [T; 2] {
    if rng.random_bool(0.5) { [a, b] } else { [b, a] }
}
