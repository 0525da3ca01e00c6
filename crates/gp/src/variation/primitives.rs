//! The primitive set of a search, and the random trees and parts of trees that are made from it.

use super::{Limits, Span, scores};
use crate::tree::{Arithmetic, Op, Program};
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{Rng, RngExt};
use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::RangeInclusive;

/// The chance that a new test compares two measures, where it could, and not one with a threshold.
const TWO_MEASURES_CHANCE: f64 = 0.35;

/// After this many duplicates, [`Primitives::ramped`] tries trees that are one level deeper.
const TRIES_PER_DEPTH: usize = 20;

/// After this many duplicates, [`Primitives::ramped`] accepts one.
const MAX_TRIES: usize = 5 * TRIES_PER_DEPTH;

/// One entry in a search's terminal set.
#[derive(Clone, Copy, Debug)]
pub enum Terminal {
    /// Always this primitive.
    Fixed(Op),
    /// Koza's ephemeral random constant: a new number each time that it is drawn.
    Constant(Span),
}

/// Koza's two ways to make a random tree.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    /// Every leaf is at the greatest depth.
    Full,
    /// Below the root, each node is drawn from functions and terminals alike.
    Grow,
}

/// What a search builds trees from. Listing a primitive twice doubles its chance.
#[derive(Clone, Debug, Default)]
pub struct Primitives {
    /// The function set. It must not be empty.
    pub functions: Vec<Op>,
    /// The terminal set. It must not be empty.
    pub terminals: Vec<Terminal>,
    /// The terminals that are worth comparing, each with the span of thresholds that suit it.
    pub measures: Vec<(Op, Span)>,
    /// Measures that stay on one side of a threshold for a long time, such as a clock.
    pub phases: Vec<(Op, Span)>,
    /// Each terminal that belongs to the robot's left or right, with its mirror image.
    pub twins: Vec<(Op, Op)>,
    /// The terminals of `STEER`'s scores, each with the span of thresholds that suit it.
    pub directions: Vec<(Op, Span)>,
    /// The function that scores add with, if not `PROG2`.
    pub sum: Option<Arithmetic>,
    /// The speeds and the turn rates that are worth giving to `DRIVE`.
    pub velocities: Option<[Span; 2]>,
}

impl Primitives {
    /// A random terminal.
    pub fn terminal(&self, rng: &mut impl Rng) -> Op {
        match *self.terminals.choose(rng).expect("there is a terminal") {
            Terminal::Fixed(op) => op,
            Terminal::Constant(span) => span.sample(rng),
        }
    }

    /// A random tree within `limits`. A full one is cut short where it would pass the size limit.
    pub fn tree(&self, method: Method, limits: Limits, rng: &mut impl Rng) -> Program {
        let mut ops = Vec::new();
        // The depth of each node that is still to be drawn. The last is next in prefix order.
        let mut pending = vec![1];

        while let Some(depth) = pending.pop() {
            let function = if depth < limits.depth {
                let may_be_terminal = method == Method::Grow && depth > 1;
                self.draw_function(may_be_terminal, rng)
            } else {
                None
            };

            let committed_size = ops.len() + pending.len() + 1;
            let op = match function {
                Some(function) if committed_size + function.arity() <= limits.size => function,
                _ => self.terminal(rng),
            };
            ops.push(op);
            if op == Op::Steer {
                let room = Limits {
                    depth: limits.depth - depth,
                    size: limits.size - committed_size,
                };
                ops.extend(self.score(room, rng).root().ops());
            } else {
                pending.extend(std::iter::repeat_n(depth + 1, op.arity()));
            }
        }
        Program::from_prefix(&ops)
    }

    /// A random score of up to three terms, within `limits`.
    fn score(&self, limits: Limits, rng: &mut impl Rng) -> Program {
        let first = self.directions.choose(rng);
        let mut score = Program::leaf(first.map_or(Op::Constant(0), |&(terminal, _)| terminal));
        for _ in 0..2 {
            if let Some(longer) = scores::with_random_term(score.root(), self, rng)
                && longer.size() <= limits.size
                && longer.depth() <= limits.depth
            {
                score = longer;
            }
        }
        score
    }

