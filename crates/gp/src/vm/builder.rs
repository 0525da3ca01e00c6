//! [`Code`] under construction: stores instructions, and gives each [`Place`] one slot.

use super::{Code, END, Instruction, Label, Place, ScoreStep, Slot};
use crate::tree::{Op, Vocabulary};
use std::collections::HashMap;

/// The first places are found by a linear search, which is faster than hashing for the few that
/// most programs have. Later ones go into a hash map, so that compiling a huge one stays linear.
const SEARCHED_PLACES: usize = 32;

/// How many places to reserve memory for at the start.
const USUAL_PLACES: usize = 8;

pub(super) struct CodeBuilder<'a> {
    vocabulary: &'a Vocabulary,
    code: Code,
    /// The slots of the places after the first [`SEARCHED_PLACES`].
    later_slots: HashMap<Place, Slot>,
}

impl<'a> CodeBuilder<'a> {
    /// Starts the code of a tree of `node_count` nodes with what all code has: the instruction at
    /// [`END`] and the slot of `LAST`.
    pub fn new(node_count: usize, vocabulary: &'a Vocabulary) -> Self {
        let inputs = vocabulary.inputs().len();
        let usual_instructions = node_count / 2 + 2;
        let mut is_read = Vec::with_capacity(inputs + USUAL_PLACES);
        is_read.resize(inputs, false);

        let code = Code {
            instructions: Vec::with_capacity(usual_instructions),
            scores: Vec::new(),
            entry: END,
            origins: Vec::with_capacity(usual_instructions),
            inputs,
            places: Vec::with_capacity(USUAL_PLACES),
            initial: Vec::with_capacity(USUAL_PLACES),
            is_read,
        };
        let mut builder = Self {
            vocabulary,
            code,
            later_slots: HashMap::new(),
        };

        builder.emit(0, Instruction::End);
        builder.slot(Place::Terminal(Op::Last));
        builder
    }

    /// The finished code, whose passes begin at `entry`.
    pub fn finish(self, entry: Label) -> Code {
        Code { entry, ..self.code }
    }

    /// Adds an instruction that came from the tree node at `origin`, and returns its label.
    pub fn emit(&mut self, origin: usize, instruction: Instruction) -> Label {
        let label = self.code.instructions.len() as Label;
        self.code.instructions.push(instruction);
        self.code.origins.push(origin as u32);
        label
    }

    /// Adds a score, and returns its number.
    pub fn add_score(&mut self, steps: Vec<ScoreStep>) -> u16 {
        self.code.scores.push(steps);
        (self.code.scores.len() - 1) as u16
    }

    /// The slot of `place`, recording that an instruction reads it.
    pub fn read(&mut self, place: Place) -> Slot {
        let slot = self.slot(place);
        self.code.is_read[usize::from(slot)] = true;
        slot
    }

    /// The slot of `place`. A place that has none yet gets the next one.
    pub fn slot(&mut self, place: Place) -> Slot {
        if let Place::Terminal(Op::Input(input)) = place {
            return input;
        }

        let places = &self.code.places;
        let mut searched = places.iter().take(SEARCHED_PLACES);
        if let Some(index) = searched.position(|&known| known == place) {
            return (self.code.inputs + index) as Slot;
        }

        let next_slot = (self.code.inputs + places.len()) as Slot;
        if places.len() >= SEARCHED_PLACES {
            let slot = *self.later_slots.entry(place).or_insert(next_slot);
            if slot != next_slot {
                return slot;
            }
        }

        self.add_place(place);
        next_slot
    }

    fn add_place(&mut self, place: Place) {
        let initial = match place {
            Place::Terminal(op) => self.vocabulary.constant(op).unwrap_or(0),
            Place::Temporary(_) => 0,
        };
        self.code.places.push(place);
        self.code.initial.push(initial);
        self.code.is_read.push(false);
    }
}
