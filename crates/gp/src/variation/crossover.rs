//! Koza's subtree crossover.

use super::Limits;
use super::pick::pick_point;
use crate::tree::{Program, Tree};
use rand::Rng;

/// Makes two children by swapping a random subtree of each parent.
///
/// `function_chance` is the chance that a crossover point is a function and not a leaf. A child
/// that would pass `limits`, or mix a score's parts with others, is replaced by a copy of its parent.
pub fn crossover(
    [mother, father]: [&Program; 2],
    function_chance: f64,
    limits: Limits,
    rng: &mut impl Rng,
) -> [Program; 2] {
    let mother_point = pick_point(mother, function_chance, rng);
    let father_point = pick_point(father, function_chance, rng);
    [
        child(mother, mother_point, father.subtree(father_point), limits),
        child(father, father_point, mother.subtree(mother_point), limits),
    ]
}

/// `parent` with `graft` at `point`, or a copy of `parent` if that would pass `limits`.
fn child(parent: &Program, point: usize, graft: Tree, limits: Limits) -> Program {
    let size = parent.size() - parent.subtree(point).size() + graft.size();
    let depth_left = limits.depth.saturating_sub(parent.ancestors(point).count());
    // A tree is never deeper than its size, which is much quicker to find.
    let fits_in_depth = || graft.size() <= depth_left || graft.depth() <= depth_left;

    let fits = size <= limits.size && fits_in_depth();
    fits.then(|| parent.replace(point, graft))
        .filter(Program::is_well_formed)
        .unwrap_or_else(|| parent.clone())
}
