use crate::*;
use evorover_sim::DVec2;
use png::{BitDepth, ColorType};

const YAML: &str = "image: plan.img\nresolution: 0.5\norigin: [1, 2, 0.]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.25\n";

/// Reads the first of these files.
fn load(files: &[(&str, &[u8])], options: Options) -> Result<Map, MapError> {
    let folder = tempfile::tempdir().unwrap();
    files
        .iter()
        .for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    read(&folder.path().join(files[0].0), options)
}

fn ros(yaml: &str, image: &[u8]) -> Result<Map, MapError> {
    load(
        &[("plan.yaml", yaml.as_bytes()), ("plan.img", image)],
        Options::default(),
    )
}

fn cause(result: Result<Map, MapError>) -> String {
    result.err().expect("an error").0
}

fn png(colour: ColorType, depth: BitDepth, row: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 4, 1);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if colour == ColorType::Indexed {
        encoder.set_palette(vec![0, 0, 0, 255, 255, 255, 255, 255, 255]);
        encoder.set_trns(vec![255, 255, 0]);
    }
    encoder
        .write_header()
        .unwrap()
        .write_image_data(row)
        .unwrap();
    bytes
}

const GREY: &[u8] = b"P5 4 1 255\n\x00\xfe\xff\xcd";

#[test]
fn every_encoding_gives_the_same_cells() {
    for image in [
        GREY.to_vec(),
        b"P2\n# a comment\n4 1\n100\n0 99 100 50\n".to_vec(),
        b"P5 4 1 65535\n\x00\x00\xfe\xfe\xff\xff\x80\x00".to_vec(),
        png(
            ColorType::Grayscale,
            BitDepth::Sixteen,
            &[0, 0, 254, 254, 255, 255, 205, 205],
        ),
        png(ColorType::Indexed, BitDepth::Eight, &[0, 1, 1, 2]),
        png(
            ColorType::GrayscaleAlpha,
            BitDepth::Eight,
            &[0, 255, 254, 255, 255, 255, 255, 254],
        ),
        png(
            ColorType::Rgb,
            BitDepth::Eight,
            &[0, 0, 255, 255, 255, 0, 255, 255, 255, 0, 255, 0],
        ),
    ] {
        assert_eq!(picture(&ros(YAML, &image).unwrap()), "#..?");
    }
}

#[test]
fn modes_and_negate_class_cells_as_nav2_does() {
    assert_eq!(
        picture(&ros(&format!("{YAML}mode: RAW"), b"P2 4 1 255 100 0 40 101 ").unwrap()),
        "#.??"
    );
    assert_eq!(
        picture(&ros(&YAML.replace("negate: 0", "negate: true"), GREY).unwrap()),
        ".###"
    );
    assert_eq!(
        picture(&ros(&format!("{YAML}mode: 'scale'"), GREY).unwrap()),
        "#..?"
    );
}

#[test]
fn yaml_reads_the_same_however_it_was_saved() {
    let clean = ros(YAML, GREY).unwrap().plan;
    assert_eq!(
        (clean.area(), clean.frame.origin),
        (0.5, DVec2::new(1.0, 2.0))
    );
    let odd = format!(
        "\u{feff}# café\n\n{}other: [1]\n",
        YAML.replace(": ", " :   ")
            .replace("plan.img", "\"plän é.img\"")
            .replace("0.5", "'0.5'")
    )
    .replace('\n', " \r\n");
    assert_eq!(
        load(
            &[("Büro.YML", odd.as_bytes()), ("plän é.img", GREY)],
            Options::default()
        )
        .unwrap()
        .plan,
        clean
    );
}

