//! The map that a team's readings add up to, saved as a ROS map.

use evorover_lab::{Case, Error, Experiment, Policy, Result, Staged};
use evorover_sim::{GroundTruth, Vec2};
use std::path::Path;

const HEADER: &str = "P5\n# evorover\n";

/// Writes `path` (YAML) and a PGM beside it. A cell is occupied where enough of the rays that reached it ended in it.
pub fn save_built_map(
    experiment: &Experiment,
    case: &Case,
    policy: &Policy,
    path: &Path,
) -> Result<()> {
    if !path.extension().is_some_and(|extension| {
        extension.eq_ignore_ascii_case("yaml") || extension.eq_ignore_ascii_case("yml")
    }) {
        return Err(Error::Input(format!(
            "{}: a ROS map's name must end in .yaml",
            path.display()
        )));
    }
    // The user did not name the image, so it replaces only one of ours.
    let image = path.with_extension("pgm");
    if std::fs::read(&image).is_ok_and(|old| !old.starts_with(HEADER.as_bytes())) {
        return Err(Error::Input(format!(
            "the map's image would replace {}; write to another name",
            image.display()
        )));
    }
    let (world, unit) = (&case.instance.world, experiment.robot.model.unit);
    let size = (experiment.settings.map_radius() as f32).max(world.extent.max_element() / 4000.0);
    let corner = Vec2::splat(-3.5 * size);
    let [cols, rows] = (world.extent / size)
        .to_array()
        .map(|count| count as usize + 8);
    let cell = |p: Vec2| {
        let at = (p - corner) / size;
        (rows - 1 - (at.y as usize).min(rows - 1)) * cols + (at.x as usize).min(cols - 1)
    };
    let (mut passes, mut hits) = (vec![0u32; cols * rows], vec![0u32; cols * rows]);
    let mut watch = |_, _, sensed: &GroundTruth, _: &[i32], _| {
        for (&point, _) in sensed
            .points
            .iter()
            .zip(&sensed.valid)
            .filter(|point| *point.1)
        {
            let (toward, length) = (point - sensed.pose.at).normalize_and_length();
            (0..(length / size - 0.5) as usize)
                .map(|i| cell(sensed.pose.at + toward * size * i as f32))
                .for_each(|at| passes[at] = passes[at].saturating_add(1));
            hits[cell(point)] = hits[cell(point)].saturating_add(1);
        }
    };
    case.watch(experiment, policy, &mut watch, &mut |_, _| {});
    let grey = |(&hits, &passes): (&u32, &u32)| match (hits, passes) {
        (0, 0) => 205,
        _ if hits > passes / 3 => 0,
        _ => 254,
    };
    let origin = world.to_user(corner) * unit;
    let mut files = Staged::default();
    files.add(
        &image,
        format!("{HEADER}{cols} {rows}\n255\n")
            .bytes()
            .chain(hits.iter().zip(&passes).map(grey))
            .collect::<Vec<u8>>(),
    )?;
    let name = serde_json::json!(image.file_name().unwrap_or_default().to_string_lossy());
    let (resolution, yaw) = (f64::from(size) * unit, world.frame.yaw);
    let place = format!(
        "resolution: {resolution:.6}\norigin: [{:.6}, {:.6}, {yaw:.6}]",
        origin.x, origin.y
    );
    files.add(
        path,
        format!("image: {name}\nmode: trinary\n{place}\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"),
    )?;
    files.commit()
}
