//! Compiled programs: a graph of instructions over one array of values.
//!
//! The interpreter and every export target work from this form.

use crate::tree::{Arithmetic, Op, Value};

/// An index into a machine's array of values. The robot's inputs come first, in order.
pub type Slot = u16;

/// An index into [`Code::instructions`].
pub type Label = u32;

/// The label of the one [`Instruction::End`].
pub const END: Label = 0;

/// One instruction, with the labels of those that can follow it.
///
/// Every label in an instruction is lower than its own, so a pass over the code always ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Instruction {
    /// Goes to `to[0]` if `a <= b`, and to `to[1]` if not.
    Branch { a: Slot, b: Slot, to: [Label; 2] },
    /// Writes `op(a, b)` to `into`.
    Compute {
        op: Arithmetic,
        into: Slot,
        a: Slot,
        b: Slot,
        next: Label,
    },
    /// Writes the value of `from` to `into`.
    Copy { into: Slot, from: Slot, next: Label },
    /// Holds a motion for some steps, then resumes at `next` with fresh inputs.
    Act {
        motion: u16,
        steps: u32,
        next: Label,
    },
    /// Ends the pass.
    End,
}

impl Instruction {
    /// The labels that can run next.
    pub fn successors(&self) -> &[Label] {
        match self {
            Self::Branch { to, .. } => to,
            Self::Compute { next, .. } | Self::Copy { next, .. } | Self::Act { next, .. } => {
                std::slice::from_ref(next)
            }
            Self::End => &[],
        }
    }

    /// The slots that it reads.
    pub fn reads(&self) -> impl Iterator<Item = Slot> {
        let slots = match *self {
            Self::Branch { a, b, .. } | Self::Compute { a, b, .. } => [Some(a), Some(b)],
            Self::Copy { from, .. } => [Some(from), None],
            Self::Act { .. } | Self::End => [None, None],
        };
        slots.into_iter().flatten()
    }

    /// The slot that it names as its destination. An `Act` names none, though it updates `LAST`.
    pub fn writes(&self) -> Option<Slot> {
        match *self {
            Self::Compute { into, .. } | Self::Copy { into, .. } => Some(into),
            Self::Branch { .. } | Self::Act { .. } | Self::End => None,
        }
    }
}

/// What a slot holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// The value of an input, constant, register, timer, `LAST` or `RAND`.
    Terminal(Op),
    /// A value in the middle of an expression, which may be held across an action.
    Temporary(u16),
}

/// One tree, compiled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Code {
    /// The instructions, by label.
    pub instructions: Vec<Instruction>,
    /// Where each pass begins.
    pub entry: Label,
    /// For each instruction, the position of the tree node that it came from.
    pub origins: Vec<u32>,
    /// How many slots are inputs.
    pub inputs: usize,
    /// What the slots after the inputs hold. The first is always `LAST`.
    pub places: Vec<Place>,
    /// The starting values of the slots after the inputs.
    pub initial: Vec<Value>,
    /// For every slot, inputs included, whether any instruction reads it.
    pub is_read: Vec<bool>,
}

impl Code {
    /// What `slot` holds.
    pub fn place(&self, slot: Slot) -> Place {
        match usize::from(slot).checked_sub(self.inputs) {
            Some(index) => self.places[index],
            None => Place::Terminal(Op::Input(slot)),
        }
    }

    /// The slots after the inputs, each with what it holds.
    pub fn own_slots(&self) -> impl Iterator<Item = (Slot, Place)> {
        let places = self.places.iter().enumerate();
        places.map(|(index, &place)| ((self.inputs + index) as Slot, place))
    }
}
