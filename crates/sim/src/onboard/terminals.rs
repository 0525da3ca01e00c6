//! The terminals that describe a direction, for programs and for people.

use super::steering::TERMINALS;

/// The function that works out a terminal from the visit memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recall {
    /// [`recall_fine`](super::recall_fine)
    Fine,
    /// [`recall_coarse`](super::recall_coarse)
    Coarse,
    /// [`recall_beside`](super::recall_beside)
    Beside,
}

/// Describes one row of [`Steering::terminals`](super::Steering::terminals).
#[derive(Clone, Copy, Debug)]
pub struct DirectionTerminal {
    pub name: &'static str,
    pub meaning: &'static str,
    /// The least and greatest value in thousandths, or `None` for a length in the robot's unit.
    pub bounds: Option<(i32, i32)>,
    pub recall: Option<Recall>,
}

impl DirectionTerminal {
    const fn length(name: &'static str, meaning: &'static str) -> Self {
        Self {
            name,
            meaning,
            bounds: None,
            recall: None,
        }
    }

    const fn number(name: &'static str, meaning: &'static str, low: i32, high: i32) -> Self {
        Self {
            name,
            meaning,
            bounds: Some((low, high)),
            recall: None,
        }
    }

    const fn recalled(
        name: &'static str,
        meaning: &'static str,
        high: i32,
        recall: Recall,
    ) -> Self {
        Self {
            name,
            meaning,
            bounds: Some((0, high)),
            recall: Some(recall),
        }
    }
}

/// In the order of the rows.
pub const DIRECTION_TERMINALS: [DirectionTerminal; TERMINALS] = [
    DirectionTerminal::length("RANGE", "range that way"),
    DirectionTerminal::length("FREE", "room for the body that way"),
    DirectionTerminal::number("ANGLE", "its angle to the left, in half turns", -1000, 1000),
    DirectionTerminal::number("TURN", "the turn to face it, in half turns", 0, 1000),
    DirectionTerminal::number("KEEP", "likeness to the last choice, -1 to 1", -1010, 1010),
    DirectionTerminal::recalled("NEW", "unvisited ground nearby", 1000, Recall::Fine),
    DirectionTerminal::recalled(
        "NEWFAR",
        "unvisited ground farther off",
        1000,
        Recall::Coarse,
    ),
    DirectionTerminal::recalled("VISITS", "visits nearby", 3100, Recall::Fine),
    DirectionTerminal::recalled("VISITSFAR", "visits farther off", 3100, Recall::Coarse),
    DirectionTerminal::recalled(
        "BESIDE",
        "visited ground to its sides",
        1000,
        Recall::Beside,
    ),
    DirectionTerminal::length("ABEAM", "range a quarter turn to its right"),
];
