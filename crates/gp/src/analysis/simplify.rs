//! Exact simplification: the result takes the same actions as the original, whatever is sensed.
//!
//! A round walks the tree in the order of evaluation, and makes these rewrites:
//!
//! | Rewrite | Before | After |
//! |---|---|---|
//! | Drop a value that nothing uses | `(PROGN2 S0 MF)` | `MF` |
//! | Decide a test | `(IFLTE S0 1 (IFLTE S0 2 MF TL) TR)` | `(IFLTE S0 1 MF TR)` |
//! | Merge equal branches | `(IFLTE S0 MF TL TL)` | `(PROGN2 MF TL)` |
//! | Fold constants and identities | `(IFLTE S0 (SUB 3 1) MF TL)` | `(IFLTE S0 2 MF TL)` |
//! | Drop memory that is never read | `(SET0 MF)` | `MF` |
//!
//! One rewrite can make another possible, so rounds are repeated while the tree shrinks.
//!
//! Two invariants make this exact. An *effect* (an action or a write to memory) that can happen and
//! can matter is never dropped or moved past another. And the [`Facts`] that decide tests are
//! forgotten at each effect, since it may change any reading or register.

use super::facts::Facts;
use crate::tree::{Arithmetic, ONE, Op, Program, Tree, Vocabulary};
use std::collections::HashSet;

const ZERO: Op = Op::Constant(0);

/// A program that takes the same actions as `program`, and is no larger and no deeper.
pub fn simplify(program: &Program, vocabulary: &Vocabulary) -> Program {
    let mut best = program.clone();
    loop {
        let simplifier = Simplifier {
            vocabulary,
            present: best.root().ops().collect(),
        };
        let reduced = simplifier.reduce(best.root(), Need::Effects, &mut Facts::default());
        let candidate = reduced.unwrap_or_else(zero);

        let is_better = candidate.size() < best.size() && candidate.depth() <= program.depth();
        if !is_better {
            return best;
        }
        best = candidate;
    }
}

/// What a subtree's parent needs from it.
#[derive(Clone, Copy, PartialEq)]
enum Need {
    /// Its effects alone.
    Effects,
    /// Its effects and its value.
    Value,
}

/// One round of simplification.
struct Simplifier<'a> {
    vocabulary: &'a Vocabulary,
    /// Every primitive in the program, which shows what memory is never read or never written.
    present: HashSet<Op>,
}

