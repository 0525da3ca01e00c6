//! The code that runs on the robot, round its program. The simulator calls it, and every export
//! translates it, so the two cannot differ.
//!
//! One step goes like this:
//!
//! 1. [`fill_blind_zones`] mends the readings, and [`measure_room`] finds the free distances.
//! 2. For a program that steers, [`survey`] describes each direction. If it reads the visit
//!    memory, [`remember`] comes before that, and the `recall_` functions after.
//! 3. The program decides. A `STEER` takes the [`best_direction`] by its scores.
//! 4. [`drive`] or [`steer`] cuts the command to what the wheels and the guard allow.
//!
//! Lengths are thousandths of the robot's unit, and angles are tenths of a degree. Rates are by
//! the second. A *direction* is a place in [`Config::angle`].
//!
//! The files in [`SOURCES`] are the ones that are translated. They keep to a small part of Rust:
//! integers, booleans, arrays, `if`, `for` over a range, calls, `min`, `max`, `abs`, `clamp` and
//! [`scale`]. `blind_zone` and `guard` also keep to 16 bits for a small robot.

#![allow(
    clippy::needless_range_loop,
    clippy::manual_range_contains,
    clippy::manual_memcpy,
    clippy::manual_midpoint,
    reason = "exports can translate only plain loops and operators"
)]

mod blind_zone;
mod config;
mod gaps;
mod guard;
mod memory;
mod room_tables;
mod steering;
mod terminals;

pub use blind_zone::fill_blind_zones;
pub use config::Config;
pub use guard::{State, drive, measure_room};
pub use memory::{recall_beside, recall_coarse, recall_fine, remember};
pub use steering::{DIRECTIONS, Steering, best_direction, steer, survey};
pub use terminals::{DIRECTION_TERMINALS, DirectionTerminal, Recall};

/// The name and text of each file that exports translate.
pub const SOURCES: [(&str, &str); 5] = [
    ("gaps", include_str!("gaps.rs")),
    ("blind_zone", include_str!("blind_zone.rs")),
    ("guard", include_str!("guard.rs")),
    ("steering", include_str!("steering.rs")),
    ("memory", include_str!("memory.rs")),
];

/// `value * times / over`, rounded toward zero. The product may be too large for an `i32`.
#[inline(always)]
pub fn scale(value: i32, times: i32, over: i32) -> i32 {
    (i64::from(value) * i64::from(times) / i64::from(over)) as i32
}
