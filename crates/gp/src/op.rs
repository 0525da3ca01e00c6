//! The primitives that programs are made of.

use crate::arithmetic::Arithmetic;

/// Thousandths of the robot's length unit, or of a count. Arithmetic saturates, so every target agrees.
pub type Value = i32;

/// The [`Value`] of 1.
pub const ONE: Value = 1000;
/// Programs may name `M0` up to this many registers.
pub const REGISTERS: u8 = 100;
/// Programs may name `T0` up to this many timers.
pub const TIMERS: u8 = 4;

/// One node's meaning. Indices refer to a [`Vocabulary`](crate::Vocabulary).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// Evaluates a, then b, then the third argument if a <= b and the fourth if not.
    IfLte,
    /// Koza's `PROGN2`: evaluates both arguments and returns the second.
    Sequence,
    Arithmetic(Arithmetic),
    /// Stores its argument in a register and returns it.
    Set(u8),
    Constant(Value),
    /// A constant with a name, such as Koza's `MSD`.
    Named(u16),
    Input(u16),
    /// Pauses the program while the robot acts.
    Action(u16),
    Register(u8),
    /// Steps since the start, or since the timer's reset.
    Timer(u8),
    /// Zeroes a timer and returns 0.
    Reset(u8),
    /// The place of the latest action in the robot's list, from 1; 0 before any.
    Last,
    /// Uniform in 0 to 0.999, drawn once a step.
    Random,
}

impl Op {
    pub fn arity(self) -> usize {
        match self {
            Self::IfLte => 4,
            Self::Sequence | Self::Arithmetic(_) => 2,
            Self::Set(_) => 1,
            _ => 0,
        }
    }

    /// Whether the node itself acts or writes memory.
    pub fn has_effect(self) -> bool {
        matches!(self, Self::Action(_) | Self::Set(_) | Self::Reset(_))
    }
}

/// The nearest value to a number.
pub fn thousandths(number: f64) -> Value {
    (number * f64::from(ONE)).round() as Value
}

/// Rounds a number to thousandths, or gives `None` if it does not fit.
pub fn to_value(number: f64) -> Option<Value> {
    let scaled = (number * f64::from(ONE)).round();
    (scaled >= Value::MIN.into() && scaled <= Value::MAX.into()).then_some(scaled as Value)
}

/// The shortest decimal that reads back as `value`.
pub fn decimal(value: Value) -> String {
    (f64::from(value) / f64::from(ONE)).to_string()
}
