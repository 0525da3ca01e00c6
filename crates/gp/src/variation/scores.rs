//! Variation for the scores of `STEER`.
//!
//! A good score is mostly a weighted sum, such as `NEW - 0.7*TURN + 0.2*min(FREE, 0.5)`. Each part
//! of the sum is a *term*: a positive *weight* times a *factor*.

use super::constants::rounded_constant;
use super::{Primitives, Span};
use crate::tree::{Arithmetic, ONE, Op, Program, Tree, Value};
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{Rng, RngExt};

/// A new term's weight, for a factor whose values are about 1.
const WEIGHTS: Span = Span(30, 1500);

const PRODUCT: Op = Op::Arithmetic(Arithmetic::Mul);

fn apply(function: Arithmetic, a: Tree, b: Tree) -> Program {
    Program::call(Op::Arithmetic(function), &[a, b])
}

/// A random direction terminal, which is sometimes capped or combined with another.
pub(super) fn factor(primitives: &Primitives, rng: &mut impl Rng) -> Option<Program> {
    let &(terminal, thresholds) = primitives.directions.choose(rng)?;
    let terminal = Program::leaf(terminal);
    let other = Program::leaf(primitives.directions.choose(rng)?.0);
    let threshold = Program::leaf(thresholds.sample(rng));
    Some(match rng.random_range(0..10) {
        0..4 => terminal,
        4..6 => apply(Arithmetic::Min, terminal.root(), threshold.root()),
        6 => apply(Arithmetic::Max, terminal.root(), threshold.root()),
        7 => apply(Arithmetic::Min, terminal.root(), other.root()),
        _ => apply(Arithmetic::Mul, terminal.root(), other.root()),
    })
}

/// `score` plus or minus a random term.
pub(super) fn with_random_term(
    score: Tree,
    primitives: &Primitives,
    rng: &mut impl Rng,
) -> Option<Program> {
    let weight = Program::leaf(WEIGHTS.sample(rng));
    let term = apply(
        Arithmetic::Mul,
        weight.root(),
        factor(primitives, rng)?.root(),
    );
    let function = if rng.random_bool(0.5) {
        primitives.sum
    } else {
        Some(Arithmetic::Sub)
    };
    Some(apply(
        function.unwrap_or(Arithmetic::Add),
        score,
        term.root(),
    ))
}

/// The position of the score of a random `STEER`.
fn pick_score(program: &Program, rng: &mut impl Rng) -> Option<usize> {
    let ops = program.root().ops().enumerate();
    let (steer, _) = ops.filter(|&(_, op)| op == Op::Steer).choose(rng)?;
    Some(steer + 1)
}

/// Adds a term to a score, or makes one of its direction terminals depend on something more.
pub(super) fn term(
    parent: &Program,
    primitives: &Primitives,
    rng: &mut impl Rng,
) -> Option<Program> {
    let position = pick_score(parent, rng)?;
    let score = parent.subtree(position);
    if rng.random_bool(0.75) {
        return Some(parent.replace(position, with_random_term(score, primitives, rng)?.root()));
    }

    let ops = (position..).zip(score.ops());
    let (leaf, _) = ops
        .filter(|(_, op)| matches!(op, Op::Direction(_)))
        .choose(rng)?;
    let &function = [Arithmetic::Mul, Arithmetic::Min, Arithmetic::Max].choose(rng)?;
    let &(terminal, thresholds) = primitives.directions.choose(rng)?;
    let is_cap = function != Arithmetic::Mul && rng.random_bool(0.5);
    let other = Program::leaf(if is_cap {
        thresholds.sample(rng)
    } else {
        terminal
    });
    Some(parent.replace(
        leaf,
        apply(function, parent.subtree(leaf), other.root()).root(),
    ))
}

/// Scales about half of the constants, each by a random factor of its own.
pub(super) fn jiggle(parent: &Program, rng: &mut impl Rng) -> Option<Program> {
    let spread = *[0.15, 0.4, 0.9].choose(rng)?;
    let mut jiggled = |op| match op {
        Op::Constant(value) if rng.random_bool(0.5) => {
            let factor = libm::exp(rng.random_range(-spread..spread));
            rounded_constant(f64::from(value) * factor)
        }
        _ => op,
    };
    let ops: Vec<Op> = parent.root().ops().map(&mut jiggled).collect();
    Some(Program::from_prefix(&ops)).filter(|child| child != parent)
}

/// A term's weight and factor.
fn as_term(tree: Tree<'_>) -> Option<(Value, Tree<'_>)> {
    if tree.op() != PRODUCT {
        return None;
    }
    let [weight, factor] = tree.split();
    if let Op::Constant(weight) = weight.op() {
        Some((weight, factor))
    } else {
        None
    }
}

/// Moves the weights of the terms that both programs have toward the donor's, and may take over a
/// term that only the donor has.
///
/// Averaging cancels the luck in two noisy winners, as recombination does in evolution strategies.
pub(super) fn blend(parent: &Program, donor: &Program, rng: &mut impl Rng) -> Option<Program> {
    let subtrees = || (0..donor.size()).map(|position| donor.subtree(position));
    let share = rng.random_range(0.25..0.75);

    let mut ops: Vec<Op> = parent.root().ops().collect();
    let mut own_factors = Vec::new();
    for position in 0..parent.size() {
        let Some((weight, factor)) = as_term(parent.subtree(position)) else {
            continue;
        };
        own_factors.push(factor);
        let same_term = subtrees()
            .filter_map(as_term)
            .find(|&(_, other)| is_alike(other, factor));
        if let Some((other_weight, _)) = same_term {
            let mean = f64::from(weight) * (1.0 - share) + f64::from(other_weight) * share;
            ops[position + 1] = rounded_constant(mean);
        }
    }
    let child = Program::from_prefix(&ops);

    let adds_new_term = |sum: &Tree| {
        let is_sum = matches!(
            sum.op(),
            Op::Arithmetic(Arithmetic::Add | Arithmetic::Sum | Arithmetic::Sub)
        );
        let is_new = |(_, factor)| !own_factors.iter().any(|&own| is_alike(own, factor));
        is_sum && as_term(sum.split::<2>()[1]).is_some_and(is_new)
    };
    if let Some(sum) = subtrees().filter(adds_new_term).choose(rng)
        && let Some(position) = pick_score(&child, rng)
        && rng.random_bool(0.7)
    {
        let longer = Program::call(sum.op(), &[child.subtree(position), sum.split::<2>()[1]]);
        return Some(child.replace(position, longer.root()));
    }
    Some(child)
        .filter(|child| child != parent)
        .or_else(|| jiggle(parent, rng))
}

/// Whether two trees differ at most in their constants.
fn is_alike(a: Tree, b: Tree) -> bool {
    let blank = |op| {
        if let Op::Constant(_) = op {
            Op::Constant(ONE)
        } else {
            op
        }
    };
    a.size() == b.size() && a.ops().map(blank).eq(b.ops().map(blank))
}
