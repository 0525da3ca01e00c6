//! Casting the sensors of a robot that may face any way: each is a fan of rays that reads the nearest hit.

use super::Echoes;
use super::sightings::{Hit, Sightings};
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
    sightings: Sightings,
    spares: Vec<Vista>,
}

impl<'a> Fans<'a> {
    pub fn new(world: &'a World, robots: usize, wanted: &[bool]) -> Self {
        let sheaves: Vec<&Sheaf> = world
            .robot
            .sheaves
            .iter()
            .filter(|sheaf| wanted[sheaf.sensor])
            .collect();
        let (hits, spares) = (
            vec![Hit::default(); sheaves.len()],
            vec![Vista::default(); robots],
        );
        let probes = sheaves
            .iter()
            .map(|sheaf| Probe::new(sheaf.rays.clone(), sheaf.reach))
            .collect();
        Self {
            world,
            rays: world.robot.rays.clone(),
            probes,
            queue: Vista::queue(sheaves.len()),
            sheaves,
            hits,
            sightings: Sightings::new(world.robot.model.radius as f32),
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
        self.rays
            .iter_mut()
            .zip(&robot.rays)
            .for_each(|(ray, &local)| *ray = body.facing.rotate(local));
        let (vista, centre) = world.vistas().around(body.at, &mut self.spares[me]);
        let off_centre = body.at.distance(centre) + robot.sensor_offset;
        for (sheaf, probe) in self.sheaves.iter().zip(&mut self.probes) {
            probe.aim(
                vista,
                body.at + body.facing.rotate(sheaf.offset),
                body.heading + sheaf.bearing,
            );
        }
        vista.search(
            simd,
            &mut self.probes,
            &mut self.queue,
            &self.rays,
            off_centre,
        );
        for ((sheaf, probe), hit) in self.sheaves.iter().zip(&self.probes).zip(&mut self.hits) {
            let (range, ray) = match probe.nearest(simd) {
                Some(nearest) => nearest,
                None => cast_slowly(
                    world,
                    probe.from,
                    &self.rays[sheaf.rays.clone()],
                    sheaf.reach,
                ),
            };
            *hit = Hit {
                from: probe.from,
                range,
                ray,
            };
        }
        if let Some(crowd) = crowd {
            self.sightings
                .shorten(simd, crowd, me, body, &self.sheaves, &mut self.hits);
        }
        let (first, mut previous) = (me * robot.model.sensors.len(), usize::MAX);
        let [x, y, dx, dy, range] = [
            &mut echoes.x,
            &mut echoes.y,
            &mut echoes.dx,
            &mut echoes.dy,
            &mut echoes.range,
        ]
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
}

#[cold]
fn cast_slowly(world: &World, from: Vec2, rays: &[Vec2], reach: f32) -> (f32, usize) {
    rays.iter()
        .enumerate()
        .fold((reach, 0), |nearest, (place, &ray)| {
            let range = world.cast(from, ray, nearest.0);
            if range < nearest.0 {
                (range, place)
            } else {
                nearest
            }
        })
}
