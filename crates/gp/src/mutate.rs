//! Mutation.

use crate::crossover::pick_point;
use crate::generate::{Limits, Method, Primitives, either_way, rounded};
use crate::mirror::mirror;
use crate::op::Op;
use crate::program::Program;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mutation {
    /// Koza's: a random tree replaces a subtree.
    Subtree,
    /// Another terminal replaces a leaf: an action for an action, a value for a value.
    Point,
    /// A constant is scaled a little, wherever it occurs.
    Constant,
    /// A function gives way to one of its arguments.
    Shrink,
    /// A part that acts is put under a new test, with another behaviour as the alternative.
    Guard,
    /// An action or a write to memory is put before or after a part that acts.
    Insert,
    /// A test on something that changes slowly, such as a timer, chooses between the whole of it and another program.
    Switch,
    /// As a guard on one action, with its mirror image on the other side.
    Mirror,
}

impl Mutation {
    /// `donor` may lend a part. Gives the child, or a copy of the parent if the child would pass `limits`.
    pub fn apply(
        self,
        [parent, donor]: [&Program; 2],
        primitives: &Primitives,
        limits: Limits,
        rng: &mut impl Rng,
    ) -> Program {
        let child = match self {
            Self::Subtree => None,
            Self::Point => point(parent, primitives, rng),
            Self::Constant => constant(parent, rng),
            Self::Shrink => shrink(parent, rng),
            Self::Guard => guard(parent, donor, primitives, rng),
            Self::Mirror => mirror(parent, primitives, rng),
            Self::Insert => insert(parent, primitives, rng),
            Self::Switch => switch(parent, donor, primitives, rng),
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
    let graft = primitives.tree(
        Method::Grow,
        Limits {
            depth: rng.random_range(1..=4),
            ..limits
        },
        rng,
    );
    parent.replace(pick_point(parent, 0.5, rng), graft.root())
}

fn point(parent: &Program, primitives: &Primitives, rng: &mut impl Rng) -> Option<Program> {
    let at = pick_point(parent, 0.0, rng);
    let old = parent.nodes()[at].op;
    let keep_kind = rng.random_bool(0.8);
    let suits = |new: &Op| *new != old && (!keep_kind || new.has_effect() == old.has_effect());
    (0..20)
        .map(|_| primitives.terminal(rng))
        .find(suits)
        .map(|new| parent.with_op(at, new))
}

fn constant(parent: &Program, rng: &mut impl Rng) -> Option<Program> {
    let constants = parent.root().ops().filter_map(|op| {
        if let Op::Constant(value) = op {
            Some(value)
        } else {
            None
        }
    });
    let value = constants.filter(|&value| value != 0).choose(rng)?;
    let reach: f64 = if rng.random_bool(0.5) { 0.2 } else { 1.0 };
    let (old, new) = (
        Op::Constant(value),
        rounded(f64::from(value) * libm::exp(rng.random_range(-reach..reach))),
    );
    Some(Program::from_prefix(
        &parent
            .root()
            .ops()
            .map(|op| if op == old { new } else { op })
            .collect::<Vec<_>>(),
    ))
}

fn shrink(parent: &Program, rng: &mut impl Rng) -> Option<Program> {
    let at = pick_point(parent, 1.0, rng);
    let tests = if parent.nodes()[at].op == Op::IfLte {
        2
    } else {
        0
    };
    parent
        .subtree(at)
        .args()
        .skip(tests)
        .choose(rng)
        .map(|arg| parent.replace(at, arg))
}

/// A subtree that has an effect. It is often the root, since a whole behaviour is worth keeping whole.
fn acting_part(program: &Program, rng: &mut impl Rng) -> usize {
    let nodes = if rng.random_bool(0.15) {
        1
    } else {
        program.size()
    };
    (0..nodes)
        .filter(|&at| program.subtree(at).has_effect())
        .choose(rng)
        .unwrap_or(0)
}

fn guard(
    parent: &Program,
    donor: &Program,
    primitives: &Primitives,
    rng: &mut impl Rng,
) -> Option<Program> {
    let [a, b] = primitives.test(rng)?.map(Program::leaf);
    let other = match rng.random_range(0..4) {
        0 => donor.subtree(acting_part(donor, rng)).to_program(),
        1 => Program::call(
            Op::Sequence,
            &[
                primitives.effect(rng)?.root(),
                primitives.effect(rng)?.root(),
            ],
        ),
        _ => primitives.effect(rng)?,
    };
    let at = acting_part(parent, rng);
    let [then, otherwise] = either_way(parent.subtree(at), other.root(), rng);
    Some(parent.replace(
        at,
        Program::call(Op::IfLte, &[a.root(), b.root(), then, otherwise]).root(),
    ))
}

fn insert(parent: &Program, primitives: &Primitives, rng: &mut impl Rng) -> Option<Program> {
    let (at, extra) = (acting_part(parent, rng), primitives.effect(rng)?);
    Some(
        parent.replace(
            at,
            Program::call(
                Op::Sequence,
                &either_way(parent.subtree(at), extra.root(), rng),
            )
            .root(),
        ),
    )
}

fn switch(
    parent: &Program,
    donor: &Program,
    primitives: &Primitives,
    rng: &mut impl Rng,
) -> Option<Program> {
    let &(measure, span) = primitives.phases.choose(rng)?;
    let (a, b) = (Program::leaf(measure), Program::leaf(span.sample(rng)));
    let [then, otherwise] = either_way(parent.root(), donor.root(), rng);
    Some(Program::call(
        Op::IfLte,
        &[a.root(), b.root(), then, otherwise],
    ))
}
