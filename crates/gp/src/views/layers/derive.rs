//! Turns a tree into layers that take the same actions.
//!
//! The [parent module](super) says what layers, states and passes are.
//!
//! The tree is simplified, and lifted into if/else statements whose tests have no effects. Each
//! path through the nested tests then becomes a layer. A layer needs no test that a layer above it
//! has already ruled out:
//!
//! ```text
//! if S0 <= 1:            layer tl
//!     TL()                 when S0 <= 1 do TL
//! else if S1 <= 2:       layer tr
//!     TR()                 when S1 <= 2 do TR
//! else:                  layer mf
//!     MF()                 when always do MF
//! ```
//!
//! A test that comes after a step must see the world as that step left it, so it cannot be part of
//! the same predicate. It begins a later state instead.

use super::predicate::{Predicate, Relation, Test};
use super::{FIRST_STATE, Layer, Layers, State, TOO_FEW_REGISTERS};
use crate::analysis::{Conditional, Statement, lift, simplify};
use crate::tree::{Op, Program, Vocabulary};
use std::collections::HashMap;

/// The most steps after an `if` that are copied into both its branches, to save a state.
const MAX_REPEATED_STEPS: usize = 3;

/// The most actions that a layer is named after.
const MAX_NAME_WORDS: usize = 3;

pub(super) fn derive(program: &Program, vocabulary: &Vocabulary) -> Result<Layers, String> {
    let simplified = simplify(program, vocabulary);
    let block = lift(&simplified, vocabulary).ok_or(TOO_FEW_REGISTERS)?;

    let mut builder = StateBuilder::default();
    builder.add_state(&block, None);
    Ok(builder.finish(vocabulary))
}

/// Collects states whose layers are not yet named.
///
/// A state is added only after all those that it leads to, so they are in reverse order until
/// [`finish`](Self::finish). In every method, `then` is the state to go on to after the statements,
/// as an index into that reversed list, or `None` to end the pass.
#[derive(Default)]
struct StateBuilder {
    reversed_states: Vec<Vec<Layer>>,
}

impl StateBuilder {
    /// Adds a state that runs `block`, and returns where to go in order to run it. An empty block
    /// needs no state, so for that the result is `then` itself.
    fn add_state(&mut self, block: &[Statement], then: Option<usize>) -> Option<usize> {
        if block.is_empty() {
            return then;
        }

        let mut layers = Vec::new();
        self.add_layers(block, &[], then, &mut layers);

        // The pass ends anyway if no layer fires, so last layers that only end it can go.
        let only_ends_pass = |layer: &mut Layer| layer.steps.is_empty() && layer.then.is_none();
        while layers.pop_if(only_ends_pass).is_some() {}

        self.reversed_states.push(layers);
        Some(self.reversed_states.len() - 1)
    }

    /// Appends layers that run `block`. One of them fires whenever all the tests `given` pass, so
    /// the layers that come after them can assume that those tests did not all pass.
    fn add_layers(
        &mut self,
        block: &[Statement],
        given: &[Test],
        then: Option<usize>,
        layers: &mut Vec<Layer>,
    ) {
        let [Statement::If(conditional), rest @ ..] = block else {
            layers.push(self.layer_of_steps(block, given, then));
            return;
        };

        // What follows the `if` is either copied into both branches, or becomes a state.
        let is_short = rest.len() <= MAX_REPEATED_STEPS && rest.iter().all(is_step);
        let (tail, then) = if is_short {
            (rest, then)
        } else {
            (&[][..], self.add_states(rest, then))
        };

        let split = Split::of(conditional);
        let narrowed = [given, &split.test.into_conjuncts()].concat();
        self.add_layers(&[split.passed, tail].concat(), &narrowed, then, layers);
        self.add_layers(&[split.failed, tail].concat(), given, then, layers);
    }

