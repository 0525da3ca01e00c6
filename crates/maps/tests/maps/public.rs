//! Checks against public floor plans, which are not in this repository. The environment variable
//! `EVOROVER_MAPS` names their folder.

use crate::picture;
use evorover_maps::{Counts, Map, MapError, Options, read, read_text};
use std::path::PathBuf;

fn folder() -> PathBuf {
    std::env::var_os("EVOROVER_MAPS")
        .expect("EVOROVER_MAPS names the folder of public maps")
        .into()
}

fn load(name: &str, resolution: Option<f64>) -> Result<Map, MapError> {
    let options = Options {
        resolution,
        start: None,
    };
    read(&folder().join(name), options)
}

#[test]
#[ignore = "needs EVOROVER_MAPS"]
fn every_expected_row_holds() {
    let table = read_text(&folder().join("EXPECTED.tsv")).unwrap();
    for row in table.lines().skip(1) {
        let columns: Vec<&str> = row.split('\t').collect();
        let [file, resolution, free, occupied, unknown, area, error] = columns[..] else {
            panic!("{row}")
        };

        let result = load(file, resolution.parse().ok());
        if !error.is_empty() {
            let MapError(message) = result.err().expect("an error");
            assert!(message.contains(error), "{message}");
            continue;
        }
        let map = result.unwrap();

        // An outline has no cells, and its row has no counts.
        let expected_counts = (!free.is_empty()).then(|| Counts {
            free: free.parse().unwrap(),
            occupied: occupied.parse().unwrap(),
            unknown: unknown.parse().unwrap(),
        });
        let counts = map.grid.map(|grid| grid.counts());
        assert_eq!(counts, expected_counts, "{file}");

        let expected_area: f64 = area.parse().unwrap();
        let area = map.plan.area();
        assert!((area / expected_area - 1.0).abs() < 0.02, "{file}: {area}");
    }
}

/// The grid of this width that is drawn in the notes on ROS's own tests.
fn upstream_picture(width: usize) -> String {
    let notes = read_text(&folder().join("UPSTREAM-TESTS.txt")).unwrap();
    let is_cell = |symbol| matches!(symbol, '#' | '.');
    let rows: Vec<&str> = notes
        .lines()
        .filter(|line| line.len() == width && line.chars().all(is_cell))
        .collect();
    rows.join("\n")
}

#[test]
#[ignore = "needs EVOROVER_MAPS"]
fn the_grids_of_the_ros_tests_hold() {
    for file in ["testmap.yaml", "testmap.png", "testmap.pgm", "testmap.bmp"] {
        let map = load(&format!("nav2_tests/{file}"), Some(0.1)).unwrap();
        assert_eq!(picture(&map), upstream_picture(10), "{file}");
    }

    let map = load("ros1_tests/testmap2.yaml", None).unwrap();
    assert_eq!(picture(&map), upstream_picture(12));
}

#[test]
#[ignore = "needs EVOROVER_MAPS"]
fn the_spectrum_of_the_ros_tests_divides_at_the_thresholds() {
    let image = folder().join("ros1_tests/spectrum.png");
    let image = image.canonicalize().unwrap();
    let yaml = format!(
        "image: {image:?}\nresolution: 1\norigin: [0, 0, 0]\n\
         occupied_thresh: 0.65\nfree_thresh: 0.1"
    );
    let file = tempfile::Builder::new().suffix(".yaml").tempfile().unwrap();
    std::fs::write(&file, yaml).unwrap();

    let map = read(file.path(), Options::default()).unwrap();
    let expected = Counts {
        free: 26,
        occupied: 90,
        unknown: 140,
    };
    assert_eq!(map.grid.unwrap().counts(), expected);
}
