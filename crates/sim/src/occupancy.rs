//! Grids of free and blocked cells, traced into walls.

use crate::flood::{flood, regions};
use crate::geometry::WallKind;
use crate::plan::{MAX_WALLS, Plan, Wall};
use glam::IVec2;

const BLOCKED: u8 = 0;
const FREE: u8 = 1;
const COUNTED: u8 = 2;
const ARENA: u8 = 3;
/// Marks an arena cell whose bottom side has been traced.
const TRACED: u8 = 4;

/// Row 0 is the bottom.
pub struct Occupancy {
    cols: usize,
    rows: usize,
    cells: Vec<u8>,
}

/// A 4-connected set of free cells.
#[derive(Clone, Copy, Debug)]
pub struct Region {
    pub cells: usize,
    /// The column and row of one of them.
    pub member: (usize, usize),
}

impl Occupancy {
    /// `free` goes row by row from the bottom.
    pub fn new(cols: usize, free: impl IntoIterator<Item = bool>) -> Self {
        let cells: Vec<u8> = free
            .into_iter()
            .map(|free| if free { FREE } else { BLOCKED })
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

    /// The free regions, largest first.
    pub fn regions(&mut self) -> Vec<Region> {
        let region = |(cells, at)| Region {
            cells,
            member: (at % self.cols, at / self.cols),
        };
        regions(&mut self.cells, self.cols, FREE, COUNTED)
            .into_iter()
            .map(region)
            .collect()
    }

    pub fn in_arena(&self, col: usize, row: usize) -> bool {
        self.cells[row * self.cols + col] >= ARENA
    }

    /// Makes the region that holds a free cell the arena, and traces its walls in metres. `smooth` straightens stair
    /// steps. `None` if the walls are past [`MAX_WALLS`].
    pub fn trace(
        &mut self,
        (col, row): (usize, usize),
        resolution: f64,
        smooth: bool,
    ) -> Option<Plan> {
        let seed = row * self.cols + col;
        let mark = self.cells[seed];
        flood(&mut self.cells, self.cols, seed, mark, ARENA);
        let mut plan = Plan::new(1.0);
        for at in 0..self.cells.len() {
            if self.cells[at] == ARENA && (at < self.cols || self.cells[at - self.cols] < ARENA) {
                let corners =
                    self.ring(IVec2::new((at % self.cols) as i32, (at / self.cols) as i32));
                let ring = self.straightened(&corners, smooth);
                for (&a, &b) in ring.iter().zip(ring.iter().cycle().skip(1)) {
                    let kind = if self.on_edge(a, b) {
                        WallKind::Edge
                    } else {
                        WallKind::Face
                    };
                    plan.walls.push(Wall(
                        a.as_dvec2() * (resolution / 2.0),
                        b.as_dvec2() * (resolution / 2.0),
                        kind,
                    ));
                }
                if plan.walls.len() > MAX_WALLS {
                    return None;
                }
            }
        }
        Some(plan)
    }

    /// The corners, in half cells, of the boundary that runs east from `start` with the arena on its left. It turns
    /// left wherever it can, so blocked cells that touch at a corner stay joined.
    fn ring(&mut self, start: IVec2) -> Vec<IVec2> {
        let (mut at, mut heading, mut corners) = (start, IVec2::X, Vec::new());
        loop {
            if heading == IVec2::X {
                self.cells[at.y as usize * self.cols + at.x as usize] = TRACED;
            }
            at += heading;
            let open = |side: IVec2| {
                let cell = at + (heading + side - 1) / 2;
                let inside = cell.min_element() >= 0
                    && (cell.x as usize) < self.cols
                    && (cell.y as usize) < self.rows;
                inside && self.in_arena(cell.x as usize, cell.y as usize)
            };
            let left = heading.perp();
            let next = if !open(left) {
                left
            } else if open(-left) {
                -left
            } else {
                heading
            };
            if next != heading {
                corners.push(at * 2);
            }
            heading = next;
            if at == start && heading == IVec2::X {
                return corners;
            }
        }
    }

    fn on_edge(&self, a: IVec2, b: IVec2) -> bool {
        (a.x == b.x && (a.x == 0 || a.x == 2 * self.cols as i32))
            || (a.y == b.y && (a.y == 0 || a.y == 2 * self.rows as i32))
    }

    /// Replaces each one-cell step of a staircase by its midpoint; a lone step or bump is real shape, and stays.
    /// No wall moves by half a cell, so none comes to cross
    /// another.
    fn straightened(&self, corners: &[IVec2], smooth: bool) -> Vec<IVec2> {
        let n = corners.len();
        let side = |i: usize| (corners[i % n], corners[(i + 1) % n]);
        let run = |i: usize| side(i).1 - side(i).0;
        let is_step = |i: usize| {
            let beside_edge = (i - 1..=i + 1).any(|j| self.on_edge(side(j).0, side(j).1));
            smooth
                && run(i).length_squared() == 4
                && run(i - 1).signum() == run(i + 1).signum()
                && !beside_edge
                && (run(i - 2) == run(i) || run(i + 2) == run(i))
        };
        let points: Vec<IVec2> = (n + 1..=2 * n)
            .filter_map(|i| {
                if is_step(i) {
                    Some(side(i).0 + run(i) / 2)
                } else {
                    (!is_step(i - 1)).then_some(side(i).0)
                }
            })
            .collect();
        let m = points.len();
        let offset = |i: usize, j: usize| (points[j % m] - points[i]).as_dvec2();
        (0..m)
            .filter(|&i| offset(i, i + m - 1).perp_dot(offset(i, i + 1)) != 0.0)
            .map(|i| points[i])
            .collect()
    }
}
