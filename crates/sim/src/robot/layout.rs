//! A model laid out in lanes and per-step motions.

use super::model::{InputGroup, Model, Sensor};
use crate::geometry::direction;
use crate::index::Ray;
use crate::lanes::{LANES, Lanes};
use glam::{DVec2, Vec2};
use std::ops::Range;

/// One of the values that a controller is given. They come in this order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum InputKind {
    Range {
        sensor: usize,
    },
    /// The least of some ranges. The first is `SS`, the least of all.
    Minimum {
        name: String,
        sensors: Vec<usize>,
    },
    /// The count in the evidence grid where a sensor's reading ends.
    Evidence {
        sensor: usize,
    },
    /// 1 if the latest move was blocked.
    Bump,
    /// Degrees by odometry, above -180 and up to 180.
    Heading,
    /// The robot's place in its team, from 0.
    Index,
}

/// Up to eight sensors.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub struct Bank {
    pub min: Lanes,
    pub max: Lanes,
    pub noise: Lanes,
    pub dropout: Lanes,
    /// Readings in one unit of length, and thousandths in one reading.
    pub per_unit: Lanes,
    pub thousandths: [i32; LANES],
    pub count: usize,
}

/// One step of an action.
#[derive(Clone, Copy, Debug)]
pub struct Motion {
    /// The chord of the arc, ahead and to the left.
    pub chord: Vec2,
    /// Degrees.
    pub turn: f32,
    /// The turn in compass points, from 0.
    pub points: usize,
    pub noise: f32,
    /// The deviation that one step adds to the heading.
    pub drift: f32,
    pub moves: bool,
}

pub struct Robot {
    pub model: Model,
    pub inputs: Vec<InputKind>,
    pub motions: Vec<Motion>,
    pub banks: Vec<Bank>,
    /// Every sensor's rays in the robot's own frame, and which of them belong to each sensor.
    pub(crate) rays: Vec<Ray>,
    pub(crate) fans: Vec<Range<usize>>,
    /// Where each sensor points.
    pub(crate) axes: Vec<Vec2>,
    /// The longest move in one step, noise included.
    pub stride: f32,
    /// Whether every ray and heading is a multiple of 15°, given a start that is.
    pub(crate) on_compass: bool,
    pub noise_free: bool,
}

/// No entry of the noise table is this far from 0.
const MOST_DEVIATIONS: f32 = 4.0;

impl Robot {
    /// `model` must have passed [`Model::check`].
    pub fn new(model: Model) -> Self {
        let motions: Vec<Motion> = model.actions.iter().map(|action| Motion::new(&model, action)).collect();
        let banks: Vec<Bank> = model.sensors.chunks(LANES).map(|sensors| Bank::new(&model, sensors)).collect();
        let (rays, fans) = fan_out(&model);
        let steady = motions.iter().all(|motion| motion.noise == 0.0 && motion.drift == 0.0);
        let thin = |sensor: &Sensor| sensor.cone == 0.0 && sensor.offset == [0.0; 2] && sensor.angle % 15.0 == 0.0;
        Self {
            inputs: inputs(&model),
            axes: model.sensors.iter().map(|sensor| direction(sensor.angle)).collect(),
            stride: motions.iter().map(|m| m.chord.length() * (1.0 + MOST_DEVIATIONS * m.noise)).fold(0.0, f32::max),
            on_compass: steady
                && model.sensors.iter().all(thin)
                && motions.iter().all(|motion| motion.turn % 15.0 == 0.0),
            noise_free: steady
                && model.lag == 0
                && banks.iter().all(|bank| bank.noise == [0.0; LANES] && bank.dropout == [0.0; LANES]),
            model,
            motions,
            banks,
            rays,
            fans,
        }
    }

    pub(crate) fn ray_direction(&self, ray: usize) -> Vec2 {
        Vec2::new(self.rays[ray / LANES].dx[ray % LANES], self.rays[ray / LANES].dy[ray % LANES])
    }

