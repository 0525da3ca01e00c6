//! Finds where one robot's ray packets meet the bodies of the others.
//!
//! Whether a body lies in a given packet is a matter of chance, so a branch on it would often be
//! mispredicted. So there are two loops without such branches. The first lists the bodies that
//! might lie in each packet, and the second meets each of those with the packet's rays.

use crate::robot::{Body, RayPacket};
use crate::simd::{load, splat};
use crate::spatial::{BroadPhase, Neighbours};
use fearless_simd::prelude::*;
use glam::Vec2;
use std::hint::select_unpredictable;

/// The nearest thing that one packet has met so far.
#[derive(Clone, Copy, Default)]
pub struct PacketHit {
    pub from: Vec2,
    pub range: f32,
    /// The place in the packet of the ray that met it.
    pub ray: usize,
}

/// Those of eight neighbouring slots of the broad phase whose bodies may lie in one packet.
#[derive(Clone, Copy, Default)]
struct Candidates {
    packet: u32,
    first_slot: u32,
    mask: u32,
}

pub struct Teammates {
    /// Every robot's.
    radius: f32,
    /// Scratch space. Only the first `count` entries are in use.
    candidates: Vec<Candidates>,
    count: usize,
}

impl Teammates {
    pub fn new(radius: f32) -> Self {
        Self {
            radius,
            candidates: Vec::new(),
            count: 0,
        }
    }

    /// Shortens each of one robot's hits that another's body comes before.
    #[inline(always)]
    pub fn shorten<S: Simd>(
        &mut self,
        simd: S,
        bodies: &BroadPhase,
        robot: usize,
        body: &Body,
        packets: &[RayPacket],
        hits: &mut [PacketHit],
    ) {
        let [low, high] = if bodies.is_small() {
            self.loose_bounds(body, hits)
        } else {
            tight_bounds(body, packets, hits)
        };
        self.count = 0;
        bodies.each_in_box(
            simd,
            robot,
            low,
            high,
            #[inline(always)]
            |near| self.list(&near, body.facing, packets, hits),
        );

        // An entry stays at the head of the list until its mask is empty.
        let mut next = 0;
        while next < self.count {
            let candidates = &mut self.candidates[next];
            let packet = candidates.packet as usize;
            let centre = bodies
                .centre_in((candidates.first_slot + candidates.mask.trailing_zeros()) as usize);
            candidates.mask &= candidates.mask - 1;
            next += usize::from(candidates.mask == 0);
            self.meet(
                simd,
                centre,
                body.facing,
                &packets[packet],
                &mut hits[packet],
            );
        }
    }

    /// A box round all the rays. In a small team, a tight one would cost more than it saves.
    #[inline(always)]
    fn loose_bounds(&self, body: &Body, hits: &[PacketHit]) -> [Vec2; 2] {
        let farthest = hits.iter().fold(
            0.0,
            |most, hit| if hit.range > most { hit.range } else { most },
        );
        let reach = farthest + self.radius;
        [body.position - reach, body.position + reach]
    }

    /// Lists those of eight bodies that are near enough to each packet's wedge.
    #[inline(always)]
    fn list<S: Simd>(
        &mut self,
        near: &Neighbours<S>,
        facing: Vec2,
        packets: &[RayPacket],
        hits: &[PacketHit],
    ) {
        let mut count = self.count;
        if self.candidates.len() < count + packets.len() {
            self.candidates
                .resize(count + packets.len(), Candidates::default());
        }
        for (number, (packet, hit)) in (0..).zip(packets.iter().zip(hits)) {
            let axis = facing.rotate(packet.axis);
            let x = near.x - hit.from.x;
            let y = near.y - hit.from.y;
            let along = x * axis.x + y * axis.y;
            let across = y * axis.x - x * axis.y;
            let is_before_hit = along.simd_lt(hit.range + self.radius);
            let is_near_wedge = across
                .abs()
                .simd_lt(along * packet.half_angle_tangent + 2.0 * self.radius);

            // The entry is always written, and is kept only if it has a body.
            let mask = (is_before_hit & is_near_wedge).to_bitmask() as u32 & near.mask;
            self.candidates[count] = Candidates {
                packet: number,
                first_slot: near.first_slot as u32,
                mask,
            };
            count += usize::from(mask != 0);
        }
        self.count = count;
    }

    /// Meets all of a packet's rays with the body at `centre`.
    #[inline(always)]
    fn meet<S: Simd>(
        &self,
        simd: S,
        centre: Vec2,
        facing: Vec2,
        packet: &RayPacket,
        hit: &mut PacketHit,
    ) {
        let ahead = load(simd, &packet.rays_x);
        let left = load(simd, &packet.rays_y);
        let dx = ahead * facing.x - left * facing.y;
        let dy = ahead * facing.y + left * facing.x;

        let to_centre = centre - hit.from;
        let along = dx * to_centre.x + dy * to_centre.y;
        let across = dx * to_centre.y - dy * to_centre.x;
        let half_chord_squared = splat(simd, self.radius * self.radius) - across * across;
        let meets = along.simd_gt(0.0) & half_chord_squared.simd_ge(0.0);
        let distances = meets.select(
            (along - half_chord_squared.max(0.0).sqrt()).max(0.0),
            splat(simd, f32::MAX),
        );

        let least = distances.reduce_min();
        let ray = distances.simd_eq(least).to_bitmask().trailing_zeros() as usize;
        hit.ray = select_unpredictable(least < hit.range, ray, hit.ray);
        hit.range = if least < hit.range { least } else { hit.range };
    }
}

/// The box round every packet's wedge, as far as its hit.
#[inline(always)]
fn tight_bounds(body: &Body, packets: &[RayPacket], hits: &[PacketHit]) -> [Vec2; 2] {
    let mut low = Vec2::MAX;
    let mut high = Vec2::MIN;
    for (packet, hit) in packets.iter().zip(hits) {
        let way = body.facing.rotate(packet.axis) * hit.range;
        let end = hit.from + way;
        let spread = way.perp().abs() * packet.half_angle_tangent;
        low = low.min(hit.from).min(end - spread);
        high = high.max(hit.from).max(end + spread);
    }
    [low, high]
}