impl Simplifier<'_> {
    /// A simpler tree that gives what is needed of `tree`, or `None` if that is nothing at all.
    ///
    /// `facts` are those that hold before the tree. They are left as those that hold after it.
    fn reduce(&self, tree: Tree, need: Need, facts: &mut Facts) -> Option<Program> {
        let value_if_needed = |op| (need == Need::Value).then(|| Program::leaf(op));
        let is_absent = |op| !self.present.contains(&op);

        match tree.op() {
            Op::IfLte => self.reduce_choice(tree, need, facts),
            Op::Arithmetic(function) if need == Need::Value => {
                let [a, b] = tree.split().map(|arg| self.reduce_value(arg, facts));
                Some(self.fold(function, a, b))
            }
            Op::Sequence | Op::Arithmetic(_) => self.reduce_sequence(tree, need, facts),
            Op::Set(register) => self.reduce_set(register, tree, need, facts),
            // A register that is never written stays at 0.
            Op::Register(register) if is_absent(Op::Set(register)) => value_if_needed(ZERO),
            // Resetting a timer that is never read does nothing but return 0.
            Op::Reset(timer) if is_absent(Op::Timer(timer)) => value_if_needed(ZERO),
            op if op.has_effect() => {
                let args: Vec<Program> = tree
                    .args()
                    .map(|arg| self.reduce_value(arg, facts))
                    .collect();
                let args: Vec<Tree> = args.iter().map(Program::root).collect();
                facts.forget();
                Some(Program::call(op, &args))
            }
            op => value_if_needed(op),
        }
    }

    /// A simpler tree with the same effects and the same value as `tree`.
    fn reduce_value(&self, tree: Tree, facts: &mut Facts) -> Program {
        self.reduce(tree, Need::Value, facts).unwrap_or_else(zero)
    }

    /// Reduces a `PROGN2`, or a function whose value is unused and which so acts as one.
    fn reduce_sequence(&self, tree: Tree, need: Need, facts: &mut Facts) -> Option<Program> {
        let [first, second] = tree.split();
        let first = self.reduce(first, Need::Effects, facts);
        let second = self.reduce(second, need, facts);

        // Programs write sequences with the sum `PROG2` too, so that spelling is kept.
        let op = match tree.op() {
            sum @ Op::Arithmetic(Arithmetic::Add) => sum,
            _ => Op::Sequence,
        };
        join(op, first, second)
    }

    /// Reduces `tree`, which is a write to `register`.
    fn reduce_set(
        &self,
        register: u8,
        tree: Tree,
        need: Need,
        facts: &mut Facts,
    ) -> Option<Program> {
        let [value] = tree.split();
        let is_never_read = !self.present.contains(&Op::Register(register));
        let changes_nothing = value.op() == Op::Register(register);
        if is_never_read || changes_nothing {
            return self.reduce(value, need, facts);
        }

        let value = self.reduce_value(value, facts);
        facts.forget();
        Some(Program::set(register, &value))
    }

    /// Reduces an `IFLTE`.
    fn reduce_choice(&self, tree: Tree, need: Need, facts: &mut Facts) -> Option<Program> {
        let [a, b, then, otherwise] = tree.split();
        let a = self.reduce_value(a, facts);
        let b = self.reduce_value(b, facts);
        let a = a.root();
        let b = b.root();

        if let Some(holds) = facts.decide(a, b, self.vocabulary) {
            let taken = if holds { then } else { otherwise };
            let taken = self.reduce(taken, need, facts);
            return self.without_test(a, b, taken);
        }

        let then = self.reduce(then, need, &mut facts.with(a, b, true));
        let otherwise = self.reduce(otherwise, need, &mut facts.with(a, b, false));
        let mut branches = then.iter().chain(&otherwise);
        if branches.any(|branch| branch.root().has_effect()) {
            facts.forget();
        }

        if then == otherwise {
            return self.without_test(a, b, then);
        }
        let then = then.unwrap_or_else(zero);
        let otherwise = otherwise.unwrap_or_else(zero);
        let args = [a, b, then.root(), otherwise.root()];
        Some(Program::call(Op::IfLte, &args))
    }

    /// What is left of an `IFLTE` whose outcome does not matter: the effects of its operands `a`
    /// and `b`, and then `branch`.
    fn without_test(&self, a: Tree, b: Tree, branch: Option<Program>) -> Option<Program> {
        // The caller's facts are those after the operands, so they cannot be used within them.
        let effects = |operand| self.reduce(operand, Need::Effects, &mut Facts::default());
        let operands = join(Op::Sequence, effects(a), effects(b));
        join(Op::Sequence, operands, branch)
    }

    /// `function` applied to `a` and `b`, or something smaller that has the same value.
    fn fold(&self, function: Arithmetic, a: Program, b: Program) -> Program {
        let a_constant = self.vocabulary.constant(a.root().op());
        let b_constant = self.vocabulary.constant(b.root().op());
        match (function, a_constant, b_constant) {
            (_, Some(a), Some(b)) => Program::leaf(Op::Constant(function.apply(a, b))),
            (Arithmetic::Add | Arithmetic::Sum, Some(0), _) | (Arithmetic::Mul, Some(ONE), _) => b,
            (Arithmetic::Add | Arithmetic::Sum | Arithmetic::Sub, _, Some(0)) => a,
            (Arithmetic::Min | Arithmetic::Max, ..) if a == b && !a.root().has_effect() => a,
            _ => Program::call(Op::Arithmetic(function), &[a.root(), b.root()]),
        }
    }
}

/// The tree that stands where one is required but nothing needs to be done.
fn zero() -> Program {
    Program::leaf(ZERO)
}

/// Both trees under `op`, or whichever of them there is.
fn join(op: Op, first: Option<Program>, second: Option<Program>) -> Option<Program> {
    match (first, second) {
        (Some(first), Some(second)) => Some(Program::call(op, &[first.root(), second.root()])),
        (first, second) => second.or(first),
    }
}
