mod formats;
mod public;

use evorover_maps::*;

/// The cells as text: `.` free, `#` occupied and `?` unknown, with a line for each row.
fn picture(map: &Map) -> String {
    let grid = map.grid.as_ref().unwrap();
    let symbol = |cell: &Cell| ['.', '#', '?'][*cell as usize];
    grid.cells
        .chunks(grid.cols)
        .map(|row| row.iter().map(symbol).collect::<String>())
        .collect::<Vec<_>>()
        .join("\n")
}
