//! The episode that a self-test replays, as a row of numbers for each step.
//!
//! A row has the readings as the sensors gave them, the fields that the caller writes, and then
//! the [`COLUMNS`].

use crate::translate::ir::bits_for;
use evorover_lab::Moment;

/// The odometry and the bumper, and then the named action and the command that must follow.
pub const COLUMNS: [&str; 8] = [
    "X", "Y", "HEADING", "BUMPER", "ACTION", "SPEED", "LEFT", "TURN",
];

pub struct Recording {
    /// What started `RAND`.
    pub seed: u32,
    pub rows: Vec<Vec<i32>>,
}

impl Recording {
    /// `given` has the inputs that the caller writes. Odometry is left as zeros unless it is used,
    /// since small numbers take less flash.
    pub fn new(seed: u32, moments: &[Moment], given: &[usize], uses_odometry: bool) -> Self {
        let row = |moment: &Moment| {
            let record = &moment.onboard;
            let mut row = record.readings.clone();
            row.extend(given.iter().map(|&input| moment.inputs[input]));
            row.extend(if uses_odometry {
                record.odometry
            } else {
                [0; 3]
            });
            row.push(record.bumper);
            row.push(
                moment
                    .command
                    .action()
                    .map_or(0, |action| i32::from(action) + 1),
            );
            row.extend(record.command);
            row
        };
        Self {
            seed,
            rows: moments.iter().map(row).collect(),
        }
    }

    /// The width of the narrowest integer that holds every number.
    pub fn bits(&self) -> usize {
        bits_for(self.rows.iter().flatten().copied())
    }

    /// How many steps fit in this many bytes. It is at least one.
    pub fn steps_within(&self, bytes: usize) -> usize {
        let row_bytes = self.rows.first().map_or(1, Vec::len) * self.bits() / 8;
        (bytes / row_bytes).max(1)
    }

    pub fn csv(&self) -> String {
        let line =
            |row: &Vec<i32>| row.iter().map(i32::to_string).collect::<Vec<_>>().join(",") + "\n";
        self.rows.iter().map(line).collect()
    }
}
