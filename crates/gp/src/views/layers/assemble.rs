//! Turns layers into a tree that takes the same actions.
//!
//! A state becomes a chain of `IFLTE`s, with the layer of highest priority outermost. If there are
//! several states, they run in sequence, and a spare register says which one is to run next:
//!
//! ```text
//! state start                             if S0 <= 1:
//!   layer avoid                               TL()
//!     when S0 <= 1 do TL then recover         next = 1
//! state recover                           else:
//!   layer leave                               next = 2
//!     do MF                               if next <= 1:
//!                                             MF()
//!                                             next = 2
//! ```
//!
//! Every path through a state sets that register: to the index of a later state, or to the number
//! of states to end the pass. So when the sequence reaches a state, the register is at least that
//! state's index, and `next <= index` holds only if this is the state that was named.

use super::predicate::{Relation, Test};
use super::{Layer, Layers, State, TOO_FEW_REGISTERS, number};
use crate::tree::{MAX_DEPTH, MAX_SIZE, Op, Program, spare_registers};

/// The tree and its marker register. [`Layers::to_program`] describes them.
pub(super) fn assemble(layers: &Layers, marked: bool) -> Result<(Program, u8), String> {
    // Refuse plainly oversized layers first: building their tree is slow, and measuring its depth
    // could overflow the stack.
    let least_size: usize = trees(layers).map(Program::size).sum();
    let is_too_deep = |state| chain_depth(state) > MAX_DEPTH;
    if least_size > MAX_SIZE || layers.states.iter().any(is_too_deep) {
        return Err(too_large());
    }

    let spare = spare_registers(trees(layers).flat_map(|tree| tree.root().ops()));
    let [next_state, marker, ..] = spare[..] else {
        return Err(TOO_FEW_REGISTERS.into());
    };
    let assembler = Assembler {
        states: &layers.states,
        next_state,
        marker: marked.then_some(marker),
    };

    let program = assembler.program();
    if program.size() > MAX_SIZE || program.depth() > MAX_DEPTH {
        return Err(too_large());
    }
    Ok((program, marker))
}

fn too_large() -> String {
    format!("the layers make a program past the limit of {MAX_SIZE} nodes or depth {MAX_DEPTH}")
}

/// Every tree within the layers: the sides of their tests, and their steps.
fn trees(layers: &Layers) -> impl Iterator<Item = &Program> {
    layers.layers().flat_map(|layer| {
        let sides = layer.when.tests().flat_map(|test| [&test.a, &test.b]);
        sides.chain(&layer.steps)
    })
}

/// An estimate of how deeply a state's `IFLTE`s nest: one for each layer, and one for each test of
/// the longest predicate.
fn chain_depth(state: &State) -> usize {
    let test_counts = state.layers.iter().map(|layer| layer.when.tests().count());
    state.layers.len() + test_counts.max().unwrap_or(0)
}

struct Assembler<'a> {
    states: &'a [State],
    /// The register that holds the index of the state to run next.
    next_state: u8,
    /// The register in which a layer stores its number when it fires, if that is wanted.
    marker: Option<u8>,
}

impl Assembler<'_> {
    fn program(&self) -> Program {
        let mut blocks = Vec::new();
        let mut layers_before = 0;
        for (index, state) in self.states.iter().enumerate() {
            let chain = self.chain(state, layers_before);
            blocks.push(self.when_named(index, chain));
            layers_before += state.layers.len();
        }
        sequence(&blocks)
    }

    /// The tree that runs `chain` only if the state at `index` is the one to run next.
    fn when_named(&self, index: usize, chain: Program) -> Program {
        // Every pass begins in the first state.
        if index == 0 {
            return chain;
        }

        let is_named = Test {
            a: Program::leaf(Op::Register(self.next_state)),
            relation: Relation::AtMost,
            b: number(index),
        };
        is_named.choose(&chain, &do_nothing())
    }

    /// The chain of tests for one state, whose first layer has the number `first_number`.
    fn chain(&self, state: &State, first_number: usize) -> Program {
        // It is built from the inside out, starting with what happens if no layer fires.
        let mut chain = self.go_to(None).unwrap_or_else(do_nothing);
        for (index, layer) in state.layers.iter().enumerate().rev() {
            let body = self.body(layer, first_number + index);
            chain = layer.when.choose(body, &chain);
        }
        chain
    }

    /// What a layer does when it fires.
    fn body(&self, layer: &Layer, layer_number: usize) -> Program {
        let mut steps = Vec::new();
        if let Some(marker) = self.marker {
            steps.push(Program::set(marker, &number(layer_number)));
        }
        steps.extend_from_slice(&layer.steps);
        if let Some(jump) = self.go_to(layer.then) {
            steps.push(jump);
        }
        sequence(&steps)
    }

    /// The step that names the next state, or ends the pass. A lone state needs no such step.
    fn go_to(&self, state: Option<usize>) -> Option<Program> {
        let state_count = self.states.len();
        let target = state.unwrap_or(state_count);
        (state_count > 1).then(|| Program::set(self.next_state, &number(target)))
    }
}

fn do_nothing() -> Program {
    number(0)
}

/// The steps in order, as a balanced tree so that many steps do not make a deep one.
fn sequence(steps: &[Program]) -> Program {
    match steps {
        [] => do_nothing(),
        [only] => only.clone(),
        _ => {
            let (earlier, later) = steps.split_at(steps.len() / 2);
            let earlier = sequence(earlier);
            let later = sequence(later);
            Program::call(Op::Sequence, &[earlier.root(), later.root()])
        }
    }
}