    /// The layer that runs the steps at the start of `block`, and leads to states for the rest.
    fn layer_of_steps(
        &mut self,
        block: &[Statement],
        given: &[Test],
        then: Option<usize>,
    ) -> Layer {
        let steps: Vec<Program> = block
            .iter()
            .map_while(|statement| match statement {
                Statement::Do { step, .. } => Some(step.clone()),
                Statement::If(_) => None,
            })
            .collect();

        Layer {
            name: String::new(),
            when: Predicate::all(given.to_vec()),
            then: self.add_states(&block[steps.len()..], then),
            steps,
        }
    }

    /// Adds a state for each `if` in `block`, with the steps that follow it, and returns the first.
    ///
    /// Adding them in a loop, from the last, keeps the recursion no deeper than the tree.
    fn add_states(&mut self, block: &[Statement], mut then: Option<usize>) -> Option<usize> {
        for part in block.chunk_by(|_, next| is_step(next)).rev() {
            then = self.add_state(part, then);
        }
        then
    }

    /// Puts the states in their running order, and names them and their layers.
    fn finish(mut self, vocabulary: &Vocabulary) -> Layers {
        // A program that does nothing still has a first state.
        if self.reversed_states.is_empty() {
            self.reversed_states.push(Vec::new());
        }
        let last_index = self.reversed_states.len() - 1;

        let mut name_counts = HashMap::new();
        let mut states = Vec::new();
        for (index, mut layers) in self.reversed_states.into_iter().rev().enumerate() {
            for layer in &mut layers {
                layer.then = layer.then.map(|reversed| last_index - reversed);
                layer.name = numbered(describe(&layer.steps, vocabulary), &mut name_counts);
            }

            let name = match index {
                0 => FIRST_STATE.into(),
                _ => format!("state-{}", index + 1),
            };
            states.push(State { name, layers });
        }
        Layers { states }
    }
}

/// An `if` as a test, the branch to put under that test, and the branch to put below it.
struct Split<'a> {
    test: Test,
    passed: &'a [Statement],
    failed: &'a [Statement],
}

impl<'a> Split<'a> {
    /// Only the layers of `passed` have to repeat the test, so that is the smaller branch.
    fn of(conditional: &'a Conditional) -> Self {
        let test = |relation| Test {
            a: conditional.a.clone(),
            relation,
            b: conditional.b.clone(),
        };

        if block_count(&conditional.then) <= block_count(&conditional.otherwise) {
            Self {
                test: test(Relation::AtMost),
                passed: &conditional.then,
                failed: &conditional.otherwise,
            }
        } else {
            Self {
                test: test(Relation::Greater),
                passed: &conditional.otherwise,
                failed: &conditional.then,
            }
        }
    }
}

fn is_step(statement: &Statement) -> bool {
    matches!(statement, Statement::Do { .. })
}

/// The number of blocks in `block`, with itself. It grows with the layers that it will make.
fn block_count(block: &[Statement]) -> usize {
    let mut count = 1;
    for statement in block {
        if let Statement::If(conditional) = statement {
            count += block_count(&conditional.then) + block_count(&conditional.otherwise);
        }
    }
    count
}

/// A name for a layer that says what its steps do, such as `tl-mf`.
fn describe(steps: &[Program], vocabulary: &Vocabulary) -> String {
    let mut actions: Vec<String> = steps
        .iter()
        .map(|step| step.root().op())
        .filter(|op| matches!(op, Op::Action(_)))
        .map(|action| vocabulary.name(action).to_lowercase())
        .collect();
    actions.dedup();
    actions.truncate(MAX_NAME_WORDS);

    if steps.is_empty() {
        "pass".into()
    } else if actions.is_empty() {
        "remember".into()
    } else {
        actions.join("-")
    }
}

/// `name` at its first use, and then `name-2`, `name-3` and so on.
fn numbered(name: String, name_counts: &mut HashMap<String, usize>) -> String {
    let count = name_counts.entry(name.clone()).or_default();
    *count += 1;
    match *count {
        1 => name,
        count => format!("{name}-{count}"),
    }
}
