//! Compiles trees into [`Code`].
//!
//! Code is generated backwards. Each method takes `next`, the label to continue at, and returns the
//! label to start at, so what runs last is compiled first. Every instruction therefore knows its
//! successors when it is made, and no jumps are needed.
//!
//! A node is compiled in one of two ways: for its *effects* alone (actions and writes to memory),
//! or for its *value* too. The root's value is unused, so a pure subtree costs nothing unless a
//! test or a register needs it. The rules for the order of effects are those of [`Evaluation`].
//!
//! `(IFLTE S0 (PROGN2 TR S0) MF TL)` compiles to:
//!
//! ```text
//! 5: temporary 0 = S0, then 4      the entry; the turn is about to change S0
//! 4: act TR, then 3
//! 3: if temporary 0 <= S0 then 2 else 1
//! 2: act MF, then 0
//! 1: act TL, then 0
//! 0: end
//! ```
//!
//! Two invariants keep values from being overwritten while they are still needed:
//!
//! - Temporaries are used as a stack. Code that is compiled with some `free` may overwrite its own
//!   destination and the temporaries from `free` up, but no other temporary.
//! - When the destination is a register, it is written last, since the tree may still read the
//!   register's old value.

use super::builder::CodeBuilder;
use super::{Code, END, Instruction, Label, Place, ScoreStep, Slot};
use crate::tree::{
    Arithmetic, Bounds, Choice, Evaluation, Form, Op, Operands, Program, Vocabulary, value_after,
};

const ZERO: Op = Op::Constant(0);

/// Compiles one tree. Its primitives must be those of `vocabulary`.
pub fn compile(program: &Program, vocabulary: &Vocabulary) -> Code {
    let mut compiler = Compiler {
        tree: Evaluation::new(program, vocabulary),
        vocabulary,
        code: CodeBuilder::new(program.size(), vocabulary),
    };
    let entry = compiler.effects(0, 0, END);
    compiler.code.finish(entry)
}

/// Where a comparison came from, and where each of its outcomes leads.
#[derive(Clone, Copy)]
struct Comparison {
    /// The `IFLTE` that it belongs to.
    origin: usize,
    /// Where to continue if the first operand is at most the second.
    then: Label,
    otherwise: Label,
}

/// In every method, `node` is a position in the tree, `free` is the lowest temporary that may be
/// overwritten, and `next` is the label to continue at.
struct Compiler<'a> {
    tree: Evaluation<'a>,
    vocabulary: &'a Vocabulary,
    code: CodeBuilder<'a>,
}

