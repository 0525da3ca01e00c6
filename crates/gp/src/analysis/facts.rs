//! What is known about values at one point in a tree, so that some tests can be decided there.
//!
//! Knowledge comes from the bounds of the terminals, and from the tests that lead to the point. In
//! the first branch of `(IFLTE S0 1 ...)`, for example, `S0 <= 2` is certain to hold.

use crate::tree::{Bounds, Op, Program, Tree, Vocabulary};

/// How many earlier facts are kept when one is added. This keeps the time for a deep tree linear.
const KEPT_FACTS: usize = 24;

/// The most nodes in the two sides of a test that is worth remembering.
const MAX_FACT_SIZE: usize = 32;

/// The known outcome of the test `a <= b`. Neither side has an effect.
#[derive(Clone)]
struct Fact {
    a: Program,
    b: Program,
    holds: bool,
}

/// The outcomes of the tests on the way to a node.
///
/// An action or a write to memory can change any of them, so the owner must call
/// [`forget`](Self::forget) after each effect.
#[derive(Clone, Default)]
pub(super) struct Facts {
    /// From the oldest to the newest.
    known: Vec<Fact>,
}

impl Facts {
    /// These facts, and that the outcome of `a <= b` is `holds`.
    pub fn with(&self, a: Tree, b: Tree, holds: bool) -> Self {
        let oldest_kept = self.known.len().saturating_sub(KEPT_FACTS);
        let mut known = self.known[oldest_kept..].to_vec();

        let is_small = a.size() + b.size() <= MAX_FACT_SIZE;
        if is_small && !a.has_effect() && !b.has_effect() {
            known.push(Fact {
                a: a.to_program(),
                b: b.to_program(),
                holds,
            });
        }
        Self { known }
    }

    /// Drops every fact.
    pub fn forget(&mut self) {
        self.known.clear();
    }

    /// The outcome of `a <= b`, if it is certain. The facts must be those that still hold once both
    /// sides have been evaluated.
    pub fn decide(&self, a: Tree, b: Tree, vocabulary: &Vocabulary) -> Option<bool> {
        if a == b && !a.has_effect() {
            return Some(true);
        }

        for fact in &self.known {
            if fact.a.root() == a && fact.b.root() == b {
                return Some(fact.holds);
            }
            let is_b_greater = !fact.holds && fact.a.root() == b && fact.b.root() == a;
            if is_b_greater {
                return Some(true);
            }
        }

        let a_bounds = self.narrowed_bounds(a, vocabulary);
        let b_bounds = self.narrowed_bounds(b, vocabulary);
        a_bounds.is_at_most(b_bounds)
    }

    /// The bounds of `tree`, narrowed by each fact that has it as one side.
    fn narrowed_bounds(&self, tree: Tree, vocabulary: &Vocabulary) -> Bounds {
        let mut bounds = static_bounds(tree, vocabulary);
        for fact in &self.known {
            // The fact is `lesser + gap <= greater`. Between integers, `b < a` has a gap of 1.
            let (lesser, greater) = if fact.holds {
                (fact.a.root(), fact.b.root())
            } else {
                (fact.b.root(), fact.a.root())
            };
            let gap = if fact.holds { 0 } else { 1 };

            if lesser == tree {
                let ceiling = static_bounds(greater, vocabulary).high.saturating_sub(gap);
                bounds.high = bounds.high.min(ceiling);
            }
            if greater == tree {
                let floor = static_bounds(lesser, vocabulary).low.saturating_add(gap);
                bounds.low = bounds.low.max(floor);
            }
        }
        bounds
    }
}

/// Bounds on the value of `tree` that hold whatever has happened before it.
fn static_bounds(tree: Tree, vocabulary: &Vocabulary) -> Bounds {
    let bounds_of = |subtree| static_bounds(subtree, vocabulary);
    match tree.op() {
        Op::IfLte => {
            let [_, _, then, otherwise] = tree.split();
            bounds_of(then).union(bounds_of(otherwise))
        }
        Op::Sequence | Op::Set(_) => {
            bounds_of(tree.args().last().expect("a function has arguments"))
        }
        Op::Arithmetic(function) => {
            // Every function is monotonic in each argument, so its extremes are at the corners.
            let [a, b] = tree.split().map(bounds_of);
            let corner = |a, b| Bounds::exactly(function.apply(a, b));
            corner(a.low, b.low)
                .union(corner(a.low, b.high))
                .union(corner(a.high, b.low))
                .union(corner(a.high, b.high))
        }
        terminal => vocabulary.bounds(terminal).into(),
    }
}