    /// The least and greatest reading that a sensor gives, in thousandths.
    pub fn reading_limits(&self, sensor: usize) -> (i32, i32) {
        let (bank, lane) = (&self.banks[sensor / LANES], sensor % LANES);
        let reading = |range: f32| ((range * bank.per_unit[lane] + 0.5) as i32).saturating_mul(bank.thousandths[lane]);
        (reading(bank.min[lane]), reading(bank.max[lane]))
    }

    /// How far its fastest action takes it in one step.
    pub fn pace(&self) -> f32 {
        self.motions.iter().map(|motion| motion.chord.length()).fold(0.0, f32::max)
    }
}

fn inputs(model: &Model) -> Vec<InputKind> {
    let sensors = 0..model.sensors.len();
    let minima = model.minima.iter().map(|minimum| InputKind::Minimum {
        name: minimum.name.clone(),
        sensors: minimum.of.iter().filter_map(|name| model.sensor_named(name)).collect(),
    });
    let evidence = sensors.clone().filter(|_| model.inputs.contains(&InputGroup::Evidence));
    (sensors.clone().map(|sensor| InputKind::Range { sensor }))
        .chain([InputKind::Minimum { name: "SS".into(), sensors: sensors.collect() }])
        .chain(minima)
        .chain(evidence.map(|sensor| InputKind::Evidence { sensor }))
        .chain([InputKind::Bump, InputKind::Heading, InputKind::Index])
        .collect()
}

fn fan_out(model: &Model) -> (Vec<Ray>, Vec<Range<usize>>) {
    let (mut rays, mut fans, mut count) = (Vec::<Ray>::new(), Vec::new(), 0);
    for sensor in &model.sensors {
        // A sensor on the rim sits just inside it, so that it is never within a wall that the body touches.
        let offset = DVec2::from(sensor.offset).clamp_length_max(0.995 * model.radius).as_vec2();
        let first = count;
        for toward in sensor.ray_angles().into_iter().map(direction) {
            rays.resize(count / LANES + 1, Ray::default());
            let (ray, lane) = (&mut rays[count / LANES], count % LANES);
            (ray.x[lane], ray.y[lane], ray.dx[lane], ray.dy[lane]) = (offset.x, offset.y, toward.x, toward.y);
            ray.reach[lane] = sensor.reach() as f32;
            count += 1;
        }
        fans.push(first..count);
    }
    (rays, fans)
}

impl Bank {
    fn new(model: &Model, sensors: &[Sensor]) -> Self {
        let mut bank = Self { count: sensors.len(), ..Self::default() };
        for (lane, sensor) in sensors.iter().enumerate() {
            (bank.min[lane], bank.max[lane]) = (sensor.min_range as f32, sensor.reach() as f32);
            bank.noise[lane] = sensor.noise.unwrap_or(model.range_noise) as f32;
            bank.dropout[lane] = sensor.dropout.unwrap_or(model.dropout) as f32;
            bank.thousandths[lane] = (1000.0 * sensor.resolution.unwrap_or(0.001)).round() as i32;
            bank.per_unit[lane] = 1000.0 / bank.thousandths[lane] as f32;
        }
        bank
    }
}

impl Motion {
    fn new(model: &Model, action: &super::Action) -> Self {
        let steps = f64::from(model.steps_of(action));
        let (arc, turn) = (DVec2::new(action.forward, action.left) / steps, action.turn / steps);
        let half = turn.to_radians() / 2.0;
        let chord = if half == 0.0 { arc } else { DVec2::from_angle(half).rotate(arc) * libm::sin(half) / half };
        Self {
            chord: chord.as_vec2(),
            turn: turn as f32,
            points: (turn.rem_euclid(360.0) / 15.0) as usize,
            noise: action.noise.unwrap_or(model.motion_noise) as f32,
            drift: (model.drift * arc.length().sqrt()) as f32,
            moves: arc != DVec2::ZERO,
        }
    }
}
