//! Writes a program as rules.

use super::condition::Condition;
use super::merge::{Rule, RuleKind, rules_of};
use super::words::{STEPS, bearing, spelling, with_unit};
use crate::analysis::lift;
use crate::tree::{Arithmetic, Op, Program, Tree, Vocabulary};
use std::fmt::Write;

const INDENT: &str = "    ";

/// A longer score is written with one term to a line.
const LONGEST_SCORE: usize = 64;

/// One line of the rules view.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuleLine {
    /// How many levels it is indented by.
    pub depth: usize,
    /// The statement, without its indentation.
    pub text: String,
    /// What each name on the line means.
    pub notes: Vec<String>,
    /// The positions of the tree nodes that the line stands for. An `else:` has none.
    pub nodes: Vec<usize>,
}

/// The rules of each of an individual's trees as text, and then what the names in them mean.
pub fn rules(individual: &[Program], vocabulary: &Vocabulary) -> String {
    let mut text = String::new();
    let mut notes = Vec::new();
    for (robot, program) in (1..).zip(individual) {
        if individual.len() > 1 {
            let _ = write!(text, "robot {robot}, ");
        }
        text.push_str("over and over:\n");
        for line in rule_lines(program, vocabulary) {
            let _ = writeln!(text, "{}{}", INDENT.repeat(line.depth + 1), line.text);
            extend_distinct(&mut notes, line.notes);
        }
    }

    if !notes.is_empty() {
        text.push('\n');
    }
    for note in notes {
        let _ = writeln!(text, "# {}", note.replace(char::is_control, " "));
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
        None => writer.line("(too deeply nested to show as rules)".into(), 0, &[], &[]),
        Some(block) => writer.block(&rules_of(block), 0),
    }
    writer.lines
}

fn extend_distinct(list: &mut Vec<String>, more: impl IntoIterator<Item = String>) {
    for item in more {
        if !list.contains(&item) {
            list.push(item);
        }
    }
}

/// How tightly a function binds its operands. Anything else binds most tightly.
fn precedence(op: Op) -> u8 {
    match op {
        Op::Arithmetic(Arithmetic::Add | Arithmetic::Sum | Arithmetic::Sub) => SUM,
        Op::Arithmetic(Arithmetic::Mul) => PRODUCT,
        _ => ATOM,
    }
}

const SUM: u8 = 0;
const PRODUCT: u8 = 1;
const ATOM: u8 = 2;

struct RuleWriter<'a> {
    vocabulary: &'a Vocabulary,
    lines: Vec<RuleLine>,
}

