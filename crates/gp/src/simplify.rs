//! Exact simplification: the result takes the same actions as the original whatever the robot senses.

use crate::arithmetic::Arithmetic;
use crate::op::{Op, Value};
use crate::program::{Program, Tree};
use crate::vocabulary::Vocabulary;
use std::collections::HashSet;

/// Tests that were passed or failed on the way to a node, with no effect since.
#[derive(Clone, Default)]
pub(crate) struct Facts(Vec<(Program, Program, bool)>);

impl Facts {
    /// Older facts are dropped, to keep deep programs linear.
    const KEPT: usize = 24;

    /// These facts, and that a <= b is `holds`.
    pub fn with(&self, a: Tree, b: Tree, holds: bool) -> Self {
        let mut facts = self.0[self.0.len().saturating_sub(Self::KEPT)..].to_vec();
        if a.size() + b.size() <= 32 && !a.has_effect() && !b.has_effect() {
            facts.push((a.to_program(), b.to_program(), holds));
        }
        Self(facts)
    }

    /// The least and greatest value that `tree` can return, whatever has happened before it.
    fn wide_bounds(tree: Tree, vocabulary: &Vocabulary) -> (Value, Value) {
        let bounds = |tree| Self::wide_bounds(tree, vocabulary);
        match tree.op() {
            Op::IfLte => {
                let [_, _, then, otherwise] = tree.split();
                let (x, y) = (bounds(then), bounds(otherwise));
                (x.0.min(y.0), x.1.max(y.1))
            }
            Op::Sequence | Op::Set(_) => {
                bounds(tree.args().last().expect("a function has arguments"))
            }
            Op::Arithmetic(op) => {
                // Each function is monotonic in each argument, so its extremes are at corners.
                let [x, y] = tree.split().map(bounds);
                let corners =
                    [(x.0, y.0), (x.0, y.1), (x.1, y.0), (x.1, y.1)].map(|(a, b)| op.apply(a, b));
                corners
                    .into_iter()
                    .fold((Value::MAX, Value::MIN), |(low, high), v| {
                        (low.min(v), high.max(v))
                    })
            }
            op => vocabulary.bounds(op),
        }
    }

    fn bounds(&self, tree: Tree, vocabulary: &Vocabulary) -> (Value, Value) {
        let (mut low, mut high) = Self::wide_bounds(tree, vocabulary);
        for (a, b, holds) in &self.0 {
            let (small, large, gap) = if *holds { (a, b, 0) } else { (b, a, 1) };
            if small.root() == tree {
                high = high.min(
                    Self::wide_bounds(large.root(), vocabulary)
                        .1
                        .saturating_sub(gap),
                );
            }
            if large.root() == tree {
                low = low.max(
                    Self::wide_bounds(small.root(), vocabulary)
                        .0
                        .saturating_add(gap),
                );
            }
        }
        (low, high)
    }

    /// Whether a <= b, if that is certain. The facts must still hold once both have been evaluated.
    pub fn decide(&self, a: Tree, b: Tree, vocabulary: &Vocabulary) -> Option<bool> {
        if a == b && !a.has_effect() {
            return Some(true);
        }
        for (x, y, holds) in &self.0 {
            if (x.root(), y.root()) == (a, b) {
                return Some(*holds);
            }
            if (y.root(), x.root()) == (a, b) && !holds {
                return Some(true);
            }
        }
        let (x, y) = (self.bounds(a, vocabulary), self.bounds(b, vocabulary));
        if x.1 <= y.0 {
            Some(true)
        } else {
            (x.0 > y.1).then_some(false)
        }
    }
}

struct Simplifier<'a> {
    vocabulary: &'a Vocabulary,
    /// Every primitive in the program, to tell which memory is never read or never written.
    present: HashSet<Op>,
}

/// A program that takes the same actions as `program`, and is no larger and no deeper.
pub fn simplify(program: &Program, vocabulary: &Vocabulary) -> Program {
    let mut best = program.clone();
    loop {
        let simplifier = Simplifier {
            vocabulary,
            present: best.root().ops().collect(),
        };
        let next = or_zero(simplifier.reduce(best.root(), false, &mut Facts::default()));
        if next.size() >= best.size() || next.depth() > program.depth() {
            return best;
        }
        best = next;
    }
}

