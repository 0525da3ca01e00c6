//! One flat of two rooms, saved in ten ways.

use crate::{assert_area, at_resolution, is_free, load_with};
use evorover_maps::{ImageKind, Map, Options, read, read_text};
use std::path::{Path, PathBuf};

pub fn path_of(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/drawn")
        .join(name)
}

fn read_drawn(name: &str, resolution: Option<f64>) -> Map {
    let options = Options {
        resolution,
        ..Options::default()
    };
    read(&path_of(name), options).unwrap()
}

#[test]
fn every_file_gives_the_flat_with_its_doorway_open() {
    let table = read_text(&path_of("EXPECTED.tsv")).unwrap();
    for row in table.lines().skip(1) {
        let [file, resolution, area] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let map = read_drawn(file, resolution.parse().ok());
        assert_area(&map, area.parse().unwrap(), 0.005);
        assert!(map.notes.is_empty(), "{file}: {:?}", map.notes);

        // The doorway is 0.9 m wide, and 1.6 m from the side at which the file's y is least.
        let (low, high) = map.plan.bounds();
        let corner = map.plan.frame.to_user(low);
        assert!((high - low).abs_diff_eq([9.0, 6.0].into(), 0.05), "{file}");
        let is_y_up = file.ends_with("dxf") || file.ends_with("world");
        let middle = if is_y_up { 2.05 } else { 3.95 };
        for (offset, is_open) in [(-0.5, false), (-0.4, true), (0.4, true), (0.5, false)] {
            let is_found_open = is_free(&map, corner.x + 5.1, corner.y + middle + offset);
            assert_eq!(is_found_open, is_open, "{file} at {offset}");
        }
    }
}

#[test]
fn each_image_is_named_for_its_kind() {
    for (file, kind) in [
        ("grey-outside.png", "a scan"),
        ("coloured-rooms.png", "colours"),
        ("architects-sheet.png", "a drawing"),
        ("phone-photo.jpg", "a drawing"),
    ] {
        let reading = read_drawn(file, Some(0.02)).reading;
        assert!(reading.starts_with(kind), "{file}: {reading}");
    }
}

#[test]
fn an_image_that_is_read_as_a_scan_is_read_as_a_ros_map_is() {
    let yaml = "image: a.png\nresolution: 0.02\norigin: [0, 0, 0]\n\
                occupied_thresh: 0.65\nfree_thresh: 0.196";
    for file in [
        "architects-sheet.png",
        "grey-outside.png",
        "open-front-door.png",
    ] {
        let image = std::fs::read(path_of(file)).unwrap();
        let options = Options {
            read_as: Some(ImageKind::Scan),
            ..at_resolution(0.02)
        };
        let scan = load_with(&[("a.png", &image)], options).unwrap();
        let ros = crate::load(&[("a.yaml", yaml.as_bytes()), ("a.png", &image)]).unwrap();
        assert_eq!(scan.plan, ros.plan, "{file}");
    }
}

#[test]
fn text_files_read_the_same_however_they_were_saved() {
    let samples = path_of("../samples");
    for (path, resolution) in [
        (path_of("flat.dxf"), None),
        (samples.join("rooms.svg"), Some(0.01)),
        (samples.join("yard.world"), None),
        (samples.join("vacuum.json"), None),
    ] {
        let options = Options {
            resolution,
            ..Options::default()
        };
        let clean = read(&path, options.clone()).unwrap().plan;
        let text = read_text(&path).unwrap();
        let extension = path.extension().unwrap().to_str().unwrap();

        let mut variants = vec![
            format!("\u{feff}{}", text.replace('\n', " \r\n")),
            format!("\n\n{}\n\n", text).replace('\n', "\r"),
        ];
        match extension {
            "dxf" => variants.push(text.to_lowercase()),
            "world" => variants.push(text.replace("link", "LINK").replace("pose", "Pose")),
            "json" => variants.push(text.replace("segment", "Segment").replace("no_go", "NO_GO")),
            _ => {}
        }
        for variant in variants {
            let name = format!("Büro 2.{}", extension.to_uppercase());
            let map = load_with(&[(&name, variant.as_bytes())], options.clone());
            assert_eq!(map.unwrap().plan, clean, "{name}");
        }
    }
}
