//! From a pose to readings and map points.

use crate::body::Body;
use crate::index::{Crowd, Probe, Ray, Wavefront};
use crate::lanes::{LANES, bits, load, splat};
use crate::noise::{Draw, Noise};
use crate::robot::Bank;
use crate::world::{Compass, World};
use fearless_simd::{f32x8, i32x8, mask32x8, prelude::*};
use glam::Vec2;

/// What one bank of sensors gave.
pub struct Scan<S: Simd> {
    /// Thousandths of the robot's unit.
    pub readings: i32x8<S>,
    /// Where the robot takes each reading to end. Only `valid` ones are recorded.
    pub x: f32x8<S>,
    pub y: f32x8<S>,
    pub valid: mask32x8<S>,
    pub count: usize,
}

/// Casts a team's rays, and turns them into readings. Each stage is a short loop over all robots, so that the
/// processor can overlap one robot's waits with another's work.
pub struct Eyes<'a> {
    world: &'a World,
    compass: Option<&'a Compass>,
    /// For each bank of each robot.
    probes: Vec<Probe>,
    /// The robot's rays, with no reach where they do not matter.
    local: Vec<Ray>,
    rays: Vec<Ray>,
    /// For each bank of each robot, the rays that its readings lie on, ending at what they met.
    echoes: Vec<Ray>,
    scratch: Wavefront,
    noise: &'static Noise,
    noise_floor: f32,
    position_noise: f32,
    drops: bool,
}

impl<'a> Eyes<'a> {
    pub fn new(world: &'a World, compass: Option<&'a Compass>, robots: usize, wanted: &[bool]) -> Self {
        let robot = &world.robot;
        let mut local = if compass.is_some() { Vec::new() } else { robot.rays.clone() };
        for (fan, _) in robot.fans.iter().zip(wanted).filter(|(_, wanted)| !**wanted && compass.is_none()) {
            fan.clone().for_each(|i| local[i / LANES].reach[i % LANES] = 0.0);
        }
        Self {
            probes: vec![Probe::default(); if compass.is_some() { robots * robot.banks.len() } else { 0 }],
            rays: local.clone(),
            echoes: vec![Ray::default(); robots * robot.banks.len()],
            scratch: Wavefront::default(),
            noise: Noise::tables(),
            noise_floor: robot.model.noise_floor as f32,
            position_noise: robot.model.position_noise as f32,
            drops: robot.banks.iter().any(|bank| bank.dropout != [0.0; LANES]),
            world,
            compass,
            local,
        }
    }

