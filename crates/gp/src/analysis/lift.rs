//! Turns a tree into plain statements. The rules and layers views start from these.
//!
//! A tree can have an *effect* (an action or a write to memory) anywhere, even in the middle of a
//! comparison. Lifting moves each effect into a statement of its own, in the order that
//! [`Evaluation`] gives, so that every expression that is left is pure. Where an effect would
//! change a value that is still needed, the value is first saved in a *spare* register: one that
//! the program does not use.
//!
//! `(IFLTE S0 (PROGN2 TR S0) MF TL)` becomes:
//!
//! ```text
//! M0 = S0
//! TR()
//! if M0 <= S0:
//!     MF()
//! else:
//!     TL()
//! ```
//!
//! Two invariants hold:
//!
//! - The expression that is returned for a node has the node's value just after the node's
//!   statements. It may not have that value after any further effect.
//! - Spare registers are used as a stack. Statements that are lifted with some `free` may overwrite
//!   the spare registers from that index up, but none below it.

use crate::tree::{
    Choice, Evaluation, Form, Op, Operands, Program, Vocabulary, spare_registers, value_after,
};

/// One statement of a lifted program.
#[derive(Clone)]
pub(crate) enum Statement {
    /// One action, one timer reset, or one write of a pure expression to a register.
    Do {
        step: Program,
        /// The position of the tree node that it came from.
        node: usize,
    },
    If(Conditional),
}

/// If `a <= b` run `then`, else run `otherwise`. Both `a` and `b` are pure.
#[derive(Clone)]
pub(crate) struct Conditional {
    pub a: Program,
    pub b: Program,
    pub then: Vec<Statement>,
    pub otherwise: Vec<Statement>,
    /// The position of the `IFLTE` that it came from.
    pub node: usize,
}

/// The statements of one pass over `program`, or `None` if there are too few spare registers.
pub(crate) fn lift(program: &Program, vocabulary: &Vocabulary) -> Option<Vec<Statement>> {
    let lifter = Lifter {
        program,
        tree: Evaluation::new(program, vocabulary),
        vocabulary,
        spare: spare_registers(program.root().ops()),
    };
    let mut block = Vec::new();
    lifter.effects(0, 0, &mut block)?;
    Some(block)
}

/// In every method, `node` is a position in the tree, `free` is the first index of `spare` that may
/// be overwritten, and statements are appended to `block`. `None` means that `spare` ran out.
struct Lifter<'a> {
    program: &'a Program,
    tree: Evaluation<'a>,
    vocabulary: &'a Vocabulary,
    spare: Vec<u8>,
}

