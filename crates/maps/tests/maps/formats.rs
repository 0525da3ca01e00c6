//! Each file format, from small files that the tests write.

use crate::{assert_refused, at_resolution, load, load_with, picture, starting_at};
use evorover_maps::{Map, MapError};
use evorover_sim::DVec2;
use png::{BitDepth, ColorType};

const YAML: &str = "\
image: plan.img
resolution: 0.5
origin: [1, 2, 0.]
negate: 0
occupied_thresh: 0.65
free_thresh: 0.25
";

/// A PGM of four pixels: black, nearly white, white, and ROS's grey for unknown.
const GREY: &[u8] = b"P5 4 1 255\n\x00\xfe\xff\xcd";

fn load_ros(yaml: &str, image: &[u8]) -> Result<Map, MapError> {
    load(&[("plan.yaml", yaml.as_bytes()), ("plan.img", image)])
}

/// A PNG of one row of four pixels. Its palette, if it has one, is black, white and transparent.
fn png(colour: ColorType, depth: BitDepth, row: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 4, 1);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if colour == ColorType::Indexed {
        encoder.set_palette(vec![0, 0, 0, 255, 255, 255, 255, 255, 255]);
        encoder.set_trns(vec![255, 255, 0]);
    }

    let mut writer = encoder.write_header().unwrap();
    writer.write_image_data(row).unwrap();
    writer.finish().unwrap();
    bytes
}

#[test]
fn every_encoding_gives_the_same_cells() {
    let grey_16_bit = [0, 0, 254, 254, 255, 255, 205, 205];
    let grey_alpha = [0, 255, 254, 255, 255, 255, 255, 254];
    let blue_yellow_white_green = [0, 0, 255, 255, 255, 0, 255, 255, 255, 0, 255, 0];

    for image in [
        GREY.to_vec(),
        b"P2\n# a comment\n4 1\n100\n0 99 100 50\n".to_vec(),
        b"P5 4 1 65535\n\x00\x00\xfe\xfe\xff\xff\x80\x00".to_vec(),
        png(ColorType::Grayscale, BitDepth::Sixteen, &grey_16_bit),
        png(ColorType::Indexed, BitDepth::Eight, &[0, 1, 1, 2]),
        png(ColorType::GrayscaleAlpha, BitDepth::Eight, &grey_alpha),
        png(ColorType::Rgb, BitDepth::Eight, &blue_yellow_white_green),
    ] {
        assert_eq!(picture(&load_ros(YAML, &image).unwrap()), "#..?");
    }
}

#[test]
fn modes_and_negate_class_cells_as_nav2_does() {
    let raw = load_ros(&format!("{YAML}mode: RAW"), b"P2 4 1 255 100 0 40 101 ");
    assert_eq!(picture(&raw.unwrap()), "#.??");

    let negated = load_ros(&YAML.replace("negate: 0", "negate: true"), GREY);
    assert_eq!(picture(&negated.unwrap()), ".###");

    let scaled = load_ros(&format!("{YAML}mode: 'scale'"), GREY);
    assert_eq!(picture(&scaled.unwrap()), "#..?");
}

#[test]
fn yaml_reads_the_same_however_it_was_saved() {
    let clean = load_ros(YAML, GREY).unwrap().plan;
    assert_eq!(clean.area(), 0.5);
    assert_eq!(clean.frame.origin, DVec2::new(1.0, 2.0));

    let settings = YAML
        .replace(": ", " :   ")
        .replace("plan.img", "\"plän é.img\"")
        .replace("0.5", "'0.5'");
    let odd_yaml = format!("\u{feff}# café\n\n{settings}other: [1]\n").replace('\n', " \r\n");
    let odd = load(&[("Büro.YML", odd_yaml.as_bytes()), ("plän é.img", GREY)]);
    assert_eq!(odd.unwrap().plan, clean);
}

#[test]
fn bad_ros_settings_name_the_cause_and_the_fix() {
    let edited = |from, to| load_ros(&YAML.replace(from, to), GREY);
    assert_refused(edited("[1,", "[.nan,"), "plan.yaml:3: `origin`");
    assert_refused(edited("0.5", "0"), "plan.yaml:2: the resolution");
    assert_refused(edited("free_thresh", "free"), "free_thresh");

    let misnamed_image = load(&[("plan.yaml", YAML.as_bytes()), ("plan.pgm", GREY)]);
    assert_refused(misnamed_image, "did you mean `image: plan.pgm`");

    let files = [("plan.yaml", YAML.as_bytes()), ("plan.img", GREY)];
    let start_in_wall = load_with(&files, starting_at(1.2, 2.2));
    assert_refused(start_in_wall, "such as --start 1.750,2.250");
}

#[test]
fn bad_images_name_the_cause_and_the_fix() {
    let whole = png(ColorType::Grayscale, BitDepth::Eight, &[0, 255, 255, 0]);
    assert_refused(load_ros(YAML, &GREY[..GREY.len() - 1]), "cut off");
    assert_refused(load_ros(YAML, &whole[..whole.len() - 20]), "cut off");
    assert_refused(load_ros(YAML, b"P5 20000 20000 255\n"), "100 megapixels");
    assert_refused(load_ros(YAML, b"P2 2 1 255 0 0 "), "no free space");
    assert_refused(load(&[("plan.pgm", GREY)]), "--resolution");
}

#[test]
fn bad_text_maps_name_the_cause_and_the_line() {
    let unknown_cell = b"type octile\nheight 2\nwidth 2\nmap\n..\n.x\n";
    assert_refused(load(&[("a.map", unknown_cell)]), "a.map:6: `x`");

    let missing_rows = b"type octile\nheight 3\nwidth 2\nmap\n..\n";
    assert_refused(load(&[("a.map", missing_rows)]), "1 rows");

    let cut_off = b"{\n\"verts\": [[0, 0],";
    assert_refused(load(&[("a.json", cut_off)]), "a.json:2");
}

#[test]
fn a_bare_image_is_laid_over_white() {
    let grey_alpha = [0, 255, 0, 0, 255, 255, 0, 128];
    let image = png(ColorType::GrayscaleAlpha, BitDepth::Eight, &grey_alpha);
    let map = load_with(&[("a.png", &image)], at_resolution(1.0)).unwrap();
    assert_eq!(picture(&map), "#..?");
}

#[test]
fn the_arena_is_one_region_and_the_note_picks_the_other() {
    let text = b"Type octile\r\nheight 2\r\n\r\nwidth 5\r\nmap\r\n..G@.\r\nS.@..\r\n\r\n";

    let largest = load(&[("a.map", text)]).unwrap();
    assert_eq!(largest.plan.area(), 5.0);
    let note = &largest.notes[0];
    assert!(note.ends_with("--start 3.500,0.500"), "{note}");

    let other = load_with(&[("a.map", text)], starting_at(3.5, 0.5)).unwrap();
    assert_eq!(other.plan.area(), 3.0);
}
