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
    /// A range under this gives no echo.
    pub blind_within: Lanes,
    pub false_readings: Lanes,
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
            bank.blind_within[lane] = if sensor.blind_zone {
                sensor.min_range as f32
            } else {
                f32::MIN
            };
            bank.false_readings[lane] = sensor.false_readings as f32;
            bank.increment[lane] = (1000.0 * sensor.resolution.unwrap_or(0.001)).round() as i32;
            bank.increments_per_unit[lane] = 1000.0 / bank.increment[lane] as f32;
        }
        bank
    }

    /// The least and greatest reading in one lane, in thousandths.
    pub fn reading_limits(&self, lane: usize) -> (i32, i32) {
        let reading = |range: f32| {
            let increments = (range * self.increments_per_unit[lane] + 0.5) as i32;
            increments.saturating_mul(self.increment[lane])
        };
        (reading(self.min_range[lane]), reading(self.max_range[lane]))
    }

    pub fn has_false_readings(&self) -> bool {
        self.false_readings != [0.0; LANES]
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
    /// Whether it meets walls anywhere between its first ray and its last.
    pub is_wedge: bool,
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
            is_wedge: sensor.continuous && last > 0,
        }
    }
}

/// Every sensor's rays, and the packets that they are cast in.
pub fn rays_and_packets(model: &Model) -> (Vec<Vec2>, Vec<RayPacket>) {
    let mut rays = Vec::new();
    let mut packets = Vec::new();
    for (number, sensor) in model.sensors.iter().enumerate() {
        for angles in angles_by_packet(sensor) {
            packets.push(RayPacket::new(model, number, sensor, &angles, rays.len()));
            rays.extend(angles.iter().copied().map(direction));
        }
    }
    (rays, packets)
}

/// The angles of a sensor's rays, in groups that are narrow enough for a packet.
fn angles_by_packet(sensor: &Sensor) -> Vec<Vec<f64>> {
    /// Degrees. A wider packet would lengthen every list of potentially visible walls.
    const WIDEST: f64 = 30.0;
    /// A wedge's inner rays serve only for teammates, and for walls beyond the visible set.
    const GAPS_IN_WEDGE: u32 = 4;

    if sensor.continuous && sensor.cone > 0.0 {
        let wedges = (sensor.cone / WIDEST - 1e-6).ceil().max(1.0);
        let angle_at = |wedge: u32, ray: u32| {
            let share = (f64::from(wedge) + f64::from(ray) / f64::from(GAPS_IN_WEDGE)) / wedges;
            sensor.angle + (share - 0.5) * sensor.cone
        };
        let angles_of = |wedge| {
            (0..=GAPS_IN_WEDGE)
                .map(|ray| angle_at(wedge, ray))
                .collect()
        };
        return (0..wedges as u32).map(angles_of).collect();
    }

    let angles = sensor.ray_angles();
    let fitting = angles
        .iter()
        .take_while(|&angle| angle - angles[0] <= WIDEST + 1e-6)
        .count();
    angles
        .chunks(fitting.min(LANES))
        .map(<[f64]>::to_vec)
        .collect()
}
