//! A robot as its user describes it. Lengths are in the robot's unit; angles are degrees from straight ahead, left
//! positive.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// What happens to a move that would bring the body too near something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Contact {
    Slide,
    Stop,
    /// The robot's episode ends.
    Halt,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Slide {
    AlongWall,
    /// The x part of the move, then the y part, each only if clear.
    ByAxes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum InputGroup {
    Ranges,
    Evidence,
    Bump,
    Heading,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sensor {
    pub name: String,
    pub angle: f64,
    /// Ahead and to the left of the centre.
    #[serde(default)]
    pub offset: [f64; 2],
    /// The full width of its fan of rays; 0 is one thin ray.
    #[serde(default)]
    pub cone: f64,
    /// Rays in the fan; by default one for every 7°.
    pub rays: Option<usize>,
    /// A lidar sector knows which beam was nearest, and puts its map point there. A cone puts it on its axis.
    #[serde(default)]
    pub lidar: bool,
    #[serde(default)]
    pub min_range: f64,
    pub max_range: Option<f64>,
    pub resolution: Option<f64>,
    /// These replace the model's `range_noise` and `dropout`.
    pub noise: Option<f64>,
    pub dropout: Option<f64>,
}

/// A velocity held for whole steps. The distances and angle are those of the whole action, along its arc.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Action {
    pub name: String,
    #[serde(default)]
    pub forward: f64,
    #[serde(default)]
    pub left: f64,
    #[serde(default)]
    pub turn: f64,
    /// By default, as few as the model's speeds allow.
    pub steps: Option<u32>,
    /// Replaces the model's `motion_noise`.
    pub noise: Option<f64>,
}

/// An input that is the least of some sensors.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Minimum {
    pub name: String,
    pub of: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Model {
    /// The name of a built-in model, or a file.
    pub model: String,
    /// Metres in the robot's unit of length, and what that unit is called.
    pub unit: f64,
    pub unit_name: String,
    /// Seconds in one step.
    pub period: f64,
    /// A robot of radius 0 is a point, which other robots neither see nor meet.
    pub radius: f64,
    pub contact: Contact,
    pub slide: Slide,
    /// Units a second, and degrees a second.
    pub max_speed: Option<f64>,
    pub max_turn_rate: Option<f64>,
    /// Random starts face a multiple of this; 0 is any way.
    pub start_heading_step: f64,
    pub inputs: Vec<InputGroup>,
    /// The deviation of a reading, as a share of the range or of `noise_floor`, whichever is greater.
    pub range_noise: f64,
    pub noise_floor: f64,
    /// The chance that a reading is lost, and so reads as nothing in range.
    pub dropout: f64,
    /// Steps by which readings are late.
    pub lag: usize,
    /// The deviation of each coordinate of a map point.
    pub position_noise: f64,
    /// The deviation of each step's distance and angle, as a share of them.
    pub motion_noise: f64,
    /// The deviation of the heading after travelling one unit, in degrees. Odometry does not see it.
    pub drift: f64,
    /// Cells along each side of the evidence grid.
    pub evidence_cells: usize,
    /// The minimum that actions return, read after them. Without it they return 0.
    pub actions_return: Option<String>,
    pub constants: BTreeMap<String, f64>,
    pub minima: Vec<Minimum>,
    pub sensors: Vec<Sensor>,
    pub actions: Vec<Action>,
}

/// The longest range that a reading can hold.
const LONGEST: f64 = 2e6;

impl Sensor {
    pub fn reach(&self) -> f64 {
        self.max_range.unwrap_or(LONGEST)
    }

    /// The angles of its rays. A lidar's sectors abut, so their rays are spaced as if across the whole circle.
    pub fn ray_angles(&self) -> Vec<f64> {
        let count = if self.cone == 0.0 {
            1
        } else {
            self.rays.unwrap_or((self.cone / 7.0).round() as usize + 1)
        };
        let gaps = if self.lidar || count == 1 {
            count
        } else {
            count - 1
        };
        (0..count)
            .map(|i| self.angle + (i as f64 - (count - 1) as f64 / 2.0) * self.cone / gaps as f64)
            .collect()
    }
}

/// A setting's key, and what its value must be.
pub type Fault = (String, String);

/// Checks that a setting is from `low` to `high`.
pub fn within(key: &str, value: f64, low: f64, high: f64) -> Result<(), Fault> {
    let limit = if value > high && high > 1.0 {
        "the limit of "
    } else {
        ""
    };
    let fault = || {
        (
            key.to_string(),
            format!("must be from {low} to {limit}{high}, not {value}"),
        )
    };
    (low..=high)
        .contains(&value)
        .then_some(())
        .ok_or_else(fault)
}

impl Model {
    /// The farthest that any sensor sees.
    pub fn reach(&self) -> f64 {
        self.sensors.iter().map(Sensor::reach).fold(0.0, f64::max)
    }

    /// The fewest whole steps in which the model's speeds allow `action`.
    fn least_steps(&self, action: &Action) -> f64 {
        let seconds = |amount: f64, rate: Option<f64>| rate.map_or(0.0, |rate| amount.abs() / rate);
        let longest = seconds(libm::hypot(action.forward, action.left), self.max_speed)
            .max(seconds(action.turn, self.max_turn_rate));
        (longest / self.period - 1e-6).ceil().max(1.0)
    }

    pub fn steps_of(&self, action: &Action) -> u32 {
        action.steps.unwrap_or(self.least_steps(action) as u32)
    }

    /// The first setting that makes no sense, as its key and what it must be.
    pub fn check(&self) -> Result<(), Fault> {
        within("unit", self.unit, 1e-4, 1e3)?;
        within("period", self.period, 1e-4, 1e4)?;
        within("max_speed", self.max_speed.unwrap_or(1.0), 1e-6, 1e6)?;
        within(
            "max_turn_rate",
            self.max_turn_rate.unwrap_or(1.0),
            1e-3,
            1e6,
        )?;
        within("start_heading_step", self.start_heading_step, 0.0, 360.0)?;
        within("lag", self.lag as f64, 0.0, 100.0)?;
        within("evidence_cells", self.evidence_cells as f64, 1.0, 1024.0)?;
        within("drift", self.drift, 0.0, 1000.0)?;
        for (key, value) in [
            ("radius", self.radius),
            ("noise_floor", self.noise_floor),
            ("position_noise", self.position_noise),
        ] {
            within(key, value, 0.0, 1e4)?;
        }
        for (key, value) in [
            ("range_noise", self.range_noise),
            ("dropout", self.dropout),
            ("motion_noise", self.motion_noise),
        ] {
            within(key, value, 0.0, 1.0)?;
        }
        for (key, count) in [
            ("sensors", self.sensors.len()),
            ("actions", self.actions.len()),
            ("minima", self.minima.len().max(1)),
        ] {
            within(key, count as f64, 1.0, 360.0)
                .map_err(|(key, _)| (key, format!("must list 1 to 360, not {count}")))?;
        }
        for (name, &value) in &self.constants {
            within(&format!("constants.{name}"), value, -LONGEST, LONGEST)?;
        }
        for (i, sensor) in self.sensors.iter().enumerate() {
            let within = |key: &str, value, low, high| {
                within(&format!("sensors[{i}].{key}"), value, low, high)
            };
            within("angle", sensor.angle, -360.0, 360.0)?;
            within("cone", sensor.cone, 0.0, 360.0)?;
            within("rays", sensor.rays.unwrap_or(1) as f64, 1.0, 360.0)?;
            within("max_range", sensor.reach(), 0.001, LONGEST)?;
            within("min_range", sensor.min_range, 0.0, sensor.reach())?;
            within(
                "resolution",
                sensor.resolution.unwrap_or(0.001),
                0.001,
                sensor.reach().min(1e4),
            )?;
            within("noise", sensor.noise.unwrap_or(0.0), 0.0, 1.0)?;
            within("dropout", sensor.dropout.unwrap_or(0.0), 0.0, 1.0)?;
            let outside = |(key, _)| {
                (
                    key,
                    format!("must lie within the body's radius of {}", self.radius),
                )
            };
            within(
                "offset",
                libm::hypot(sensor.offset[0], sensor.offset[1]),
                0.0,
                self.radius * 1.02,
            )
            .map_err(outside)?;
        }
        for (i, action) in self.actions.iter().enumerate() {
            let within = |key: &str, value, low, high| {
                within(&format!("actions[{i}].{key}"), value, low, high)
            };
            within("forward", action.forward, -1e4, 1e4)?;
            within("left", action.left, -1e4, 1e4)?;
            within("turn", action.turn, -360.0, 360.0)?;
            within("noise", action.noise.unwrap_or(0.0), 0.0, 1.0)?;
            let too_fast =
                |(key, cause)| (key, format!("{cause}, to stay within the robot's speeds"));
            within(
                "steps",
                self.steps_of(action).into(),
                self.least_steps(action),
                65_535.0,
            )
            .map_err(too_fast)?;
        }
        for (i, minimum) in self.minima.iter().enumerate() {
            if minimum.of.is_empty()
                || !minimum
                    .of
                    .iter()
                    .all(|name| self.sensor_named(name).is_some())
            {
                return Err((
                    format!("minima[{i}].of"),
                    "must list some of the robot's sensors".into(),
                ));
            }
        }
        match &self.actions_return {
            Some(name)
                if !self
                    .minima
                    .iter()
                    .any(|minimum| minimum.name.eq_ignore_ascii_case(name)) =>
            {
                Err(("actions_return".into(), "must name one of `minima`".into()))
            }
            _ if !self
                .actions
                .iter()
                .any(|action| action.forward != 0.0 || action.left != 0.0) =>
            {
                Err((
                    "actions".into(),
                    "must include one that moves the robot".into(),
                ))
            }
            _ => Ok(()),
        }
    }

    pub fn sensor_named(&self, name: &str) -> Option<usize> {
        self.sensors
            .iter()
            .position(|sensor| sensor.name.eq_ignore_ascii_case(name))
    }
}
