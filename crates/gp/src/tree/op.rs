//! The primitives that programs are made of.

use super::{Arithmetic, Value};

/// How many registers a program may use. They are named from `M0` up.
pub const REGISTERS: u8 = 100;

/// How many timers a program may use. They are named from `T0` up.
pub const TIMERS: u8 = 4;

/// The primitive at one node of a tree.
///
/// The indices of inputs, actions and named constants refer to a
/// [`Vocabulary`](crate::Vocabulary).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// `(IFLTE a b then otherwise)`: evaluates `a`, then `b`, then only the branch that `a <= b`
    /// chooses.
    IfLte,
    /// Koza's `PROGN2`: evaluates both arguments and returns the second.
    Sequence,
    /// A function of two values.
    Arithmetic(Arithmetic),
    /// Stores its argument in a register and returns it.
    Set(u8),
    /// `(DRIVE speed turn_rate)`: holds a velocity for one step, and returns 0.
    Drive,
    /// `(STEER score)`: drives for one step toward the direction with the highest score, and
    /// returns 0. The score has no effect.
    Steer,
    /// Something about the direction that is being scored. It occurs only within a score.
    Direction(u8),
    /// A number.
    Constant(Value),
    /// A constant with a name, such as Koza's `MSD`.
    Named(u16),
    /// The current reading of one of the robot's inputs.
    Input(u16),
    /// Pauses the program while the robot acts.
    Action(u16),
    /// The value in a register, which starts at 0.
    Register(u8),
    /// The number of steps since the start, or since this timer was reset.
    Timer(u8),
    /// Zeroes a timer and returns 0.
    Reset(u8),
    /// The number of the robot's latest motion, counted from 1. It is 0 before the first.
    Last,
    /// A uniform random number from 0 to 0.999, drawn once a step.
    Random,
}

impl Op {
    /// The number of arguments that it takes.
    pub fn arity(self) -> usize {
        match self {
            Self::IfLte => 4,
            Self::Sequence | Self::Arithmetic(_) | Self::Drive => 2,
            Self::Set(_) | Self::Steer => 1,
            _ => 0,
        }
    }

    /// Whether the primitive itself acts or writes memory, whatever its arguments do.
    pub fn has_effect(self) -> bool {
        matches!(
            self,
            Self::Action(_) | Self::Set(_) | Self::Reset(_) | Self::Drive | Self::Steer
        )
    }

    /// Whether it may stand within a `STEER`'s score, or outside every score.
    pub(crate) fn is_allowed(self, is_in_score: bool) -> bool {
        if is_in_score {
            !self.has_effect()
        } else {
            !matches!(self, Self::Direction(_))
        }
    }
}

/// The registers that none of `ops` reads or writes, from the lowest up.
pub(crate) fn spare_registers(ops: impl Iterator<Item = Op>) -> Vec<u8> {
    let mut is_used = [false; REGISTERS as usize];
    for op in ops {
        if let Op::Register(register) | Op::Set(register) = op {
            is_used[usize::from(register)] = true;
        }
    }

    (0..REGISTERS)
        .filter(|&register| !is_used[usize::from(register)])
        .collect()
}
