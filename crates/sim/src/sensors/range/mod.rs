//! Range sensors: from poses to readings and map points.
//!
//! It takes two stages. A caster finds the exact ray that each sensor's reading lies on.
//! [`RangeSensors::scan`] then adds limits and noise, for eight sensors at a time.

mod fans;
mod teammates;
mod thin_rays;

use super::Moment;
use crate::noise::{Draw, Noise, Purpose};
use crate::robot::{Body, SensorBank};
use crate::simd::{LANES, SensorLanes, TeamShape, load};
use crate::world::World;
use fans::Fans;
use fearless_simd::{f32x8, i32x8, mask32x8, prelude::*};
use thin_rays::ThinRays;

/// What eight of a team's sensors gave in one step.
pub struct Scan<S: Simd> {
    /// Thousandths of the robot's unit.
    pub readings: i32x8<S>,
    /// Where each sensor is.
    pub from_x: f32x8<S>,
    pub from_y: f32x8<S>,
    /// The map point: where the robot takes each reading to end.
    pub x: f32x8<S>,
    pub y: f32x8<S>,
    /// Whether each reading met something within the sensor's limits.
    pub valid: mask32x8<S>,
    /// The place of the first among the team's sensors.
    pub first_sensor: usize,
}

/// For each of a team's sensors, the exact ray that its reading lies on.
///
/// Each list has a spare chunk, so that eight values can be written from any sensor.
struct RayHits<T> {
    /// Where the ray starts.
    x: SensorLanes<f32, T>,
    y: SensorLanes<f32, T>,
    /// Its direction.
    dx: SensorLanes<f32, T>,
    dy: SensorLanes<f32, T>,
    /// The distance to what it met.
    range: SensorLanes<f32, T>,
    /// -1 for a sensor of a robot that is still running, and otherwise 0.
    is_live: SensorLanes<i32, T>,
}

pub struct RangeSensors<T> {
    /// The caster for any robot. It is absent while `thin_rays` can serve.
    fans: Option<Fans>,
    thin_rays: ThinRays<T>,
    hits: RayHits<T>,
    /// Each robot's count.
    sensors: usize,
    noise: &'static Noise,
    noise_floor: f32,
    position_noise: f32,
    has_range_noise: bool,
    has_dropouts: bool,
    has_blind_zones: bool,
    has_false_readings: bool,
    has_position_noise: bool,
}

impl<T: TeamShape> RangeSensors<T> {
    /// Sensors that are not `wanted` may go uncast.
    pub fn new(world: &World, robots: usize, wanted: &[bool], is_discrete: bool) -> Self {
        let robot = &world.robot;
        let team_sensors = robots * wanted.len();
        let chunks = team_sensors.div_ceil(LANES) + 1;
        let zeros = || SensorLanes::new([0.0; LANES], chunks);
        let mut is_live = SensorLanes::new([0; LANES], chunks);
        is_live.as_flattened_mut()[..team_sensors].fill(-1);

        let position_noise = robot.model.position_noise as f32;
        Self {
            fans: (!is_discrete).then(|| Fans::new(robot, robots, wanted)),
            thin_rays: ThinRays::new(if is_discrete { chunks } else { 0 }),
            hits: RayHits {
                x: zeros(),
                y: zeros(),
                dx: zeros(),
                dy: zeros(),
                range: zeros(),
                is_live,
            },
            sensors: wanted.len(),
            noise: Noise::tables(),
            noise_floor: robot.model.noise_floor as f32,
            position_noise,
            has_range_noise: robot.banks.iter().any(SensorBank::has_noise),
            has_dropouts: robot.banks.iter().any(SensorBank::has_dropouts),
            has_blind_zones: robot.onboard.has_blind_zones,
            has_false_readings: robot.banks.iter().any(SensorBank::has_false_readings),
            has_position_noise: position_noise != 0.0,
        }
    }

    /// Whether the team is on discrete headings.
    #[inline(always)]
    pub fn is_discrete(&self) -> bool {
        T::IS_FIXED || self.fans.is_none()
    }