    /// A random function. If `may_be_terminal`, the terminals are in the draw too, and give `None`.
    fn draw_function(&self, may_be_terminal: bool, rng: &mut impl Rng) -> Option<Op> {
        let mut choices = self.functions.len();
        if may_be_terminal {
            choices += self.terminals.len();
        }
        self.functions.get(rng.random_range(0..choices)).copied()
    }

    /// Koza's ramped half-and-half: an endless series of trees, spread evenly over `depths` and
    /// both methods. They are distinct unless the limits leave too few to choose from.
    pub fn ramped(
        &self,
        depths: RangeInclusive<usize>,
        limits: Limits,
        rng: &mut impl Rng,
    ) -> impl Iterator<Item = Program> {
        let least_depth = *depths.start();
        let depth_count = depths.count();
        // Hashes take less memory than trees. The hasher has fixed keys, so that runs repeat.
        let hasher = BuildHasherDefault::<DefaultHasher>::default();
        let mut seen = HashSet::new();

        (0..).map(move |index: usize| {
            let method = [Method::Full, Method::Grow][index % 2];
            let ramp_depth = least_depth + index / 2 % depth_count;

            let mut tries = 0;
            loop {
                let depth = (ramp_depth + tries / TRIES_PER_DEPTH).min(limits.depth);
                let program = self.tree(method, Limits { depth, ..limits }, rng);
                tries += 1;

                let is_new = seen.insert(hasher.hash_one(&program));
                if is_new || tries == MAX_TRIES {
                    return program;
                }
            }
        })
    }

    /// One random action, timer reset or register write, or `None` if none can be made.
    pub(super) fn effect(&self, rng: &mut impl Rng) -> Option<Program> {
        let fixed_terminals = self.terminals.iter().filter_map(|terminal| match terminal {
            Terminal::Fixed(op) => Some(op),
            Terminal::Constant(_) => None,
        });
        let op = *fixed_terminals
            .chain(&self.functions)
            .filter(|op| op.has_effect())
            .choose(rng)?;
        if op.arity() == 0 {
            return Some(Program::leaf(op));
        }

        if op == Op::Steer {
            let score = self.score(Limits { depth: 5, size: 15 }, rng);
            return Some(Program::call(op, &[score.root()]));
        }
        if op == Op::Drive {
            let [speed, turn] = self.velocities?.map(|span| Program::leaf(span.sample(rng)));
            return Some(Program::call(op, &[speed.root(), turn.root()]));
        }

        // A register is given a measure, or a threshold for one.
        let &(measure, span) = self.measures.choose(rng)?;
        let stored = if rng.random_bool(0.5) {
            measure
        } else {
            span.sample(rng)
        };
        Some(Program::call(op, &[Program::leaf(stored).root()]))
    }

    /// The two sides of a random test: a measure, and a threshold or another measure of the same
    /// kind. It is `None` if there are no measures.
    pub(super) fn test(&self, rng: &mut impl Rng) -> Option<[Op; 2]> {
        let &(measure, span) = self.measures.choose(rng)?;
        let alike = self
            .measures
            .iter()
            .filter(|&&(other, other_span)| other_span == span && other != measure)
            .choose(rng);

        let other_side = match alike {
            Some(&(other, _)) if rng.random_bool(TWO_MEASURES_CHANCE) => other,
            _ => span.sample(rng),
        };
        Some([measure, other_side])
    }

    /// The mirror image of `op`. A primitive that has no side is its own.
    pub(super) fn twin(&self, op: Op) -> Op {
        let pair = self.twins.iter().find(|&&(sided, _)| sided == op);
        pair.map_or(op, |&(_, twin)| twin)
    }

    /// `program` with left and right exchanged.
    pub(super) fn reflect(&self, program: &Program) -> Program {
        program.map_ops(|op| self.twin(op))
    }
}
