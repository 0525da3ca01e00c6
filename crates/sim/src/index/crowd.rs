//! Where the robots' bodies are.

use crate::geometry::{Lattice, nearest_to_origin};
use glam::Vec2;

/// Up to this many robots, looking at each is quicker than looking up cells.
const FEW: usize = 16;

pub struct Crowd {
    places: Vec<Vec2>,
    lattice: Lattice,
    /// The robots in each cell. A few robots have no cells.
    cells: Vec<Vec<usize>>,
    radius: f32,
}

impl Crowd {
    /// An empty crowd that expects `robots` of one radius.
    pub fn new(extent: Vec2, robots: usize, radius: f32) -> Self {
        let lattice = Lattice::new(Vec2::ZERO, extent, 4.0 * radius, robots);
        let cells = vec![Vec::new(); if robots > FEW { lattice.cells() } else { 0 }];
        Self { places: Vec::with_capacity(robots), lattice, cells, radius }
    }

    pub fn places(&self) -> &[Vec2] {
        &self.places
    }

    /// Adds the next robot.
    pub fn push(&mut self, at: Vec2) {
        if let Some(cell) = self.cells.get_mut(self.lattice.cell(at)) {
            cell.push(self.places.len());
        }
        self.places.push(at);
    }

    #[inline(always)]
    pub fn shift(&mut self, robot: usize, to: Vec2) {
        let from = std::mem::replace(&mut self.places[robot], to);
        if !self.cells.is_empty() {
            let (old, new) = (self.lattice.cell(from), self.lattice.cell(to));
            if old != new {
                self.cells[old].retain(|&other| other != robot);
                self.cells[new].push(robot);
            }
        }
    }

    /// Visits the centre of every body but `robot`'s that meets a box.
    #[inline(always)]
    pub fn each_in_box(&self, robot: usize, low: Vec2, high: Vec2, mut visit: impl FnMut(Vec2)) {
        let (low, high) = (low - self.radius, high + self.radius);
        let meets = |other: usize, at: Vec2| (other != robot) & at.cmpge(low).all() & at.cmple(high).all();
        if self.cells.is_empty() {
            for (other, &at) in self.places.iter().enumerate() {
                if meets(other, at) {
                    visit(at);
                }
            }
            return;
        }
        self.lattice.each_in_box(
            low,
            high,
            #[inline(always)]
            |col, row| {
                for &other in &self.cells[row * self.lattice.cols + col] {
                    if meets(other, self.places[other]) {
                        visit(self.places[other]);
                    }
                }
            },
        );
    }

    /// If `robot` would overlap another as it moves by `delta`: the way from that one to it now.
    #[inline(always)]
    pub fn obstruction(&self, robot: usize, from: Vec2, delta: Vec2) -> Option<Vec2> {
        let (reach, mut found) = (delta.abs() + self.radius, None);
        self.each_in_box(robot, from - reach, from + reach, |other| {
            if nearest_to_origin(from - other, from + delta - other).length_squared() < 4.0 * self.radius * self.radius
            {
                found = Some(from - other);
            }
        });
        found
    }
}
