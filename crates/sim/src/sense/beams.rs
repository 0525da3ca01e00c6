//! Casting the sensors of robots on the compass: each is one thin ray. Each stage is a short loop over the whole team,
//! so that the processor can overlap one robot's waits with another's work.

use super::Echoes;
use crate::body::Body;
use crate::index::POINTS;
use crate::lanes::{LANES, Lanes, bits, load, put, slid};
use crate::row::{Row, for_each, pack};
use crate::world::{Compass, World};
use fearless_simd::{f32x8, i32x8, prelude::*};
use glam::Vec2;

pub struct Beams<'a, const N: usize> {
    world: &'a World,
    compass: &'a Compass,
    /// The row's rays, located in the index.
    u: Row<Lanes, N>,
    v: Row<Lanes, N>,
    entries: Row<[u32; LANES], N>,
    /// Each robot's ranges at the headings that it has [`Body::seen`]. Most steps of an evolving program turn the robot
    /// or are blocked, and so need no ray that is new.
    recalled: Row<[Lanes; POINTS], N>,
}

impl<'a, const N: usize> Beams<'a, N> {
    /// Only a small team is often all still. Any other lone robot keeps the ranges of its latest heading alone.
    const RECALLS: bool = 0 < N && N <= LANES;

    pub fn new(world: &'a World, compass: &'a Compass, chunks: usize) -> Self {
        let [u, v] = [(); 2].map(|()| Row::new([0.0; LANES], chunks));
        let (entries, recalled) = (
            Row::new([0; LANES], chunks),
            Row::new([[0.0; LANES]; POINTS], 0),
        );
        Self {
            world,
            compass,
            u,
            v,
            entries,
            recalled,
        }
    }

    #[inline(always)]
    pub fn cast<S: Simd>(
        &mut self,
        simd: S,
        bodies: &mut [Body],
        sensors: usize,
        echoes: &mut Echoes<N>,
    ) {
        let (compass, robots, banks) = (self.compass, bodies.len(), sensors.div_ceil(LANES));
        let (aims, point) = (&compass.aims[..banks], |r: usize| bodies[r].point as usize);
        let team = [robots, sensors];
        pack(
            simd,
            [&mut echoes.x, &mut echoes.y, &mut echoes.dx, &mut echoes.dy],
            team,
            |r, b| {
                let (at, aim) = (bodies[r].at, &aims[b][point(r)]);
                [[at.x; LANES], [at.y; LANES], aim.dx, aim.dy]
            },
        );
        if Self::RECALLS {
            if bodies
                .iter()
                .fold(1, |all, body| all & body.seen >> body.point)
                != 0
            {
                return pack(simd, [&mut echoes.range], team, |r, _| {
                    [self.recalled[r][point(r)]]
                });
            }
        } else if let [body] = bodies {
            let earlier =
                std::mem::replace(&mut body.seen, 1 << body.point).trailing_zeros() as usize;
            if earlier < POINTS
                && let Some(shuffle) =
                    &compass.shuffles[(POINTS + body.point as usize - earlier) % POINTS]
            {
                // It has only turned, and so sees along the same rays with other sensors.
                let mut before = [[0.0; LANES]; POINTS / LANES];
                before[..banks].copy_from_slice(&echoes.range[..banks]);
                for (ranges, shuffle) in echoes.range[..banks]
                    .iter_mut()
                    .zip(shuffle.as_chunks::<LANES>().0)
                {
                    *ranges = f32x8::from_fn(simd, |lane| {
                        before.as_flattened()[usize::from(shuffle[lane])]
                    })
                    .to_array();
                }
                return;
            }
        }
        // Equal lengths let one check of bounds serve all.
        let len = (robots * sensors).div_ceil(LANES) + 1;
        let (u, v, entries) = (
            &mut self.u[..len],
            &mut self.v[..len],
            &mut self.entries[..len],
        );
        for_each::<N>(
            robots,
            #[inline(always)]
            |r| {
                let body = &bodies[r];
                for (b, aims) in aims.iter().enumerate() {
                    let probe = compass
                        .index
                        .locate(simd, body.at, &aims[body.point as usize]);
                    let at = r * sensors + b * LANES;
                    put(u, at, probe.0);
                    put(v, at, probe.1);
                    put(entries, at, probe.2);
                }
            },
        );
        for_each::<N>(
            len - 1,
            #[inline(always)]
            |chunk| {
                let count = if N > 0 {
                    robots * sensors - chunk * LANES
                } else {
                    LANES
                };
                let found = compass
                    .index
                    .cast(simd, count, &u[chunk], &v[chunk], &entries[chunk]);
                echoes.range[chunk] = found.to_array();
                let live = i32x8::load_array_ref(simd, &echoes.live[chunk]);
                let unknown = (found.bitcast::<i32x8<S>>() & live).simd_lt(0).to_bitmask() as u32;
                if unknown != 0 {
                    let rays = [
                        echoes.x[chunk],
                        echoes.y[chunk],
                        echoes.dx[chunk],
                        echoes.dy[chunk],
                    ];
                    echoes.range[chunk] = cast_slowly(self.world, rays, found.to_array(), unknown);
                }
            },
        );
        if Self::RECALLS {
            for_each::<N>(
                robots,
                #[inline(always)]
                |r| {
                    let (body, chunk) = (&mut bodies[r], r * N / LANES);
                    body.seen |= 1 << body.point;
                    let [this, next] =
                        [chunk, chunk + 1].map(|chunk| load(simd, &echoes.range[chunk]));
                    self.recalled[r][body.point as usize] =
                        slid(this, next, r * N % LANES).to_array();
                },
            );
        }
    }
}

#[cold]
fn cast_slowly(
    world: &World,
    [x, y, dx, dy]: [Lanes; 4],
    mut ranges: Lanes,
    unknown: u32,
) -> Lanes {
    for i in bits(unknown) {
        ranges[i] = world.cast(Vec2::new(x[i], y[i]), Vec2::new(dx[i], dy[i]), f32::MAX);
    }
    ranges
}