fn or_zero(program: Option<Program>) -> Program {
    program.unwrap_or_else(|| Program::leaf(Op::Constant(0)))
}

fn join(op: Op, first: Option<Program>, second: Option<Program>) -> Option<Program> {
    match (first, second) {
        (Some(first), Some(second)) => Some(Program::call(op, &[first.root(), second.root()])),
        (first, second) => second.or(first),
    }
}

impl Simplifier<'_> {
    /// `tree` reduced, or `None` if it has no effect and its value is not `wanted`. An effect clears `facts`.
    fn reduce(&self, tree: Tree, wanted: bool, facts: &mut Facts) -> Option<Program> {
        match tree.op() {
            Op::IfLte => self.choice(tree, wanted, facts),
            Op::Arithmetic(op) if wanted => {
                let [a, b] = tree
                    .split()
                    .map(|arg| or_zero(self.reduce(arg, true, facts)));
                Some(self.arithmetic(op, a, b))
            }
            op @ (Op::Sequence | Op::Arithmetic(_)) => {
                let [a, b] = tree.split();
                let joiner = if op == Op::Arithmetic(Arithmetic::Add) {
                    op
                } else {
                    Op::Sequence
                };
                join(
                    joiner,
                    self.reduce(a, false, facts),
                    self.reduce(b, wanted, facts),
                )
            }
            Op::Set(register) => {
                let [arg] = tree.split();
                if !self.present.contains(&Op::Register(register))
                    || arg.op() == Op::Register(register)
                {
                    return self.reduce(arg, wanted, facts);
                }
                let value = or_zero(self.reduce(arg, true, facts));
                *facts = Facts::default();
                Some(Program::call(tree.op(), &[value.root()]))
            }
            Op::Register(register) if !self.present.contains(&Op::Set(register)) => {
                wanted.then(|| or_zero(None))
            }
            Op::Reset(timer) if !self.present.contains(&Op::Timer(timer)) => {
                wanted.then(|| or_zero(None))
            }
            op if op.has_effect() => {
                *facts = Facts::default();
                Some(Program::leaf(op))
            }
            op => wanted.then(|| Program::leaf(op)),
        }
    }

    fn arithmetic(&self, op: Arithmetic, a: Program, b: Program) -> Program {
        let [x, y] = [&a, &b].map(|arg| self.vocabulary.constant(arg.root().op()));
        match (op, x, y) {
            (_, Some(x), Some(y)) => Program::leaf(Op::Constant(op.apply(x, y))),
            (Arithmetic::Add, Some(0), _) => b,
            (Arithmetic::Add | Arithmetic::Sub, _, Some(0)) => a,
            (Arithmetic::Min | Arithmetic::Max, ..) if a == b && !a.root().has_effect() => a,
            _ => Program::call(Op::Arithmetic(op), &[a.root(), b.root()]),
        }
    }

    fn choice(&self, tree: Tree, wanted: bool, facts: &mut Facts) -> Option<Program> {
        let [a, b, then, otherwise] = tree.split();
        let [a, b] = [a, b].map(|arg| or_zero(self.reduce(arg, true, facts)));
        let without_test = |taken: Option<Program>| {
            let [a, b] = [&a, &b].map(|arg| self.reduce(arg.root(), false, &mut Facts::default()));
            join(Op::Sequence, join(Op::Sequence, a, b), taken)
        };
        if let Some(holds) = facts.decide(a.root(), b.root(), self.vocabulary) {
            return without_test(self.reduce(if holds { then } else { otherwise }, wanted, facts));
        }
        let [then, otherwise] = [(then, true), (otherwise, false)].map(|(branch, holds)| {
            self.reduce(branch, wanted, &mut facts.with(a.root(), b.root(), holds))
        });
        if [&then, &otherwise]
            .into_iter()
            .flatten()
            .any(|branch| branch.root().has_effect())
        {
            *facts = Facts::default();
        }
        if then == otherwise {
            return without_test(then);
        }
        let (then, otherwise) = (or_zero(then), or_zero(otherwise));
        Some(Program::call(
            Op::IfLte,
            &[a.root(), b.root(), then.root(), otherwise.root()],
        ))
    }
}