    /// Casts the rays of every robot that `looks`, and perhaps of others.
    #[inline(always)]
    pub fn look<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        bodies: &[Body],
        crowd: Option<&Crowd>,
        looks: impl Fn(usize) -> bool,
    ) {
        let banks = self.world.robot.banks.as_slice();
        let Some(compass) = self.compass else {
            for (r, body) in bodies.iter().enumerate().filter(|&(r, _)| looks(r)) {
                simd.vectorize(
                    #[inline(always)]
                    || self.cast_fans(simd, r, body, crowd),
                );
            }
            return;
        };
        let count = if N > 0 { N.div_ceil(LANES) } else { banks.len() };
        let (probes, echoes) = (self.probes.as_mut_slice(), self.echoes.as_mut_slice());
        for (r, body) in bodies.iter().enumerate() {
            for b in 0..count {
                let (aim, echo) = (&compass.aims[body.point * count + b], &mut echoes[r * count + b]);
                compass.index.locate(simd, body.at, aim, &mut probes[r * count + b]);
                (echo.x, echo.y, echo.dx, echo.dy) = ([body.at.x; LANES], [body.at.y; LANES], aim.dx, aim.dy);
            }
        }
        for (probe, echo) in probes.iter().zip(echoes) {
            let ranges = if N > 0 && N < LANES {
                compass.index.cast::<S, N>(simd, probe)
            } else {
                compass.index.cast::<S, LANES>(simd, probe)
            };
            echo.reach = ranges.to_array();
            let unknown = ranges.bitcast::<i32x8<S>>().simd_lt(0).to_bitmask() as u32;
            if unknown != 0 {
                cast_slowly(self.world, echo, unknown);
            }
        }
    }

    #[inline(always)]
    fn cast_fans<S: Simd>(&mut self, simd: S, me: usize, body: &Body, crowd: Option<&Crowd>) {
        let (robot, Vec2 { x: cos, y: sin }) = (&self.world.robot, body.facing);
        for (ray, local) in self.rays.iter_mut().zip(&self.local) {
            let (x, y, dx, dy) =
                (load(simd, &local.x), load(simd, &local.y), load(simd, &local.dx), load(simd, &local.dy));
            (ray.x, ray.y) = ((x * cos - y * sin + body.at.x).to_array(), (x * sin + y * cos + body.at.y).to_array());
            (ray.dx, ray.dy, ray.reach) =
                ((dx * cos - dy * sin).to_array(), (dx * sin + dy * cos).to_array(), local.reach);
        }
        self.world.rays.cast_all(simd, &mut self.rays, &mut self.scratch);
        if let Some(crowd) = crowd {
            meet_bodies(simd, &mut self.rays, crowd, me, body.at, robot.model.radius as f32);
        }
        for (i, (fan, sensor)) in robot.fans.iter().zip(&robot.model.sensors).enumerate() {
            let key = |ray: usize| u64::from(self.rays[ray / LANES].reach[ray % LANES].to_bits()) << 32 | ray as u64;
            let nearest = fan.clone().map(key).min().unwrap_or(0);
            let (range, nearest) = (f32::from_bits((nearest >> 32) as u32), nearest as u32 as usize);
            let (ray, lane) = (&self.rays[nearest / LANES], nearest % LANES);
            let toward =
                if sensor.lidar { Vec2::new(ray.dx[lane], ray.dy[lane]) } else { body.facing.rotate(robot.axes[i]) };
            let (echo, to) = (&mut self.echoes[me * robot.banks.len() + i / LANES], i % LANES);
            (echo.x[to], echo.y[to], echo.dx[to], echo.dy[to], echo.reach[to]) =
                (ray.x[lane], ray.y[lane], toward.x, toward.y, range);
        }
    }

    /// A reading that is lost or out of range reads as the sensor's limit, and is not valid.
    #[inline(always)]
    pub fn scan<S: Simd>(&self, simd: S, index: usize, bank: &Bank, draw: Draw) -> Scan<S> {
        let echo = &self.echoes[index];
        let exact = load(simd, &echo.reach);
        let (min, max) = (load(simd, &bank.min), load(simd, &bank.max));
        let mut met = exact.simd_lt(max);
        if self.drops {
            met &= load(simd, self.noise.uniform(draw, 3)).simd_ge(load(simd, &bank.dropout));
        }
        let error = load(simd, &bank.noise) * load(simd, self.noise.normal(draw, 0));
        let noisy = exact + exact.max(self.noise_floor) * error;
        let range = met.select(noisy.max(min).min(max), max);
        Scan {
            readings: (range * load(simd, &bank.per_unit) + 0.5).to_int::<i32x8<S>>()
                * i32x8::load_array_ref(simd, &bank.thousandths),
            x: load(simd, &echo.x)
                + load(simd, self.noise.normal(draw, 1)) * self.position_noise
                + load(simd, &echo.dx) * range,
            y: load(simd, &echo.y)
                + load(simd, self.noise.normal(draw, 2)) * self.position_noise
                + load(simd, &echo.dy) * range,
            valid: range.simd_lt(max) & noisy.simd_ge(min),
            count: bank.count,
        }
    }
}

/// Shortens rays to the first other robot that they meet.
#[inline(always)]
fn meet_bodies<S: Simd>(simd: S, rays: &mut [Ray], crowd: &Crowd, me: usize, at: Vec2, radius: f32) {
    let (mut low, mut high) = ([splat(simd, at.x), splat(simd, at.y)], [splat(simd, at.x), splat(simd, at.y)]);
    for ray in rays.iter() {
        let reach = load(simd, &ray.reach);
        let end = [load(simd, &ray.x) + load(simd, &ray.dx) * reach, load(simd, &ray.y) + load(simd, &ray.dy) * reach];
        (low, high) = ([low[0].min(end[0]), low[1].min(end[1])], [high[0].max(end[0]), high[1].max(end[1])]);
    }
    let (low, high) =
        (Vec2::new(low[0].reduce_min(), low[1].reduce_min()), Vec2::new(high[0].reduce_max(), high[1].reduce_max()));
    crowd.each_in_box(
        me,
        low - radius,
        high + radius,
        #[inline(always)]
        |other| {
            for ray in rays.iter_mut() {
                let (x, y) = (splat(simd, other.x) - load(simd, &ray.x), splat(simd, other.y) - load(simd, &ray.y));
                let (dx, dy, reach) = (load(simd, &ray.dx), load(simd, &ray.dy), load(simd, &ray.reach));
                let (along, across) = (x * dx + y * dy, y * dx - x * dy);
                let depth = splat(simd, radius * radius) - across * across;
                let distance = (along - depth.max(0.0).sqrt()).max(0.0);
                ray.reach = (depth.simd_ge(0.0) & along.simd_gt(0.0)).select(distance.min(reach), reach).to_array();
            }
        },
    );
}

#[cold]
fn cast_slowly(world: &World, rays: &mut Ray, unknown: u32) {
    for i in bits(unknown) {
        rays.reach[i] = world.cast(Vec2::new(rays.x[i], rays.y[i]), Vec2::new(rays.dx[i], rays.dy[i]), f32::MAX);
    }
}
