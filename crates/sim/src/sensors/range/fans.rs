//! Casts the sensors of a robot that may face any way. Each is a fan that reads its nearest hit.

use super::RayHits;
use super::teammates::{PacketHit, Teammates};
use crate::robot::{Body, RayPacket, Robot};
use crate::sensors::Moment;
use crate::simd::TeamShape;
use crate::spatial::{BETWEEN_RAYS, PacketCursor, PacketQueue, VisibleSet};
use crate::world::World;
use fearless_simd::Simd;
use glam::Vec2;
use std::hint::select_unpredictable;

pub struct Fans {
    /// The packets of the sensors that are wanted. A sensor's packets are neighbours.
    packets: Vec<RayPacket>,
    /// Each robot's own visible set, for when the world keeps no more.
    spare_sets: Vec<VisibleSet>,

    // Scratch space for the robot that is casting.
    /// All its rays, as they lie in the world.
    rays: Vec<Vec2>,
    cursors: Vec<PacketCursor>,
    queue: PacketQueue,
    packet_hits: Vec<PacketHit>,
    teammates: Teammates,
}

impl Fans {
    pub fn new(robot: &Robot, robots: usize, wanted: &[bool]) -> Self {
        let packets: Vec<RayPacket> = robot
            .packets
            .iter()
            .filter(|packet| wanted[packet.sensor])
            .cloned()
            .collect();
        Self {
            spare_sets: vec![VisibleSet::default(); robots],
            rays: robot.rays.clone(),
            cursors: packets
                .iter()
                .map(|packet| PacketCursor::new(packet.rays.clone(), packet.reach, packet.is_wedge))
                .collect(),
            queue: PacketQueue::new(packets.len()),
            packet_hits: vec![PacketHit::default(); packets.len()],
            teammates: Teammates::new(robot.model.radius as f32),
            packets,
        }
    }

    /// Casts one robot's sensors.
    #[inline(always)]
    pub fn cast<S: Simd, T: TeamShape>(
        &mut self,
        simd: S,
        moment: Moment,
        robot: usize,
        body: &Body,
        hits: &mut RayHits<T>,
    ) {
        self.meet_walls(simd, moment.world, robot, body);
        if let Some(bodies) = moment.teammates {
            self.teammates.shorten(
                simd,
                bodies,
                robot,
                body,
                &self.packets,
                &mut self.packet_hits,
            );
        }
        self.keep_nearest(
            simd,
            moment.world.robot.model.sensors.len(),
            robot,
            body,
            hits,
        );
    }

    #[inline(always)]
    fn meet_walls<S: Simd>(&mut self, simd: S, world: &World, robot: usize, body: &Body) {
        for (ray, &in_own_frame) in self.rays.iter_mut().zip(&world.robot.rays) {
            *ray = body.facing.rotate(in_own_frame);
        }
        let (set, centre) = world
            .visible_sets()
            .around(body.position, &mut self.spare_sets[robot]);
        for (packet, cursor) in self.packets.iter().zip(&mut self.cursors) {
            cursor.aim(
                set,
                body.position + body.facing.rotate(packet.offset),
                body.heading + packet.bearing,
            );
        }

        let off_centre = body.position.distance(centre) + world.robot.sensor_offset;
        self.queue
            .search(simd, set, &mut self.cursors, &self.rays, off_centre);

        for ((packet, cursor), hit) in self
            .packets
            .iter()
            .zip(&self.cursors)
            .zip(&mut self.packet_hits)
        {
            let (range, ray) = match cursor.shortest(simd) {
                Some(shortest) => shortest,
                None => cast_through_grid(
                    world,
                    cursor.from,
                    &self.rays[packet.rays.clone()],
                    packet.reach,
                ),
            };
            *hit = PacketHit {
                from: cursor.from,
                range,
                ray,
            };
        }
    }

    /// Gives each sensor the nearest hit of its packets.
    #[inline(always)]
    fn keep_nearest<S: Simd, T: TeamShape>(
        &self,
        simd: S,
        sensors: usize,
        robot: usize,
        body: &Body,
        hits: &mut RayHits<T>,
    ) {
        let [x, y, dx, dy, range] = [
            &mut hits.x,
            &mut hits.y,
            &mut hits.dx,
            &mut hits.dy,
            &mut hits.range,
        ]
        .map(|lanes| &mut lanes.as_flattened_mut()[robot * sensors..][..sensors]);
        let mut previous_sensor = usize::MAX;
        for ((packet, hit), cursor) in self
            .packets
            .iter()
            .zip(&self.packet_hits)
            .zip(&self.cursors)
        {
            let sensor = packet.sensor;
            if sensor != previous_sensor || hit.range < range[sensor] {
                let toward = match packet.cone_axis {
                    Some(axis) => body.facing.rotate(axis),
                    None if packet.is_wedge => {
                        // Both are worked out, since which one is wanted cannot be predicted.
                        let on_ray = self.rays[packet.rays.start + hit.ray % BETWEEN_RAYS];
                        let between = cursor.way_between_rays(simd) / hit.range;
                        select_unpredictable(hit.ray == BETWEEN_RAYS, between, on_ray)
                    }
                    None => self.rays[packet.rays.start + hit.ray],
                };
                x[sensor] = hit.from.x;
                y[sensor] = hit.from.y;
                dx[sensor] = toward.x;
                dy[sensor] = toward.y;
                range[sensor] = hit.range;
            }
            previous_sensor = sensor;
        }
    }
}

/// The length and the place of the shortest of some rays, by the general index.
#[cold]
fn cast_through_grid(world: &World, from: Vec2, rays: &[Vec2], reach: f32) -> (f32, usize) {
    let mut shortest = reach;
    let mut shortest_ray = 0;
    for (place, &ray) in rays.iter().enumerate() {
        let range = world.cast(from, ray, shortest);
        if range < shortest {
            shortest = range;
            shortest_ray = place;
        }
    }
    (shortest, shortest_ray)
}
