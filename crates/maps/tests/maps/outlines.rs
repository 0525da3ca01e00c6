//! Maps that are given as polygons.

use evorover_maps::{Map, from_outline};
use evorover_sim::DVec2;
use std::assert_matches;

fn square(x: f64, y: f64, side: f64) -> Vec<[f64; 2]> {
    vec![[x, y], [x, y + side], [x + side, y + side], [x + side, y]]
}

#[track_caller]
fn assert_area(map: &Map, expected: f64, tolerance: f64) {
    let area = map.plan.area();
    assert!((area - expected).abs() < tolerance, "the area is {area}");
}

#[test]
fn outlines_may_run_either_way_cross_themselves_and_overlap() {
    let obstacles = [
        square(1.0, 1.0, 2.0),
        square(2.0, 2.0, 2.0).into_iter().rev().collect(),
        square(9.0, 9.0, 5.0),
    ];
    let room = from_outline(&square(0.0, 0.0, 10.0), &obstacles, &[], None).unwrap();
    assert_area(&room, 92.0, 1e-6);

    let crossed = [[0.0, 0.0], [4.0, 4.0], [4.0, 0.0], [0.0, 4.0]];
    let bow_tie = from_outline(&crossed, &[], &[], None).unwrap();
    assert_area(&bow_tie, 4.0, 1e-6);
    assert_eq!(bow_tie.notes.len(), 1);
}

#[test]
fn an_obstacle_outside_the_outline_is_pointed_out() {
    let triangle = |side: f64| vec![[side, side], [2.0 * side, side], [side, 2.0 * side]];
    let obstacles = [triangle(3.0), triangle(300.0)];

    let map = from_outline(&triangle(4.0), &obstacles, &[], None).unwrap();
    assert_matches!(&map.notes[..], [note] if note.starts_with("obstacle 2 lies outside"));
}

#[test]
fn a_wall_right_across_an_outline_makes_two_regions() {
    let outline = [[0.0, 0.0], [8.0, 0.0], [8.0, 4.0], [0.0, 4.0]];
    let walls = [vec![[3.0, 0.0], [3.0, 4.0]]];

    let largest = from_outline(&outline, &[], &walls, None).unwrap();
    assert_area(&largest, 20.0, 0.01);
    assert_eq!(largest.notes.len(), 1);

    let other = from_outline(&outline, &[], &walls, Some(DVec2::ONE)).unwrap();
    assert_area(&other, 12.0, 0.01);
}
