//! Grids of classed cells, and the arena in them.

use crate::{Map, NOTABLE, other_region_note};
use evorover_sim::{DVec2, Frame, MAX_WALLS, Occupancy};
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    Free,
    Occupied,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Counts {
    pub free: usize,
    pub occupied: usize,
    pub unknown: usize,
}

/// Row 0 is the top.
#[derive(Clone, Debug, PartialEq)]
pub struct CellGrid {
    pub cols: usize,
    pub cells: Vec<Cell>,
}

pub(crate) fn check_resolution(resolution: f64) -> Result<f64, String> {
    let fault =
        || format!("the resolution must be from 0.0001 to 1000 metres a cell, not {resolution}");
    (1e-4..=1e3)
        .contains(&resolution)
        .then_some(resolution)
        .ok_or_else(fault)
}

impl CellGrid {
    pub fn counts(&self) -> Counts {
        let count = |kind| self.cells.iter().filter(|&&cell| cell == kind).count();
        Counts {
            free: count(Cell::Free),
            occupied: count(Cell::Occupied),
            unknown: count(Cell::Unknown),
        }
    }

    /// Traces the region that holds `start`, or else the largest.
    pub fn into_map(
        self,
        resolution: f64,
        frame: Frame,
        start: Option<DVec2>,
        smooth: bool,
    ) -> Result<Map, String> {
        let resolution = check_resolution(resolution)?;
        let mut free = Occupancy::new(
            self.cols,
            self.cells
                .chunks(self.cols.max(1))
                .rev()
                .flatten()
                .map(|&cell| cell == Cell::Free),
        );
        let regions = free.regions();
        let largest = regions.first().ok_or(
            "the map has no free space; free cells are light, so check `negate` and the thresholds",
        )?;
        let centre = |(col, row): (usize, usize)| {
            frame.to_user((DVec2::new(col as f64, row as f64) + 0.5) * resolution)
        };
        let inside = start.map(|start| frame.to_local(start));
        let seed = match inside.map(|at| (at / resolution).floor()) {
            None => largest.member,
            Some(at) if at.min_element() >= 0.0 && free.is_free(at.x as usize, at.y as usize) => {
                (at.x as usize, at.y as usize)
            }
            Some(_) => {
                let at = centre(largest.member);
                return Err(format!(
                    "the start is inside a wall or outside the map; use a free point, such as --start {:.3},{:.3}",
                    at.x, at.y
                ));
            }
        };
        let too_many = || {
            format!(
                "the map is past the limit of {MAX_WALLS} walls; clean up its speckles or scale it down"
            )
        };
        let mut plan = free.trace(seed, resolution, smooth).ok_or_else(too_many)?;
        (plan.frame, plan.inside) = (frame, inside);
        let (arena, others): (Vec<_>, Vec<_>) = regions
            .into_iter()
            .partition(|region| free.in_arena(region.member.0, region.member.1));
        let large = others
            .iter()
            .filter(|region| region.cells as f64 > NOTABLE * arena[0].cells as f64)
            .take(10);
        let mut notes: Vec<String> = large
            .map(|region| {
                other_region_note(
                    region.cells as f64 * resolution * resolution,
                    centre(region.member),
                )
            })
            .collect();
        let (right, top) = (self.cols - 1, self.cells.len() / self.cols - 1);
        let surrounds = [(0, 0), (right, 0), (0, top), (right, top)]
            .iter()
            .all(|&(col, row)| free.in_arena(col, row));
        if surrounds && start.is_none() && !notes.is_empty() {
            notes.insert(
                0,
                "the largest region, which is used, looks like the OUTSIDE: it holds all four corners".into(),
            );
        }
        Ok(Map {
            plan,
            notes,
            grid: Some(self),
            files: Vec::new(),
        })
    }
}