#[test]
fn bad_maps_name_the_cause_and_the_fix() {
    let whole = png(ColorType::Grayscale, BitDepth::Eight, &[0, 255, 255, 0]);
    let start = Options {
        start: Some(DVec2::new(1.2, 2.2)),
        ..Options::default()
    };
    for (message, expected) in [
        (
            cause(ros(&YAML.replace("[1,", "[.nan,"), GREY)),
            "plan.yaml:3: `origin`",
        ),
        (
            cause(ros(&YAML.replace("0.5", "0"), GREY)),
            "plan.yaml:2: the resolution",
        ),
        (
            cause(ros(&YAML.replace("free_thresh", "free"), GREY)),
            "free_thresh",
        ),
        (cause(ros(YAML, &GREY[..GREY.len() - 1])), "cut off"),
        (cause(ros(YAML, &whole[..whole.len() - 20])), "cut off"),
        (cause(ros(YAML, b"P5 20000 20000 255\n")), "100 megapixels"),
        (cause(ros(YAML, b"P2 2 1 255 0 0 ")), "no free space"),
        (
            cause(load(
                &[("plan.yaml", YAML.as_bytes()), ("plan.pgm", GREY)],
                Options::default(),
            )),
            "did you mean `image: plan.pgm`",
        ),
        (
            cause(load(
                &[("plan.yaml", YAML.as_bytes()), ("plan.img", GREY)],
                start,
            )),
            "such as --start 1.750,2.250",
        ),
        (
            cause(load(&[("plan.pgm", GREY)], Options::default())),
            "--resolution",
        ),
        (
            cause(load(
                &[("a.map", b"type octile\nheight 2\nwidth 2\nmap\n..\n.x\n")],
                Options::default(),
            )),
            "a.map:6: `x`",
        ),
        (
            cause(load(
                &[("a.map", b"type octile\nheight 3\nwidth 2\nmap\n..\n")],
                Options::default(),
            )),
            "1 rows",
        ),
        (
            cause(load(
                &[("a.json", b"{\n\"verts\": [[0, 0],")],
                Options::default(),
            )),
            "a.json:2",
        ),
    ] {
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_bare_image_is_laid_over_white() {
    let image = png(
        ColorType::GrayscaleAlpha,
        BitDepth::Eight,
        &[0, 255, 0, 0, 255, 255, 0, 128],
    );
    assert_eq!(
        picture(
            &load(
                &[("a.png", &image)],
                Options {
                    resolution: Some(1.0),
                    start: None
                }
            )
            .unwrap()
        ),
        "#..?"
    );
}

#[test]
fn the_arena_is_one_region_and_the_note_picks_the_other() {
    let text = b"Type octile\r\nheight 2\r\n\r\nwidth 5\r\nmap\r\n..G@.\r\nS.@..\r\n\r\n";
    let largest = load(&[("a.map", text)], Options::default()).unwrap();
    assert_eq!(largest.plan.area(), 5.0);
    assert!(
        largest.notes[0].ends_with("--start 3.500,0.500"),
        "{:?}",
        largest.notes
    );
    assert_eq!(
        load(
            &[("a.map", text)],
            Options {
                resolution: None,
                start: Some(DVec2::new(3.5, 0.5))
            }
        )
        .unwrap()
        .plan
        .area(),
        3.0
    );
}

#[test]
fn outlines_may_run_either_way_cross_themselves_and_overlap() {
    let square = |x: f64, y: f64, side: f64| {
        vec![[x, y], [x, y + side], [x + side, y + side], [x + side, y]]
    };
    let obstacles = [
        square(1.0, 1.0, 2.0),
        square(2.0, 2.0, 2.0).into_iter().rev().collect(),
        square(9.0, 9.0, 5.0),
    ];
    assert!(
        (from_outline(&square(0.0, 0.0, 10.0), &obstacles, &[], None)
            .unwrap()
            .plan
            .area()
            - 92.0)
            .abs()
            < 1e-6
    );
    let bow_tie = from_outline(
        &[[0.0, 0.0], [4.0, 4.0], [4.0, 0.0], [0.0, 4.0]],
        &[],
        &[],
        None,
    )
    .unwrap();
    assert!((bow_tie.plan.area() - 4.0).abs() < 1e-6 && bow_tie.notes.len() == 1);
}

#[test]
fn an_obstacle_outside_the_outline_is_pointed_out() {
    let triangle = |side: f64| vec![[side, side], [2.0 * side, side], [side, 2.0 * side]];
    let map = from_outline(&triangle(4.0), &[triangle(3.0), triangle(300.0)], &[], None).unwrap();
    assert!(
        matches!(&map.notes[..], [note] if note.starts_with("obstacle 2 lies outside")),
        "{:?}",
        map.notes
    );
}

#[test]
fn a_wall_right_across_an_outline_makes_two_regions() {
    let (outline, walls) = (
        [[0.0, 0.0], [8.0, 0.0], [8.0, 4.0], [0.0, 4.0]],
        [vec![[3.0, 0.0], [3.0, 4.0]]],
    );
    let [largest, other] =
        [None, Some(DVec2::ONE)].map(|start| from_outline(&outline, &[], &walls, start).unwrap());
    assert!((largest.plan.area() - 20.0).abs() < 0.01 && (other.plan.area() - 12.0).abs() < 0.01);
    assert_eq!(largest.notes.len(), 1);
}
