//! SVG drawings.

use crate::{assert_area, assert_refused, at_resolution, is_free, load, load_with};
use evorover_maps::{Map, MapError};

const ROOMS: &str = include_str!("../samples/rooms.svg");

/// Two rooms of 8 x 5 m in all, less a partition and two columns.
const AREA: f64 = 40.0 - 0.8 - 0.32;

fn read_svg(text: &str) -> Result<Map, MapError> {
    load_with(&[("a.svg", text.as_bytes())], at_resolution(0.01))
}

/// The rooms, with more elements at the end.
fn rooms_with(elements: &str) -> Result<Map, MapError> {
    read_svg(&ROOMS.replace("</svg>", &format!("{elements}</svg>")))
}

#[test]
fn shapes_are_placed_by_their_transforms_in_user_units() {
    let map = read_svg(ROOMS).unwrap();
    assert_area(&map, AREA, 0.002);

    // The page's bottom left corner is at (-100, 600).
    assert!(!is_free(&map, 3.0, 2.5), "the turned column");
    assert!(!is_free(&map, 7.0, 2.0), "the other column");
    assert!(is_free(&map, 8.0, 5.0), "the hidden circle");
    assert!(is_free(&map, 5.1, 3.5), "the doorway");
}

#[test]
fn no_other_file_is_read() {
    let block =
        r#"<svg xmlns="http://www.w3.org/2000/svg"><rect id="r" width="300" height="300"/></svg>"#;
    let links = r#"<image href="b.svg" width="300" height="300"/><use href="b.svg#r"/></svg>"#;
    let text = ROOMS.replace("</svg>", links);
    let files = [("a.svg", text.as_bytes()), ("b.svg", block.as_bytes())];
    assert_area(
        &load_with(&files, at_resolution(0.01)).unwrap(),
        AREA,
        0.002,
    );
}

#[test]
fn bad_files_name_the_cause() {
    assert_refused(load(&[("a.svg", ROOMS.as_bytes())]), "metres per user unit");
    assert_refused(read_svg(&ROOMS.replace("</defs>", "</def>")), "a.svg:10:");
    assert_refused(read_svg("<html/>"), "not <svg>");
    let picture = r#"<svg xmlns="http://www.w3.org/2000/svg"><image href="a.png"/></svg>"#;
    assert_refused(read_svg(picture), "save that as PNG");
    let files = [("a.svg", ROOMS.as_bytes())];
    assert_refused(load_with(&files, at_resolution(50.0)), "check --resolution");
}

#[test]
fn what_would_expand_without_bound_is_refused() {
    let nested = "<g>".repeat(100_000) + &"</g>".repeat(100_000);
    assert_refused(rooms_with(&nested), "100 deep");
    assert_refused(
        rooms_with(r##"<g id="a"><use href="#a"/></g>"##),
        "refer to themselves",
    );

    let double = |level| {
        format!(
            r##"<g id="g{}"><use href="#g{level}"/><use href="#g{level}"/></g>"##,
            level + 1
        )
    };
    assert_refused(
        rooms_with(&(0..40).map(double).collect::<String>()),
        "expand past",
    );

    let entity = ROOMS.replace("]>", r#"<!ENTITY twice "&ns;&ns;">]>"#);
    assert_refused(read_svg(&entity), "another entity");
    assert_refused(rooms_with(r#"<circle r="1e37"/>"#), "1e9 units");
    let scribble = format!(r#"<path d="M0 0{}"/>"#, " 800 500 0 1".repeat(100_000));
    assert_refused(rooms_with(&scribble), "too many lines");
}
