//! Casting the sensors of robots on the compass: each is one thin ray. Each stage is a short loop over the whole team,
//! so that the processor can overlap one robot's waits with another's work.

use super::Echoes;
use super::recall::Recall;
use crate::body::Body;
use crate::index::POINTS;
use crate::lanes::{LANES, Lanes, bits, put};
use crate::row::{Row, for_each};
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
    /// Where a lone robot last looked from, and its heading then.
    latest: (Vec2, usize),
    recall: Option<Recall<N>>,
}

impl<'a, const N: usize> Beams<'a, N> {
    pub fn new(world: &'a World, compass: &'a Compass, robots: usize, chunks: usize) -> Self {
        let (u, v, entries) =
            (Row::new([0.0; LANES], chunks), Row::new([0.0; LANES], chunks), Row::new([0; LANES], chunks));
        Self {
            world,
            compass,
            u,
            v,
            entries,
            latest: (Vec2::NAN, 0),
            recall: (1..=LANES).contains(&N).then(|| Recall::new(robots)),
        }
    }

    #[inline(always)]
    pub fn cast<S: Simd>(&mut self, simd: S, bodies: &[Body], sensors: usize, echoes: &mut Echoes<N>) {
        let (compass, banks, row) = (self.compass, sensors.div_ceil(LANES), bodies.len() * sensors);
        // Equal lengths let one check of bounds serve all.
        let len = row.div_ceil(LANES) + 1;
        let (u, v, entries) = (&mut self.u[..len], &mut self.v[..len], &mut self.entries[..len]);
        let (x, y, dx, dy) = (&mut echoes.x[..len], &mut echoes.y[..len], &mut echoes.dx[..len], &mut echoes.dy[..len]);
        let (ranges, live) = (&mut echoes.range[..len], &echoes.live[..len]);
        if let [body] = bodies {
            let (at, point) = std::mem::replace(&mut self.latest, (body.at, body.point));
            if at == body.at
                && let Some(shuffle) = &compass.shuffles[(POINTS + body.point - point) % POINTS]
            {
                // It has only turned, and so sees along the same rays with other sensors.
                let mut before = [[0.0; LANES]; POINTS / LANES];
                before[..banks].copy_from_slice(&ranges[..banks]);
                for (b, aim) in compass.aims[body.point * banks..][..banks].iter().enumerate() {
                    let taken =
                        f32x8::from_fn(simd, |lane| before.as_flattened()[usize::from(shuffle[b * LANES + lane])]);
                    (ranges[b], dx[b], dy[b]) = (taken.to_array(), aim.dx, aim.dy);
                }
                return;
            }
        }
        let mut recall = self.recall.as_mut().filter(|_| (1..=LANES).contains(&N));
        recall = recall.and_then(|recall| recall.has_stayed(bodies).then_some(recall));
        if recall.as_ref().is_some_and(|recall| recall.fill(bodies, ranges)) {
            return for_each::<N>(
                bodies.len(),
                #[inline(always)]
                |r| {
                    put(dx, r * sensors, compass.aims[bodies[r].point].dx);
                    put(dy, r * sensors, compass.aims[bodies[r].point].dy);
                },
            );
        }
        for_each::<N>(
            bodies.len(),
            #[inline(always)]
            |r| {
                let body = &bodies[r];
                for (b, aim) in compass.aims[body.point * banks..][..banks].iter().enumerate() {
                    let (at, probe) = (r * sensors + b * LANES, compass.index.locate(simd, body.at, aim));
                    put(u, at, probe.0);
                    put(v, at, probe.1);
                    put(entries, at, probe.2);
                    put(x, at, [body.at.x; LANES]);
                    put(y, at, [body.at.y; LANES]);
                    put(dx, at, aim.dx);
                    put(dy, at, aim.dy);
                }
            },
        );
        for_each::<N>(
            len - 1,
            #[inline(always)]
            |chunk| {
                let count = if N > 0 { row - chunk * LANES } else { LANES };
                let found = compass.index.cast(simd, count, &u[chunk], &v[chunk], &entries[chunk]);
                ranges[chunk] = found.to_array();
                let unknown = (found.bitcast::<i32x8<S>>() & i32x8::load_array_ref(simd, &live[chunk]))
                    .simd_lt(0)
                    .to_bitmask() as u32;
                if unknown != 0 {
                    cast_slowly(
                        self.world,
                        [&x[chunk], &y[chunk], &dx[chunk], &dy[chunk]],
                        &mut ranges[chunk],
                        unknown,
                    );
                }
            },
        );
        if let Some(recall) = recall {
            recall.keep(bodies, ranges);
        }
    }
}

#[cold]
fn cast_slowly(world: &World, [x, y, dx, dy]: [&Lanes; 4], ranges: &mut Lanes, unknown: u32) {
    for i in bits(unknown) {
        ranges[i] = world.cast(Vec2::new(x[i], y[i]), Vec2::new(dx[i], dy[i]), f32::MAX);
    }
}
