//! Where a robot's sheaves meet the bodies of others.

use crate::body::Body;
use crate::index::Crowd;
use crate::lanes::{load, splat};
use crate::robot::Sheaf;
use fearless_simd::prelude::*;
use glam::Vec2;
use std::hint::select_unpredictable;

/// What one sheaf has met so far.
#[derive(Clone, Copy, Default)]
pub struct Hit {
    pub from: Vec2,
    pub range: f32,
    /// A place in its sheaf.
    pub ray: usize,
}

/// Some of eight slots of the crowd, whose bodies may lie in one sheaf.
#[derive(Clone, Copy, Default)]
struct Sighting {
    sheaf: u32,
    first: u32,
    mask: u32,
}

/// Bodies are first listed and then met, with no branch in either loop, since a body is in any one sheaf by chance.
pub struct Sightings {
    radius: f32,
    list: Vec<Sighting>,
}

impl Sightings {
    pub fn new(radius: f32) -> Self {
        Self {
            radius,
            list: Vec::new(),
        }
    }

    /// Shortens the hits of robot `me` that another's body comes before.
    #[inline(always)]
    pub fn shorten<S: Simd>(
        &mut self,
        simd: S,
        crowd: &Crowd,
        me: usize,
        &Body {
            at: centre, facing, ..
        }: &Body,
        sheaves: &[&Sheaf],
        hits: &mut [Hit],
    ) {
        let (radius, mut low, mut high, mut count) = (self.radius, Vec2::MAX, Vec2::MIN, 0);
        if crowd.is_few() {
            // A tight box would cost more than it saves.
            let farthest = hits.iter().fold(
                0.0,
                |most, hit| if hit.range > most { hit.range } else { most },
            );
            (low, high) = (centre - (farthest + radius), centre + (farthest + radius));
        } else {
            for (sheaf, hit) in sheaves.iter().zip(&*hits) {
                let way = facing.rotate(sheaf.axis) * hit.range;
                let (end, spread) = (hit.from + way, way.perp().abs() * sheaf.splay);
                (low, high) = (
                    low.min(hit.from).min(end - spread),
                    high.max(hit.from).max(end + spread),
                );
            }
        }
        crowd.each_in_box(
            simd,
            me,
            low,
            high,
            #[inline(always)]
            |near| {
                if self.list.len() < count + sheaves.len() {
                    self.list.resize(count + sheaves.len(), Sighting::default());
                }
                for (place, (sheaf, hit)) in (0..).zip(sheaves.iter().zip(&*hits)) {
                    let (axis, x, y) = (
                        facing.rotate(sheaf.axis),
                        near.x - hit.from.x,
                        near.y - hit.from.y,
                    );
                    let (along, across) = (x * axis.x + y * axis.y, y * axis.x - x * axis.y);
                    let within = along.simd_lt(hit.range + radius)
                        & across.abs().simd_lt(along * sheaf.splay + 2.0 * radius);
                    let mask = within.to_bitmask() as u32 & near.mask;
                    self.list[count] = Sighting {
                        sheaf: place,
                        first: near.first as u32,
                        mask,
                    };
                    count += usize::from(mask != 0);
                }
            },
        );
        let mut next = 0;
        while next < count {
            let sighting = &mut self.list[next];
            let (sheaf, hit) = (
                sheaves[sighting.sheaf as usize],
                &mut hits[sighting.sheaf as usize],
            );
            let to =
                crowd.centre((sighting.first + sighting.mask.trailing_zeros()) as usize) - hit.from;
            sighting.mask &= sighting.mask - 1;
            next += usize::from(sighting.mask == 0);
            let (x, y) = (load(simd, &sheaf.lanes[0]), load(simd, &sheaf.lanes[1]));
            let (x, y) = (x * facing.x - y * facing.y, x * facing.y + y * facing.x);
            let (along, across) = (x * to.x + y * to.y, x * to.y - y * to.x);
            let depth = splat(simd, radius * radius) - across * across;
            let distances = (along.simd_gt(0.0) & depth.simd_ge(0.0)).select(
                (along - depth.max(0.0).sqrt()).max(0.0),
                splat(simd, f32::MAX),
            );
            let least = distances.reduce_min();
            let ray = distances.simd_eq(least).to_bitmask().trailing_zeros() as usize;
            hit.ray = select_unpredictable(least < hit.range, ray, hit.ray);
            hit.range = if least < hit.range { least } else { hit.range };
        }
    }
}
