//! Compiled programs: a graph of instructions over one array of values. The interpreter, the layers view and every
//! export target work from it.

use crate::arithmetic::Arithmetic;
use crate::op::{Op, Value};

/// A place in a machine's array of values. The robot's inputs come first, in order.
pub type Slot = u16;
/// A place in [`Code::instructions`].
pub type Label = u32;

/// The label of the one [`Instruction::End`].
pub const END: Label = 0;

/// Every label in an instruction is lower than its own, so a pass always ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Instruction {
    /// Goes to `to[0]` if a <= b, else to `to[1]`.
    Branch {
        a: Slot,
        b: Slot,
        to: [Label; 2],
    },
    Compute {
        op: Arithmetic,
        into: Slot,
        a: Slot,
        b: Slot,
        next: Label,
    },
    Copy {
        into: Slot,
        from: Slot,
        next: Label,
    },
    /// Takes a motion for some steps, and resumes at `next` with fresh inputs.
    Act {
        motion: u16,
        steps: u32,
        next: Label,
    },
    End,
}

impl Instruction {
    pub fn successors(&self) -> &[Label] {
        match self {
            Self::Branch { to, .. } => to,
            Self::Compute { next, .. } | Self::Copy { next, .. } | Self::Act { next, .. } => {
                std::slice::from_ref(next)
            }
            Self::End => &[],
        }
    }

    pub fn reads(&self) -> impl Iterator<Item = Slot> {
        let slots = match *self {
            Self::Branch { a, b, .. } | Self::Compute { a, b, .. } => [Some(a), Some(b)],
            Self::Copy { from, .. } => [Some(from), None],
            _ => [None, None],
        };
        slots.into_iter().flatten()
    }

    pub fn writes(&self) -> Option<Slot> {
        match *self {
            Self::Compute { into, .. } | Self::Copy { into, .. } => Some(into),
            _ => None,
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
    pub instructions: Vec<Instruction>,
    pub entry: Label,
    /// The tree node that each instruction came from.
    pub origins: Vec<u32>,
    /// How many slots are inputs.
    pub inputs: usize,
    /// What the slots after the inputs hold. The first is always `LAST`.
    pub places: Vec<Place>,
    /// What those slots start at.
    pub initial: Vec<Value>,
    /// Whether any instruction reads each slot.
    pub is_read: Vec<bool>,
}

impl Code {
    pub fn place(&self, slot: Slot) -> Place {
        usize::from(slot)
            .checked_sub(self.inputs)
            .map_or(Place::Terminal(Op::Input(slot)), |i| self.places[i])
    }

    /// The slots after the inputs, each with what it holds.
    pub fn own_slots(&self) -> impl Iterator<Item = (Slot, Place)> {
        self.places
            .iter()
            .enumerate()
            .map(|(i, &place)| ((self.inputs + i) as Slot, place))
    }
}