impl Lifter<'_> {
    /// Appends the effects of `node`.
    fn effects(&self, node: usize, free: usize, block: &mut Vec<Statement>) -> Option<()> {
        if self.tree.is_pure(node) {
            return Some(());
        }

        match self.tree.form(node) {
            Form::Choice(choice) if self.has_pure_branches(choice) => {
                self.effects_of_both(choice.test, free, block)?;
            }
            Form::Choice(choice) => {
                self.conditional(node, choice, free, block, |branch, _, branch_block| {
                    self.effects(branch, free, branch_block)
                })?;
            }
            Form::Sequence(operands) | Form::Arithmetic(_, operands) => {
                self.effects_of_both(operands, free, block)?;
            }
            Form::Set { register, value } => {
                let expression = self.value(value, free, block)?;
                assign(register, &expression, value, block);
            }
            Form::Drive(operands) => {
                let [speed, turn] = self.values_of_both(operands, free, block)?;
                let step = Program::call(Op::Drive, &[speed.root(), turn.root()]);
                block.push(Statement::Do { step, node });
            }
            Form::Act(_) | Form::Reset(_) | Form::Steer { .. } => {
                let step = self.program.subtree(node).to_program();
                block.push(Statement::Do { step, node });
            }
            Form::Read => {}
        }
        Some(())
    }

    fn effects_of_both(
        &self,
        operands: Operands,
        free: usize,
        block: &mut Vec<Statement>,
    ) -> Option<()> {
        self.effects(operands.first, free, block)?;
        self.effects(operands.second, free, block)
    }

    /// Appends the effects of `node`, and returns a pure expression for its value.
    fn value(&self, node: usize, free: usize, block: &mut Vec<Statement>) -> Option<Program> {
        if self.tree.is_pure(node) {
            return Some(self.program.subtree(node).to_program());
        }

        let op = self.tree.op(node);
        match self.tree.form(node) {
            Form::Choice(choice) if self.has_pure_branches(choice) => {
                let [a, b] = self.values_of_both(choice.test, free, block)?;
                let then = self.program.subtree(choice.then);
                let otherwise = self.program.subtree(choice.otherwise);
                Some(Program::call(op, &[a.root(), b.root(), then, otherwise]))
            }
            Form::Choice(choice) => {
                let lift_branch = |branch, result, branch_block: &mut Vec<Statement>| {
                    let expression = self.value(branch, free, branch_block)?;
                    assign(result, &expression, branch, branch_block);
                    Some(())
                };
                let result = self.conditional(node, choice, free, block, lift_branch)?;
                Some(Program::leaf(Op::Register(result)))
            }
            Form::Sequence(operands) => {
                self.effects(operands.first, free, block)?;
                self.value(operands.second, free, block)
            }
            Form::Arithmetic(_, operands) => {
                let [a, b] = self.values_of_both(operands, free, block)?;
                Some(Program::call(op, &[a.root(), b.root()]))
            }
            _ => {
                self.effects(node, free, block)?;
                Some(Program::leaf(value_after(op, self.vocabulary)))
            }
        }
    }

    /// Appends the effects of two operands, and returns expressions that are valid after both.
    fn values_of_both(
        &self,
        operands: Operands,
        free: usize,
        block: &mut Vec<Statement>,
    ) -> Option<[Program; 2]> {
        let mut first = self.value(operands.first, free, block)?;
        if self.tree.must_hold(first.root().op(), operands) {
            let register = *self.spare.get(free)?;
            assign(register, &first, operands.first, block);
            first = Program::leaf(Op::Register(register));
        }

        let second = self.value(operands.second, free + 1, block)?;
        Some([first, second])
    }

    /// Appends the `IFLTE` at `node` as an `If`, and returns the register that is set aside for its
    /// value. `lift_branch` is given each branch, that register, and the block to fill.
    fn conditional(
        &self,
        node: usize,
        choice: Choice,
        free: usize,
        block: &mut Vec<Statement>,
        lift_branch: impl Fn(usize, u8, &mut Vec<Statement>) -> Option<()>,
    ) -> Option<u8> {
        let [a, b] = self.values_of_both(choice.test, free, block)?;

        // The test is over before a branch begins, so the result can reuse the test's register.
        let result = *self.spare.get(free)?;
        let mut then = Vec::new();
        let mut otherwise = Vec::new();
        lift_branch(choice.then, result, &mut then)?;
        lift_branch(choice.otherwise, result, &mut otherwise)?;

        block.push(Statement::If(Conditional {
            a,
            b,
            then,
            otherwise,
            node,
        }));
        Some(result)
    }

    /// Whether only the test of an `IFLTE` can have effects, so that it needs no `If` statement.
    fn has_pure_branches(&self, choice: Choice) -> bool {
        self.tree.is_pure(choice.then) && self.tree.is_pure(choice.otherwise)
    }
}

/// Appends `register = expression` for the node at `node`, unless that would change nothing.
fn assign(register: u8, expression: &Program, node: usize, block: &mut Vec<Statement>) {
    if expression.root().op() != Op::Register(register) {
        let step = Program::set(register, expression);
        block.push(Statement::Do { step, node });
    }
}
