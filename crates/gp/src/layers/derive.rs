//! Trees into layers.

use super::{Layer, Layers, State, TOO_FEW_REGISTERS, Test, number};
use crate::lift::{Statement, lift};
use crate::op::Op;
use crate::program::Program;
use crate::simplify::simplify;
use crate::vocabulary::Vocabulary;
use std::collections::HashMap;

fn weight(block: &[Statement]) -> usize {
    let own = |statement: &Statement| {
        if let Statement::If(_, branches, _) = statement {
            branches.iter().map(|b| weight(b)).sum()
        } else {
            0
        }
    };
    1 + block.iter().map(own).sum::<usize>()
}

/// The tests that [`Test::join`] made one of, if it did.
fn conjuncts(test: Test) -> Vec<Test> {
    let (mut tests, mut rest) = (Vec::new(), test.a.root());
    while rest.op() == Op::IfLte {
        let [a, b, then, otherwise] = rest.split();
        let holds = otherwise == number(1).root();
        tests.push(Test {
            a: a.to_program(),
            b: b.to_program(),
            holds,
        });
        rest = if holds { then } else { otherwise };
    }
    if tests.len() > 1 && Test::join(&tests, false) == test {
        tests
    } else {
        vec![test]
    }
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
        while layers
            .last()
            .is_some_and(|layer| layer.steps.is_empty() && layer.then.is_none())
        {
            layers.pop();
        }
        self.states.push(layers);
        Some(self.states.len() - 1)
    }

    /// Adds layers that between them cover every case in which `given` passes.
    fn expand(
        &mut self,
        block: &[Statement],
        given: &[Test],
        then: Option<usize>,
        out: &mut Vec<Layer>,
    ) {
        const REPEATED_STEPS: usize = 3;
        let plain = |block: &[Statement]| -> Vec<Program> {
            block
                .iter()
                .map_while(|statement| {
                    if let Statement::Do(step, _) = statement {
                        Some(step.clone())
                    } else {
                        None
                    }
                })
                .collect()
        };
        let [Statement::If([a, b], branches, _), rest @ ..] = block else {
            let steps = plain(block);
            // Later tests are split off last first, which keeps the recursion as shallow as the tree.
            let mut parts: Vec<&[Statement]> = block[steps.len()..]
                .chunk_by(|_, next| matches!(next, Statement::Do(..)))
                .collect();
            parts.reverse();
            let then = parts
                .into_iter()
                .fold(then, |then, part| self.state(part, then));
            return out.push(Layer {
                name: String::new(),
                when: vec![given.to_vec()],
                steps,
                then,
            });
        };
        let short = rest.len() <= REPEATED_STEPS && plain(rest).len() == rest.len();
        let (tail, then) = if short {
            (rest, then)
        } else {
            (&[][..], self.state(rest, then))
        };
        // The smaller branch goes first, under the test; priority then gives the other its opposite.
        let first = usize::from(weight(&branches[1]) < weight(&branches[0]));
        let narrower = [
            given,
            &conjuncts(Test {
                a: a.clone(),
                b: b.clone(),
                holds: first == 0,
            }),
        ]
        .concat();
        self.expand(&[&branches[first], tail].concat(), &narrower, then, out);
        self.expand(&[&branches[1 - first], tail].concat(), given, then, out);
    }
}

impl Layers {
    /// Layers that take the same actions as `program`.
    pub fn derive(program: &Program, vocabulary: &Vocabulary) -> Result<Self, String> {
        let (block, mut builder) = (
            lift(&simplify(program, vocabulary), vocabulary).ok_or(TOO_FEW_REGISTERS)?,
            Builder::default(),
        );
        builder.state(&block, None);
        builder
            .states
            .resize(builder.states.len().max(1), Vec::new());
        let (last, mut seen) = (builder.states.len() - 1, HashMap::new());
        let mut states = Vec::new();
        for (i, mut layers) in builder.states.into_iter().rev().enumerate() {
            for layer in &mut layers {
                layer.then = layer.then.map(|state| last - state);
                let motions = layer
                    .steps
                    .iter()
                    .map(|step| step.root().op())
                    .filter(|op| matches!(op, Op::Action(_)));
                let mut words: Vec<String> = motions
                    .map(|op| vocabulary.name(op).to_lowercase())
                    .collect();
                words.dedup();
                words.truncate(3);
                let name = if !words.is_empty() {
                    words.join("-")
                } else if layer.steps.is_empty() {
                    "pass".into()
                } else {
                    "remember".into()
                };
                let count = seen
                    .entry(name.clone())
                    .and_modify(|count| *count += 1)
                    .or_insert(1);
                layer.name = if *count == 1 {
                    name
                } else {
                    format!("{name}-{count}")
                };
            }
            states.push(State {
                name: if i == 0 {
                    "start".into()
                } else {
                    format!("state-{}", i + 1)
                },
                layers,
            });
        }
        Ok(Self { states })
    }
}
