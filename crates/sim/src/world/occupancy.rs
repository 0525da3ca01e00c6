//! Turns a grid of free and blocked cells into walls, by tracing the edge of one free region.

use super::plan::{MAX_WALLS, Plan, Wall};
use crate::geometry::{WallKind, flood, regions};
use glam::IVec2;

// What a cell is, in the order that cells pass through these.
const BLOCKED: u8 = 0;
const FREE: u8 = 1;
/// Free, in a region that has been measured.
const MEASURED: u8 = 2;
/// In the region that is being traced.
const ARENA: u8 = 3;
/// In the arena, with its bottom side already part of a traced ring.
const TRACED: u8 = 4;

/// Free and blocked cells. Row 0 is the bottom.
pub struct Occupancy {
    cols: usize,
    rows: usize,
    cells: Vec<u8>,
}

/// A 4-connected set of free cells.
#[derive(Clone, Copy, Debug)]
pub struct Region {
    /// How many cells it has.
    pub cells: usize,
    /// The column and row of one of them.
    pub member: (usize, usize),
}

impl Occupancy {
    /// `free` goes row by row from the bottom.
    pub fn new(cols: usize, free: impl IntoIterator<Item = bool>) -> Self {
        let cells: Vec<u8> = free
            .into_iter()
            .map(|is_free| if is_free { FREE } else { BLOCKED })
            .collect();
        Self {
            cols,
            rows: cells.len() / cols.max(1),
            cells,
        }
    }

    pub fn is_free(&self, col: usize, row: usize) -> bool {
        col < self.cols && row < self.rows && self.cells[row * self.cols + col] != BLOCKED
    }

    /// Whether a cell is in the region that [`Self::trace`] was given.
    pub fn in_arena(&self, col: usize, row: usize) -> bool {
        self.cells[row * self.cols + col] >= ARENA
    }

    /// The free regions, from the largest. It can be called once.
    pub fn regions(&mut self) -> Vec<Region> {
        let found = regions(&mut self.cells, self.cols, FREE, MEASURED);
        found
            .into_iter()
            .map(|region| Region {
                cells: region.size,
                member: (region.first_cell % self.cols, region.first_cell / self.cols),
            })
            .collect()
    }

    /// Makes the region that holds a free cell the arena, and traces its walls in metres.
    ///
    /// `smooth` straightens stair steps. Gives `None` if there are more than [`MAX_WALLS`] walls.
    pub fn trace(
        &mut self,
        (col, row): (usize, usize),
        resolution: f64,
        smooth: bool,
    ) -> Option<Plan> {
        let seed = row * self.cols + col;
        let old_mark = self.cells[seed];
        flood(&mut self.cells, self.cols, seed, old_mark, ARENA);

        let in_metres = |half_cells: IVec2| half_cells.as_dvec2() * (resolution / 2.0);
        let metres_per_unit = 1.0;
        let mut plan = Plan::new(metres_per_unit);
        for cell in 0..self.cells.len() {
            // Every ring has a side that runs east along the bottom of an arena cell.
            let starts_ring = self.cells[cell] == ARENA
                && (cell < self.cols || self.cells[cell - self.cols] < ARENA);
            if !starts_ring {
                continue;
            }
            let corners = self.ring_from(IVec2::new(
                (cell % self.cols) as i32,
                (cell / self.cols) as i32,
            ));
            let ring = without_straight_corners(&if smooth {
                self.smoothed(&corners)
            } else {
                rotated(&corners)
            });
            for (&a, &b) in ring.iter().zip(ring.iter().cycle().skip(1)) {
                let kind = if self.is_on_edge(a, b) {
                    WallKind::Edge
                } else {
                    WallKind::Face
                };
                plan.walls.push(Wall(in_metres(a), in_metres(b), kind));
            }
            if plan.walls.len() > MAX_WALLS {
                return None;
            }
        }
        Some(plan)
    }

    /// Walks the boundary that runs east from the grid point `start`, with the arena on its left.
    ///
    /// Gives its corners in half cells, so that the midpoint of a side is a whole number too. It turns
    /// left wherever it can, so blocked cells that touch only at a corner stay joined.
    fn ring_from(&mut self, start: IVec2) -> Vec<IVec2> {
        let mut corners = Vec::new();
        let mut point = start;
        let mut heading = IVec2::X;
        loop {
            if heading == IVec2::X {
                self.cells[point.y as usize * self.cols + point.x as usize] = TRACED;
            }
            point += heading;

            let left = heading.perp();
            // A cell is named by its lower left corner, which this finds from the way to its centre.
            let is_open_ahead = |side: IVec2| self.holds_arena(point + (heading + side - 1) / 2);
            let next_heading = if !is_open_ahead(left) {
                left
            } else if is_open_ahead(-left) {
                -left
            } else {
                heading
            };
            if next_heading != heading {
                corners.push(point * 2);
            }
            heading = next_heading;
            if point == start && heading == IVec2::X {
                return corners;
            }
        }
    }

    fn holds_arena(&self, cell: IVec2) -> bool {
        let is_on_grid = cell.min_element() >= 0
            && (cell.x as usize) < self.cols
            && (cell.y as usize) < self.rows;
        is_on_grid && self.in_arena(cell.x as usize, cell.y as usize)
    }

    /// Whether a side, given in half cells, lies on the edge of the grid.
    fn is_on_edge(&self, a: IVec2, b: IVec2) -> bool {
        let on_left_or_right = a.x == b.x && (a.x == 0 || a.x == 2 * self.cols as i32);
        let on_bottom_or_top = a.y == b.y && (a.y == 0 || a.y == 2 * self.rows as i32);
        on_left_or_right || on_bottom_or_top
    }

    /// Replaces each one-cell step of a staircase by its midpoint, which makes slanted walls straight.
    ///
    /// A lone step or bump is real shape, and stays. No wall moves by as much as half a cell, so
    /// none comes to cross another.
    fn smoothed(&self, corners: &[IVec2]) -> Vec<IVec2> {
        // Side i runs from corner i. Counting from the second lap lets it look back two sides.
        let count = corners.len();
        let corner = |i: usize| corners[i % count];
        let side = |i: usize| corner(i + 1) - corner(i);
        let is_stair_step = |i: usize| {
            let is_one_cell = side(i).abs().element_sum() == 2;
            let carries_on = side(i - 1).signum() == side(i + 1).signum();
            let has_twin = side(i - 2) == side(i) || side(i + 2) == side(i);
            let touches_edge =
                || (i - 1..=i + 1).any(|near| self.is_on_edge(corner(near), corner(near + 1)));
            is_one_cell && carries_on && has_twin && !touches_edge()
        };

        let mut points = Vec::new();
        for i in count + 1..=2 * count {
            if is_stair_step(i) {
                points.push(corner(i) + side(i) / 2);
            } else if !is_stair_step(i - 1) {
                points.push(corner(i));
            }
        }
        points
    }
}

/// The same ring from its second corner, where a smoothed ring starts too.
fn rotated(corners: &[IVec2]) -> Vec<IVec2> {
    [&corners[1..], &corners[..1]].concat()
}

fn without_straight_corners(ring: &[IVec2]) -> Vec<IVec2> {
    let count = ring.len();
    let bends = |&i: &usize| {
        let back = (ring[(i + count - 1) % count] - ring[i]).as_dvec2();
        let on = (ring[(i + 1) % count] - ring[i]).as_dvec2();
        back.perp_dot(on) != 0.0
    };
    (0..count).filter(bends).map(|i| ring[i]).collect()
}