impl Compiler<'_> {
    /// Compiles `node` for its effects alone.
    fn effects(&mut self, node: usize, free: u16, next: Label) -> Label {
        if self.tree.is_pure(node) {
            return next;
        }

        match self.tree.form(node) {
            Form::Choice(choice) => self.choice(node, choice, free, |compiler, branch| {
                compiler.effects(branch, free, next)
            }),
            Form::Sequence(operands) | Form::Arithmetic(_, operands) => {
                self.effects_of_both(operands, free, next)
            }
            Form::Set { register, value } => {
                let into = Place::Terminal(Op::Register(register));
                self.value(value, into, free, next)
            }
            Form::Act(action) => {
                let act = Instruction::Act {
                    motion: action.motion,
                    steps: action.steps,
                    next,
                };
                self.code.emit(node, act)
            }
            Form::Drive(operands) => self.with_operands(node, operands, free, |speed, turn| {
                Instruction::Drive { speed, turn, next }
            }),
            Form::Steer { score } => {
                let mut steps = Vec::new();
                self.score(score, &mut steps);
                let score = self.code.add_score(steps);
                self.code.emit(node, Instruction::Steer { score, next })
            }
            Form::Reset(timer) => self.copy(node, Place::Terminal(Op::Timer(timer)), ZERO, next),
            Form::Read => next,
        }
    }

    /// Appends the steps of a part of a score. It has no effect, so both branches can be evaluated.
    fn score(&mut self, node: usize, steps: &mut Vec<ScoreStep>) {
        match self.tree.form(node) {
            Form::Choice(Choice {
                test,
                then,
                otherwise,
            }) => {
                for argument in [test.first, test.second, then, otherwise] {
                    self.score(argument, steps);
                }
                steps.push(ScoreStep::Choose);
            }
            Form::Sequence(operands) => self.score(operands.second, steps),
            Form::Arithmetic(function, operands) => {
                self.score(operands.first, steps);
                self.score(operands.second, steps);
                steps.push(ScoreStep::Apply(function));
            }
            _ => steps.push(match self.tree.op(node) {
                Op::Direction(terminal) => ScoreStep::Direction(terminal),
                terminal => ScoreStep::Slot(self.code.read(Place::Terminal(terminal))),
            }),
        }
    }

    fn effects_of_both(&mut self, operands: Operands, free: u16, next: Label) -> Label {
        let second = self.effects(operands.second, free, next);
        self.effects(operands.first, free, second)
    }

    /// Compiles `node` for its effects, and to leave its value in `into`.
    fn value(&mut self, node: usize, into: Place, free: u16, next: Label) -> Label {
        if let Some(terminal) = self.ready_value(node) {
            let copy = self.copy(node, into, terminal, next);
            return self.effects(node, free, copy);
        }

        match self.tree.form(node) {
            Form::Choice(choice) => self.choice(node, choice, free, |compiler, branch| {
                compiler.value(branch, into, free, next)
            }),
            Form::Sequence(operands) => self.value_of_second(operands, into, free, next),
            // `x + 0` is `x`, kept in `into` while the zero's effects run. A register cannot keep
            // it, because a register is written last.
            Form::Arithmetic(Arithmetic::Add, operands)
                if let Place::Temporary(held) = into
                    && self.is_zero(operands.second) =>
            {
                let second = self.effects(operands.second, free.max(held + 1), next);
                self.value(operands.first, into, free, second)
            }
            Form::Arithmetic(Arithmetic::Add, operands) if self.is_zero(operands.first) => {
                self.value_of_second(operands, into, free, next)
            }
            Form::Arithmetic(op, operands) => {
                let into = self.code.slot(into);
                self.with_operands(node, operands, free, |a, b| Instruction::Compute {
                    op,
                    into,
                    a,
                    b,
                    next,
                })
            }
            _ => unreachable!("the other nodes always have a ready value"),
        }
    }

    /// Compiles the first operand for its effects, and the second for its value too.
    fn value_of_second(
        &mut self,
        operands: Operands,
        into: Place,
        free: u16,
        next: Label,
    ) -> Label {
        let second = self.value(operands.second, into, free, next);
        self.effects(operands.first, free, second)
    }

    /// Copies the value of the terminal `from`, unless it is in `into` already.
    fn copy(&mut self, node: usize, into: Place, from: Op, next: Label) -> Label {
        let from = Place::Terminal(from);
        if into == from {
            return next;
        }

        let into = self.code.slot(into);
        let from = self.code.read(from);
        self.code.emit(node, Instruction::Copy { into, from, next })
    }

    /// Compiles the `IFLTE` at `node`. `compile_branch` compiles each branch that can be taken.
    fn choice(
        &mut self,
        node: usize,
        choice: Choice,
        free: u16,
        mut compile_branch: impl FnMut(&mut Self, usize) -> Label,
    ) -> Label {
        if let Some(holds) = self.fixed_outcome(choice.test) {
            let taken = if holds { choice.then } else { choice.otherwise };
            let branch = compile_branch(self, taken);
            return self.effects_of_both(choice.test, free, branch);
        }

        let otherwise = compile_branch(self, choice.otherwise);
        let then = compile_branch(self, choice.then);
        let comparison = Comparison {
            origin: node,
            then,
            otherwise,
        };
        self.compare(choice.test, comparison, free)
    }

    /// Compiles two operands, and a branch on whether the first is at most the second.
    fn compare(&mut self, operands: Operands, comparison: Comparison, free: u16) -> Label {
        if comparison.then == comparison.otherwise {
            return self.effects_of_both(operands, free, comparison.then);
        }

        // If one operand is an `IFLTE` and the other a terminal, the comparison moves into the
        // branches, which saves a temporary: `(IFLTE a b x y) <= z` tests `x <= z` or `y <= z`.
        let Operands { first, second } = operands;
        let is_choice = |node| self.tree.op(node) == Op::IfLte;
        let is_pure_leaf = |node| self.tree.op(node).arity() == 0 && self.tree.is_pure(node);
        if is_choice(first) && is_pure_leaf(second) {
            let inner = self.tree.choice(first);
            return self.choice(first, inner, free, |compiler, first| {
                compiler.compare(Operands { first, second }, comparison, free)
            });
        }
        // This way round the terminal is read late, so no effect may come before it.
        if is_choice(second) && is_pure_leaf(first) && self.tree.is_pure(second) {
            let inner = self.tree.choice(second);
            return self.choice(second, inner, free, |compiler, second| {
                compiler.compare(Operands { first, second }, comparison, free)
            });
        }

        let to = [comparison.then, comparison.otherwise];
        let branch = |a, b| Instruction::Branch { a, b, to };
        self.with_operands(comparison.origin, operands, free, branch)
    }

    /// Compiles two operands, and then the instruction that `make` builds from their slots.
    ///
    /// An operand is read from its ready value where that is safe, and from a temporary if not. It
    /// is unsafe for the first operand if an effect in the second could change that value.
    fn with_operands(
        &mut self,
        node: usize,
        operands: Operands,
        free: u16,
        make: impl FnOnce(Slot, Slot) -> Instruction,
    ) -> Label {
        let (first_place, second_free) = match self.ready_value(operands.first) {
            Some(terminal) if !self.tree.must_hold(terminal, operands) => {
                (Place::Terminal(terminal), free)
            }
            _ => (Place::Temporary(free), free + 1),
        };
        let second_place = match self.ready_value(operands.second) {
            Some(terminal) => Place::Terminal(terminal),
            None => Place::Temporary(second_free),
        };

        let first_slot = self.code.read(first_place);
        let second_slot = self.code.read(second_place);
        let instruction = self.code.emit(node, make(first_slot, second_slot));
        let second = self.operand(operands.second, second_place, second_free, instruction);
        self.operand(operands.first, first_place, free, second)
    }

    /// Compiles an operand that will be read from `place`: its ready value, or a temporary.
    #[inline(always)]
    fn operand(&mut self, node: usize, place: Place, free: u16, next: Label) -> Label {
        match place {
            Place::Terminal(_) => self.effects(node, free, next),
            Place::Temporary(_) => self.value(node, place, free, next),
        }
    }

    /// The terminal that has the value of `node` once its effects have run, or `None` if the value
    /// has to be computed. For `(PROGN2 TR S0)` it is `S0`, and for `(SET1 ...)` it is `M1`.
    fn ready_value(&self, mut node: usize) -> Option<Op> {
        while self.tree.op(node) == Op::Sequence {
            node = self.tree.operands(node).second;
        }

        match self.tree.op(node) {
            // Most actions return 0, so sums with 0 are common.
            Op::Arithmetic(Arithmetic::Add) => {
                let operands = self.tree.operands(node);
                let first = self.ready_value(operands.first)?;
                let second = self.ready_value(operands.second)?;
                if first == ZERO {
                    Some(second)
                } else if second == ZERO && !self.tree.must_hold(first, operands) {
                    Some(first)
                } else {
                    None
                }
            }
            Op::IfLte | Op::Arithmetic(_) => None,
            op => Some(value_after(op, self.vocabulary)),
        }
    }

    fn is_zero(&self, node: usize) -> bool {
        self.ready_value(node) == Some(ZERO)
    }

    /// Whether the first operand is at most the second, or `None` if that can vary.
    fn fixed_outcome(&self, test: Operands) -> Option<bool> {
        let first = self.ready_value(test.first)?;
        let second = self.ready_value(test.second)?;
        if first == second && self.tree.is_pure(test.second) {
            return Some(true);
        }

        let bounds = |terminal| Bounds::from(self.vocabulary.bounds(terminal));
        bounds(first).is_at_most(bounds(second))
    }
}
