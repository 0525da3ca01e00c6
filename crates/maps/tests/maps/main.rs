//! Tests of the map readers.

mod formats;
mod outlines;
mod public;

use evorover_maps::{Cell, Map};

/// A map's cells as text, a line for each row: `.` is free, `#` occupied and `?` unknown.
fn picture(map: &Map) -> String {
    let symbol = |cell: &Cell| match cell {
        Cell::Free => '.',
        Cell::Occupied => '#',
        Cell::Unknown => '?',
    };

    let grid = map.grid.as_ref().unwrap();
    let rows: Vec<String> = grid
        .cells
        .chunks(grid.cols)
        .map(|row| row.iter().map(symbol).collect())
        .collect();
    rows.join("\n")
}
