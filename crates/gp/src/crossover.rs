//! Koza's subtree crossover.

use crate::generate::Limits;
use crate::program::Program;
use rand::{Rng, RngExt};

/// A node: a function with chance `internal`, where the tree has one, else a leaf.
pub(crate) fn pick_point(program: &Program, internal: f64, rng: &mut impl Rng) -> usize {
    let want_function = rng.random_bool(internal) && program.size() > 1;
    // At least a fifth of the nodes of any larger tree are functions, and one is a leaf.
    loop {
        let at = rng.random_range(0..program.size());
        if (program.nodes()[at].len > 1) == want_function {
            return at;
        }
    }
}

/// Swaps a subtree of each parent. A child past `limits` is replaced by its parent.
pub fn crossover(
    parents: [&Program; 2],
    internal: f64,
    limits: Limits,
    rng: &mut impl Rng,
) -> [Program; 2] {
    let points = parents.map(|parent| pick_point(parent, internal, rng));
    [0, 1].map(|i| {
        let (parent, at, graft) = (parents[i], points[i], parents[1 - i].subtree(points[1 - i]));
        let size = parent.size() - parent.subtree(at).size() + graft.size();
        let room = limits.depth.saturating_sub(parent.ancestors(at).count());
        let fits = size <= limits.size && (graft.size() <= room || graft.depth() <= room);
        if fits {
            parent.replace(at, graft)
        } else {
            parent.clone()
        }
    })
}
