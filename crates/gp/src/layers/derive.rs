//! Trees into layers. Effects are first lifted out of conditions, with spare registers holding what they would change.

use super::{Layer, Layers, State, TOO_FEW_REGISTERS, Test, number, set, spare_registers};
use crate::op::Op;
use crate::program::{Program, Tree};
use crate::simplify::simplify;
use crate::vocabulary::Vocabulary;
use std::collections::HashMap;

#[derive(Clone)]
enum Statement {
    Do(Program),
    If(Test, [Vec<Statement>; 2]),
}

struct Lifter<'a> {
    vocabulary: &'a Vocabulary,
    spare: Vec<u8>,
}

impl Lifter<'_> {
    /// Adds the tree's effects to `out`, and gives an expression for its value just after them. It may use the spare
    /// registers from `free` up.
    fn lift(&self, tree: Tree, wanted: bool, free: usize, out: &mut Vec<Statement>) -> Option<Program> {
        if !tree.has_effect() {
            return Some(tree.to_program());
        }
        let args: Vec<Tree> = tree.args().collect();
        Some(match tree.op() {
            Op::IfLte => {
                let [a, b] = self.operands(args[0], args[1], free, out)?;
                if wanted && !args[2].has_effect() && !args[3].has_effect() {
                    return Some(Program::call(Op::IfLte, &[a.root(), b.root(), args[2], args[3]]));
                }
                let (result, mut branches) = (*self.spare.get(free)?, [Vec::new(), Vec::new()]);
                for (branch, &arg) in branches.iter_mut().zip(&args[2..]) {
                    let value = self.lift(arg, wanted, free, branch)?;
                    branch.extend(
                        (wanted && value.root().op() != Op::Register(result))
                            .then(|| Statement::Do(set(result, &value))),
                    );
                }
                out.push(Statement::If(Test { a, b, holds: true }, branches));
                Program::leaf(Op::Register(result))
            }
            op @ Op::Arithmetic(_) if wanted => {
                let [a, b] = self.operands(args[0], args[1], free, out)?;
                Program::call(op, &[a.root(), b.root()])
            }
            Op::Sequence | Op::Arithmetic(_) => {
                self.lift(args[0], false, free, out).and_then(|_| self.lift(args[1], wanted, free, out))?
            }
            Op::Set(register) => {
                let value = self.lift(args[0], true, free, out)?;
                out.push(Statement::Do(set(register, &value)));
                Program::leaf(Op::Register(register))
            }
            op => {
                out.push(Statement::Do(Program::leaf(op)));
                let returns =
                    if let Op::Action(i) = op { self.vocabulary.actions()[usize::from(i)].returns } else { None };
                returns.map_or_else(|| number(0), |input| Program::leaf(Op::Input(input)))
            }
        })
    }

    fn operands(&self, a: Tree, b: Tree, free: usize, out: &mut Vec<Statement>) -> Option<[Program; 2]> {
        let mut first = self.lift(a, true, free, out)?;
        if b.has_effect() && self.vocabulary.constant(first.root().op()).is_none() {
            let held = *self.spare.get(free)?;
            out.extend((first.root().op() != Op::Register(held)).then(|| Statement::Do(set(held, &first))));
            first = Program::leaf(Op::Register(held));
        }
        Some([first, self.lift(b, true, free + 1, out)?])
    }
}

fn weight(block: &[Statement]) -> usize {
    let own = |statement: &Statement| {
        if let Statement::If(_, branches) = statement { branches.iter().map(|b| weight(b)).sum() } else { 0 }
    };
    1 + block.iter().map(own).sum::<usize>()
}

/// The tests that [`Test::join`] made one of, if it did.
fn conjuncts(test: Test) -> Vec<Test> {
    let (mut tests, mut rest) = (Vec::new(), test.a.root());
    while rest.op() == Op::IfLte {
        let [a, b, then, otherwise] = rest.split();
        let holds = otherwise == number(1).root();
        tests.push(Test { a: a.to_program(), b: b.to_program(), holds });
        rest = if holds { then } else { otherwise };
    }
    if tests.len() > 1 && Test::join(&tests, false) == test { tests } else { vec![test] }
}

