//! Reads a bare image as a robot's map, in which each pixel is a cell.

use super::Bare;
use crate::picture::{self, Pixel, Thresholds};
use crate::{Cell, Map, Original};
use evorover_sim::{Frame, Plan, Wall, WallKind};

/// The usual thresholds of ROS maps.
const THRESHOLDS: Thresholds = Thresholds {
    free: 0.196,
    occupied: 0.65,
};

/// The lightest grey that those thresholds do not take for floor.
pub(super) const LIGHTEST_UNKNOWN: u8 = 205;

/// Dark is a wall, and transparent is as white. `light_grey` is a grey that means unknown although
/// the thresholds would make it free.
pub(super) fn read(bare: &Bare, light_grey: Option<u8>) -> Result<Map, String> {
    let darkest_floor = light_grey.map_or(0, |grey| grey.midpoint(u8::MAX));
    let grid = picture::to_cells(&bare.image, |pixel: Pixel| {
        let darkness = (1.0 - f64::from(pixel.luma) / 255.0) * f64::from(pixel.alpha) / 255.0;
        match THRESHOLDS.classify(darkness) {
            Cell::Free if pixel.is_opaque() && pixel.luma < darkest_floor => Cell::Unknown,
            cell => cell,
        }
    });

    let smooth = true;
    let mut map = grid.into_map(
        bare.resolution,
        Frame::default(),
        bare.options.start,
        smooth,
    )?;
    map.reading = match light_grey {
        Some(grey) => format!("a scan, with white as floor and grey {grey} as unknown"),
        None => "a scan, with white as floor".into(),
    };
    if bare.options.keep_original {
        map.original = Some(Original::of_image(&bare.image, bare.resolution));
    }
    Ok(map)
}

/// The share of the image's edge that bounds the arena.
pub(super) fn edge_share(bare: &Bare, plan: &Plan) -> f64 {
    let edges = plan.walls.iter().filter(|wall| wall.2 == WallKind::Edge);
    let length: f64 = edges.map(|&Wall(from, to, _)| from.distance(to)).sum();
    let perimeter = 2.0 * (f64::from(bare.image.width()) + f64::from(bare.image.height()));
    length / (perimeter * bare.resolution)
}
