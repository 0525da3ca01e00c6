//! DXF drawings.

use crate::{assert_area, assert_refused, at_resolution, is_free, load_with};
use evorover_maps::{Map, MapError, Options};

/// In centimetres: two rooms of 8 x 5 m in all, with a round bay, a front door and some columns.
const ROOMS: &str = include_str!("../samples/rooms.dxf");

/// The rooms and the bay, less the partition and the columns.
const AREA: f64 = 40.0 + 9.82 - 0.2 - 1.12;

fn read_with(text: &str, options: Options) -> Result<Map, MapError> {
    load_with(&[("a.dxf", text.as_bytes())], options)
}

fn read_dxf(text: &str) -> Result<Map, MapError> {
    read_with(text, Options::default())
}

/// The rooms with some pairs replaced. Both are written with spaces for line ends.
fn edited(from: &str, to: &str) -> String {
    let from = from.replace(' ', "\n");
    assert!(ROOMS.contains(&from));
    ROOMS.replacen(&from, &to.replace(' ', "\n"), 1)
}

fn on_layers(names: &[&str]) -> Options {
    Options {
        layers: Some(names.iter().map(|&name| name.into()).collect()),
        ..Options::default()
    }
}

#[test]
fn curves_and_blocks_are_where_the_file_puts_them() {
    let map = read_dxf(ROOMS).unwrap();
    assert_area(&map, AREA, 0.01);
    assert_eq!(map.reading, "a DXF drawing in centimetres");

    for (x, y, expected, what) in [
        (10.4, 2.5, true, "the bay"),
        (4.0, 2.5, true, "the doorway"),
        (1.5, -0.1, false, "outside the front door"),
        (4.04, 4.0, false, "the wide polyline"),
        (1.15, 3.0, false, "the scaled block"),
        (1.0, 4.0, false, "its copy, along the turned row"),
        (6.0, 1.0, false, "the mirrored arc"),
        (6.35, 4.0, false, "the ellipse's long axis"),
        (6.0, 4.25, true, "beyond its short axis"),
        (2.5, 4.55, false, "within the spline"),
        (2.5, 4.45, true, "beyond the spline"),
    ] {
        assert_eq!(is_free(&map, x, y), expected, "{what}");
    }
}

#[test]
fn layers_are_chosen_by_name_or_by_the_user() {
    let layers = read_dxf(ROOMS).unwrap().layers;
    let listed: Vec<_> = layers
        .iter()
        .map(|layer| (&*layer.name, layer.used))
        .collect();
    assert_eq!(
        listed,
        [
            ("Columns", true),
            ("Door90", false),
            ("Furniture", false),
            ("Old", false),
            ("Walls", true)
        ]
    );

    let without_columns = read_with(ROOMS, on_layers(&["walls"])).unwrap();
    assert_area(&without_columns, AREA + 1.12, 0.01);
    let unknown = read_with(ROOMS, on_layers(&["Wall"]));
    assert_refused(unknown, "from Columns, Door90, Furniture, Old, Walls");
    assert_refused(
        read_with(ROOMS, on_layers(&["Furniture"])),
        "enclose no building",
    );
}

#[test]
fn a_doubtful_unit_is_refused_with_the_resolution_that_settles_it() {
    let in_metres = edited("$INSUNITS 70 5", "$INSUNITS 70 6");
    assert_refused(
        read_dxf(&in_metres),
        "in metres, which makes it 1050 m long",
    );
    assert_refused(
        read_dxf(&in_metres),
        "--resolution 0.01 for centimetres (10.5 m)",
    );
    assert_refused(
        read_dxf(&edited("$INSUNITS 70 5", "$INSUNITS 70 0")),
        "states no unit",
    );

    let map = read_with(&in_metres, at_resolution(0.01)).unwrap();
    assert_area(&map, AREA, 0.01);
    assert!(
        map.reading.ends_with("(it states metres)"),
        "{}",
        map.reading
    );
}

#[test]
fn an_entity_that_is_not_read_gets_a_note() {
    let map = read_dxf(&edited("0 TEXT", "0 MLINE 8 Walls 0 TEXT")).unwrap();
    assert!(map.notes[0].contains("multiline"), "{:?}", map.notes);
}

#[test]
fn applications_own_data_is_skipped_however_it_nests() {
    let nested = "102 {A ".repeat(100_000) + "102 } 1001 A " + &"1002 { ".repeat(100_000);
    let map = read_dxf(&edited("0 SPLINE", &format!("{nested}0 SPLINE"))).unwrap();
    assert_eq!(map.plan, read_dxf(ROOMS).unwrap().plan);
}

#[test]
fn tables_other_than_the_layers_are_skipped() {
    // In release 12, a dimension style has a block's name where a handle would be.
    let styles = "0 ENDTAB 0 TABLE 2 DIMSTYLE 0 DIMSTYLE 2 S 5 ARCHTICK 0 ENDTAB";
    assert_area(&read_dxf(&edited("0 ENDTAB", styles)).unwrap(), AREA, 0.01);
}

#[test]
fn a_boundary_round_the_building_is_not_taken_for_its_wall_in_silence() {
    let plot =
        "0 LWPOLYLINE 8 0 70 1 10 500 20 -700 10 1800 20 250 10 500 20 1200 10 -800 20 250 0 TEXT";
    let map = read_dxf(&edited("0 TEXT", plot)).unwrap();
    assert!(
        map.notes[0].contains("boundary of a plot"),
        "{:?}",
        map.notes
    );

    let frame = "0 LWPOLYLINE 8 0 70 1 10 -300 20 -300 10 1400 20 -300 10 1400 20 800 10 -300 20 800 0 TEXT";
    assert_area(&read_dxf(&edited("0 TEXT", frame)).unwrap(), AREA, 0.01);
}

#[test]
fn bad_files_name_the_cause_and_the_line() {
    let bad_number = format!("\n\n{}", edited("10 800 20 500", "10 8OO 20 500"));
    let line = 1 + bad_number.lines().position(|line| line == "8OO").unwrap();
    assert_refused(read_dxf(&bad_number), &format!("a.dxf:{line}: "));
    assert_refused(read_dxf(&ROOMS[..ROOMS.len() / 2]), "DXF file");
    assert_refused(read_dxf("AutoCAD Binary DXF\r\n"), "ASCII DXF");
    assert_refused(
        read_dxf(&edited("10 800 20 500", "10 inf 20 500")),
        "not finite",
    );
}

#[test]
fn what_would_expand_without_bound_is_refused() {
    assert_refused(
        read_dxf(&edited("0 CIRCLE", "0 INSERT 2 Post 0 CIRCLE")),
        "in itself",
    );
    assert_refused(
        read_dxf(&edited("70 2 44 100", "70 32000 71 32000")),
        "past the limit",
    );
    let many = "0 POINT ".repeat(500_000) + "0 TEXT";
    assert_refused(read_dxf(&edited("0 TEXT", &many)), "500000 entities");
}
