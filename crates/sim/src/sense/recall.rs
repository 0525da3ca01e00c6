//! The ranges that a small team on the compass has had since any of it last moved. Most steps of an evolving program
//! turn the robot or are blocked, and so need no ray that is new.

use crate::body::Body;
use crate::index::POINTS;
use crate::lanes::{LANES, Lanes, put};
use crate::row::{Row, for_each};
use glam::Vec2;

/// For robots with at most eight sensors.
pub struct Recall<const N: usize> {
    places: Row<Vec2, N>,
    /// For each robot, a bit for each heading at which its ranges are known, and those ranges.
    known: Row<u32, N>,
    ranges: Row<[Lanes; POINTS], N>,
}

impl<const N: usize> Recall<N> {
    pub fn new(robots: usize) -> Self {
        let ranges = Row::new([[0.0; LANES]; POINTS], robots);
        Self { places: Row::new(Vec2::NAN, robots), known: Row::new(0, robots), ranges }
    }

    /// Whether every robot is where it was at the last call. If not, all is forgotten.
    #[inline(always)]
    pub fn has_stayed(&mut self, bodies: &[Body]) -> bool {
        let mut stayed = true;
        for_each::<N>(
            bodies.len(),
            #[inline(always)]
            |r| stayed &= std::mem::replace(&mut self.places[r], bodies[r].at) == bodies[r].at,
        );
        for_each::<N>(
            bodies.len(),
            #[inline(always)]
            |r| self.known[r] *= u32::from(stayed),
        );
        stayed
    }

    /// Fills the team's row of ranges, if all of it is known.
    #[inline(always)]
    pub fn fill(&self, bodies: &[Body], row: &mut [Lanes]) -> bool {
        let mut all = 1;
        for_each::<N>(
            bodies.len(),
            #[inline(always)]
            |r| all &= self.known[r] >> bodies[r].point,
        );
        if all != 0 {
            for_each::<N>(
                bodies.len(),
                #[inline(always)]
                |r| put(row, r * N, self.ranges[r][bodies[r].point]),
            );
        }
        all != 0
    }

    #[inline(always)]
    pub fn keep(&mut self, bodies: &[Body], row: &[Lanes]) {
        for_each::<N>(
            bodies.len(),
            #[inline(always)]
            |r| {
                self.known[r] |= 1 << bodies[r].point;
                self.ranges[r][bodies[r].point] =
                    *row.as_flattened()[r * N..].first_chunk().expect("the row has lanes to spare");
            },
        );
    }
}
