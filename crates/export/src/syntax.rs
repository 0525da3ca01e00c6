//! Spells a program's blocks in each language.

use crate::controller::Controller;
use crate::lower::Statement;
use crate::slots::Operand;
use evorover_gp::{Instruction, Slot, Spelling, decimal, fill};

/// One language's patterns. In each, `$1`, `$2` and so on stand for its parts.
pub struct Syntax {
    field: &'static str,
    test: &'static str,
    otherwise: &'static str,
    otherwise_test: &'static str,
    /// What ends an `if`, in a language with braces.
    close: Option<&'static str>,
    assign: &'static str,
    /// Its parts are the action's identifier, its steps and the block to resume at.
    act: &'static str,
    comment: &'static str,
    arithmetic: fn(Spelling) -> &'static str,
    /// The least 32-bit value, which C cannot write as a plain number.
    least_value: &'static str,
}

pub const C: Syntax = Syntax {
    field: "state->$1",
    test: "if ($1) {",
    otherwise: "} else {",
    otherwise_test: "} else if ($1) {",
    close: Some("}"),
    assign: "$1 = $2;",
    act: "return act(state, ACTION_$1, $2, $3);",
    comment: "/* $1 */",
    arithmetic: |spelling| spelling.c,
    least_value: "INT32_MIN",
};

pub const RUST: Syntax = Syntax {
    field: "state.$1",
    test: "if $1 {",
    otherwise_test: "} else if $1 {",
    act: "return state.act(Action::$1, $2, $3);",
    comment: "// $1",
    arithmetic: |spelling| spelling.rust,
    least_value: "i32::MIN",
    ..C
};

pub const PYTHON: Syntax = Syntax {
    field: "state.$1",
    test: "if $1:",
    otherwise: "else:",
    otherwise_test: "elif $1:",
    close: None,
    assign: "$1 = $2",
    act: "return _act(state, _$1, $2, $3)",
    comment: "# $1",
    arithmetic: |spelling| spelling.python,
    least_value: "-2147483648",
};

impl Syntax {
    /// A controller's blocks, indented to sit in a loop in a function.
    pub fn spell(&self, controller: &Controller) -> String {
        let mut writer = Writer {
            syntax: self,
            controller,
            text: String::new(),
        };
        for (number, block) in (1..).zip(&controller.blocks) {
            writer.line(2, &fill(self.test, &[&format!("at == {number}")]), "");
            writer.statements(block, 3);
            writer.close(2);
        }
        writer.text.trim_end().into()
    }
}

struct Writer<'a> {
    syntax: &'a Syntax,
    controller: &'a Controller,
    text: String,
}

impl Writer<'_> {
    fn operand(&self, slot: Slot) -> &Operand {
        &self.controller.variables.operands[usize::from(slot)]
    }

    fn value(&self, slot: Slot) -> String {
        match self.operand(slot) {
            Operand::Constant(i32::MIN) => self.syntax.least_value.into(),
            Operand::Constant(value) => value.to_string(),
            Operand::Range { id, .. } => id.clone(),
            Operand::Field { id, .. } => fill(self.syntax.field, &[id]),
            Operand::Unused => unreachable!("a slot in a statement is in use"),
        }
    }

    /// One side of a test in words. A constant takes the unit of a range that it is compared with.
    fn describe(&self, slot: Slot, other: Slot) -> Option<String> {
        match (self.operand(slot), self.operand(other)) {
            (Operand::Constant(value), Operand::Range { .. }) => {
                Some(format!("{} {}", decimal(*value), self.controller.unit))
            }
            (Operand::Constant(value), _) => Some(decimal(*value)),
            (Operand::Range { note, .. }, _) => Some(note.clone()),
            (Operand::Field { note, .. }, _) => note.clone(),
            (Operand::Unused, _) => None,
        }
    }

    fn line(&mut self, depth: usize, code: &str, note: &str) {
        let code = "    ".repeat(depth) + code;
        if note.is_empty() {
            self.text += &code;
        } else {
            self.text += &format!("{code:62}  {}", fill(self.syntax.comment, &[note]));
        }
        self.text.push('\n');
    }

    fn close(&mut self, depth: usize) {
        if let Some(close) = self.syntax.close {
            self.line(depth, close, "");
        }
    }

    fn statements(&mut self, statements: &[Statement], depth: usize) {
        for statement in statements {
            match statement {
                Statement::If { a, b, branches } => {
                    self.choice(self.syntax.test, [*a, *b], branches, depth)
                }
                Statement::Assign(instruction) => self.assignment(instruction, depth),
                Statement::Act {
                    motion,
                    steps,
                    resume,
                } => {
                    let action = &self.controller.actions[usize::from(*motion)];
                    let code = fill(
                        self.syntax.act,
                        &[&action.id, &steps.to_string(), &resume.to_string()],
                    );
                    self.line(depth, &code, &action.note);
                }
                Statement::Go(block) => self.line(
                    depth,
                    &fill(self.syntax.assign, &["at", &block.to_string()]),
                    "",
                ),
            }
        }
    }

    /// An `if`, or an `else if`, as `opening` has it.
    fn choice(
        &mut self,
        opening: &str,
        [a, b]: [Slot; 2],
        [then, otherwise]: &[Vec<Statement>; 2],
        depth: usize,
    ) {
        let test = format!("{} <= {}", self.value(a), self.value(b));
        let in_words = self
            .describe(a, b)
            .zip(self.describe(b, a))
            .map(|(a, b)| format!("{a} <= {b}"));
        self.line(
            depth,
            &fill(opening, &[&test]),
            &in_words.unwrap_or_default(),
        );
        self.statements(then, depth + 1);

        if let [Statement::If { a, b, branches }] = &otherwise[..] {
            return self.choice(self.syntax.otherwise_test, [*a, *b], branches, depth);
        }
        self.line(depth, self.syntax.otherwise, "");
        self.statements(otherwise, depth + 1);
        self.close(depth);
    }

    fn assignment(&mut self, instruction: &Instruction, depth: usize) {
        let (into, value) = match *instruction {
            Instruction::Compute { op, into, a, b, .. } => {
                let pattern = (self.syntax.arithmetic)(op.spelling());
                (into, fill(pattern, &[&self.value(a), &self.value(b)]))
            }
            Instruction::Copy { into, from, .. } => (into, self.value(from)),
            _ => unreachable!("only these two assign"),
        };
        self.line(
            depth,
            &fill(self.syntax.assign, &[&self.value(into), &value]),
            "",
        );
    }
}
