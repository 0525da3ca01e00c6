//! The geometry behind the guard's tables: when is a sensor's reading in the body's way?
//!
//! A cone does not say where in it the nearest thing lies, so the worst place is assumed.

use crate::geometry::unit_at;
use crate::robot::{Model, Sensor};
use glam::DVec2;

/// The degrees from one bearing to another, from -180 to 180.
pub fn angle_between(from: f64, to: f64) -> f64 {
    (to - from + 180.0).rem_euclid(360.0) - 180.0
}

/// Unit vectors across a sensor's cone, from edge to edge.
fn rays_across(sensor: &Sensor) -> impl Iterator<Item = DVec2> {
    const GAPS: i32 = 12;
    (0..=GAPS).map(move |ray| {
        let share = f64::from(ray) / f64::from(GAPS) - 0.5;
        unit_at((sensor.angle + share * sensor.cone).to_radians())
    })
}

/// The greatest reading at which something may be touching a body of this radius.
pub fn contact_reading(sensor: &Sensor, radius: f64) -> f64 {
    let from = DVec2::from(sensor.offset);
    let to_rim = |ray: DVec2| {
        let along = from.dot(ray);
        (along * along + radius * radius - from.length_squared())
            .max(0.0)
            .sqrt()
            - along
    };
    rays_across(sensor)
        .map(to_rim)
        .fold(sensor.min_range, f64::max)
}

/// The reading under which something may be in the path of a body that goes toward `bearing`.
pub fn in_way_within(sensor: &Sensor, radius: f64, bearing: f64) -> f64 {
    if angle_between(sensor.angle, bearing).abs() <= sensor.cone / 2.0 {
        return sensor.reach();
    }
    let way = unit_at(bearing.to_radians());
    let from = DVec2::from(sensor.offset);

    // The path is a strip as wide as the body. Only the part ahead of the centre counts.
    let to_side_of_path = |ray: DVec2| {
        let sideways = way.perp_dot(ray);
        let distance =
            ((radius.copysign(sideways) - way.perp_dot(from)) / sideways).min(sensor.reach());
        let is_ahead = way.dot(from + ray * distance) > 0.05 * radius;
        if is_ahead { distance } else { 0.0 }
    };
    rays_across(sensor).map(to_side_of_path).fold(0.0, f64::max)
}

/// The sensor that looks most nearly toward `bearing`, if any looks roughly that way.
pub fn sensor_toward(model: &Model, bearing: f64) -> Option<usize> {
    const ROUGHLY: f64 = 35.0;
    let off_axis = |sensor: &Sensor| angle_between(sensor.angle, bearing).abs();
    let sensors = model.sensors.iter().enumerate();
    sensors
        .filter(|(_, sensor)| off_axis(sensor) <= sensor.cone / 2.0 + ROUGHLY)
        .min_by(|(_, a), (_, b)| off_axis(a).total_cmp(&off_axis(b)))
        .map(|(place, _)| place)
}

/// The sensor with a blind zone whose cone abuts that of `place` on one side, or else `place`.
///
/// `side` is 1 for the left, and -1 for the right.
pub fn blind_neighbour(model: &Model, place: usize, side: f64) -> usize {
    let sensor = &model.sensors[place];
    let abuts = |other: &Sensor| {
        let apart = side * angle_between(sensor.angle, other.angle);
        let gap = apart - (sensor.cone + other.cone) / 2.0;
        sensor.blind_zone && other.blind_zone && apart > 0.0 && gap.abs() < 1.0
    };
    model.sensors.iter().position(abuts).unwrap_or(place)
}

/// The fastest turn at top speed in which all that lies in the body's path passes through the cone
/// of the sensor that looks toward `bearing`.
///
/// On a circle of radius R, a point at a distance s on the path's inner edge is `s / 2R + radius / s`
/// radians off the axis. The least of that, over all s, must be within the cone.
pub fn sighted_turn_rate(model: &Model, bearing: f64) -> f64 {
    let cone = sensor_toward(model, bearing).map_or(0.0, |sensor| model.sensors[sensor].cone);
    let half_cone = (cone / 2.0).to_radians();
    let curvature = half_cone * half_cone / (2.0 * (model.radius + model.margin() / 2.0));
    (curvature * model.top_speed()).to_degrees()
}
