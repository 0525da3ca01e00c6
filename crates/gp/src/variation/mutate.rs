//! Mutation: a random change to one parent.
//!
//! An operator returns `None` if the parent or the primitive set lacks what it works on.

use super::constants::rounded_constant;
use super::mirror::mirror;
use super::pick::{either_way, pick_acting_part, pick_point};
use super::{Limits, Method, Primitives, scores};
use crate::tree::{Op, Program};
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};

/// The greatest depth of the random tree that subtree mutation grafts in.
const MAX_GRAFT_DEPTH: usize = 4;

/// The chance that point mutation must swap an effect for an effect, or a value for a value.
const SAME_KIND_CHANCE: f64 = 0.8;

/// How many terminals point mutation draws before it gives up.
const POINT_TRIES: usize = 20;

/// The kinds of mutation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mutation {
    /// Koza's mutation: a random tree replaces a subtree.
    Subtree,
    /// Another terminal replaces a leaf: usually an action for an action, or a value for a value.
    Point,
    /// A constant is scaled a little, wherever it occurs.
    Constant,
    /// A function is replaced by one of its arguments.
    Shrink,
    /// A part that acts is put under a new test, with another behaviour as the alternative.
    Guard,
    /// An action or a write to memory is put before or after a part that acts.
    Insert,
    /// A test on something that changes slowly, such as a timer, chooses between the whole parent
    /// and another program.
    Switch,
    /// One action is put under a new test, and the action's mirror image under the mirrored test.
    Mirror,
    /// A `STEER`'s score gains a weighted term, or one of its terminals is capped or multiplied.
    Term,
    /// About half of the constants are scaled at once.
    Jiggle,
    /// The weights in a score move toward those of another parent, which may also give it a term.
    Blend,
}

impl Mutation {
    /// Makes a child of `parent`. Some mutations copy a part from `donor`.
    ///
    /// A mutation that does not apply to this parent falls back on [`Subtree`](Self::Subtree). A
    /// child that would pass `limits` is replaced by a copy of the parent.
    pub fn apply(
        self,
        [parent, donor]: [&Program; 2],
        primitives: &Primitives,
        limits: Limits,
        rng: &mut impl Rng,
    ) -> Program {
        let child = match self {
            Self::Subtree => Some(subtree(parent, primitives, limits, rng)),
            Self::Point => point(parent, primitives, rng),
            Self::Constant => constant(parent, rng),
            Self::Shrink => shrink(parent, rng),
            Self::Guard => guard(parent, donor, primitives, rng),
            Self::Insert => insert(parent, primitives, rng),
            Self::Switch => switch(parent, donor, primitives, rng),
            Self::Mirror => mirror(parent, primitives, rng),
            Self::Term => scores::term(parent, primitives, rng),
            Self::Jiggle => scores::jiggle(parent, rng),
            Self::Blend => scores::blend(parent, donor, rng),
        };
        let child = child.unwrap_or_else(|| subtree(parent, primitives, limits, rng));

        if limits.allow(&child) {
            child
        } else {
            parent.clone()
        }
    }
}

fn subtree(
    parent: &Program,
    primitives: &Primitives,
    limits: Limits,
    rng: &mut impl Rng,
) -> Program {
    let depth = rng.random_range(1..=MAX_GRAFT_DEPTH);
    let graft = primitives.tree(Method::Grow, Limits { depth, ..limits }, rng);
    let position = pick_point(parent, 0.5, rng);
    if parent.is_in_score(position)
        && let Some(factor) = scores::factor(primitives, rng)
    {
        return parent.replace(position, factor.root());
    }
    parent.replace(position, graft.root())
}

fn point(parent: &Program, primitives: &Primitives, rng: &mut impl Rng) -> Option<Program> {
    let leaf = pick_point(parent, 0.0, rng);
    let old = parent.nodes()[leaf].op;
    if parent.is_in_score(leaf) {
        let &(terminal, _) = primitives.directions.choose(rng)?;
        return Some(parent.with_op(leaf, terminal));
    }
    let must_keep_kind = rng.random_bool(SAME_KIND_CHANCE);

    for _ in 0..POINT_TRIES {
        let new = primitives.terminal(rng);
        let is_same_kind = new.has_effect() == old.has_effect();
        if new != old && (is_same_kind || !must_keep_kind) {
            return Some(parent.with_op(leaf, new));
        }
    }
    None
}

fn constant(parent: &Program, rng: &mut impl Rng) -> Option<Program> {
    let scalable_values = parent.root().ops().filter_map(|op| match op {
        Op::Constant(value) if value != 0 => Some(value),
        _ => None,
    });
    let value = scalable_values.choose(rng)?;

    // Half of the changes are fine, and half are coarse.
    let max_log_factor: f64 = if rng.random_bool(0.5) { 0.2 } else { 1.0 };
    let factor = libm::exp(rng.random_range(-max_log_factor..max_log_factor));

    let old = Op::Constant(value);
    let new = rounded_constant(f64::from(value) * factor);
    Some(parent.map_ops(|op| if op == old { new } else { op }))
}

fn shrink(parent: &Program, rng: &mut impl Rng) -> Option<Program> {
    let position = pick_point(parent, 1.0, rng);
    let function = parent.subtree(position);

    // An `IFLTE` is replaced by a branch, never by a side of its test.
    let test_args = if function.op() == Op::IfLte { 2 } else { 0 };
    let kept = function.args().skip(test_args).choose(rng)?;
    Some(parent.replace(position, kept))
}

fn guard(
    parent: &Program,
    donor: &Program,
    primitives: &Primitives,
    rng: &mut impl Rng,
) -> Option<Program> {
    let [a, b] = primitives.test(rng)?.map(Program::leaf);
    let alternative = match rng.random_range(0..4) {
        0 => donor.subtree(pick_acting_part(donor, rng)).to_program(),
        1 => {
            let first = primitives.effect(rng)?;
            let second = primitives.effect(rng)?;
            Program::call(Op::Sequence, &[first.root(), second.root()])
        }
        _ => primitives.effect(rng)?,
    };

    let position = pick_acting_part(parent, rng);
    let [then, otherwise] = either_way(parent.subtree(position), alternative.root(), rng);
    let guarded = Program::call(Op::IfLte, &[a.root(), b.root(), then, otherwise]);
    Some(parent.replace(position, guarded.root()))
}

fn insert(parent: &Program, primitives: &Primitives, rng: &mut impl Rng) -> Option<Program> {
    let position = pick_acting_part(parent, rng);
    let effect = primitives.effect(rng)?;

    let steps = either_way(parent.subtree(position), effect.root(), rng);
    let sequence = Program::call(Op::Sequence, &steps);
    Some(parent.replace(position, sequence.root()))
}

fn switch(
    parent: &Program,
    donor: &Program,
    primitives: &Primitives,
    rng: &mut impl Rng,
) -> Option<Program> {
    let &(phase, span) = primitives.phases.choose(rng)?;
    let phase = Program::leaf(phase);
    let threshold = Program::leaf(span.sample(rng));

    let [then, otherwise] = either_way(parent.root(), donor.root(), rng);
    let args = [phase.root(), threshold.root(), then, otherwise];
    Some(Program::call(Op::IfLte, &args))
}
