//! A model laid out in lanes and per-step motions.

use super::model::{InputGroup, Model, Sensor};
use crate::gauge::GAUGES;
use crate::geometry::{direction, unit_at};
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
    /// A place in [`GAUGES`].
    Gauge(usize),
}

/// Eight sensors of a team's row.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(crate) struct Bank {
    pub min: Lanes,
    pub max: Lanes,
    pub noise: Lanes,
    pub dropout: Lanes,
    /// Readings in one unit of length, and thousandths in one reading.
    pub per_unit: Lanes,
    pub thousandths: [i32; LANES],
}

/// Up to eight neighbouring rays of one sensor, in the robot's own frame.
#[derive(Clone, Debug)]
pub(crate) struct Sheaf {
    pub sensor: usize,
    pub offset: Vec2,
    /// Places in [`Robot::rays`].
    pub rays: Range<usize>,
    /// Those rays' x and y, with the last in every spare lane.
    pub lanes: [Lanes; 2],
    pub reach: f32,
    /// Its middle, in degrees from 0 and as a vector.
    pub bearing: f32,
    pub axis: Vec2,
    /// The degrees from the middle to the outermost ray, and their tangent.
    pub half_angle: f32,
    pub splay: f32,
    /// Where a cone's reading is taken to lie. A lidar's lies on the nearest ray.
    pub cone_axis: Option<Vec2>,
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
    /// Those of a team of eight, after which they repeat.
    pub(crate) banks: Vec<Bank>,
    /// Every sensor's rays, in the robot's own frame.
    pub(crate) rays: Vec<Vec2>,
    pub(crate) sheaves: Vec<Sheaf>,
    /// The farthest that a sensor is from the centre.
    pub(crate) sensor_offset: f32,
    /// The longest move in one step, noise included.
    pub stride: f32,
    /// Whether every ray and heading is a multiple of 15°, given a start that is.
    pub on_compass: bool,
    pub noise_free: bool,
}

/// No entry of the noise table is this far from 0.
const MOST_DEVIATIONS: f32 = 4.0;

impl Robot {
    /// `model` must have passed [`Model::check`].
    pub fn new(model: Model) -> Self {
        let motions: Vec<Motion> = model
            .actions
            .iter()
            .map(|action| Motion::new(&model, action))
            .collect();
        let banks: Vec<Bank> = (0..model.sensors.len())
            .map(|chunk| Bank::new(&model, chunk * LANES))
            .collect();
        let (rays, sheaves) = fan_out(&model);
        let steady = motions
            .iter()
            .all(|motion| motion.noise == 0.0 && motion.drift == 0.0);
        let thin = |sensor: &Sensor| {
            sensor.cone == 0.0 && sensor.offset == [0.0; 2] && sensor.angle % 15.0 == 0.0
        };
        Self {
            inputs: inputs(&model),
            sensor_offset: sheaves
                .iter()
                .map(|sheaf| sheaf.offset.length())
                .fold(0.0, f32::max),
            stride: motions
                .iter()
                .map(|m| m.chord.length() * (1.0 + MOST_DEVIATIONS * m.noise))
                .fold(0.0, f32::max),
            on_compass: steady
                && model.sensors.iter().all(thin)
                && motions.iter().all(|motion| motion.turn % 15.0 == 0.0),
            noise_free: steady
                && model.lag == 0
                && banks
                    .iter()
                    .all(|bank| bank.noise == [0.0; LANES] && bank.dropout == [0.0; LANES]),
            model,
            motions,
            banks,
            rays,
            sheaves,
        }
    }

    /// The least and greatest reading that a sensor gives, in thousandths.
    pub fn reading_limits(&self, sensor: usize) -> (i32, i32) {
        let (bank, lane) = (&self.banks[sensor / LANES], sensor % LANES);
        let reading = |range: f32| {
            ((range * bank.per_unit[lane] + 0.5) as i32).saturating_mul(bank.thousandths[lane])
        };
        (reading(bank.min[lane]), reading(bank.max[lane]))
    }

    /// How far its fastest action takes it in one step.
    pub fn pace(&self) -> f32 {
        self.motions
            .iter()
            .map(|motion| motion.chord.length())
            .fold(0.0, f32::max)
    }
}

fn inputs(model: &Model) -> Vec<InputKind> {
    let sensors = 0..model.sensors.len();
    let minima = model.minima.iter().map(|minimum| InputKind::Minimum {
        name: minimum.name.clone(),
        sensors: minimum
            .of
            .iter()
            .filter_map(|name| model.sensor_named(name))
            .collect(),
    });
    let evidence = sensors
        .clone()
        .filter(|_| model.inputs.contains(&InputGroup::Evidence));
    (sensors.clone().map(|sensor| InputKind::Range { sensor }))
        .chain([InputKind::Minimum {
            name: "SS".into(),
            sensors: sensors.collect(),
        }])
        .chain(minima)
        .chain(evidence.map(|sensor| InputKind::Evidence { sensor }))
        .chain((0..GAUGES.len()).map(InputKind::Gauge))
        .collect()
}

fn fan_out(model: &Model) -> (Vec<Vec2>, Vec<Sheaf>) {
    /// Wider sheaves would lengthen every list of walls.
    const WIDEST: f64 = 30.0;
    let (mut rays, mut sheaves) = (Vec::new(), Vec::new());
    for (i, sensor) in model.sensors.iter().enumerate() {
        let angles = sensor.ray_angles();
        let fitting = angles
            .iter()
            .take_while(|&angle| angle - angles[0] <= WIDEST + 1e-6)
            .count();
        for angles in angles.chunks(fitting.min(LANES)) {
            let half_angle = (angles[angles.len() - 1] - angles[0]) / 2.0;
            sheaves.push(Sheaf {
                sensor: i,
                // A sensor on the rim sits just inside it, so that it is never within a wall that the body touches.
                offset: DVec2::from(sensor.offset)
                    .clamp_length_max(0.995 * model.radius)
                    .as_vec2(),
                rays: rays.len()..rays.len() + angles.len(),
                lanes: [0, 1].map(|axis| {
                    std::array::from_fn(|i| direction(angles[i.min(angles.len() - 1)])[axis])
                }),
                reach: sensor.reach() as f32,
                bearing: (angles[0] + half_angle).rem_euclid(360.0) as f32,
                axis: direction(angles[0] + half_angle),
                half_angle: half_angle as f32,
                splay: libm::tan(half_angle.to_radians()) as f32,
                cone_axis: (!sensor.lidar).then(|| direction(sensor.angle)),
            });
            rays.extend(angles.iter().copied().map(direction));
        }
    }
    (rays, sheaves)
}

impl Bank {
    fn new(model: &Model, first: usize) -> Self {
        let mut bank = Self::default();
        for (lane, sensor) in model
            .sensors
            .iter()
            .cycle()
            .skip(first % model.sensors.len())
            .take(LANES)
            .enumerate()
        {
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
        let (arc, turn) = (
            DVec2::new(action.forward, action.left) / steps,
            action.turn / steps,
        );
        let half = turn.to_radians() / 2.0;
        let chord = if half == 0.0 {
            arc
        } else {
            unit_at(half).rotate(arc) * libm::sin(half) / half
        };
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
