//! A model's range sensors, laid out for SIMD.

use super::model::{Model, Sensor};
use crate::geometry::direction;
use crate::simd::{LANES, Lanes};
use glam::{DVec2, Vec2};
use std::ops::Range;

/// The limits and noise of eight of a team's sensors, a lane each.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub struct SensorBank {
    pub min_range: Lanes,
    pub max_range: Lanes,
    pub noise: Lanes,
    pub dropout: Lanes,
    /// The step between two readings, in thousandths, and how many such steps make one unit.
    pub increment: [i32; LANES],
    pub increments_per_unit: Lanes,
}

impl SensorBank {
    /// The team's sensors from number `first` on, counting robot after robot.
    pub fn new(model: &Model, first: usize) -> Self {
        let mut bank = Self::default();
        let sensors = model
            .sensors
            .iter()
            .cycle()
            .skip(first % model.sensors.len());
        for (lane, sensor) in sensors.take(LANES).enumerate() {
            bank.min_range[lane] = sensor.min_range as f32;
            bank.max_range[lane] = sensor.reach() as f32;
            bank.noise[lane] = sensor.noise.unwrap_or(model.range_noise) as f32;
            bank.dropout[lane] = sensor.dropout.unwrap_or(model.dropout) as f32;
            bank.increment[lane] = (1000.0 * sensor.resolution.unwrap_or(0.001)).round() as i32;
            bank.increments_per_unit[lane] = 1000.0 / bank.increment[lane] as f32;
        }
        bank
    }

    pub fn has_noise(&self) -> bool {
        self.noise != [0.0; LANES]
    }

    pub fn has_dropouts(&self) -> bool {
        self.dropout != [0.0; LANES]
    }
}

/// Up to eight neighbouring rays of one sensor, which are cast together. All is in the robot's frame.
#[derive(Clone, Debug)]
pub struct RayPacket {
    pub sensor: usize,
    /// Where the rays start.
    pub offset: Vec2,
    /// Its places in [`Robot::rays`](super::Robot::rays).
    pub rays: Range<usize>,
    /// The same rays, a lane each. Spare lanes repeat the last.
    pub rays_x: Lanes,
    pub rays_y: Lanes,
    pub reach: f32,
    /// Its middle, as degrees from 0 to 360 and as a unit vector.
    pub bearing: f32,
    pub axis: Vec2,
    /// The degrees from the middle to the outermost ray, and their tangent.
    pub half_angle: f32,
    pub half_angle_tangent: f32,
    /// A cone cannot tell which ray was shortest, so its reading is taken to lie on this axis.
    /// A lidar can tell, and has none.
    pub cone_axis: Option<Vec2>,
}

impl RayPacket {
    fn new(
        model: &Model,
        number: usize,
        sensor: &Sensor,
        angles: &[f64],
        first_ray: usize,
    ) -> Self {
        let last = angles.len() - 1;
        let half_angle = (angles[last] - angles[0]) / 2.0;
        let middle = angles[0] + half_angle;
        let rays: [Vec2; LANES] = std::array::from_fn(|lane| direction(angles[lane.min(last)]));
        Self {
            sensor: number,
            // A sensor on the rim sits just inside it, so it is never within a wall that it touches.
            offset: DVec2::from(sensor.offset)
                .clamp_length_max(0.995 * model.radius)
                .as_vec2(),
            rays: first_ray..first_ray + angles.len(),
            rays_x: rays.map(|ray| ray.x),
            rays_y: rays.map(|ray| ray.y),
            reach: sensor.reach() as f32,
            bearing: middle.rem_euclid(360.0) as f32,
            axis: direction(middle),
            half_angle: half_angle as f32,
            half_angle_tangent: libm::tan(half_angle.to_radians()) as f32,
            cone_axis: (!sensor.lidar).then(|| direction(sensor.angle)),
        }
    }
}

/// Every sensor's rays, and the packets that they are cast in.
pub fn rays_and_packets(model: &Model) -> (Vec<Vec2>, Vec<RayPacket>) {
    /// Degrees. A wider packet would lengthen every list of potentially visible walls.
    const WIDEST: f64 = 30.0;

    let mut rays = Vec::new();
    let mut packets = Vec::new();
    for (number, sensor) in model.sensors.iter().enumerate() {
        let angles = sensor.ray_angles();
        let fitting = angles
            .iter()
            .take_while(|&angle| angle - angles[0] <= WIDEST + 1e-6)
            .count();
        for angles in angles.chunks(fitting.min(LANES)) {
            packets.push(RayPacket::new(model, number, sensor, angles, rays.len()));
            rays.extend(angles.iter().copied().map(direction));
        }
    }
    (rays, packets)
}
