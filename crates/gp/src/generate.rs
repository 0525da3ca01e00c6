//! Random trees.

use crate::op::{Op, Value};
use crate::program::Program;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{Rng, RngExt};
use std::collections::HashSet;
use std::ops::RangeInclusive;

/// What a search builds trees from. Listing a primitive twice doubles its chance. Neither list is empty.
#[derive(Clone, Debug, Default)]
pub struct Primitives {
    pub functions: Vec<Op>,
    pub terminals: Vec<Terminal>,
    /// Terminals worth comparing, each with the span of thresholds that suit it.
    pub measures: Vec<(Op, Span)>,
    /// Those of them that stay on one side of a threshold for long.
    pub phases: Vec<(Op, Span)>,
    /// Terminals that have a side, each with its like on the other.
    pub twins: Vec<(Op, Op)>,
}

#[derive(Clone, Copy, Debug)]
pub enum Terminal {
    Fixed(Op),
    /// Koza's ephemeral random constant.
    Constant(Span),
}

/// A range of constants. It is sampled on a log scale when it is positive, and to three figures.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span(pub Value, pub Value);

impl Span {
    pub fn sample(self, rng: &mut impl Rng) -> Op {
        let (low, high, share) = (f64::from(self.0), f64::from(self.1), rng.random::<f64>());
        rounded(if low > 0.0 {
            low * libm::pow(high / low, share)
        } else {
            low + (high - low) * share
        })
    }
}

/// A constant of three significant figures, which people can read.
pub(crate) fn rounded(value: f64) -> Op {
    let value = value.round() as Value;
    let unit = 10_i32.pow(
        value
            .unsigned_abs()
            .checked_ilog10()
            .unwrap_or(0)
            .saturating_sub(2),
    );
    Op::Constant(value.saturating_add(value.signum() * unit / 2) / unit * unit)
}

pub(crate) fn either_way<T>(a: T, b: T, rng: &mut impl Rng) -> [T; 2] {
    if rng.random_bool(0.5) { [a, b] } else { [b, a] }
}

/// Limits on the trees that a search makes.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub depth: usize,
    pub size: usize,
}

impl Limits {
    pub fn allow(self, program: &Program) -> bool {
        program.size() <= self.size && program.depth() <= self.depth
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    /// Every leaf is at the greatest depth.
    Full,
    /// Below the root, each node is drawn from functions and terminals alike.
    Grow,
}

impl Primitives {
    pub fn terminal(&self, rng: &mut impl Rng) -> Op {
        match *self.terminals.choose(rng).expect("there is a terminal") {
            Terminal::Fixed(op) => op,
            Terminal::Constant(span) => span.sample(rng),
        }
    }

    /// One action, timer reset or register write.
    pub(crate) fn effect(&self, rng: &mut impl Rng) -> Option<Program> {
        let terminals = self.terminals.iter().filter_map(|terminal| match terminal {
            Terminal::Fixed(op) => Some(op),
            Terminal::Constant(_) => None,
        });
        let op = *terminals
            .chain(&self.functions)
            .filter(|op| op.has_effect())
            .choose(rng)?;
        if op.arity() == 0 {
            return Some(Program::leaf(op));
        }
        let &(measure, span) = self.measures.choose(rng)?;
        Some(Program::call(
            op,
            &[Program::leaf(if rng.random_bool(0.5) {
                measure
            } else {
                span.sample(rng)
            })
            .root()],
        ))
    }

    /// Something measured, and a threshold or another measure of its kind.
    pub(crate) fn test(&self, rng: &mut impl Rng) -> Option<[Op; 2]> {
        let &(measure, span) = self.measures.choose(rng)?;
        let alike = self
            .measures
            .iter()
            .filter(|other| other.1 == span && other.0 != measure)
            .choose(rng);
        Some([
            measure,
            alike
                .filter(|_| rng.random_bool(0.35))
                .map_or_else(|| span.sample(rng), |other| other.0),
        ])
    }

    /// A tree within `limits`. A full one is cut short where it would pass the size limit.
    pub fn tree(&self, method: Method, limits: Limits, rng: &mut impl Rng) -> Program {
        let (mut ops, mut pending) = (Vec::new(), vec![1]);
        while let Some(depth) = pending.pop() {
            let choices = self.functions.len()
                + if method == Method::Grow && depth > 1 {
                    self.terminals.len()
                } else {
                    0
                };
            let function = (depth < limits.depth)
                .then(|| self.functions.get(rng.random_range(0..choices)))
                .flatten();
            let fits = |op: &&Op| ops.len() + pending.len() + op.arity() < limits.size;
            let op = function
                .filter(fits)
                .copied()
                .unwrap_or_else(|| self.terminal(rng));
            pending.extend(std::iter::repeat_n(depth + 1, op.arity()));
            ops.push(op);
        }
        Program::from_prefix(&ops)
    }

    /// Koza's ramped half-and-half: trees without end, spread evenly over `depths` and both methods. They are distinct
    /// unless the limits leave too few to choose from.
    pub fn ramped(
        &self,
        depths: RangeInclusive<usize>,
        limits: Limits,
        rng: &mut impl Rng,
    ) -> impl Iterator<Item = Program> {
        const TRIES_PER_DEPTH: usize = 20;
        let (least, spread) = (*depths.start(), depths.count());
        let mut seen = HashSet::new();
        let hasher = std::hash::BuildHasherDefault::<std::hash::DefaultHasher>::default();
        let distinct = move |i: usize| {
            let method = if i.is_multiple_of(2) {
                Method::Full
            } else {
                Method::Grow
            };
            let mut tries = 0;
            loop {
                let depth = (least + i / 2 % spread + tries / TRIES_PER_DEPTH).min(limits.depth);
                let program = self.tree(method, Limits { depth, ..limits }, rng);
                tries += 1;
                if seen.insert(std::hash::BuildHasher::hash_one(&hasher, &program))
                    || tries == 5 * TRIES_PER_DEPTH
                {
                    return program;
                }
            }
        };
        (0..).map(distinct)
    }
}
