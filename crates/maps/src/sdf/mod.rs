//! Reads a Gazebo world, by cutting its collision shapes with a level plane.
//!
//! `models` walks the world, `pose` places each shape, and `solids` cuts it. This module finds the
//! free space among the sections.

mod element;
mod include;
mod models;
mod pose;
mod solids;

use crate::outline::{check_crossings, map_of_regions};
use crate::{Map, MapError, Options};
use evorover_sim::{DVec2, Wall, WallKind};
use geo::orient::Direction;
use geo::{
    Area, BooleanOps, BoundingRect, Contains, ConvexHull, MultiPolygon, Orient, Point, Polygon,
    Rect,
};
use solids::Cut;
use std::path::Path;

/// The height of the cut in metres, unless the user gives one.
const DEFAULT_HEIGHT: f64 = 0.1;

/// An open world gets a border this many metres beyond its shapes.
const BORDER: f64 = 5.0;

/// Shapes are grown by this many metres, to make up for the rounding of numbers in the file.
const ROUNDING: f64 = 0.00005;

/// If that leaves the world open, they are grown by this many. Walls that were placed by hand, with
/// 1.57 for a right angle, leave cracks.
const CRACK: f64 = 0.005;

/// A world is closed if it encloses this share of the space that its shapes span.
const LEAST_ENCLOSED: f64 = 0.35;

pub(crate) fn read(path: &Path, options: &Options) -> Result<Map, MapError> {
    let height = options.height.unwrap_or(DEFAULT_HEIGHT);
    if !height.is_finite() {
        return Err(MapError::in_file(
            path,
            "the height must be a finite number of metres",
        ));
    }

    let mut space = FreeSpace::of(
        path,
        Cut {
            height,
            growth: ROUNDING,
        },
    )?;
    if !space.is_closed {
        let sealed = FreeSpace::of(
            path,
            Cut {
                height,
                growth: CRACK,
            },
        )?;
        if sealed.is_closed {
            space = sealed;
        }
    }

    let mut map = space
        .into_map(options.start)
        .map_err(|cause| MapError::in_file(path, cause))?;
    map.reading = format!(
        "a Gazebo world, cut at a height of {height} m{}",
        map.reading
    );
    map.note_unused_resolution(options);
    Ok(map)
}

/// The regions among a world's shapes.
struct FreeSpace {
    /// The region that reaches the border.
    outside: Polygon,
    enclosed: Vec<Polygon>,
    is_closed: bool,
    border: Rect,
    files: Vec<std::path::PathBuf>,
}

impl FreeSpace {
    fn of(path: &Path, cut: Cut) -> Result<Self, MapError> {
        let sections = models::cut_through(path, cut)?;
        // The union takes overlaps to be solid only if all the shapes wind the same way.
        let polygons = sections.shapes.into_iter().flatten();
        let shapes: MultiPolygon = polygons
            .map(|shape| shape.orient(Direction::Default))
            .collect();
        let Some(bounds) = shapes.bounding_rect() else {
            let cause = format!(
                "no collision shape stands at a height of {} m; choose another with --height",
                cut.height
            );
            return Err(MapError::in_file(path, cause));
        };
        check_crossings(&shapes).map_err(|cause| MapError::in_file(path, cause))?;

        let margin = geo::coord! { x: BORDER, y: BORDER };
        let border = Rect::new(bounds.min() - margin, bounds.max() + margin);
        let solid = geo::unary_union(&shapes);
        let MultiPolygon(mut enclosed) = border.to_polygon().difference(&solid);

        let near_corner = Point::from(border.min() + margin / 2.0);
        let Some(index) = enclosed
            .iter()
            .position(|region| region.contains(&near_corner))
        else {
            return Err(MapError::in_file(
                path,
                "its shapes lie too far apart to trace",
            ));
        };
        let outside = enclosed.swap_remove(index);
        let enclosed_area: f64 = enclosed.iter().map(Area::unsigned_area).sum();
        let spanned_area = shapes.convex_hull().unsigned_area() - solid.unsigned_area();
        Ok(Self {
            is_closed: !enclosed.is_empty() && enclosed_area >= LEAST_ENCLOSED * spanned_area,
            outside,
            enclosed,
            border,
            files: sections.files.into_iter().collect(),
        })
    }

    /// The map's reading says only whether it has a border.
    fn into_map(self, start: Option<DVec2>) -> Result<Map, String> {
        let starts_outside =
            start.map(|start| self.outside.contains(&Point::new(start.x, start.y)));
        let has_border = starts_outside.unwrap_or(!self.is_closed);
        let mut regions = self.enclosed;
        if has_border || !self.is_closed {
            regions.push(self.outside);
        }

        let mut map = map_of_regions(regions, start)?;
        let within_border = self.border.min().x + BORDER / 2.0..self.border.max().x - BORDER / 2.0;
        let mut is_bordered = false;
        for Wall(from, _, kind) in &mut map.plan.walls {
            // Each side of the border starts at one of its corners.
            if !within_border.contains(&from.x) {
                *kind = WallKind::Edge;
                is_bordered = true;
            }
        }

        map.reading = match is_bordered {
            true => format!(", with a border {BORDER} m out"),
            false => String::new(),
        };
        map.files = self.files;
        Ok(map)
    }
}
