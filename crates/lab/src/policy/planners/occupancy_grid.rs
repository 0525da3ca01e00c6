//! Occupancy mapping: each ray is evidence that the cells it crosses are free and its last is not.

use evorover_sim::{Grid, Vec2};

/// What each kind of observation adds to a cell's evidence, and the limits on the sum.
///
/// Tight limits let a cell change its mind quickly, as it must when a teammate has passed by.
#[derive(Clone, Copy)]
pub struct Weights {
    pub hit: i32,
    pub pass: i32,
    pub least: i32,
    pub most: i32,
}

pub struct OccupancyGrid {
    pub grid: Grid,
    weights: Weights,
    /// Above 0 is a wall.
    evidence: Vec<i32>,
    is_seen: Vec<bool>,
}

impl OccupancyGrid {
    pub fn new(grid: Grid, weights: Weights) -> Self {
        Self {
            grid,
            weights,
            evidence: vec![0; grid.cells()],
            is_seen: vec![false; grid.cells()],
        }
    }

    pub fn is_seen(&self, cell: usize) -> bool {
        self.is_seen[cell]
    }

    pub fn is_wall(&self, cell: usize) -> bool {
        self.evidence[cell] > 0
    }

    pub fn mark_seen(&mut self, cell: usize) {
        self.is_seen[cell] = true;
    }

    /// Adds evidence of a wall, or against one if it is negative. Says whether the cell changed sides.
    pub fn add_evidence(&mut self, cell: usize, weight: i32) -> bool {
        let was_wall = self.is_wall(cell);
        self.is_seen[cell] = true;
        self.evidence[cell] = self.evidence[cell]
            .saturating_add(weight)
            .clamp(self.weights.least, self.weights.most);
        self.is_wall(cell) != was_wall
    }

    /// Records that a ray ended at `point`. Gives its cell if that has become a wall.
    pub fn add_hit(&mut self, point: Vec2) -> Option<usize> {
        let cell = self.grid.cell(point);
        self.add_evidence(cell, self.weights.hit).then_some(cell)
    }

    /// Records that a ray passed freely for `length`. `cleared` is told of each wall that this removes.
    pub fn add_passage(
        &mut self,
        from: Vec2,
        toward: Vec2,
        length: f32,
        mut cleared: impl FnMut(usize),
    ) {
        for step in 0..(length * self.grid.per_unit).max(0.0) as usize {
            let cell = self
                .grid
                .cell(from + toward * (step as f32 * self.grid.size));
            if self.add_evidence(cell, self.weights.pass) {
                cleared(cell);
            }
        }
    }
}
