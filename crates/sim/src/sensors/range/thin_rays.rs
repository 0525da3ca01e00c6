//! Casts the sensors of robots on discrete headings, where each sensor is one thin ray.
//!
//! Each stage is a short loop over the whole team, so that the processor can overlap one robot's
//! waits for memory with another's work.
//!
//! A robot that has not moved often needs no new ray. There are two ways of reusing ranges:
//! - Ito's team keeps each robot's ranges at every heading that it has had since it last moved.
//! - A lone robot whose sensors go all round only shuffles its latest ranges when it turns.

use super::RayHits;
use crate::robot::Body;
use crate::simd::{
    LANES, Lanes, SensorLanes, TeamShape, TeamVec, for_each, load, pack, set_lanes, slide,
    store_unaligned,
};
use crate::spatial::HEADINGS;
use crate::world::{DiscreteHeadings, World};
use fearless_simd::{f32x8, i32x8, prelude::*};
use glam::Vec2;

pub struct ThinRays<T> {
    /// Where each ray starts in the index. See [`HeadingIndex`](crate::spatial::HeadingIndex).
    u: SensorLanes<f32, T>,
    v: SensorLanes<f32, T>,
    entries: SensorLanes<u32, T>,
    /// Each robot's ranges at each heading. `headings_cast` in its body's cache has a bit for each
    /// heading whose ranges are still true. Only a fixed shape uses this, and stores it inline.
    kept: TeamVec<[Lanes; HEADINGS], T>,
}

impl<T: TeamShape> ThinRays<T> {
    /// Keeping ranges spares a step only if the whole team stays put, which only a small team does.
    const KEEPS_RANGES: bool = T::IS_FIXED && T::SENSORS <= LANES;

    pub fn new(chunks: usize) -> Self {
        Self {
            u: SensorLanes::new([0.0; LANES], chunks),
            v: SensorLanes::new([0.0; LANES], chunks),
            entries: SensorLanes::new([0; LANES], chunks),
            kept: TeamVec::new([[0.0; LANES]; HEADINGS], 0),
        }
    }

    #[inline(always)]
    pub fn cast<S: Simd>(
        &mut self,
        simd: S,
        world: &World,
        bodies: &mut [Body],
        sensors: usize,
        hits: &mut RayHits<T>,
    ) {
        let tables = world
            .discrete_headings
            .as_ref()
            .expect("the episode is on discrete headings");
        let robots = bodies.len();
        let aims = &tables.aims[..sensors.div_ceil(LANES)];
        pack(
            simd,
            [&mut hits.x, &mut hits.y, &mut hits.dx, &mut hits.dy],
            robots,
            sensors,
            |robot, bank| {
                let body = &bodies[robot];
                let aim = &aims[bank][body.heading_number as usize];
                [
                    [body.position.x; LANES],
                    [body.position.y; LANES],
                    aim.dx,
                    aim.dy,
                ]
            },
        );

        if Self::KEEPS_RANGES {
            let has_kept = |body: &Body| body.at_this_position.headings_cast >> body.heading_number;
            if bodies.iter().fold(1, |all, body| all & has_kept(body)) != 0 {
                let kept =
                    |robot: usize, _| [self.kept[robot][bodies[robot].heading_number as usize]];
                return pack(simd, [&mut hits.range], robots, sensors, kept);
            }
        } else if let [body] = bodies
            && shuffle_after_turn(simd, tables, body, &mut hits.range[..aims.len()])
        {
            return;
        }

        self.cast_afresh(simd, world, tables, bodies, sensors, hits);
        if Self::KEEPS_RANGES {
            self.keep(simd, bodies, hits);
        }
    }

