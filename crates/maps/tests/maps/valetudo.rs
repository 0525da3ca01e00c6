//! Valetudo's JSON maps.

use crate::{assert_refused, is_free, load, picture};
use evorover_maps::{Map, MapError};

const VACUUM: &str = include_str!("../samples/vacuum.json");

fn edited(from: &str, to: &str) -> Result<Map, MapError> {
    assert!(VACUUM.contains(from));
    load(&[("a.json", VACUUM.replace(from, to).as_bytes())])
}

#[test]
fn layers_make_the_floor_and_barriers_block_it() {
    let map = load(&[("a.json", VACUUM.as_bytes())]).unwrap();
    let expected = [
        "??????????",
        "?########?",
        "?....#.##?",
        "?...#....?",
        "?........?",
        "?..???????",
        "??????????",
    ];
    assert_eq!(picture(&map), expected.join("\n"));
    assert!(is_free(&map, 5.75, -11.75) && !is_free(&map, 6.25, -11.75));
}

#[test]
fn a_robot_starts_by_the_charger_and_faces_away_from_it() {
    let map = load(&[("a.json", VACUUM.as_bytes())]).unwrap();
    let (home, degrees) = map.plan.home.unwrap();
    assert_eq!(map.plan.frame.to_user(home), [5.75, -10.75].into());
    assert_eq!(degrees, 306.0);

    // A virtual wall now parts the charger's side from a larger one.
    let parted = edited("[675, 1075, 675, 1090]", "[675, 900, 675, 1200]").unwrap();
    assert!(is_free(&parted, 5.25, -10.25) && !is_free(&parted, 8.25, -11.25));
}

#[test]
fn a_very_long_wall_is_traced() {
    let map = edited("10, 22, 8]", "10, 22, 99999]").unwrap();
    assert!(is_free(&map, 50_000.0, -11.25));
}

#[test]
fn bad_files_name_the_cause() {
    assert_refused(
        edited("\"pixelSize\": 50", "\"pixelSize\": 0"),
        "`pixelSize`",
    );
    assert_refused(edited("[10, 23, 11, 23]", "[10, 23, 11]"), "pairs");
    assert_refused(edited("[10, 23, 11, 23]", "[10, \"x\"]"), "a.json:7:");
    assert_refused(edited("10, 22, 8]", "10, 22, -8]"), "negative count");
}

#[test]
fn hostile_sizes_and_nesting_are_refused() {
    assert_refused(
        edited("10, 22, 8]", "10, 22, 2000000000]"),
        "past the limit",
    );
    assert_refused(edited("11, 23]", "900000, 900000]"), "100 megapixels");
    assert_refused(edited("675, 1090]", "675, 1e300]"), "far outside");
    assert_refused(edited("[10, 23, 11, 23]", &"[".repeat(100_000)), "damaged");
}
