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
    /// Holds a speed and a turn rate for one step, then resumes at `next`.
    Drive {
        speed: Slot,
        turn: Slot,
        next: Label,
    },
    /// Steers for one step by one of [`Code::scores`], then resumes at `next`.
    Steer { score: u16, next: Label },
    /// Ends the pass.
    End,
}

impl Instruction {
    /// The labels that can run next.
    pub fn successors(&self) -> &[Label] {
        match self {
            Self::Branch { to, .. } => to,
            Self::Compute { next, .. }
            | Self::Copy { next, .. }
            | Self::Act { next, .. }
            | Self::Drive { next, .. }
            | Self::Steer { next, .. } => std::slice::from_ref(next),
            Self::End => &[],
        }
    }

    /// Whether the program pauses here while the robot acts.
    pub fn pauses(&self) -> bool {
        matches!(
            self,
            Self::Act { .. } | Self::Drive { .. } | Self::Steer { .. }
        )
    }

    /// The slots that it names as operands. A `Steer` reads those in its score.
    pub fn reads(&self) -> impl Iterator<Item = Slot> {
        let slots = match *self {
            Self::Branch { a, b, .. } | Self::Compute { a, b, .. } => [Some(a), Some(b)],
            Self::Copy { from, .. } => [Some(from), None],
            Self::Drive { speed, turn, .. } => [Some(speed), Some(turn)],
            Self::Act { .. } | Self::Steer { .. } | Self::End => [None, None],
        };
        slots.into_iter().flatten()
    }

    /// The slot that it names as its destination. An `Act` names none, though it updates `LAST`.
    pub fn writes(&self) -> Option<Slot> {
        match *self {
            Self::Compute { into, .. } | Self::Copy { into, .. } => Some(into),
            _ => None,
        }
    }
}

/// One step of a score in postfix order. It works on a stack of values, for every direction at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ScoreStep {
    /// Pushes a direction terminal.
    Direction(u8),
    /// Pushes a value that is the same for every direction.
    Slot(Slot),
    /// Replaces the top two values by their function.
    Apply(Arithmetic),
    /// Replaces the top four values by their `IFLTE`.
    Choose,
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
    /// The score of each `STEER`.
    pub scores: Vec<Vec<ScoreStep>>,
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

    /// Whether any score reads a direction terminal.
    pub fn reads_direction(&self, terminal: u8) -> bool {
        self.scores
            .iter()
            .any(|score| score.contains(&ScoreStep::Direction(terminal)))
    }

    /// Whether it moves the robot by named actions alone.
    pub fn uses_only_actions(&self) -> bool {
        let drives = |instruction: &Instruction| matches!(instruction, Instruction::Drive { .. });
        self.scores.is_empty() && !self.instructions.iter().any(drives)
    }

    /// The slots after the inputs, each with what it holds.
    pub fn own_slots(&self) -> impl Iterator<Item = (Slot, Place)> {
        let places = self.places.iter().enumerate();
        places.map(|(index, &place)| ((self.inputs + index) as Slot, place))
    }
}