    #[inline(always)]
    fn cast_afresh<S: Simd>(
        &mut self,
        simd: S,
        world: &World,
        tables: &DiscreteHeadings,
        bodies: &[Body],
        sensors: usize,
        hits: &mut RayHits<T>,
    ) {
        let team_sensors = bodies.len() * sensors;
        let chunks = team_sensors.div_ceil(LANES);
        let aims = &tables.aims[..sensors.div_ceil(LANES)];
        // Equal lengths let one check of bounds serve all three.
        let u = &mut self.u[..=chunks];
        let v = &mut self.v[..=chunks];
        let entries = &mut self.entries[..=chunks];

        for_each::<T>(
            bodies.len(),
            #[inline(always)]
            |robot| {
                let body = &bodies[robot];
                for (bank, aims) in aims.iter().enumerate() {
                    let rays = tables.index.locate(
                        simd,
                        body.position,
                        &aims[body.heading_number as usize],
                    );
                    let first_sensor = robot * sensors + bank * LANES;
                    store_unaligned(u, first_sensor, rays.u);
                    store_unaligned(v, first_sensor, rays.v);
                    store_unaligned(entries, first_sensor, rays.entries);
                }
            },
        );

        for_each::<T>(
            chunks,
            #[inline(always)]
            |chunk| {
                // Leaving out spare lanes gains only where their count is a constant.
                let count = if T::IS_FIXED {
                    team_sensors - chunk * LANES
                } else {
                    LANES
                };
                let ranges = tables
                    .index
                    .cast(simd, count, &u[chunk], &v[chunk], &entries[chunk]);
                hits.range[chunk] = ranges.to_array();

                // The index gives a missed ray a negative range, and a live sensor is marked -1. So
                // the sign bit of their AND picks the misses that matter.
                let is_live = i32x8::load_array_ref(simd, &hits.is_live[chunk]);
                let missed = (ranges.bitcast::<i32x8<S>>() & is_live)
                    .simd_lt(0)
                    .to_bitmask() as u32;
                if missed != 0 {
                    let rays = [hits.x[chunk], hits.y[chunk], hits.dx[chunk], hits.dy[chunk]];
                    hits.range[chunk] = cast_through_grid(world, rays, ranges.to_array(), missed);
                }
            },
        );
    }

    #[inline(always)]
    fn keep<S: Simd>(&mut self, simd: S, bodies: &mut [Body], hits: &RayHits<T>) {
        for_each::<T>(
            bodies.len(),
            #[inline(always)]
            |robot| {
                let body = &mut bodies[robot];
                body.at_this_position.headings_cast |= 1 << body.heading_number;

                // The robot's sensors may straddle two chunks.
                let first_sensor = robot * T::SENSORS;
                let this = load(simd, &hits.range[first_sensor / LANES]);
                let next = load(simd, &hits.range[first_sensor / LANES + 1]);
                self.kept[robot][body.heading_number as usize] =
                    slide(this, next, first_sensor % LANES).to_array();
            },
        );
    }
}

/// If a lone robot has only turned, and sees along the same rays with other sensors, moves its
/// ranges to those sensors. Says whether it could.
#[inline(always)]
fn shuffle_after_turn<S: Simd>(
    simd: S,
    tables: &DiscreteHeadings,
    body: &mut Body,
    ranges: &mut [Lanes],
) -> bool {
    let headings_cast = std::mem::replace(
        &mut body.at_this_position.headings_cast,
        1 << body.heading_number,
    );
    let earlier_heading = headings_cast.trailing_zeros() as usize;
    if earlier_heading >= HEADINGS {
        return false;
    }
    let turn = (HEADINGS + body.heading_number as usize - earlier_heading) % HEADINGS;
    let Some(shuffle) = &tables.shuffles[turn] else {
        return false;
    };

    let mut before = [[0.0; LANES]; HEADINGS / LANES];
    before[..ranges.len()].copy_from_slice(ranges);
    let (shuffles, _) = shuffle.as_chunks::<LANES>();
    for (chunk, shuffle) in ranges.iter_mut().zip(shuffles) {
        *chunk = f32x8::from_fn(simd, |lane| {
            before.as_flattened()[usize::from(shuffle[lane])]
        })
        .to_array();
    }
    true
}

/// Casts the rays in the lanes of `missed` through the general index.
#[cold]
fn cast_through_grid(
    world: &World,
    [x, y, dx, dy]: [Lanes; 4],
    mut ranges: Lanes,
    missed: u32,
) -> Lanes {
    for lane in set_lanes(missed) {
        ranges[lane] = world.cast(
            Vec2::new(x[lane], y[lane]),
            Vec2::new(dx[lane], dy[lane]),
            f32::MAX,
        );
    }
    ranges
}
