//! Programs for people: plain if/else.

use crate::arithmetic::fill;
use crate::lift::{Statement, lift};
use crate::op::Op;
use crate::program::{Program, Tree};
use crate::vocabulary::Vocabulary;
use std::fmt::Write;

/// One line of the rules view.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuleLine {
    pub depth: usize,
    pub text: String,
    /// What the names on it mean.
    pub note: String,
    /// The tree node that it stands for; an `else` has none.
    pub node: Option<usize>,
}

struct Writer<'a> {
    vocabulary: &'a Vocabulary,
    lines: Vec<RuleLine>,
}

impl Writer<'_> {
    /// The unit of a value that is one input, or the least or greatest of some.
    fn unit(&self, tree: Tree) -> &str {
        match tree.op() {
            Op::Input(i) => &self.vocabulary.inputs()[usize::from(i)].unit,
            Op::Timer(_) => "steps",
            Op::Arithmetic(op) if op.spelling().keeps_unit => tree
                .args()
                .map(|arg| self.unit(arg))
                .find(|unit| !unit.is_empty())
                .unwrap_or(""),
            _ => "",
        }
    }

    fn test(&self, a: Tree, b: Tree, relation: &str) -> String {
        let side = |tree: Tree, other: Tree| match (tree.op(), self.unit(other)) {
            (Op::Constant(_), "°") => format!("{}°", self.value(tree)),
            (Op::Constant(_), unit) if !unit.is_empty() => format!("{} {unit}", self.value(tree)),
            _ => self.value(tree),
        };
        format!("{} {relation} {}", side(a, b), side(b, a))
    }

    fn value(&self, tree: Tree) -> String {
        let args: Vec<Tree> = tree.args().collect();
        let arg = |i: usize| self.value(args[i]);
        match tree.op() {
            Op::IfLte => format!(
                "(if {} then {} else {})",
                self.test(args[0], args[1], "<="),
                arg(2),
                arg(3)
            ),
            Op::Sequence => arg(1),
            Op::Arithmetic(op) => fill(op.spelling().plain, &[&arg(0), &arg(1)]),
            Op::Set(i) => format!("M{i} = {}", arg(0)),
            Op::Reset(i) => format!("T{i} = 0"),
            op @ Op::Action(_) => format!("{}()", self.vocabulary.name(op)),
            op => self.vocabulary.name(op),
        }
    }

    fn line(&mut self, depth: usize, text: String, parts: &[Program], node: Option<usize>) {
        let mut notes: Vec<String> = Vec::new();
        for op in parts.iter().flat_map(|part| part.root().ops()) {
            let note = self
                .vocabulary
                .meaning(op)
                .map(|meaning| format!("{}: {meaning}", self.vocabulary.name(op)));
            notes.extend(note.filter(|note| !notes.contains(note)));
        }
        self.lines.push(RuleLine {
            depth,
            text,
            note: notes.join("; "),
            node,
        });
    }

    fn block(&mut self, block: &[Statement], depth: usize, keyword: &str) {
        for statement in block {
            match statement {
                Statement::Do(step, at) => self.line(
                    depth,
                    self.value(step.root()),
                    std::slice::from_ref(step),
                    Some(*at),
                ),
                Statement::If(sides, [then, otherwise], at) => {
                    let (relation, first, second) = if then.is_empty() {
                        (">", otherwise, then)
                    } else {
                        ("<=", then, otherwise)
                    };
                    self.line(
                        depth,
                        format!(
                            "{keyword}if {}:",
                            self.test(sides[0].root(), sides[1].root(), relation)
                        ),
                        sides,
                        Some(*at),
                    );
                    self.block(first, depth + 1, "");
                    if let [Statement::If(..)] = second[..] {
                        self.block(second, depth, "else ");
                    } else if !second.is_empty() {
                        self.line(depth, "else:".into(), &[], None);
                        self.block(second, depth + 1, "");
                    }
                }
            }
        }
    }
}

/// One pass of a program as if/else. What has no effect is left out.
pub fn rule_lines(program: &Program, vocabulary: &Vocabulary) -> Vec<RuleLine> {
    let (mut writer, block) = (
        Writer {
            vocabulary,
            lines: Vec::new(),
        },
        lift(program, vocabulary),
    );
    writer.block(block.as_deref().unwrap_or_default(), 0, "");
    if writer.lines.is_empty() {
        writer.line(
            0,
            if block.is_some() {
                "do nothing"
            } else {
                "(too deeply nested to show as rules)"
            }
            .into(),
            &[],
            None,
        );
    }
    writer.lines
}

pub fn rules(team: &[Program], vocabulary: &Vocabulary) -> String {
    let mut out = String::new();
    for (robot, program) in team.iter().enumerate() {
        let _ = if team.len() > 1 {
            writeln!(out, "robot {}, over and over:", robot + 1)
        } else {
            writeln!(out, "over and over:")
        };
        for line in rule_lines(program, vocabulary) {
            let code = format!("{}{}", "    ".repeat(line.depth + 1), line.text);
            let _ = if line.note.is_empty() {
                writeln!(out, "{code}")
            } else {
                writeln!(out, "{code:46}  # {}", line.note)
            };
        }
    }
    out
}
