//! Grids of free, occupied and unknown cells, and finding the arena in one.

use crate::{MAX_REGION_NOTES, Map, NOTABLE_SHARE, other_region_note, start_option};
use evorover_sim::{DVec2, Frame, MAX_WALLS, Occupancy, Region};
use serde::Serialize;

const NO_FREE_SPACE: &str =
    "the map has no free space; free cells are light, so check `negate` and the thresholds";

const LOOKS_LIKE_OUTSIDE: &str =
    "the largest region, which is used, looks like the OUTSIDE: it holds all four corners";

/// What is known about one cell of a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    /// A robot can drive here.
    Free,
    /// A wall or an obstacle.
    Occupied,
    /// Never seen, or uncertain. It blocks a robot as a wall does.
    Unknown,
}

/// How many cells of each kind a grid has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Counts {
    pub free: usize,
    pub occupied: usize,
    pub unknown: usize,
}

/// A rectangle of cells.
#[derive(Clone, Debug, PartialEq)]
pub struct CellGrid {
    /// The number of cells in a row.
    pub cols: usize,
    /// Row by row from the top, as in an image.
    pub cells: Vec<Cell>,
}

impl CellGrid {
    /// How many cells of each kind there are.
    pub fn counts(&self) -> Counts {
        let count = |kind| self.cells.iter().filter(|&&cell| cell == kind).count();
        Counts {
            free: count(Cell::Free),
            occupied: count(Cell::Occupied),
            unknown: count(Cell::Unknown),
        }
    }

    /// Traces the walls of the free region that holds `start`, or else of the largest.
    ///
    /// `resolution` is the side of a cell in metres, and `frame` places the grid's bottom left
    /// corner in the user's coordinates. `smooth` straightens the stair steps of slanted walls.
    pub fn into_map(
        self,
        resolution: f64,
        frame: Frame,
        start: Option<DVec2>,
        smooth: bool,
    ) -> Result<Map, String> {
        check_resolution(resolution)?;
        let placement = Placement { resolution, frame };
        let mut occupancy = self.occupancy();
        let regions = occupancy.regions();
        let largest = regions.first().ok_or(NO_FREE_SPACE)?;

        let seed = match start {
            None => largest.member,
            Some(start) => placement.free_cell_at(start, &occupancy).ok_or_else(|| {
                format!(
                    "the start is inside a wall or outside the map; use a free point, such as {}",
                    start_option(placement.point_in(largest))
                )
            })?,
        };
        let mut plan = occupancy.trace(seed, resolution, smooth).ok_or_else(|| {
            format!(
                "the map is past the limit of {MAX_WALLS} walls; \
                 clean up its speckles or scale it down"
            )
        })?;
        plan.frame = frame;
        plan.inside = start.map(|start| frame.to_local(start));

        let mut notes = other_region_notes(&regions, &occupancy, placement);
        let is_guess_among_several = start.is_none() && !notes.is_empty();
        if is_guess_among_several && self.has_arena_in_every_corner(&occupancy) {
            notes.insert(0, LOOKS_LIKE_OUTSIDE.into());
        }

        Ok(Map {
            grid: Some(self),
            notes,
            ..Map::new(plan, "a grid")
        })
    }

    /// Which cells are free, with the rows from the bottom as the simulator has them.
    fn occupancy(&self) -> Occupancy {
        let rows_from_bottom = self.cells.chunks(self.cols.max(1)).rev();
        let is_free = rows_from_bottom.flatten().map(|&cell| cell == Cell::Free);
        Occupancy::new(self.cols, is_free)
    }

    fn has_arena_in_every_corner(&self, occupancy: &Occupancy) -> bool {
        let right = self.cols - 1;
        let top = self.cells.len() / self.cols - 1;
        [(0, 0), (right, 0), (0, top), (right, top)]
            .into_iter()
            .all(|(col, row)| occupancy.in_arena(col, row))
    }
}

/// Checks that `resolution` is a plausible side for a cell, in metres.
pub(crate) fn check_resolution(resolution: f64) -> Result<(), String> {
    if !(1e-4..=1e3).contains(&resolution) {
        return Err(format!(
            "the resolution must be from 0.0001 to 1000 metres a cell, not {resolution}"
        ));
    }
    Ok(())
}

/// Where a grid lies in the user's coordinates.
#[derive(Clone, Copy)]
struct Placement {
    /// The side of a cell in metres.
    resolution: f64,
    frame: Frame,
}

impl Placement {
    /// The centre of one of the region's cells.
    fn point_in(self, region: &Region) -> DVec2 {
        let (col, row) = region.member;
        let centre = DVec2::new(col as f64, row as f64) + 0.5;
        self.frame.to_user(centre * self.resolution)
    }

    /// The column and row of the cell at `point`, if there is one and it is free.
    fn free_cell_at(self, point: DVec2, occupancy: &Occupancy) -> Option<(usize, usize)> {
        let cell = (self.frame.to_local(point) / self.resolution).floor();
        let col = cell.x as usize;
        let row = cell.y as usize;
        let is_free = cell.min_element() >= 0.0 && occupancy.is_free(col, row);
        is_free.then_some((col, row))
    }
}

/// Notes on the large regions that are not the arena. The arena must have been traced.
fn other_region_notes(
    regions: &[Region],
    occupancy: &Occupancy,
    placement: Placement,
) -> Vec<String> {
    let is_arena = |region: &&Region| {
        let (col, row) = region.member;
        occupancy.in_arena(col, row)
    };
    let arena = regions.iter().find(is_arena).expect("a region was traced");
    let is_notable = |region: &Region| region.cells as f64 > NOTABLE_SHARE * arena.cells as f64;

    regions
        .iter()
        .filter(|region| !is_arena(region) && is_notable(region))
        .take(MAX_REGION_NOTES)
        .map(|region| {
            let area = region.cells as f64 * placement.resolution * placement.resolution;
            other_region_note(area, placement.point_in(region))
        })
        .collect()
}
