//! Casting the sensors of a robot that may face any way: each is a fan of rays that reads the nearest hit.

use super::Echoes;
use crate::body::Body;
use crate::index::{Crowd, Probe, Vista};
use crate::robot::Sheaf;
use crate::world::World;
use fearless_simd::Simd;
use glam::Vec2;

pub struct Fans<'a> {
    world: &'a World,
    /// Those of the sensors that matter.
    sheaves: Vec<&'a Sheaf>,
    /// For the robot that is casting: its rays as they lie in the world, and what each sheaf met.
    rays: Vec<Vec2>,
    probes: Vec<Probe>,
    queue: Vec<usize>,
    hits: Vec<Hit>,
    spares: Vec<Vista>,
}

#[derive(Clone, Copy, Default)]
struct Hit {
    from: Vec2,
    axis: Vec2,
    range: f32,
    /// A place in its sheaf.
    ray: usize,
}

impl<'a> Fans<'a> {
    pub fn new(world: &'a World, robots: usize, wanted: &[bool]) -> Self {
        let sheaves: Vec<&Sheaf> = world.robot.sheaves.iter().filter(|sheaf| wanted[sheaf.sensor]).collect();
        let (hits, spares) = (vec![Hit::default(); sheaves.len()], vec![Vista::default(); robots]);
        let probes = sheaves.iter().map(|sheaf| Probe::new(sheaf.rays.clone(), sheaf.reach)).collect();
        Self {
            world,
            rays: world.robot.rays.clone(),
            probes,
            queue: Vista::queue(sheaves.len()),
            sheaves,
            hits,
            spares,
        }
    }

    #[inline(always)]
    pub fn cast<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        me: usize,
        body: &Body,
        crowd: Option<&Crowd>,
        echoes: &mut Echoes<N>,
    ) {
        let (world, robot) = (self.world, &*self.world.robot);
        self.rays.iter_mut().zip(&robot.rays).for_each(|(ray, &local)| *ray = body.facing.rotate(local));
        let (vista, centre) = world.vistas().around(body.at, &mut self.spares[me]);
        let (off_centre, mut farthest) = (body.at.distance(centre) + robot.sensor_offset, 0.0);
        for (sheaf, probe) in self.sheaves.iter().zip(&mut self.probes) {
            probe.aim(vista, body.at + body.facing.rotate(sheaf.offset), body.heading + sheaf.bearing);
        }
        vista.search(simd, &mut self.probes, &mut self.queue, &self.rays, off_centre);
        for ((sheaf, probe), hit) in self.sheaves.iter().zip(&self.probes).zip(&mut self.hits) {
            let (range, ray) = match probe.nearest(simd) {
                Some(nearest) => nearest,
                None => cast_slowly(world, probe.from, &self.rays[sheaf.rays.clone()], sheaf.reach),
            };
            *hit = Hit { from: probe.from, axis: body.facing.rotate(sheaf.axis), range, ray };
            farthest = if range > farthest { range } else { farthest };
        }
        if let Some(crowd) = crowd {
            let (radius, reach) = (robot.model.radius as f32, farthest + robot.sensor_offset);
            crowd.each_in_box(
                me,
                body.at - reach,
                body.at + reach,
                #[inline(always)]
                |other| self.meet_body(other, radius),
            );
        }
        let (first, mut previous) = (me * robot.model.sensors.len(), usize::MAX);
        let [x, y, dx, dy, range] = [&mut echoes.x, &mut echoes.y, &mut echoes.dx, &mut echoes.dy, &mut echoes.range]
            .map(|row| &mut row.as_flattened_mut()[first..][..robot.model.sensors.len()]);
        for (sheaf, hit) in self.sheaves.iter().zip(&self.hits) {
            let i = sheaf.sensor;
            if i != previous || hit.range < range[i] {
                let toward = match sheaf.cone_axis {
                    Some(axis) => body.facing.rotate(axis),
                    None => self.rays[sheaf.rays.start + hit.ray],
                };
                (x[i], y[i], range[i]) = (hit.from.x, hit.from.y, hit.range);
                (dx[i], dy[i]) = (toward.x, toward.y);
            }
            previous = i;
        }
    }

    /// Shortens the hits that another robot's body comes before.
    #[inline(always)]
    fn meet_body(&mut self, other: Vec2, radius: f32) {
        for (sheaf, hit) in self.sheaves.iter().zip(&mut self.hits) {
            let to = other - hit.from;
            let along = hit.axis.dot(to);
            if (along < hit.range + radius) & (hit.axis.perp_dot(to).abs() < along * sheaf.splay + 2.0 * radius) {
                for (place, ray) in self.rays[sheaf.rays.clone()].iter().enumerate() {
                    let (along, across) = (ray.dot(to), ray.perp_dot(to));
                    // NaN where the ray misses.
                    let distance = along - (radius * radius - across * across).sqrt();
                    if (along > 0.0) & (distance < hit.range) {
                        (hit.range, hit.ray) = (distance.max(0.0), place);
                    }
                }
            }
        }
    }
}

#[cold]
fn cast_slowly(world: &World, from: Vec2, rays: &[Vec2], reach: f32) -> (f32, usize) {
    rays.iter().enumerate().fold((reach, 0), |nearest, (place, &ray)| {
        let range = world.cast(from, ray, nearest.0);
        if range < nearest.0 { (range, place) } else { nearest }
    })
}
