//! Where a robot's centre can be, as a raster. Starts are drawn from it, and tasks laid out on it.

use crate::geometry::{Grid, Segment, WallKind, flood, regions};
use glam::Vec2;

// What a cell's centre is, in the order that cells pass through these.
/// In a wall, or outside the arena.
const SOLID: u8 = 0;
/// Free, but too near a wall for the body.
const TIGHT: u8 = 1;
/// The body fits there.
const FITS: u8 = 2;
/// The body fits, in a region that has been measured.
const MEASURED: u8 = 3;
/// The body fits, and can get there from the start.
const REACHED: u8 = 4;

pub struct Floor {
    pub grid: Grid,
    cells: Vec<u8>,
    /// For each row, how many cells are reached in the rows before it. The last entry is the total.
    reached_before_row: Vec<usize>,
}

impl Floor {
    /// The reached part is that which holds `seeds`, or else the largest.
    pub fn new(
        walls: &[Segment],
        extent: Vec2,
        radius: f32,
        cell_size: f32,
        seeds: &[Vec2],
    ) -> Self {
        let grid = Grid::new(Vec2::ZERO, extent, cell_size, 1 << 25);
        let mut cells = fill_inside(walls, &grid);
        mark_tight_cells(walls, &grid, radius, &mut cells);

        let mut reached = 0;
        for &seed in seeds {
            if let Some(cell) = nearest_fit_in_sight(seed, walls, &grid, &cells) {
                reached += flood(&mut cells, grid.cols, cell, FITS, REACHED);
            }
        }
        if reached == 0
            && let Some(largest) = regions(&mut cells, grid.cols, FITS, MEASURED).first()
        {
            flood(&mut cells, grid.cols, largest.first_cell, MEASURED, REACHED);
        }

        let mut reached_before_row = vec![0];
        let mut total = 0;
        for row in cells.chunks(grid.cols) {
            total += row.iter().filter(|&&cell| cell == REACHED).count();
            reached_before_row.push(total);
        }
        Self {
            grid,
            cells,
            reached_before_row,
        }
    }

    /// How many cells the robot can reach.
    pub fn reached_cells(&self) -> usize {
        self.reached_before_row[self.grid.rows]
    }

    /// The reached cell that has `n` others before it.
    pub fn nth_reached(&self, n: usize) -> usize {
        let row = self
            .reached_before_row
            .partition_point(|&before| before <= n)
            - 1;
        let mut reached = (row * self.grid.cols..).filter(|&cell| self.is_reached(cell));
        reached
            .nth(n - self.reached_before_row[row])
            .expect("n is less than the count")
    }

    pub fn is_reached(&self, cell: usize) -> bool {
        self.cells[cell] == REACHED
    }

    /// Whether the robot's centre can get to the cell that holds `point`.
    pub fn reaches(&self, point: Vec2) -> bool {
        self.is_reached(self.grid.cell(point))
    }

    /// Whether `point` is free, and the robot's centre can get within `distance` of it, to a place
    /// that `accept` agrees to.
    pub fn is_within_reach(
        &self,
        point: Vec2,
        distance: f32,
        mut accept: impl FnMut(Vec2) -> bool,
    ) -> bool {
        match self.cells[self.grid.cell(point)] {
            REACHED => return true,
            SOLID => return false,
            _ => {}
        }
        let mut is_found = false;
        self.grid
            .each_in_box(point - distance, point + distance, |col, row| {
                if !is_found && self.is_reached(self.grid.cell_at(col, row)) {
                    let centre = self.grid.centre_at(col, row);
                    is_found = centre.distance(point) <= distance && accept(centre);
                }
            });
        is_found
    }
}

fn mark_tight_cells(walls: &[Segment], grid: &Grid, radius: f32, cells: &mut [u8]) {
    // No wall can pass between two neighbours that are both over half a cell from every wall.
    // So a flood fill never leaks through one, however small the robot is.
    let clearance = radius.max(0.51 * grid.size);
    for wall in walls {
        grid.each_near(wall.a, wall.b, clearance - 0.49 * grid.size, |col, row| {
            let cell = &mut cells[grid.cell_at(col, row)];
            if *cell == FITS
                && wall.offset_from(grid.centre_at(col, row)).length_squared()
                    < clearance * clearance
            {
                *cell = TIGHT;
            }
        });
    }
}

/// The nearest cell where the body fits that no wall hides from `point`.
fn nearest_fit_in_sight(
    point: Vec2,
    walls: &[Segment],
    grid: &Grid,
    cells: &[u8],
) -> Option<usize> {
    /// The search widens by doubling, up to this many cells.
    const FARTHEST: f32 = 64.0;

    let mut reach = grid.size;
    while reach <= FARTHEST * grid.size {
        let mut candidates = Vec::new();
        grid.each_in_box(point - reach, point + reach, |col, row| {
            candidates.push(grid.cell_at(col, row))
        });
        candidates.retain(|&cell| cells[cell] >= FITS);
        let distance = |&cell: &usize| grid.centre(cell).distance(point);
        candidates.sort_by(|a, b| distance(a).total_cmp(&distance(b)));

        let near_walls: Vec<&Segment> = walls
            .iter()
            .filter(|wall| wall.offset_from(point).length() < 3.0 * reach)
            .collect();
        let is_in_sight = |&cell: &usize| {
            !near_walls
                .iter()
                .any(|wall| wall.separates(point, grid.centre(cell)))
        };
        if let Some(cell) = candidates.into_iter().find(is_in_sight) {
            return Some(cell);
        }
        reach *= 2.0;
    }
    None
}

/// Where a face crosses a level line, and how that changes the winding number to its east.
struct Crossing {
    x: f32,
    winding: i32,
}

fn crossing(wall: &Segment, y: f32) -> Option<Crossing> {
    let starts_above = wall.a.y > y;
    if wall.kind == WallKind::Loose || starts_above == (wall.b.y > y) {
        return None;
    }
    let x = wall.a.x + (wall.b.x - wall.a.x) * (y - wall.a.y) / (wall.b.y - wall.a.y);
    Some(Crossing {
        x,
        winding: if starts_above { 1 } else { -1 },
    })
}

/// Whether `point` is in free space, tested against every wall.
pub fn is_inside(walls: &[Segment], point: Vec2) -> bool {
    let crossings = walls.iter().filter_map(|wall| crossing(wall, point.y));
    let winding: i32 = crossings
        .filter(|crossing| crossing.x < point.x)
        .map(|crossing| crossing.winding)
        .sum();
    winding > 0
}

/// A raster with `FITS` inside the arena and `SOLID` elsewhere, filled by scan lines.
fn fill_inside(walls: &[Segment], grid: &Grid) -> Vec<u8> {
    // Each crossing, as the first cell whose centre is east of it.
    let mut crossings = Vec::new();
    for wall in walls {
        let (_, first_row) = grid.locate(wall.a.min(wall.b));
        let (_, last_row) = grid.locate(wall.a.max(wall.b));
        for row in first_row..=last_row {
            if let Some(Crossing { x, winding }) = crossing(wall, grid.centre_at(0, row).y) {
                let col = ((x * grid.per_unit + 0.5) as usize).min(grid.cols);
                crossings.push((grid.cell_at(col, row), winding));
            }
        }
    }
    crossings.sort_unstable();

    // Every row's windings add up to 0, so one sum can run through them all.
    let mut cells = vec![SOLID; grid.cells()];
    let mut winding = 0;
    for &[(start, change), (end, _)] in crossings.array_windows() {
        winding += change;
        if winding > 0 {
            cells[start..end].fill(FITS);
        }
    }
    cells
}
