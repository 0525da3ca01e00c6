//! Where the robots' bodies are.

use crate::geometry::{Lattice, nearest_to_origin};
use glam::Vec2;

pub struct Crowd {
    lattice: Lattice,
    cells: Vec<Vec<(Vec2, u32)>>,
    radius: f32,
}

impl Crowd {
    /// An empty crowd that expects `robots` of one radius.
    pub fn new(extent: Vec2, robots: usize, radius: f32) -> Self {
        let lattice = Lattice::new(
            Vec2::ZERO,
            extent,
            if robots <= 16 { 2.0 * extent.max_element() } else { 4.0 * radius },
            robots,
        );
        Self { lattice, cells: vec![Vec::new(); lattice.cells()], radius }
    }

    pub fn insert(&mut self, robot: usize, at: Vec2) {
        self.cells[self.lattice.cell(at)].push((at, robot as u32));
    }

    pub fn shift(&mut self, robot: usize, from: Vec2, to: Vec2) {
        let (old, new) = (self.lattice.cell(from), self.lattice.cell(to));
        if old == new {
            self.cells[old].iter_mut().for_each(|entry| entry.0 = if entry.1 == robot as u32 { to } else { entry.0 });
        } else {
            self.cells[old].retain(|entry| entry.1 != robot as u32);
            self.insert(robot, to);
        }
    }

    /// Visits the centre of every body but `robot`'s that meets a box.
    #[inline(always)]
    pub fn each_in_box(&self, robot: usize, low: Vec2, high: Vec2, mut visit: impl FnMut(Vec2)) {
        let (low, high) = (low - self.radius, high + self.radius);
        self.lattice.each_in_box(
            low,
            high,
            #[inline(always)]
            |col, row| {
                for &(at, other) in &self.cells[row * self.lattice.cols + col] {
                    if (other != robot as u32) & at.cmpge(low).all() & at.cmple(high).all() {
                        visit(at);
                    }
                }
            },
        );
    }

    /// If `robot` would overlap another as it moves by `delta`: the way from that one to it now.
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
