//! Finds the robots that are near a place, without looking at all of them.
//!
//! Each robot's centre lies in a *slot*. Slots are sorted by grid cell, so the robots in a row of
//! cells are neighbours in memory and can be tested eight at a time. A small team is never sorted:
//! looking at everyone is quicker.

use crate::geometry::{Buckets, Grid, nearest_to_origin};
use crate::simd::{LANES, load, set_lanes};
use fearless_simd::{f32x8, prelude::*};
use glam::Vec2;
use std::ops::Range;

/// The largest team that is never sorted.
const SMALL_TEAM: usize = 32;

/// The centres of a team of equal discs.
pub struct BroadPhase {
    /// The centre in each slot. Eight spare entries let a vector be loaded from any slot.
    x: Vec<f32>,
    y: Vec<f32>,
    /// Its `starts` give each cell's slots, and its `items` give each slot's robot.
    cells: Buckets<u32>,
    /// Each robot's slot.
    slots: Vec<u32>,
    /// The slots before this one are sorted. The rest were added since, and are in no cell.
    sorted: usize,
    grid: Grid,
    radius: f32,
    /// No robot moves farther than this between two sorts.
    stride: f32,
}

/// The centres in eight neighbouring slots.
pub struct Neighbours<S: Simd> {
    pub first_slot: usize,
    pub x: f32x8<S>,
    pub y: f32x8<S>,
    /// A bit for each lane that holds a robot that was asked for.
    pub mask: u32,
}

impl BroadPhase {
    /// A team with no robots yet.
    pub fn new(radius: f32, stride: f32) -> Self {
        Self {
            x: vec![0.0; LANES],
            y: vec![0.0; LANES],
            cells: Buckets::new(0, &[]),
            slots: Vec::new(),
            sorted: 0,
            grid: Grid::new(Vec2::ZERO, Vec2::ONE, 1.0, 1),
            radius,
            stride,
        }
    }

    /// Each robot's centre, in the team's order.
    pub fn centres(&self) -> impl ExactSizeIterator<Item = Vec2> {
        self.slots.iter().map(|&slot| self.centre_in(slot as usize))
    }

    #[inline(always)]
    pub fn centre_in(&self, slot: usize) -> Vec2 {
        Vec2::new(self.x[slot], self.y[slot])
    }

    #[inline(always)]
    pub fn is_small(&self) -> bool {
        self.slots.len() <= SMALL_TEAM
    }

    /// Adds the team's next robot.
    pub fn push(&mut self, centre: Vec2) {
        let robot = self.slots.len();
        self.x.insert(robot, centre.x);
        self.y.insert(robot, centre.y);
        self.cells.items.push(robot as u32);
        self.slots.push(robot as u32);
        if robot - self.sorted > 4 * SMALL_TEAM {
            self.sort();
        }
    }

    /// Sorts the robots into their cells. It must be called before every step.
    #[inline(always)]
    pub fn sort(&mut self) {
        if !self.is_small() {
            self.sort_large_team();
        }
    }

    fn sort_large_team(&mut self) {
        let centres: Vec<Vec2> = self.centres().collect();

        // The grid follows the team, which may fill only a corner of the world, or one point.
        let low = centres.iter().copied().fold(Vec2::MAX, Vec2::min);
        let high = centres.iter().copied().fold(Vec2::MIN, Vec2::max);
        self.grid = Grid::new(
            low,
            high,
            (4.0 * self.radius).max(f32::EPSILON),
            centres.len(),
        );

        let entry = |(robot, &centre): (u32, &Vec2)| (self.grid.cell(centre) as u32, robot);
        let entries: Vec<_> = (0..).zip(&centres).map(entry).collect();
        self.cells = Buckets::new(self.grid.cells(), &entries);
        self.sorted = centres.len();
        for (slot, &robot) in self.cells.items.iter().enumerate() {
            self.x[slot] = centres[robot as usize].x;
            self.y[slot] = centres[robot as usize].y;
            self.slots[robot as usize] = slot as u32;
        }
    }

    #[inline(always)]
    pub fn move_to(&mut self, robot: usize, centre: Vec2) {
        let slot = self.slots[robot] as usize;
        self.x[slot] = centre.x;
        self.y[slot] = centre.y;
    }

    /// Visits every body but `robot`'s that meets a box. `robot` need not have been added yet.
    #[inline(always)]
    pub fn each_in_box<S: Simd>(
        &self,
        simd: S,
        robot: usize,
        low: Vec2,
        high: Vec2,
        mut visit: impl FnMut(Neighbours<S>),
    ) {
        let low = low - self.radius;
        let high = high + self.radius;
        // A robot that has no slot yet gets one that is far from any real slot.
        let own_slot = self
            .slots
            .get(robot)
            .map_or(usize::MAX / 2, |&slot| slot as usize);

        // A robot is listed in the cell where it was when it was last sorted.
        let mut rows: Range<usize> = 0..0;
        let mut cols = 0..0;
        if self.sorted > 0 {
            let (left, bottom) = self.grid.locate(low - self.stride);
            let (right, top) = self.grid.locate(high + self.stride);
            rows = bottom..top + 1;
            cols = left..right + 1;
        }

        // First the unsorted slots, then each row of cells. One loop inlines `visit` only once.
        let mut slots = self.sorted..self.slots.len();
        loop {
            while slots.start < slots.end {
                let first_slot = slots.start;
                let x = load(
                    simd,
                    self.x[first_slot..]
                        .first_chunk()
                        .expect("there are spare slots"),
                );
                let y = load(
                    simd,
                    self.y[first_slot..]
                        .first_chunk()
                        .expect("there are spare slots"),
                );
                let is_inside =
                    x.simd_ge(low.x) & x.simd_le(high.x) & y.simd_ge(low.y) & y.simd_le(high.y);
                let in_range = (1 << (slots.end - first_slot).min(LANES)) - 1;
                // If the robot's own slot is not among these eight, this bit lies past the mask's
                // eight, and clears nothing.
                let own_lane = 1 << own_slot.wrapping_sub(first_slot).min(LANES);
                let mask = is_inside.to_bitmask() as u32 & in_range & !own_lane;
                if mask != 0 {
                    visit(Neighbours {
                        first_slot,
                        x,
                        y,
                        mask,
                    });
                }
                slots.start += LANES;
            }
            let Some(row) = rows.next() else { return };
            let starts = &self.cells.starts[row * self.grid.cols..];
            slots = starts[cols.start] as usize..starts[cols.end] as usize;
        }
    }

    /// The way to `from` from a robot that `robot` would overlap as it moves by `delta`, if any.
    ///
    /// Of several, it takes the last in the team, so that the order of slots changes nothing.
    #[inline(always)]
    pub fn way_from_blocker<S: Simd>(
        &self,
        simd: S,
        robot: usize,
        from: Vec2,
        delta: Vec2,
    ) -> Option<Vec2> {
        let reach = delta.abs() + self.radius;
        let mut robot_and_slot = None;
        self.each_in_box(
            simd,
            robot,
            from - reach,
            from + reach,
            #[inline(always)]
            |near| {
                for lane in set_lanes(near.mask) {
                    let slot = near.first_slot + lane;
                    let other = self.centre_in(slot);
                    let gap = nearest_to_origin(from - other, from + delta - other);
                    if gap.length_squared() < 4.0 * self.radius * self.radius {
                        robot_and_slot = robot_and_slot.max(Some((self.cells.items[slot], slot)));
                    }
                }
            },
        );
        robot_and_slot.map(|(_, slot)| from - self.centre_in(slot))
    }
}
