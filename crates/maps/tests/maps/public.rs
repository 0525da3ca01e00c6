//! Checks against public floor plans, which are not in this repository. The environment variable
//! `EVOROVER_MAPS` names their folder.

use crate::{assert_area, is_free, picture};
use evorover_maps::{Counts, Map, MapError, Options, read, read_text};
use std::path::PathBuf;
use std::process::Command;

fn folder() -> PathBuf {
    std::env::var_os("EVOROVER_MAPS")
        .expect("EVOROVER_MAPS names the folder of public maps")
        .into()
}

fn load(name: &str, resolution: Option<f64>) -> Result<Map, MapError> {
    let options = Options {
        resolution,
        ..Options::default()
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

#[test]
#[ignore = "needs EVOROVER_MAPS"]
fn vacuums_maps_have_their_areas() {
    let table = read_text(&folder().join("vacuum/EXPECTED.tsv")).unwrap();
    for row in table.lines().skip(1) {
        let [file, resolution, area, within] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let map = load(&format!("vacuum/{file}"), resolution.parse().ok()).unwrap();
        assert_area(&map, area.parse().unwrap(), within.parse().unwrap());
    }
}

#[test]
#[ignore = "needs EVOROVER_MAPS"]
fn a_bare_scan_is_told_to_be_one() {
    let mowing = [1, 2, 4, 7, 9, 10, 13, 15].map(|number| (format!("mowing/{number}.png"), 0.0375));
    let robots = [
        ("nav2/depot.pgm", 0.05),
        ("turtlebot/tb3_world/map.pgm", 0.05),
        ("willow/willow-2010-02-18-0.10.pgm", 0.1),
        ("aws/small_house/map.pgm", 0.05),
        ("slam/building_31.png", 0.05),
    ];
    for (file, resolution) in robots
        .map(|(file, side)| (file.into(), side))
        .into_iter()
        .chain(mowing)
    {
        let map = load(&file, Some(resolution)).unwrap();
        assert_eq!(map.reading, "a scan, with white as floor", "{file}");
    }
}

#[test]
#[ignore = "needs EVOROVER_MAPS"]
fn barn_worlds_have_their_posts_and_a_way_to_the_goal() {
    let worlds = tempfile::tempdir().unwrap();
    let mut tar = Command::new("tar");
    tar.arg("-xf").arg(folder().join("barn/worlds.tar.xz"));
    assert!(tar.arg("-C").arg(worlds.path()).status().unwrap().success());

    let mut count = 0;
    for entry in std::fs::read_dir(worlds.path()).unwrap() {
        let path = entry.unwrap().path();
        let map = read(&path, Options::default()).unwrap();
        let posts = saved_posts(&read_text(&path).unwrap());
        assert!(is_free(&map, -2.25, 3.0) && is_free(&map, -2.25, 13.0));

        // Posts are 0.15 m across, and stand on a grid of that pitch.
        for &[x, y] in &posts {
            for (dx, dy) in [
                (0.0, 0.0),
                (0.07, 0.0),
                (-0.07, 0.0),
                (0.0, 0.07),
                (0.0, -0.07),
            ] {
                assert!(!is_free(&map, x + dx, y + dy), "{path:?}: {x},{y}");
            }
        }
        for wall in map
            .plan
            .walls
            .iter()
            .filter(|wall| wall.2 == evorover_sim::WallKind::Face)
        {
            let is_on = |&post: &[f64; 2]| (wall.0.distance(post.into()) - 0.075).abs() < 0.003;
            assert!(posts.iter().any(is_on), "{path:?}: {wall:?}");
        }
        count += 1;
    }
    assert_eq!(count, 50);
}

/// Where a BARN world's `state` puts its posts, found with no help from the reader.
fn saved_posts(world: &str) -> Vec<[f64; 2]> {
    let (_, state) = world.split_once("<state").unwrap();
    let position = |model: &str| {
        let (_, pose) = model.split_once("<pose frame=''>").unwrap();
        let mut numbers = pose.split(' ').map(|word| word.parse().unwrap());
        [numbers.next().unwrap(), numbers.next().unwrap()]
    };
    state
        .split("<model name='unit_cylinder")
        .skip(1)
        .map(position)
        .collect()
}
