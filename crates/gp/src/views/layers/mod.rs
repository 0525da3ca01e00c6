//! The subsumption view: a controller as behaviours in order of priority.
//!
//! ```text
//! state start
//!   layer avoid
//!     when S0 <= 1 or S1 <= 0.5
//!     do TL
//!     then recover
//!   layer cruise
//!     when always
//!     do MF
//! state recover
//!   layer turn-more
//!     when S0 <= 2
//!     do TL TL
//! ```
//!
//! A pass begins in the first state. There, the first layer whose predicate holds *fires*: it runs
//! its steps, and goes on to the state that it names. If it names none, or if no layer fires, the
//! pass ends. Most hand-written controllers have only one state.
//!
//! Two invariants make layers equivalent to a tree: a predicate has no side effect, and a layer can
//! name only a later state.
//!
//! - `predicate`: the tests that say when a layer fires.
//! - `parse` and `print`: layers from and to text.
//! - `derive` and `assemble`: layers from and to trees.

mod assemble;
mod derive;
mod parse;
mod predicate;
mod print;

use crate::syntax::SyntaxError;
use crate::tree::{Individual, ONE, Op, Program, Value, Vocabulary};
use predicate::Predicate;

/// The name of a first state that has not been given one.
const FIRST_STATE: &str = "start";

const TOO_FEW_REGISTERS: &str = "the layers need more registers than there are";

/// One behaviour.
#[derive(Clone, Debug, PartialEq)]
struct Layer {
    name: String,
    when: Predicate,
    /// The trees that it runs when it fires, in order.
    steps: Vec<Program>,
    /// The index of the later state to go on to. `None` ends the pass.
    then: Option<usize>,
}

/// Layers from the highest priority to the lowest.
#[derive(Clone, Debug, PartialEq)]
struct State {
    name: String,
    layers: Vec<Layer>,
}

/// One robot's controller as behaviours in order of priority, each with a condition for firing.
///
/// Layers are grouped in states, and are numbered from 0 through all the states in order.
#[derive(Clone, Debug, PartialEq)]
pub struct Layers {
    /// There is at least one.
    states: Vec<State>,
}

impl Layers {
    /// Parses the text of a `.layers` file: one controller, or one for each `robot N` heading.
    pub fn parse(text: &str, vocabulary: &Vocabulary) -> Result<Vec<Self>, SyntaxError> {
        parse::parse_team(text, vocabulary)
    }

    /// Layers that take the same actions as `program`. This fails if it runs out of registers.
    pub fn derive(program: &Program, vocabulary: &Vocabulary) -> Result<Self, String> {
        derive::derive(program, vocabulary)
    }

    /// The text of a `.layers` file. Unless `fired` is empty, it holds how many times each layer
    /// fired, which is noted in comments.
    pub fn print(&self, vocabulary: &Vocabulary, fired: &[u64]) -> String {
        print::print(self, vocabulary, fired)
    }

    /// The tree that takes the same actions, and a marker register that the layers do not use.
    ///
    /// If `marked`, a layer that fires first stores its own number in the marker, so that a caller
    /// can count firings. This fails if the tree would be too large, or it runs out of registers.
    pub fn to_program(&self, marked: bool) -> Result<(Program, u8), String> {
        assemble::assemble(self, marked)
    }

    /// The number of layers in all states.
    pub fn count(&self) -> usize {
        self.layers().count()
    }

    /// The name of each layer that can never fire, with that of the `when always` layer above it.
    pub fn shadowed(&self) -> Vec<(&str, &str)> {
        let mut shadowed = Vec::new();
        for state in &self.states {
            let mut layers = state.layers.iter();
            let Some(always) = layers.find(|layer| layer.when.is_always()) else {
                continue;
            };
            for below in layers {
                shadowed.push((below.name.as_str(), always.name.as_str()));
            }
        }
        shadowed
    }

    /// The same controller without the layers that have these names.
    pub fn without(mut self, names: &[&str]) -> Self {
        let is_kept = |layer: &Layer| !names.contains(&layer.name.as_str());
        for state in &mut self.states {
            state.layers.retain(is_kept);
        }
        self
    }

    /// Every layer of every state, in order.
    fn layers(&self) -> impl Iterator<Item = &Layer> {
        self.states.iter().flat_map(|state| &state.layers)
    }
}

/// Parses the text of a `.layers` file into one tree for each controller in it.
pub fn parse_layers(text: &str, vocabulary: &Vocabulary) -> Result<Individual, SyntaxError> {
    let mut individual = Vec::new();
    for layers in Layers::parse(text, vocabulary)? {
        let (program, _) = layers
            .to_program(false)
            .map_err(|cause| SyntaxError::at(text, 0, cause))?;
        individual.push(program);
    }
    Ok(individual)
}

/// The tree of a whole number.
fn number(value: usize) -> Program {
    Program::leaf(Op::Constant(value as Value * ONE))
}