/// States are made last first, and numbered once all are known.
#[derive(Default)]
struct Builder {
    states: Vec<Vec<Layer>>,
}

impl Builder {
    fn state(&mut self, block: &[Statement], then: Option<usize>) -> Option<usize> {
        if block.is_empty() {
            return then;
        }
        let mut layers = Vec::new();
        self.expand(block, &[], then, &mut layers);
        while layers.last().is_some_and(|layer| layer.steps.is_empty() && layer.then.is_none()) {
            layers.pop();
        }
        self.states.push(layers);
        Some(self.states.len() - 1)
    }

    /// Adds layers that between them cover every case in which `given` passes.
    fn expand(&mut self, block: &[Statement], given: &[Test], then: Option<usize>, out: &mut Vec<Layer>) {
        const REPEATED_STEPS: usize = 3;
        let plain = |block: &[Statement]| -> Vec<Program> {
            block
                .iter()
                .map_while(|statement| if let Statement::Do(step) = statement { Some(step.clone()) } else { None })
                .collect()
        };
        let [Statement::If(test, branches), rest @ ..] = block else {
            let steps = plain(block);
            // Later tests are split off last first, which keeps the recursion as shallow as the tree.
            let mut parts: Vec<&[Statement]> =
                block[steps.len()..].chunk_by(|_, next| matches!(next, Statement::Do(_))).collect();
            parts.reverse();
            let then = parts.into_iter().fold(then, |then, part| self.state(part, then));
            return out.push(Layer { name: String::new(), when: vec![given.to_vec()], steps, then });
        };
        let short = rest.len() <= REPEATED_STEPS && plain(rest).len() == rest.len();
        let (tail, then) = if short { (rest, then) } else { (&[][..], self.state(rest, then)) };
        // The smaller branch goes first, under the test; priority then gives the other its opposite.
        let first = usize::from(weight(&branches[1]) < weight(&branches[0]));
        let narrower = [given, &conjuncts(Test { holds: first == 0, ..test.clone() })].concat();
        self.expand(&[&branches[first], tail].concat(), &narrower, then, out);
        self.expand(&[&branches[1 - first], tail].concat(), given, then, out);
    }
}

impl Layers {
    /// Layers that take the same actions as `program`.
    pub fn derive(program: &Program, vocabulary: &Vocabulary) -> Result<Self, String> {
        let (program, mut block, mut builder) = (simplify(program, vocabulary), Vec::new(), Builder::default());
        let lifter = Lifter { vocabulary, spare: spare_registers(program.root().ops()) };
        lifter.lift(program.root(), false, 0, &mut block).ok_or(TOO_FEW_REGISTERS)?;
        builder.state(&block, None);
        builder.states.resize(builder.states.len().max(1), Vec::new());
        let (last, mut seen) = (builder.states.len() - 1, HashMap::new());
        let mut states = Vec::new();
        for (i, mut layers) in builder.states.into_iter().rev().enumerate() {
            for layer in &mut layers {
                layer.then = layer.then.map(|state| last - state);
                let motions = layer.steps.iter().map(|step| step.root().op()).filter(|op| matches!(op, Op::Action(_)));
                let mut words: Vec<String> = motions.map(|op| vocabulary.name(op).to_lowercase()).collect();
                words.dedup();
                words.truncate(3);
                let name = if !words.is_empty() {
                    words.join("-")
                } else if layer.steps.is_empty() {
                    "pass".into()
                } else {
                    "remember".into()
                };
                let count = seen.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
                layer.name = if *count == 1 { name } else { format!("{name}-{count}") };
            }
            states.push(State { name: if i == 0 { "start".into() } else { format!("state-{}", i + 1) }, layers });
        }
        Ok(Self { states })
    }
}
