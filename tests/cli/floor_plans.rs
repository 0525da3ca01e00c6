//! Floor plans as people have them, from the command line.

use crate::{Desk, assert_contains, number};
use std::path::Path;

const QUICK_RUN: &str = "run sweep --robot turtlebot3 --set search.population=4 \
    --set search.generations=1 --set search.validation=1 --set task.steps=20";

/// A desk with one flat on it, saved in several ways.
fn desk_with_flat() -> Desk {
    let desk = Desk::new();
    let drawn = Path::new(env!("CARGO_MANIFEST_DIR")).join("crates/maps/tests/drawn");
    for name in ["page-margin.png", "flat.dxf", "flat.world"] {
        desk.write(name, std::fs::read(drawn.join(name)).unwrap());
    }
    desk
}

#[test]
fn map_says_how_it_read_the_file() {
    let desk = desk_with_flat();
    let drawing = desk.ok("map page-margin.png --resolution 0.02");
    assert_contains(
        &drawing,
        "read as a drawing, with its thick lines as walls\narena: 52.98",
    );

    let scan = desk.json("map page-margin.png --resolution 0.02 --read-as Scan");
    assert_eq!(scan["read_as"], "a scan, with white as floor");
    assert!((number(&scan["arena_area"]) - 69.84).abs() < 0.01);

    let cad = desk.ok("map flat.dxf");
    assert_contains(
        &cad,
        "in millimetres\nwall layers: A-WALL\nother layers: A-DOOR\n",
    );
    desk.fails("map flat.dxf --layers A-WALL,ROOF", 2, "no layer `ROOF`");
    assert_contains(
        &desk.ok("map flat.dxf --height 1"),
        "--height is for Gazebo worlds",
    );
}

#[test]
fn the_picture_shows_the_walls_over_the_whole_original() {
    let desk = desk_with_flat();
    desk.ok("map page-margin.png --resolution 0.02 --robot turtlebot3 --image seen.svg");
    let svg = desk.read("seen.svg");

    // The page is 13 x 10 m, and the flat only 9 x 6.
    assert_contains(&svg, r#"width="1400" height="1081""#);
    let (_, over_original) = svg.split_once("data:image/png;base64,").unwrap();
    assert_contains(over_original, r##"stroke="#e0008a""##);
}

#[test]
fn a_run_says_what_it_read_and_goes_on_without_the_file() {
    let desk = desk_with_flat();
    let notes = desk.notes(&format!("{QUICK_RUN} --map flat.world --height 1 --out r"));
    assert_contains(
        &notes,
        "flat.world: read as a Gazebo world, cut at a height of 1 m; the arena is 52.19 m²",
    );

    std::fs::remove_file(desk.path("flat.world")).unwrap();
    desk.ok("resume r --set search.generations=2");
    desk.fails("run sweep --read-as scan", 2, "--map");
}

#[test]
fn an_experiment_file_takes_the_same_keys() {
    let desk = desk_with_flat();
    let write = |entry: &str| {
        desk.write(
            "e.toml",
            format!("extends = 'sweep'\nworld.maps = [{entry}]"),
        )
    };

    write("{ file = 'page-margin.png', resolution = 0.02, read_as = 'scan' }");
    assert_contains(&desk.ok("map e.toml"), "read as a scan");
    desk.fails("map e.toml --read-as drawing", 2, "`world.maps`");

    write("{ file = 'page-margin.png', resolution = 0.02, read_as = 'photo' }");
    desk.fails("map e.toml", 2, "scan, drawing or colours");
    write("{ file = 'flat.dxf', layers = ['ROOF'] }");
    desk.fails("map e.toml", 2, "no layer `ROOF`");
    write("{ file = 'flat.world', height = 9 }");
    desk.fails("map e.toml", 2, "height of 9 m");
}

#[test]
fn stray_pixels_that_shut_a_robot_out_are_pointed_out_and_dropped() {
    // A room of 4 x 2 m, with a row of 12 dots across its middle.
    let mut scan = String::from("P2 80 40 255\n");
    for row in 0..40 {
        for column in 0..80 {
            let is_dot = column == 40 && row % 3 == 0 && (3..39).contains(&row);
            scan += if is_dot { "0 " } else { "254 " };
        }
    }
    let desk = Desk::new();
    desk.write("scan.pgm", scan);

    let map = "map scan.pgm --resolution 0.05 --robot turtlebot3";
    assert_contains(&desk.ok(map), "--despeckle drops all 12");
    assert!(number(&desk.json(map)["reachable"]) < 0.55);
    assert!(number(&desk.json(&format!("{map} --despeckle"))["reachable"]) > 0.95);

    let run = format!("{QUICK_RUN} --map scan.pgm --resolution 0.05");
    assert_contains(
        &desk.notes(&format!("{run} --out a")),
        "--despeckle drops all 12",
    );
    assert_contains(
        &desk.notes(&format!("{run} --despeckle --out b")),
        "12 of its specks dropped",
    );
}
