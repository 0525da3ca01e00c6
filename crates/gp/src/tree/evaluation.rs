//! The order in which a tree's side effects happen.
//!
//! An *effect* is an action, a write to a register or the reset of a timer. A subtree without one
//! is *pure*. Effects can occur anywhere in a tree, even inside a comparison, and they change what
//! the terminals after them read. The compiler and the lifter both turn a tree into a series of
//! steps, and both take these three rules from here:
//!
//! 1. A node evaluates its arguments in the order that its [`Form`] gives.
//! 2. Once an effect has happened, its value can be read from a terminal: [`value_after`].
//! 3. A first operand must be saved if the second could change it: [`Evaluation::must_hold`].
//!
//! For example, `(IFLTE S0 (PROGN2 TR S0) MF TL)` compares the reading of `S0` before the turn `TR`
//! with the reading after it. By rule 3, the first reading is saved before the robot turns.

use super::{Action, Arithmetic, Node, Op, Program, Vocabulary};

/// The positions of two subtrees. `first` is evaluated completely before `second` begins.
#[derive(Clone, Copy)]
pub(crate) struct Operands {
    pub first: usize,
    pub second: usize,
}

/// The positions of the arguments of an `IFLTE`. The test is evaluated, and then one branch.
#[derive(Clone, Copy)]
pub(crate) struct Choice {
    pub test: Operands,
    /// The branch that is taken if `test.first <= test.second`.
    pub then: usize,
    pub otherwise: usize,
}

/// What evaluating a node consists of.
#[derive(Clone, Copy)]
pub(crate) enum Form<'a> {
    /// Evaluate the test, then one branch. The value is that branch's.
    Choice(Choice),
    /// Evaluate both operands. The value is the second's.
    Sequence(Operands),
    /// Evaluate both operands, then apply the function to their values.
    Arithmetic(Arithmetic, Operands),
    /// Evaluate the subtree at `value`, then write the register.
    Set { register: u8, value: usize },
    /// Pause while the robot acts.
    Act(&'a Action),
    /// Evaluate the speed and the turn rate, then pause while the robot drives.
    Drive(Operands),
    /// Evaluate the subtree at `score` for each direction, then pause while the robot steers.
    Steer { score: usize },
    /// Zero this timer.
    Reset(u8),
    /// Read a terminal, which has no effect.
    Read,
}

/// The terminal that has the value of a node with this `op`, just after the node's own effect.
///
/// A primitive without an effect of its own stands for itself.
pub(crate) fn value_after(op: Op, vocabulary: &Vocabulary) -> Op {
    match op {
        Op::Set(register) => Op::Register(register),
        Op::Reset(_) | Op::Drive | Op::Steer => Op::Constant(0),
        Op::Action(index) => match vocabulary.action(index).returns {
            Some(input) => Op::Input(input),
            None => Op::Constant(0),
        },
        _ => op,
    }
}

/// Answers questions about how one program is evaluated, each in constant time.
///
/// A `node` is a position in the program.
pub(crate) struct Evaluation<'a> {
    nodes: &'a [Node],
    vocabulary: &'a Vocabulary,
    /// For each position, and for the end, how many of the nodes before it have an effect.
    effects_before: Vec<u32>,
}

impl<'a> Evaluation<'a> {
    pub fn new(program: &'a Program, vocabulary: &'a Vocabulary) -> Self {
        let nodes = program.nodes();
        let mut effects_before = Vec::with_capacity(nodes.len() + 1);
        let mut count = 0;
        effects_before.push(count);
        effects_before.extend(nodes.iter().map(|node| {
            count += u32::from(node.op.has_effect());
            count
        }));

        Self {
            nodes,
            vocabulary,
            effects_before,
        }
    }

    /// The primitive at `node`.
    pub fn op(&self, node: usize) -> Op {
        self.nodes[node].op
    }

    /// What evaluating `node` consists of.
    // Inlined so that the caller's `match` on the form becomes one `match` on the primitive.
    #[inline(always)]
    pub fn form(&self, node: usize) -> Form<'a> {
        match self.op(node) {
            Op::IfLte => Form::Choice(self.choice(node)),
            Op::Sequence => Form::Sequence(self.operands(node)),
            Op::Arithmetic(function) => Form::Arithmetic(function, self.operands(node)),
            Op::Set(register) => {
                let value = node + 1;
                Form::Set { register, value }
            }
            Op::Action(index) => Form::Act(self.vocabulary.action(index)),
            Op::Drive => Form::Drive(self.operands(node)),
            Op::Steer => Form::Steer { score: node + 1 },
            Op::Reset(timer) => Form::Reset(timer),
            _ => Form::Read,
        }
    }

    /// The first two arguments of `node`, which must have at least two.
    pub fn operands(&self, node: usize) -> Operands {
        let first = node + 1;
        let second = self.end(first);
        Operands { first, second }
    }

    /// The arguments of `node`, which must be an `IFLTE`.
    pub fn choice(&self, node: usize) -> Choice {
        let test = self.operands(node);
        let then = self.end(test.second);
        let otherwise = self.end(then);
        Choice {
            test,
            then,
            otherwise,
        }
    }

    /// Whether the subtree at `node` has no effect.
    pub fn is_pure(&self, node: usize) -> bool {
        self.effects_before[self.end(node)] == self.effects_before[node]
    }

    /// Whether the first operand's value must be saved before the second operand is evaluated.
    ///
    /// `first_value` is the root of the expression that the value would otherwise be read from.
    /// Any effect is assumed to change everything but a constant.
    pub fn must_hold(&self, first_value: Op, operands: Operands) -> bool {
        !self.is_pure(operands.second) && self.vocabulary.constant(first_value).is_none()
    }

    /// The position just past the subtree at `node`.
    fn end(&self, node: usize) -> usize {
        node + self.nodes[node].len as usize
    }
}
