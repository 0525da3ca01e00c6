//! Spells a program's blocks.

use super::{Page, Syntax};
use crate::controller::Controller;
use crate::lower::Statement;
use crate::slots::Operand;
use crate::text::{comment, list};
use crate::translate::row_name;
use evorover_gp::{Instruction, ScoreStep, Slot, decimal, fill};
use evorover_sim::onboard::{DIRECTION_TERMINALS, DIRECTIONS};

/// A part of a score that is longer than this gets a line of its own.
const LONGEST_PART: usize = 48;

/// A controller's blocks, indented to sit in a loop in a function.
pub fn program_body(syntax: &'static Syntax, controller: &Controller) -> String {
    let mut writer = Writer {
        syntax,
        controller,
        page: Page::new(syntax, 2),
    };
    for (number, block) in (1..).zip(&controller.blocks) {
        writer
            .page
            .open(syntax.test, &[&format!("block == {number}")], "");
        writer.statements(block);
        writer.page.close();
    }
    writer.page.finish()
}

struct Writer<'a> {
    syntax: &'static Syntax,
    controller: &'a Controller<'a>,
    page: Page,
}

impl Writer<'_> {
    fn operand(&self, slot: Slot) -> &Operand {
        &self.controller.variables.operands[usize::from(slot)]
    }

    fn value(&self, slot: Slot) -> String {
        match self.operand(slot) {
            Operand::Constant(value) => self.syntax.number(*value),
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

    /// A test in code, and in words if it can be put so.
    fn test(&self, a: Slot, b: Slot) -> (String, String) {
        let sides = self.describe(a, b).zip(self.describe(b, a));
        let in_words = sides.map(|(a, b)| format!("{a} <= {b}"));
        (
            format!("{} <= {}", self.value(a), self.value(b)),
            in_words.unwrap_or_default(),
        )
    }

    fn statements(&mut self, statements: &[Statement]) {
        for statement in statements {
            self.statement(statement);
        }
    }

    fn statement(&mut self, statement: &Statement) {
        let syntax = self.syntax;
        match statement {
            Statement::If { a, b, branches } => {
                let (test, in_words) = self.test(*a, *b);
                self.page.open(syntax.test, &[&test], &in_words);
                self.branches(branches);
                self.page.close();
            }
            Statement::Assign(instruction) => self.assignment(instruction),
            Statement::Act {
                motion,
                steps,
                resume,
            } => {
                let action = &self.controller.actions[usize::from(*motion)];
                let parts = [&*action.id, &steps.to_string(), &resume.to_string()];
                self.page.noted_line(syntax.act, &parts, &action.note);
            }
            Statement::Drive {
                speed,
                turn,
                resume,
            } => {
                let arguments = format!(", {}, {}", self.value(*speed), self.value(*turn));
                self.page
                    .line(syntax.call_onboard, &["move_at", &arguments]);
                self.page.line(syntax.pause, &[&resume.to_string()]);
            }
            Statement::Steer { score, resume } => {
                self.scores(score);
                self.page
                    .line(syntax.call_onboard, &["steer_by_scores", ""]);
                self.page.line(syntax.pause, &[&resume.to_string()]);
            }
            Statement::Go(block) => self
                .page
                .line(syntax.assign, &["block", &block.to_string()]),
        }
    }

    fn branches(&mut self, [then, otherwise]: &[Vec<Statement>; 2]) {
        self.statements(then);
        if let [Statement::If { a, b, branches }] = &otherwise[..] {
            let (test, in_words) = self.test(*a, *b);
            self.page
                .reopen(self.syntax.otherwise_test, &[&test], &in_words);
            return self.branches(branches);
        }
        self.page.reopen(self.syntax.otherwise, &[], "");
        self.statements(otherwise);
    }

    fn assignment(&mut self, instruction: &Instruction) {
        let (into, value) = match *instruction {
            Instruction::Compute { op, into, a, b, .. } => {
                let pattern = (self.syntax.arithmetic)(op.spelling());
                (into, fill(pattern, &[&self.value(a), &self.value(b)]))
            }
            Instruction::Copy { into, from, .. } => (into, self.value(from)),
            _ => unreachable!("only these two assign"),
        };
        self.page
            .line(self.syntax.assign, &[&self.value(into), &value]);
    }

    /// A loop that scores every direction.
    fn scores(&mut self, score: &[ScoreStep]) {
        let syntax = self.syntax;
        let of_direction = |array: &str| {
            let array = fill(syntax.field, &[&format!("onboard.{array}")]);
            fill(syntax.element, &[&array, "direction"])
        };
        self.page.open(
            syntax.count,
            &["direction", "0", &DIRECTIONS.to_string()],
            "",
        );
        for (row, terminal) in DIRECTION_TERMINALS.iter().enumerate() {
            if score.contains(&ScoreStep::Direction(row as u8)) {
                let parts = [
                    &*terminal_id(row),
                    &of_direction(&row_name("terminals", row)),
                ];
                self.page
                    .noted_line(syntax.declare, &parts, &comment(terminal.meaning));
            }
        }
        let value = self.score(score);
        self.page
            .line(syntax.assign, &[&of_direction("scores"), &value]);
        self.page.close();
    }

    /// A score as an expression. Its long parts are written first, as variables.
    fn score(&mut self, score: &[ScoreStep]) -> String {
        let mut stack: Vec<String> = Vec::new();
        let mut parts = 0;
        for step in score {
            if let Some(top) = stack.last_mut().filter(|top| top.len() > LONGEST_PART) {
                parts += 1;
                let name = format!("part_{parts}");
                self.page.line(self.syntax.declare, &[&name, top]);
                *top = name;
            }
            let value = match *step {
                ScoreStep::Direction(row) => terminal_id(row.into()),
                ScoreStep::Slot(slot) => self.value(slot),
                ScoreStep::Apply(function) => {
                    let operands = stack.split_off(stack.len() - 2);
                    fill(
                        (self.syntax.arithmetic)(function.spelling()),
                        &[&operands[0], &operands[1]],
                    )
                }
                ScoreStep::Choose => {
                    format!("if_at_most({})", list(stack.split_off(stack.len() - 4)))
                }
            };
            stack.push(value);
        }
        stack.concat()
    }
}

fn terminal_id(row: usize) -> String {
    format!("way_{}", DIRECTION_TERMINALS[row].name.to_lowercase())
}