    pub fn use_fans(&mut self, world: &World, robots: usize, wanted: &[bool]) {
        self.fans = Some(Fans::new(&world.robot, robots, wanted));
    }

    /// From now on, this robot's sensors meet nothing.
    pub fn switch_off(&mut self, robot: usize) {
        self.hits.is_live.as_flattened_mut()[robot * self.sensors..][..self.sensors].fill(0);
    }

    /// Casts the rays of every robot that `wants_ranges`, and perhaps of others.
    #[inline(always)]
    pub fn cast<S: Simd>(
        &mut self,
        simd: S,
        moment: Moment,
        bodies: &mut [Body],
        wants_ranges: impl Fn(usize) -> bool,
    ) {
        let Some(fans) = self.fans.as_mut().filter(|_| !T::IS_FIXED) else {
            return self.thin_rays.cast(
                simd,
                moment.world,
                bodies,
                T::sensors(self.sensors),
                &mut self.hits,
            );
        };
        for (robot, body) in bodies.iter().enumerate() {
            if !body.halted && wants_ranges(robot) {
                fans.cast(simd, moment, robot, body, &mut self.hits);
            }
        }
    }

    /// The readings of one chunk of eight sensors.
    ///
    /// One that is lost or out of range reads as the sensor's greatest range, and is not valid.
    #[inline(always)]
    pub fn scan<S: Simd>(&self, simd: S, moment: Moment, chunk: usize) -> Scan<S> {
        let hits = &self.hits;
        let bank = &moment.world.robot.banks[chunk % T::sensors(self.sensors)];
        let draw = Draw::new(moment.seed, moment.step, chunk, Purpose::Sensing);
        let min_range = load(simd, &bank.min_range);
        let max_range = load(simd, &bank.max_range);

        let exact = load(simd, &hits.range[chunk]);
        let mut has_echo =
            exact.simd_lt(max_range) & i32x8::load_array_ref(simd, &hits.is_live[chunk]).simd_lt(0);
        if self.has_dropouts {
            has_echo &= load(simd, self.noise.uniform(draw, 3)).simd_ge(load(simd, &bank.dropout));
        }
        let mut noisy = exact;
        if self.has_range_noise {
            noisy += exact.max(self.noise_floor)
                * (load(simd, &bank.noise) * load(simd, self.noise.normal(draw, 0)));
        }
        if !T::IS_FIXED && self.has_blind_zones {
            has_echo &= noisy.simd_ge(load(simd, &bank.blind_within));
        }
        let range = has_echo.select(noisy.max(min_range).min(max_range), max_range);
        let mut reported = range;
        if !T::IS_FIXED && self.has_false_readings {
            // A draw that is under the chance is still uniform below it, so it also sets the range.
            let share = load(simd, self.noise.uniform(draw, 4)) / load(simd, &bank.false_readings);
            let false_range = min_range + (max_range - min_range) * share;
            reported = (share.simd_lt(1.0) & exact.simd_ge(max_range)).select(false_range, range);
        }
        let increments =
            (reported * load(simd, &bank.increments_per_unit) + 0.5).to_int::<i32x8<S>>();

        let from_x = load(simd, &hits.x[chunk]);
        let from_y = load(simd, &hits.y[chunk]);
        let mut believed_x = from_x;
        let mut believed_y = from_y;
        if self.has_position_noise {
            believed_x += load(simd, self.noise.normal(draw, 1)) * self.position_noise;
            believed_y += load(simd, self.noise.normal(draw, 2)) * self.position_noise;
        }
        Scan {
            readings: increments * i32x8::load_array_ref(simd, &bank.increment),
            from_x,
            from_y,
            x: believed_x + load(simd, &hits.dx[chunk]) * range,
            y: believed_y + load(simd, &hits.dy[chunk]) * range,
            valid: range.simd_lt(max_range) & noisy.simd_ge(min_range),
            first_sensor: chunk * LANES,
        }
    }
}
