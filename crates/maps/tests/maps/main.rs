//! Tests of the map readers.

mod cad;
mod drawn;
mod formats;
mod house;
mod images;
mod outlines;
mod public;
mod sdf;
mod svg;
mod valetudo;

use evorover_maps::{Cell, Map, MapError, Options, read};
use evorover_sim::{DVec2, Wall};

/// Writes files, given as names with their contents, and reads the first.
fn load_with(files: &[(&str, &[u8])], options: Options) -> Result<Map, MapError> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }

    let (first_name, _) = files[0];
    read(&folder.path().join(first_name), options)
}

fn load(files: &[(&str, &[u8])]) -> Result<Map, MapError> {
    load_with(files, Options::default())
}

fn starting_at(x: f64, y: f64) -> Options {
    Options {
        start: Some(DVec2::new(x, y)),
        ..Options::default()
    }
}

#[track_caller]
fn assert_refused(result: Result<Map, MapError>, expected: &str) {
    let MapError(message) = result.err().expect("an error");
    assert!(message.contains(expected), "{message}");
}

fn at_resolution(metres: f64) -> Options {
    Options {
        resolution: Some(metres),
        ..Options::default()
    }
}

/// Checks the arena's area, to within a `share` of it.
#[track_caller]
fn assert_area(map: &Map, expected: f64, share: f64) {
    let area = map.plan.area();
    let reading = &map.reading;
    assert!(
        (area / expected - 1.0).abs() <= share,
        "{area} m², not {expected}, as {reading}"
    );
}

/// Whether a point in the map's frame is in the arena, by the walls that a ray from it crosses.
fn is_free(map: &Map, x: f64, y: f64) -> bool {
    let point = map.plan.frame.to_local(DVec2::new(x, y));
    let is_crossed = |&&Wall(a, b, _): &&Wall| {
        (a.y > point.y) != (b.y > point.y) && a.lerp(b, (point.y - a.y) / (b.y - a.y)).x > point.x
    };
    map.plan.walls.iter().filter(is_crossed).count() % 2 == 1
}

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
