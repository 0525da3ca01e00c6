//! The rules view: a program as if/else statements, with notes on what the names mean.
//!
//! ```text
//! over and over:
//!     if S0 <= 0.5 m:     # S0: range ahead
//!         TL()            # TL: turn left
//!     else:
//!         MF()            # MF: move forward
//! ```

use crate::analysis::{Conditional, Statement, lift};
use crate::tree::{Op, Program, Tree, Vocabulary, fill};
use std::fmt::Write;

/// The width to which a line is padded before its note.
const CODE_WIDTH: usize = 46;

/// One line of the rules view.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuleLine {
    /// How many levels it is indented by.
    pub depth: usize,
    /// The statement, without its indentation.
    pub text: String,
    /// What the names on the line mean. It may be empty.
    pub note: String,
    /// The position of the tree node that the line stands for. An `else:` has none.
    pub node: Option<usize>,
}

/// The rules of each of an individual's trees, as text.
pub fn rules(individual: &[Program], vocabulary: &Vocabulary) -> String {
    let mut text = String::new();
    for (robot, program) in (1..).zip(individual) {
        if individual.len() > 1 {
            let _ = write!(text, "robot {robot}, ");
        }
        text.push_str("over and over:\n");

        for line in rule_lines(program, vocabulary) {
            let code = "    ".repeat(line.depth + 1) + &line.text;
            if line.note.is_empty() {
                let _ = writeln!(text, "{code}");
            } else {
                let _ = writeln!(text, "{code:CODE_WIDTH$}  # {}", line.note);
            }
        }
    }
    text
}

/// One pass over a program as lines of if/else. Parts that have no effect are left out.
pub fn rule_lines(program: &Program, vocabulary: &Vocabulary) -> Vec<RuleLine> {
    let mut writer = RuleWriter {
        vocabulary,
        lines: Vec::new(),
    };
    match lift(program, vocabulary) {
        None => writer.plain_line("(too deeply nested to show as rules)", 0),
        Some(block) if block.is_empty() => writer.plain_line("do nothing", 0),
        Some(block) => writer.block(&block, 0),
    }
    writer.lines
}

struct RuleWriter<'a> {
    vocabulary: &'a Vocabulary,
    lines: Vec<RuleLine>,
}

impl RuleWriter<'_> {
    fn block(&mut self, block: &[Statement], depth: usize) {
        for statement in block {
            match statement {
                Statement::Do { step, node } => self.lines.push(RuleLine {
                    depth,
                    text: self.expression(step.root()),
                    note: self.note(step.root().ops()),
                    node: Some(*node),
                }),
                Statement::If(conditional) => self.conditional("if", conditional, depth),
            }
        }
    }

    /// Writes a conditional that starts with `keyword`, which is `if` or `else if`.
    fn conditional(&mut self, keyword: &str, conditional: &Conditional, depth: usize) {
        // An empty first branch is avoided by writing the opposite test.
        let is_inverted = conditional.then.is_empty();
        let relation = if is_inverted { ">" } else { "<=" };
        let (first, second) = if is_inverted {
            (&conditional.otherwise, &conditional.then)
        } else {
            (&conditional.then, &conditional.otherwise)
        };

        let a = conditional.a.root();
        let b = conditional.b.root();
        self.lines.push(RuleLine {
            depth,
            text: format!("{keyword} {}:", self.test(a, relation, b)),
            note: self.note(a.ops().chain(b.ops())),
            node: Some(conditional.node),
        });
        self.block(first, depth + 1);

        match second.as_slice() {
            [] => {}
            [Statement::If(nested)] => self.conditional("else if", nested, depth),
            _ => {
                self.plain_line("else:", depth);
                self.block(second, depth + 1);
            }
        }
    }

    /// Writes a line that stands for no node.
    fn plain_line(&mut self, text: &str, depth: usize) {
        self.lines.push(RuleLine {
            depth,
            text: text.into(),
            note: String::new(),
            node: None,
        });
    }

    /// What each of `ops` means, without repeats.
    fn note(&self, ops: impl Iterator<Item = Op>) -> String {
        let mut notes = Vec::new();
        for op in ops {
            let Some(meaning) = self.vocabulary.meaning(op) else {
                continue;
            };
            let note = format!("{}: {meaning}", self.vocabulary.name(op));
            if !notes.contains(&note) {
                notes.push(note);
            }
        }
        notes.join("; ")
    }

    fn expression(&self, tree: Tree) -> String {
        match tree.op() {
            Op::IfLte => {
                let [a, b, then, otherwise] = tree.split();
                let test = self.test(a, "<=", b);
                let then = self.expression(then);
                let otherwise = self.expression(otherwise);
                format!("(if {test} then {then} else {otherwise})")
            }
            Op::Sequence => {
                // Lifting has moved every effect out, so the first argument does nothing.
                let [_, second] = tree.split();
                self.expression(second)
            }
            Op::Arithmetic(function) => {
                let [a, b] = tree.split().map(|arg| self.expression(arg));
                fill(function.spelling().plain, &[&a, &b])
            }
            Op::Set(register) => {
                let [value] = tree.split();
                format!("M{register} = {}", self.expression(value))
            }
            Op::Reset(timer) => format!("T{timer} = 0"),
            action @ Op::Action(_) => format!("{}()", self.vocabulary.name(action)),
            terminal => self.vocabulary.name(terminal),
        }
    }

    fn test(&self, a: Tree, relation: &str, b: Tree) -> String {
        format!("{} {relation} {}", self.side(a, b), self.side(b, a))
    }

    /// One side of a test. A number is given the unit of the other side.
    fn side(&self, side: Tree, other_side: Tree) -> String {
        let text = self.expression(side);
        if !matches!(side.op(), Op::Constant(_)) {
            return text;
        }

        match self.unit(other_side) {
            "" => text,
            "°" => format!("{text}°"),
            unit => format!("{text} {unit}"),
        }
    }

    /// The unit of a value, or `""` if it is not known to have one.
    fn unit(&self, tree: Tree) -> &str {
        match tree.op() {
            Op::Input(index) => &self.vocabulary.input(index).unit,
            Op::Timer(_) => "steps",
            Op::Arithmetic(function) if function.spelling().keeps_unit => tree
                .args()
                .map(|arg| self.unit(arg))
                .find(|unit| !unit.is_empty())
                .unwrap_or(""),
            _ => "",
        }
    }
}
