//! Where the robots' bodies are.

use crate::buckets::Buckets;
use crate::geometry::{Grid, nearest_to_origin};
use crate::lanes::{LANES, bits, load};
use fearless_simd::{f32x8, prelude::*};
use glam::Vec2;
use std::ops::Range;

/// Up to this many robots, looking at each is quicker than looking up cells.
const FEW: usize = 32;

/// Centres lie in slots, in the order of their cells, so that a row of cells is one run of lanes.
pub struct Crowd {
    /// By slot, with eight to spare.
    x: Vec<f32>,
    y: Vec<f32>,
    /// Each cell's slots, and each slot's robot. Those added since the last sort come after every cell.
    cells: Buckets<u32>,
    /// By robot.
    slots: Vec<u32>,
    sorted: usize,
    lattice: Grid,
    radius: f32,
    /// No robot moves farther between sorts.
    stride: f32,
}

/// Eight neighbouring slots, from `first`.
pub struct Neighbours<S: Simd> {
    pub first: usize,
    pub x: f32x8<S>,
    pub y: f32x8<S>,
    /// A bit for each that was asked for.
    pub mask: u32,
}

impl Crowd {
    /// An empty crowd of robots of one radius.
    pub fn new(radius: f32, stride: f32) -> Self {
        Self {
            x: vec![0.0; LANES],
            y: vec![0.0; LANES],
            cells: Buckets::new(0, &[]),
            slots: Vec::new(),
            sorted: 0,
            lattice: Grid::new(Vec2::ZERO, Vec2::ONE, 1.0, 1),
            radius,
            stride,
        }
    }

    /// By robot.
    pub fn places(&self) -> impl ExactSizeIterator<Item = Vec2> {
        self.slots.iter().map(|&slot| self.centre(slot as usize))
    }

    #[inline(always)]
    pub fn centre(&self, slot: usize) -> Vec2 {
        Vec2::new(self.x[slot], self.y[slot])
    }

    #[inline(always)]
    pub fn is_few(&self) -> bool {
        self.slots.len() <= FEW
    }

    /// Adds the next robot.
    pub fn push(&mut self, at: Vec2) {
        let robot = self.slots.len();
        self.x.insert(robot, at.x);
        self.y.insert(robot, at.y);
        self.cells.items.push(robot as u32);
        self.slots.push(robot as u32);
        if robot - self.sorted > 4 * FEW {
            self.sort();
        }
    }

    /// Call this before every step.
    #[inline(always)]
    pub fn sort(&mut self) {
        if !self.is_few() {
            self.sort_many();
        }
    }

    fn sort_many(&mut self) {
        let places: Vec<Vec2> = self.places().collect();
        // The lattice follows the team, which may fill only a corner of the world, or one point.
        let (low, high) = places
            .iter()
            .fold((Vec2::MAX, Vec2::MIN), |(low, high), &at| {
                (low.min(at), high.max(at))
            });
        self.lattice = Grid::new(
            low,
            high,
            (4.0 * self.radius).max(f32::EPSILON),
            places.len(),
        );
        let entries: Vec<_> = (0..)
            .zip(&places)
            .map(|(robot, &at)| (self.lattice.cell(at) as u32, robot))
            .collect();
        (self.cells, self.sorted) = (Buckets::new(self.lattice.cells(), &entries), places.len());
        for (slot, &robot) in self.cells.items.iter().enumerate() {
            (self.x[slot], self.y[slot]) = places[robot as usize].into();
            self.slots[robot as usize] = slot as u32;
        }
    }

    #[inline(always)]
    pub fn shift(&mut self, robot: usize, to: Vec2) {
        let slot = self.slots[robot] as usize;
        (self.x[slot], self.y[slot]) = to.into();
    }

    /// Visits every body but `robot`'s that meets a box.
    #[inline(always)]
    pub fn each_in_box<S: Simd>(
        &self,
        simd: S,
        robot: usize,
        low: Vec2,
        high: Vec2,
        mut visit: impl FnMut(Neighbours<S>),
    ) {
        let (low, high) = (low - self.radius, high + self.radius);
        let own = self
            .slots
            .get(robot)
            .map_or(usize::MAX / 2, |&slot| slot as usize);
        let (mut rows, mut cols, mut run): (Range<usize>, _, _) =
            (0..0, 0..0, self.sorted..self.slots.len());
        if self.sorted > 0 {
            let (left, bottom) = self.lattice.locate(low - self.stride);
            let (right, top) = self.lattice.locate(high + self.stride);
            (rows, cols) = (bottom..top + 1, left..right + 1);
        }
        loop {
            while run.start < run.end {
                let first = run.start;
                let x = load(
                    simd,
                    self.x[first..]
                        .first_chunk()
                        .expect("there are slots to spare"),
                );
                let y = load(
                    simd,
                    self.y[first..]
                        .first_chunk()
                        .expect("there are slots to spare"),
                );
                let inside =
                    x.simd_ge(low.x) & x.simd_le(high.x) & y.simd_ge(low.y) & y.simd_le(high.y);
                let others = ((1 << (run.end - first).min(LANES)) - 1)
                    & !(1 << own.wrapping_sub(first).min(LANES));
                let mask = inside.to_bitmask() as u32 & others;
                if mask != 0 {
                    visit(Neighbours { first, x, y, mask });
                }
                run.start += LANES;
            }
            let Some(row) = rows.next() else { return };
            let starts = &self.cells.starts[row * self.lattice.cols..];
            run = starts[cols.start] as usize..starts[cols.end] as usize;
        }
    }

    /// If `robot` would overlap others as it moves by `delta`: the way from the last of them in the team to it now.
    #[inline(always)]
    pub fn obstruction<S: Simd>(
        &self,
        simd: S,
        robot: usize,
        from: Vec2,
        delta: Vec2,
    ) -> Option<Vec2> {
        let (reach, mut found) = (delta.abs() + self.radius, None);
        self.each_in_box(
            simd,
            robot,
            from - reach,
            from + reach,
            #[inline(always)]
            |near| {
                for slot in bits(near.mask).map(|lane| near.first + lane) {
                    let other = self.centre(slot);
                    let gap = nearest_to_origin(from - other, from + delta - other);
                    if gap.length_squared() < 4.0 * self.radius * self.radius {
                        found = found.max(Some((self.cells.items[slot], slot)));
                    }
                }
            },
        );
        found.map(|(_, slot)| from - self.centre(slot))
    }
}
