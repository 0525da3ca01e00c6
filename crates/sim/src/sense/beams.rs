//! Casting the sensors of robots on the compass: each is one thin ray. Most steps of an evolving robot turn it or are
//! blocked, so each robot remembers the ranges at every heading that it has had since it last moved.

use super::Echoes;
use crate::body::Body;
use crate::index::{Aim, POINTS};
use crate::lanes::{LANES, Lanes, bits};
use crate::row::{Row, for_each};
use crate::world::{Compass, World};
use fearless_simd::{f32x8, i32x8, prelude::*};
use glam::Vec2;

pub struct Beams<'a, const N: usize> {
    world: &'a World,
    compass: &'a Compass,
    spots: Row<Spot, N>,
    /// Flattened, each robot's ranges at each heading.
    ranges: Row<[Lanes; POINTS], N>,
}

/// Where a robot last looked from.
#[derive(Clone, Copy)]
struct Spot {
    at: Vec2,
    /// A bit for each heading whose ranges are known there.
    known: u32,
}

/// Writes eight lanes anywhere in a row. Those past a robot's own are written again for the next robot.
#[inline(always)]
fn put(row: &mut [Lanes], at: usize, lanes: Lanes) {
    *row.as_flattened_mut()[at..].first_chunk_mut().expect("the row has lanes to spare") = lanes;
}

impl<'a, const N: usize> Beams<'a, N> {
    pub fn new(world: &'a World, compass: &'a Compass, robots: usize, sensors: usize) -> Self {
        let spots = Row::new(Spot { at: Vec2::NAN, known: 0 }, robots);
        Self { world, compass, spots, ranges: Row::new([[0.0; LANES]; POINTS], robots * sensors.div_ceil(LANES)) }
    }

    #[inline(always)]
    pub fn cast<S: Simd>(&mut self, simd: S, bodies: &[Body], sensors: usize, echoes: &mut Echoes<N>) {
        let (compass, banks) = (self.compass, sensors.div_ceil(LANES));
        for_each::<N>(
            bodies.len(),
            #[inline(always)]
            |r| {
                let (body, spot) = (&bodies[r], &mut self.spots[r]);
                let ranges = self.ranges[r * banks..][..banks].as_flattened_mut();
                let (point, known) = (body.point, spot.known * u32::from(spot.at == body.at));
                let aims = &compass.aims[point * banks..][..banks];
                *spot = Spot { at: body.at, known: known | 1 << point };
                if known >> point & 1 == 0 {
                    let earlier = known.trailing_zeros() as usize;
                    // Only sensors all round can see along the same rays after a turn.
                    if (N == 0 || N > LANES)
                        && known != 0
                        && let Some(shuffle) = &compass.shuffles[(POINTS + point - earlier) % POINTS]
                    {
                        let mut before = [[0.0; LANES]; 4];
                        before[..banks].copy_from_slice(&ranges[earlier * banks..][..banks]);
                        for b in 0..banks {
                            let twin = |lane| before.as_flattened()[usize::from(shuffle[b * LANES + lane]) % 32];
                            ranges[point * banks + b] = f32x8::from_fn(simd, twin).to_array();
                        }
                    } else {
                        for (b, aim) in aims.iter().enumerate() {
                            let count = (sensors - b * LANES).min(LANES);
                            let found = compass.index.cast(simd, body.at, aim, count);
                            ranges[point * banks + b] = found.to_array();
                            let unknown =
                                found.bitcast::<i32x8<S>>().simd_lt(0).to_bitmask() as u32 & ((1 << count) - 1);
                            if unknown != 0 {
                                cast_slowly(self.world, body.at, aim, &mut ranges[point * banks + b], unknown);
                            }
                        }
                    }
                }
                for (b, aim) in aims.iter().enumerate() {
                    let at = r * sensors + b * LANES;
                    put(&mut echoes.x, at, [body.at.x; LANES]);
                    put(&mut echoes.y, at, [body.at.y; LANES]);
                    put(&mut echoes.dx, at, aim.dx);
                    put(&mut echoes.dy, at, aim.dy);
                    put(&mut echoes.range, at, ranges[point * banks + b]);
                }
            },
        );
    }
}

#[cold]
fn cast_slowly(world: &World, from: Vec2, aim: &Aim, ranges: &mut Lanes, unknown: u32) {
    for i in bits(unknown) {
        ranges[i] = world.cast(from, Vec2::new(aim.dx[i], aim.dy[i]), f32::MAX);
    }
}
