//! Writes the S-expressions that the baselines are made of.

use std::fmt::{self, Display};

/// An expression with no effect, for a branch that has nothing to do.
pub const NOTHING: &str = "0";

/// A fresh random number from 0 to 1.
pub const RANDOM: &str = "RAND";

/// One of a program's registers, which start at 0. It displays as the terminal that reads it.
#[derive(Clone, Copy)]
pub struct Register {
    pub index: u8,
}

impl Register {
    pub fn set(self, value: impl Display) -> String {
        format!("(SET{} {value})", self.index)
    }
}

impl Display for Register {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "M{}", self.index)
    }
}

/// One of a program's timers, which count steps. It displays as the terminal that reads it.
#[derive(Clone, Copy)]
pub struct Timer {
    pub index: u8,
}

impl Timer {
    pub fn reset(self) -> String {
        format!("RESET{}", self.index)
    }
}

impl Display for Timer {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "T{}", self.index)
    }
}

/// A constant, within the range and the precision that programs have.
pub fn number(value: f64) -> String {
    let rounded = (value.clamp(-2e6, 2e6) * 1000.0).round() / 1000.0;
    rounded.to_string()
}

/// Does `then` if `value <= limit`, and `otherwise` if not.
pub fn if_at_most(
    value: impl Display,
    limit: impl Display,
    then: impl Display,
    otherwise: impl Display,
) -> String {
    format!("(IFLTE {value} {limit} {then} {otherwise})")
}

/// Does `then` if `value > limit`, and `otherwise` if not.
pub fn if_above(
    value: impl Display,
    limit: impl Display,
    then: impl Display,
    otherwise: impl Display,
) -> String {
    if_at_most(value, limit, otherwise, then)
}

/// Does one thing and then another.
pub fn both(first: impl Display, second: impl Display) -> String {
    format!("(PROGN2 {first} {second})")
}

/// Does each step in turn.
pub fn sequence(steps: impl IntoIterator<Item = String>) -> String {
    steps.into_iter().reduce(both).unwrap_or(NOTHING.into())
}

/// A sum. The language's addition is Ito's `PROG2`.
pub fn add(a: impl Display, b: impl Display) -> String {
    format!("(PROG2 {a} {b})")
}

pub fn subtract(a: impl Display, b: impl Display) -> String {
    format!("(SUB {a} {b})")
}

pub fn multiply(a: impl Display, b: impl Display) -> String {
    format!("(MUL {a} {b})")
}

/// One step at a speed and a turn rate.
pub fn drive(speed: impl Display, turn_rate: impl Display) -> String {
    format!("(DRIVE {speed} {turn_rate})")
}

pub fn min(a: impl Display, b: impl Display) -> String {
    format!("(MIN {a} {b})")
}

/// An absolute value. `value` is evaluated twice.
pub fn abs(value: impl Display) -> String {
    format!("(MAX {value} {})", subtract(0, &value))
}

/// A random number from 0 to `limit`.
pub fn random_up_to(limit: f64) -> String {
    multiply(RANDOM, number(limit))
}
