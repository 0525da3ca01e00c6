//! The blocks, spelled in each language. In a pattern, `$1`, `$2` and so on stand for its parts.

use crate::controller::Controller;
use crate::lower::Statement;
use evorover_gp::{Instruction, Slot, Spelling, fill};

pub struct Syntax {
    field: &'static str,
    test: &'static str,
    otherwise: &'static str,
    otherwise_test: &'static str,
    close: Option<&'static str>,
    assign: &'static str,
    /// The action's identifier, its steps and the block to resume at.
    act: &'static str,
    comment: &'static str,
    arithmetic: fn(Spelling) -> &'static str,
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

struct Writer<'a> {
    syntax: &'a Syntax,
    controller: &'a Controller,
    out: String,
}

impl Writer<'_> {
    fn value(&self, slot: Slot) -> String {
        match &self.controller.slots[usize::from(slot)] {
            (name, true, _) => fill(self.syntax.field, &[name]),
            (name, ..) if *name == i32::MIN.to_string() => self.syntax.least_value.into(),
            (name, ..) => name.clone(),
        }
    }

    fn line(&mut self, depth: usize, code: &str, note: &str) {
        let code = "    ".repeat(depth) + code;
        self.out += &if note.is_empty() {
            code
        } else {
            format!("{code:62}  {}", fill(self.syntax.comment, &[note]))
        };
        self.out.push('\n');
    }

    /// The test in words, with a constant in the unit of the range that it is compared with.
    fn explain(&self, a: Slot, b: Slot) -> String {
        let [a, b] = [a, b].map(|slot| &self.controller.slots[usize::from(slot)]);
        let side = |own: &(String, bool, String), other: &(String, bool, String)| match own
            .0
            .parse::<i32>()
        {
            Ok(_) if other.0.starts_with("range_") => format!("{} {}", own.2, self.controller.unit),
            _ => own.2.clone(),
        };
        let is_held = |side: &(String, bool, String)| side.0.starts_with("held");
        if is_held(a) || is_held(b) {
            String::new()
        } else {
            format!("{} <= {}", side(a, b), side(b, a))
        }
    }

    fn statements(&mut self, statements: &[Statement], depth: usize, chained: bool) {
        let syntax = self.syntax;
        for statement in statements {
            match statement {
                &Statement::If { a, b, ref branches } => {
                    let test = format!("{} <= {}", self.value(a), self.value(b));
                    self.line(
                        depth,
                        &fill(
                            if chained {
                                syntax.otherwise_test
                            } else {
                                syntax.test
                            },
                            &[&test],
                        ),
                        &self.explain(a, b),
                    );
                    self.statements(&branches[0], depth + 1, false);
                    if let [Statement::If { .. }] = branches[1][..] {
                        self.statements(&branches[1], depth, true);
                    } else {
                        self.line(depth, syntax.otherwise, "");
                        self.statements(&branches[1], depth + 1, false);
                        syntax
                            .close
                            .into_iter()
                            .for_each(|close| self.line(depth, close, ""));
                    }
                }
                Statement::Assign(instruction) => {
                    let operands: Vec<String> =
                        instruction.reads().map(|slot| self.value(slot)).collect();
                    let value = match *instruction {
                        Instruction::Compute { op, .. } => fill(
                            (syntax.arithmetic)(op.spelling()),
                            &[&operands[0], &operands[1]],
                        ),
                        _ => operands.concat(),
                    };
                    let into = instruction
                        .writes()
                        .map(|slot| self.value(slot))
                        .unwrap_or_default();
                    self.line(depth, &fill(syntax.assign, &[&into, &value]), "");
                }
                &Statement::Act {
                    motion,
                    steps,
                    resume,
                } => {
                    let action = &self.controller.actions[usize::from(motion)];
                    self.line(
                        depth,
                        &fill(
                            syntax.act,
                            &[&action.id, &steps.to_string(), &resume.to_string()],
                        ),
                        &action.note,
                    );
                }
                Statement::Go(block) => {
                    self.line(depth, &fill(syntax.assign, &["at", &block.to_string()]), "")
                }
            }
        }
    }
}

impl Controller {
    /// The blocks, indented to sit in a loop in a function.
    pub fn body(&self, syntax: Syntax) -> String {
        let mut writer = Writer {
            syntax: &syntax,
            controller: self,
            out: String::new(),
        };
        for (number, block) in (1..).zip(&self.blocks) {
            writer.line(2, &fill(syntax.test, &[&format!("at == {number}")]), "");
            writer.statements(block, 3, false);
            syntax
                .close
                .into_iter()
                .for_each(|close| writer.line(2, close, ""));
        }
        writer.out.trim_end().into()
    }
}