impl RuleWriter<'_> {
    fn line(&mut self, text: String, depth: usize, ops: &[Op], nodes: &[usize]) {
        let vocabulary = self.vocabulary;
        let note = |&op: &Op| match bearing(op, vocabulary) {
            Some(bearing) => Some(format!(
                "range({bearing}): the sensor {}",
                vocabulary.name(op)
            )),
            None => Some(format!(
                "{}: {}",
                vocabulary.name(op),
                vocabulary.meaning(op)?
            )),
        };
        let mut notes = Vec::new();
        extend_distinct(&mut notes, ops.iter().filter_map(note));
        self.lines.push(RuleLine {
            depth,
            text,
            notes,
            nodes: nodes.to_vec(),
        });
    }

    fn block(&mut self, block: &[Rule], depth: usize) {
        if block.is_empty() {
            self.line("do nothing".into(), depth, &[], &[]);
        }
        for rule in block {
            self.rule("if", rule, depth);
        }
    }

    /// Writes a rule. One with a condition starts with `keyword`, which is `if` or `else if`.
    fn rule(&mut self, keyword: &str, rule: &Rule, depth: usize) {
        let (condition, [then, otherwise]) = match &rule.kind {
            RuleKind::Do(step) => return self.step(step.root(), depth, &rule.nodes),
            RuleKind::If(condition, branches) => (condition, branches),
        };
        let text = format!("{keyword} {}:", self.condition(condition));
        self.line(text, depth, &condition.ops(), &rule.nodes);
        self.block(then, depth + 1);

        match &otherwise[..] {
            [] => {}
            [nested] if matches!(nested.kind, RuleKind::If(..)) => {
                self.rule("else if", nested, depth)
            }
            _ => {
                self.line("else:".into(), depth, &[], &[]);
                self.block(otherwise, depth + 1);
            }
        }
    }

    fn step(&mut self, step: Tree, depth: usize, nodes: &[usize]) {
        let text = match step.op() {
            Op::Steer => return self.steer(step.split::<1>()[0], depth, nodes),
            Op::Drive => {
                let [speed, turn] = step.split();
                let speed =
                    self.quantity(speed, &format!("{}/s", self.vocabulary.unit(Op::Input(0))));
                format!("drive({speed}, {})", self.quantity(turn, "°/s"))
            }
            Op::Set(register) => format!(
                "M{register} = {}",
                self.expression(step.split::<1>()[0], SUM)
            ),
            Op::Reset(timer) => format!("T{timer} = 0"),
            action => format!("{}()", spelling(action, self.vocabulary)),
        };
        self.line(text, depth, &step.ops().collect::<Vec<_>>(), nodes);
    }

    fn steer(&mut self, score: Tree, depth: usize, nodes: &[usize]) {
        let ops: Vec<Op> = score.ops().collect();
        let text = self.expression(score, SUM);
        if text.len() <= LONGEST_SCORE {
            return self.line(format!("head where {text} is highest"), depth, &ops, nodes);
        }

        let mut terms = Vec::new();
        let mut rest = score;
        while let Op::Arithmetic(function) = rest.op()
            && precedence(rest.op()) == SUM
        {
            let [earlier, term] = rest.split();
            terms.push((function.spelling().plain, term));
            rest = earlier;
        }
        terms.push((" ", rest));

        self.line("head where".into(), depth, &[], nodes);
        for (sign, term) in terms.into_iter().rev() {
            let text = format!("{sign} {}", self.expression(term, PRODUCT));
            self.line(text, depth + 1, &term.ops().collect::<Vec<_>>(), nodes);
        }
        self.line("is highest".into(), depth, &[], nodes);
    }

    fn condition(&self, condition: &Condition) -> String {
        match condition {
            Condition::Test { a, b, is_at_most } => {
                let relation = if *is_at_most { "<=" } else { ">" };
                let left = self.quantity(a.root(), self.unit(b.root()));
                let right = self.quantity(b.root(), self.unit(a.root()));
                format!("{left} {relation} {right}")
            }
            Condition::Joined { parts, is_all } => {
                let part = |part: &Condition| match part {
                    Condition::Test { .. } => self.condition(part),
                    Condition::Joined { .. } => format!("({})", self.condition(part)),
                };
                let parts: Vec<String> = parts.iter().map(part).collect();
                parts.join(if *is_all { " and " } else { " or " })
            }
        }
    }

    /// An expression, with `unit` after it if it is a number.
    fn quantity(&self, tree: Tree, unit: &str) -> String {
        let text = self.expression(tree, SUM);
        if let Op::Constant(_) = tree.op() {
            with_unit(&text, unit)
        } else {
            text
        }
    }

    /// A pure expression. It is put in parentheses if it binds less tightly than `least`.
    fn expression(&self, tree: Tree, least: u8) -> String {
        let function = match tree.op() {
            Op::Arithmetic(function) => function,
            Op::IfLte => {
                let [a, b, then, otherwise] = tree.split();
                let test = self.condition(&Condition::at_most(a, b));
                let then = self.expression(then, SUM);
                return format!(
                    "(if {test} then {then} else {})",
                    self.expression(otherwise, SUM)
                );
            }
            // Lifting has moved every effect out, so the first argument does nothing.
            Op::Sequence => return self.expression(tree.split::<2>()[1], least),
            terminal => return spelling(terminal, self.vocabulary),
        };

        let [a, b] = tree.split();
        let sign = function.spelling().plain;
        let own = precedence(tree.op());
        if own == ATOM {
            let [a, b] = [a, b].map(|operand| self.quantity(operand, self.unit(tree)));
            return format!("{sign}({a}, {b})");
        }
        // Rounding and saturation make the order matter, so a right operand keeps its parentheses.
        let space = if own == SUM { " " } else { "" };
        let text = format!(
            "{}{space}{sign}{space}{}",
            self.expression(a, own),
            self.expression(b, own + 1)
        );
        if own < least {
            format!("({text})")
        } else {
            text
        }
    }

    /// The unit of a value, or `""` if it is not known to have one.
    fn unit(&self, tree: Tree) -> &str {
        match tree.op() {
            Op::Timer(_) => STEPS,
            Op::Arithmetic(function) if function.spelling().keeps_unit => {
                let mut units = tree.args().map(|arg| self.unit(arg));
                units.find(|unit| !unit.is_empty()).unwrap_or("")
            }
            op => self.vocabulary.unit(op),
        }
    }
}
