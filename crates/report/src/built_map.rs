//! Saves the map that a team's readings add up to, as a ROS map.

use evorover_lab::{Case, Error, Experiment, OccupancyGrid, Policy, Result, Staged, Weights};
use evorover_sim::{Grid, Vec2};
use std::path::Path;

/// How our images begin, which tells them from a user's.
const HEADER: &str = "P5\n# evorover\n";

/// A cell is occupied if over a quarter of the rays that reached it ended in it.
const WEIGHTS: Weights = Weights {
    hit: 3,
    pass: -1,
    least: i32::MIN,
    most: i32::MAX,
};

// The greys that ROS's own map saver writes.
const OCCUPIED: u8 = 0;
const UNKNOWN: u8 = 205;
const FREE: u8 = 254;

/// Writes the YAML file `path`, and a PGM image beside it.
pub fn save_built_map(
    experiment: &Experiment,
    case: &Case,
    policy: &Policy,
    path: &Path,
) -> Result<()> {
    let extension = path.extension().unwrap_or_default();
    if !extension.eq_ignore_ascii_case("yaml") && !extension.eq_ignore_ascii_case("yml") {
        return Err(Error::Input(format!(
            "{}: a ROS map's name must end in .yaml",
            path.display()
        )));
    }
    // The user did not name the image, so it replaces only one of ours.
    let image_path = path.with_extension("pgm");
    if std::fs::read(&image_path).is_ok_and(|old| !old.starts_with(HEADER.as_bytes())) {
        return Err(Error::Input(format!(
            "the map's image would replace {}; write to another name",
            image_path.display()
        )));
    }

    let map = build(experiment, case, policy);
    let mut files = Staged::default();
    files.add(&image_path, image(&map))?;
    files.add(path, description(case, map.grid, &image_path))?;
    files.commit()
}

fn build(experiment: &Experiment, case: &Case, policy: &Policy) -> OccupancyGrid {
    const MOST_CELLS_ACROSS: f32 = 4000.0;
    let extent = case.instance.world.extent;
    let size =
        (experiment.settings.map_radius() as f32).max(extent.max_element() / MOST_CELLS_ACROSS);
    // The half cell puts the outer walls through the middle of their cells.
    let corner = Vec2::splat(-3.5 * size);
    let grid = Grid::new(corner, corner + extent + 7.0 * size, size, usize::MAX);

    let mut map = OccupancyGrid::new(grid, WEIGHTS);
    case.watch(experiment, policy, &mut |record| {
        let from = record.truth.pose.at;
        let points = record.truth.points.iter().zip(&record.truth.valid);
        for (&point, _) in points.filter(|&(_, &is_valid)| is_valid) {
            let (toward, length) = (point - from).normalize_and_length();
            map.add_passage(from, toward, length - 0.5 * size, |_| {});
            map.add_hit(point);
        }
    });
    map
}

fn image(map: &OccupancyGrid) -> Vec<u8> {
    let Grid { cols, rows, .. } = map.grid;
    let mut bytes = format!("{HEADER}{cols} {rows}\n255\n").into_bytes();
    // An image's first row is its top.
    for cell in (0..rows).rev().flat_map(|row| row * cols..(row + 1) * cols) {
        bytes.push(match (map.is_seen(cell), map.is_wall(cell)) {
            (false, _) => UNKNOWN,
            (true, true) => OCCUPIED,
            (true, false) => FREE,
        });
    }
    bytes
}

fn description(case: &Case, grid: Grid, image_path: &Path) -> String {
    let world = &case.instance.world;
    let unit = world.robot.model.unit;
    let origin = world.to_user(grid.origin) * unit;
    // A JSON string is a YAML string too, whatever is in the name.
    let name = serde_json::json!(image_path.file_name().unwrap_or_default().to_string_lossy());
    format!(
        "image: {name}\nmode: trinary\nresolution: {:.6}\norigin: [{:.6}, {:.6}, {:.6}]\n\
         negate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n",
        f64::from(grid.size) * unit,
        origin.x,
        origin.y,
        world.frame.yaw
    )
}
