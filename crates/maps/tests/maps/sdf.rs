//! Gazebo worlds.

use crate::drawn::path_of;
use crate::{assert_area, assert_refused, is_free, load, load_with, starting_at};
use evorover_maps::{Map, MapError, Options, read, read_text};
use evorover_sim::WallKind;
use std::fs;

const YARD: &str = include_str!("../samples/yard.world");

const CRATE: &str = "<sdf><model name='crate'><link name='l'><collision name='c'>\
    <geometry><box><size>1 1 1</size></box></geometry></collision></link></model></sdf>";

fn read_world(text: &str) -> Result<Map, MapError> {
    load(&[("a.world", text.as_bytes())])
}

fn yard_with(elements: &str) -> String {
    YARD.replace("</world>", &format!("{elements}</world>"))
}

fn include(uri: &str) -> String {
    format!("<include><uri>{uri}</uri><pose>5 0 0 0 0 0</pose></include>")
}

#[test]
fn poses_are_composed_and_each_shape_is_cut() {
    let map = read_world(YARD).unwrap();
    for (x, y, expected, what) in [
        (2.0, 2.45, false, "the box, along its turned length"),
        (2.15, 2.0, true, "beside the box"),
        (0.95, -4.0, false, "the cylinder, which lies down"),
        (0.0, -4.15, true, "beside the cylinder"),
        (-3.28, 0.0, false, "the ball, where the state puts it"),
        (-3.32, 0.0, true, "under the ball's bulge"),
        (-2.5, 4.5, false, "the polyline"),
        (-1.5, 4.5, true, "its notch"),
    ] {
        assert_eq!(is_free(&map, x, y), expected, "{what}");
    }
}

#[test]
fn the_height_chooses_what_is_cut() {
    let at_height = |metres| Options {
        height: Some(metres),
        ..Options::default()
    };
    let map = load_with(&[("a.sdf", YARD.as_bytes())], at_height(0.5)).unwrap();
    assert!(is_free(&map, -2.5, 4.5) && is_free(&map, 0.0, -4.0));
    assert!(!is_free(&map, -3.48, 0.0));
    assert_refused(
        load_with(&[("a.sdf", YARD.as_bytes())], at_height(3.0)),
        "--height",
    );
}

#[test]
fn only_an_open_world_gets_a_border() {
    let open = read_world(CRATE).unwrap();
    assert_area(&open, 120.0, 1e-4);
    let edges = open
        .plan
        .walls
        .iter()
        .filter(|wall| wall.2 == WallKind::Edge);
    assert_eq!(edges.count(), 4);

    let flat = read_text(&path_of("flat.world")).unwrap();
    let by_hand = read_world(&flat.replace("1.5707963267948966", "1.57")).unwrap();
    assert_area(&by_hand, 52.19, 0.005);
    let garden = load_with(&[("a.world", flat.as_bytes())], starting_at(-1.0, 0.0)).unwrap();
    assert_area(&garden, 19.4 * 16.4 - 9.4 * 6.4, 1e-4);
}

#[test]
fn models_are_included_from_the_worlds_folder_and_from_nowhere_else() {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("worlds");
    let model = folder.join("models/crate");
    fs::create_dir_all(&model).unwrap();
    fs::write(
        model.join("model.config"),
        "<model><sdf>crate.sdf</sdf></model>",
    )
    .unwrap();
    fs::write(model.join("crate.sdf"), CRATE).unwrap();
    let outside = root.path().join("outside.sdf");
    fs::write(&outside, CRATE).unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink(&outside, folder.join("link.sdf")).unwrap();

    let including = |uri: &str| {
        fs::write(folder.join("a.world"), yard_with(&include(uri))).unwrap();
        read(&folder.join("a.world"), Options::default())
    };
    let map = including("model://crate").unwrap();
    assert!(!is_free(&map, 5.4, 0.4));
    assert_eq!(map.files.len(), 3);

    let absolute = format!("file://{}", outside.display());
    for uri in [
        "../outside.sdf",
        "model://../outside.sdf",
        "link.sdf",
        &absolute,
        "https://fuel.invalid/crate",
    ] {
        assert_refused(including(uri), &format!("included model `{uri}`"));
    }
}

#[test]
fn bad_files_name_the_cause_and_the_line() {
    let edited = |from, to| read_world(&YARD.replace(from, to));
    assert_refused(
        edited("1 0.2 1", "1 0,2 1"),
        "a.world:14: <size> must hold 3 numbers",
    );
    assert_refused(edited("1 0.2 1", "1 -2 1"), "negative");
    assert_refused(edited("\"gate\" rot", "\"gait\" rot"), "`gait`");
    assert_refused(
        edited("visual", "collision"),
        "a.world:16: cannot read the mesh `skin.dae`",
    );
    assert_refused(read_world("<robot/>"), "not <sdf>");
}

#[test]
fn what_would_expand_without_bound_is_refused() {
    let nested = "<model>".repeat(100_000) + &"</model>".repeat(100_000);
    assert_refused(read_world(&yard_with(&nested)), "100 deep");
    let circular = YARD.replace("<pose>0 -4", "<pose relative_to='gate'>0 -4");
    assert_refused(read_world(&circular), "relative to itself");
    assert_refused(
        read_world(&format!("<sdf><model>{}</model></sdf>", include("a.world"))),
        "includes itself",
    );

    let many = |file| format!("<sdf><model>{}</model></sdf>", include(file).repeat(1000));
    let (outer, inner) = (many("b.sdf"), many("c.sdf"));
    let files = [
        ("a.sdf", outer.as_bytes()),
        ("b.sdf", inner.as_bytes()),
        ("c.sdf", CRATE.as_bytes()),
    ];
    assert_refused(load(&files), "past the limit");

    let spoke = |turn| {
        format!(
            "<link><pose>0 0 0 0 0 {turn}</pose><collision><geometry><box><size>9 0.01 1</size></box></geometry></collision></link>"
        )
    };
    let star: String = (0..20_000).map(spoke).collect();
    assert_refused(
        read_world(&format!("<sdf><model>{star}</model></sdf>")),
        "across one another",
    );
}
