//! Checks against public floor plans, which are not in this repository. `EVOROVER_MAPS` names their folder.

use crate::*;
use std::path::PathBuf;

fn folder() -> PathBuf {
    std::env::var_os("EVOROVER_MAPS")
        .expect("EVOROVER_MAPS names the folder of public maps")
        .into()
}

fn load(name: &str, resolution: Option<f64>) -> Result<Map, MapError> {
    read(
        &folder().join(name),
        Options {
            resolution,
            start: None,
        },
    )
}

#[test]
#[ignore = "needs EVOROVER_MAPS"]
fn every_expected_row_holds() {
    let table = read_text(&folder().join("EXPECTED.tsv")).unwrap();
    for row in table.lines().skip(1) {
        let [file, resolution, free, occupied, unknown, area, error] =
            row.split('\t').collect::<Vec<_>>()[..]
        else {
            panic!("{row}")
        };
        let result = load(file, resolution.parse().ok());
        if !error.is_empty() {
            assert!(result.err().unwrap().0.contains(error));
            continue;
        }
        let map = result.unwrap();
        let counts = map
            .grid
            .map(|grid| grid.counts())
            .map(|counts| [counts.free, counts.occupied, counts.unknown]);
        assert_eq!(
            counts,
            (!free.is_empty())
                .then(|| [free, occupied, unknown].map(|count| count.parse().unwrap())),
            "{file}"
        );
        assert!(
            (map.plan.area() / area.parse::<f64>().unwrap() - 1.0).abs() < 0.02,
            "{file}: {}",
            map.plan.area()
        );
    }
}

#[test]
#[ignore = "needs EVOROVER_MAPS"]
fn the_grids_of_the_ros_tests_hold() {
    let text = read_text(&folder().join("UPSTREAM-TESTS.txt")).unwrap();
    let drawn = |width| {
        text.lines()
            .filter(|line| line.len() == width && line.chars().all(|c| "#.".contains(c)))
            .collect::<Vec<_>>()
            .join("\n")
    };
    for file in ["testmap.yaml", "testmap.png", "testmap.pgm", "testmap.bmp"] {
        assert_eq!(
            picture(&load(&format!("nav2_tests/{file}"), Some(0.1)).unwrap()),
            drawn(10),
            "{file}"
        );
    }
    assert_eq!(
        picture(&load("ros1_tests/testmap2.yaml", None).unwrap()),
        drawn(12)
    );

    let yaml = tempfile::Builder::new().suffix(".yaml").tempfile().unwrap();
    let image = folder()
        .join("ros1_tests/spectrum.png")
        .canonicalize()
        .unwrap();
    std::fs::write(
        &yaml,
        format!("image: {image:?}\nresolution: 1\norigin: [0, 0, 0]\noccupied_thresh: 0.65\nfree_thresh: 0.1"),
    )
    .unwrap();
    let counts = read(yaml.path(), Options::default())
        .unwrap()
        .grid
        .unwrap()
        .counts();
    assert_eq!(
        counts,
        Counts {
            occupied: 90,
            free: 26,
            unknown: 140
        }
    );
}
