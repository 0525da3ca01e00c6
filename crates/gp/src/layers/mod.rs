//! The subsumption view: behaviours in priority order, each with a predicate that has no side effect.
//!
//! In a state, the first layer whose predicate holds runs its steps. It then goes on to the later state that it names,
//! or else the pass ends and the next begins in the first state. Most hand-written controllers have only that state.

mod derive;
mod text;

use crate::SyntaxError;
use crate::lift::{set, spare_registers};
use crate::op::{ONE, Op, Value};
use crate::program::{Individual, MAX_DEPTH, MAX_SIZE, Program};
use crate::vocabulary::Vocabulary;

/// a <= b, or a > b if it must not `hold`.
#[derive(Clone, Debug, PartialEq)]
struct Test {
    a: Program,
    b: Program,
    holds: bool,
}

#[derive(Clone, Debug, PartialEq)]
struct Layer {
    name: String,
    /// Any one of these lists of tests must pass whole.
    when: Vec<Vec<Test>>,
    steps: Vec<Program>,
    then: Option<usize>,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct State {
    name: String,
    layers: Vec<Layer>,
}

/// One robot's controller as layers.
#[derive(Clone, Debug, PartialEq)]
pub struct Layers {
    states: Vec<State>,
}

/// Reads a layers file into trees.
pub fn parse_layers(text: &str, vocabulary: &Vocabulary) -> Result<Individual, SyntaxError> {
    let trees = Layers::parse(text, vocabulary)?
        .into_iter()
        .map(|layers| layers.to_program(false).map(|made| made.0));
    trees
        .collect::<Result<_, _>>()
        .map_err(|cause| SyntaxError::at(text, 0, cause))
}

fn number(value: usize) -> Program {
    Program::leaf(Op::Constant(value as Value * ONE))
}

/// The steps in order, as a balanced tree so that many of them are not deep.
fn sequence(steps: &[Program]) -> Program {
    match steps {
        [] => number(0),
        [only] => only.clone(),
        _ => {
            let (first, rest) = steps.split_at(steps.len() / 2);
            Program::call(
                Op::Sequence,
                &[sequence(first).root(), sequence(rest).root()],
            )
        }
    }
}

impl Test {
    fn choose(&self, passed: &Program, failed: &Program) -> Program {
        let (then, otherwise) = if self.holds {
            (passed, failed)
        } else {
            (failed, passed)
        };
        Program::call(
            Op::IfLte,
            &[self.a.root(), self.b.root(), then.root(), otherwise.root()],
        )
    }

    /// One test for several. They give 0 to pass and 1 to fail, so that neither branch has to be written twice.
    fn join(tests: &[Test], any: bool) -> Self {
        if let [only] = tests {
            return only.clone();
        }
        let (settled, open) = if any {
            (number(0), number(1))
        } else {
            (number(1), number(0))
        };
        let step = |rest: Program, test: &Test| {
            if any {
                test.choose(&settled, &rest)
            } else {
                test.choose(&rest, &settled)
            }
        };
        Self {
            a: tests.iter().rev().fold(open, step),
            b: number(0),
            holds: true,
        }
    }
}

const TOO_FEW_REGISTERS: &str = "the layers need more registers than there are";

impl Layers {
    fn all(&self) -> impl Iterator<Item = &Layer> {
        self.states.iter().flat_map(|state| &state.layers)
    }

    pub fn count(&self) -> usize {
        self.all().count()
    }

    /// Each layer that can never fire, with the `when always` layer above it.
    pub fn shadowed(&self) -> Vec<(&str, &str)> {
        let mut shadowed = Vec::new();
        for state in &self.states {
            let mut from_always = state
                .layers
                .iter()
                .skip_while(|layer| !layer.when.iter().any(Vec::is_empty));
            if let Some(always) = from_always.next() {
                shadowed
                    .extend(from_always.map(|layer| (layer.name.as_str(), always.name.as_str())));
            }
        }
        shadowed
    }

    /// Without the layers of these names.
    pub fn without(mut self, names: &[&str]) -> Self {
        self.states.iter_mut().for_each(|state| {
            state
                .layers
                .retain(|layer| !names.contains(&layer.name.as_str()))
        });
        self
    }

    /// The tree. If `marked`, each layer that fires first stores its place in the register that is returned.
    pub fn to_program(&self, marked: bool) -> Result<(Program, u8), String> {
        let tests = self
            .all()
            .flat_map(|layer| layer.when.iter().flatten())
            .flat_map(|test| [&test.a, &test.b]);
        let parts: Vec<&Program> = tests
            .chain(self.all().flat_map(|layer| &layer.steps))
            .collect();
        let too_large = || {
            format!(
                "the layers make a program past the limit of {MAX_SIZE} nodes or depth {MAX_DEPTH}"
            )
        };
        let depth = |state: &State| {
            state.layers.len()
                + state
                    .layers
                    .iter()
                    .map(|layer| layer.when.iter().flatten().count())
                    .max()
                    .unwrap_or(0)
        };
        if parts.iter().map(|part| part.size()).sum::<usize>() > MAX_SIZE
            || self.states.iter().any(|state| depth(state) > MAX_DEPTH)
        {
            return Err(too_large());
        }
        let &[position, marker, ..] =
            spare_registers(parts.iter().flat_map(|part| part.root().ops())).as_slice()
        else {
            return Err(TOO_FEW_REGISTERS.into());
        };
        let (count, mut place) = (self.states.len(), self.count());
        let go_to = |state: Option<usize>| {
            (count > 1).then(|| set(position, &number(state.unwrap_or(count))))
        };
        let mut blocks = Vec::new();
        for (i, state) in self.states.iter().enumerate().rev() {
            let mut block = go_to(None).unwrap_or_else(|| number(0));
            for layer in state.layers.iter().rev() {
                place -= 1;
                let mark = marked.then(|| set(marker, &number(place)));
                let body = sequence(
                    &mark
                        .into_iter()
                        .chain(layer.steps.iter().cloned())
                        .chain(go_to(layer.then))
                        .collect::<Vec<_>>(),
                );
                let options: Vec<Test> = layer
                    .when
                    .iter()
                    .map(|tests| Test::join(tests, false))
                    .collect();
                block = if layer.when.iter().any(Vec::is_empty) {
                    body
                } else {
                    Test::join(&options, true).choose(&body, &block)
                };
            }
            // States only lead forward, so the first whose number is not below the register's is the one named.
            let reached = Test {
                a: Program::leaf(Op::Register(position)),
                b: number(i),
                holds: true,
            };
            blocks.push(if i == 0 {
                block
            } else {
                reached.choose(&block, &number(0))
            });
        }
        blocks.reverse();
        let program = sequence(&blocks);
        if program.size() > MAX_SIZE || program.depth() > MAX_DEPTH {
            Err(too_large())
        } else {
            Ok((program, marker))
        }
    }
}
