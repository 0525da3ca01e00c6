//! A robot as its user describes it in a robot file.
//!
//! Lengths are in the robot's unit. Angles are degrees from straight ahead, with left positive.

use super::options::{Memory, Mismatch, OdometryKind, SteeringGains, is_default};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The longest range that a reading in thousandths can hold.
pub(super) const LONGEST_RANGE: f64 = 2e6;

/// What happens to a move that would bring the body too near something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Contact {
    /// The robot makes the part of the move that is clear.
    Slide,
    /// The robot stays where it is.
    Stop,
    /// The robot has crashed, and its episode ends.
    Halt,
}

/// Which part of a blocked move a sliding robot makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Slide {
    AlongWall,
    /// The x part of the move and then the y part, each only if it is clear.
    ByAxes,
}

/// A kind of input that a robot offers to a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum InputGroup {
    Ranges,
    Evidence,
    Bump,
    /// The two halves of a bumper.
    BumpSides,
    Heading,
    /// Whether the guard is holding the robot.
    Guard,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    /// 1 for left and -1 for right, as angles have it.
    pub fn sign(self) -> f64 {
        match self {
            Self::Left => 1.0,
            Self::Right => -1.0,
        }
    }

    pub fn opposite(self) -> Self {
        match self {
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }
}

/// A range sensor: one thin ray, or a fan of rays that reads its nearest hit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sensor {
    pub name: String,
    pub angle: f64,
    /// Where it is, ahead and to the left of the centre.
    #[serde(default)]
    pub offset: [f64; 2],
    /// The full width of its fan. 0 is one thin ray.
    #[serde(default)]
    pub cone: f64,
    /// Rays in the fan. By default there is one for every 7°.
    pub rays: Option<usize>,
    /// A lidar sector knows which beam was nearest, and puts its map point there.
    /// Any other sensor puts it on its axis.
    #[serde(default)]
    pub lidar: bool,
    #[serde(default)]
    pub min_range: f64,
    pub max_range: Option<f64>,
    /// The step between two readings.
    pub resolution: Option<f64>,
    /// Replaces the model's `range_noise`.
    pub noise: Option<f64>,
    /// Replaces the model's `dropout`.
    pub dropout: Option<f64>,
    /// Whether it reads the nearest point of its whole cone, so that nothing slips between rays.
    #[serde(default, skip_serializing_if = "is_default")]
    pub continuous: bool,
    /// Whether something nearer than `min_range` reads as nothing in range.
    #[serde(default, skip_serializing_if = "is_default")]
    pub blind_zone: bool,
    /// The chance of a random short reading when nothing is in range.
    #[serde(default, skip_serializing_if = "is_default")]
    pub false_readings: f64,
    /// `[m, x0, c]`, for hardware that reports m(c - x0²) / (x² - 2 x0 x + c) at x centimetres.
    /// Exports turn that back into a range.
    pub intensity: Option<[f64; 3]>,
}

impl Sensor {
    /// The farthest that it sees.
    pub fn reach(&self) -> f64 {
        self.max_range.unwrap_or(LONGEST_RANGE)
    }

    /// The angles of its rays, from right to left.
    pub fn ray_angles(&self) -> Vec<f64> {
        let usual_count = (self.cone / 7.0).round() as usize + 1;
        let count = if self.cone == 0.0 {
            1
        } else {
            self.rays.unwrap_or(usual_count)
        };
        // A cone has rays on its edges. A lidar's sectors abut, so theirs keep half a gap inside.
        let gaps = if self.lidar || count == 1 {
            count
        } else {
            count - 1
        };
        let middle = (count - 1) as f64 / 2.0;
        (0..count)
            .map(|ray| self.angle + (ray as f64 - middle) * self.cone / gaps as f64)
            .collect()
    }
}

/// A named velocity, held for whole steps. The distances and the turn are the whole action's.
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

impl Action {
    /// Whether the robot's centre moves.
    pub fn moves(&self) -> bool {
        self.forward != 0.0 || self.left != 0.0
    }
}

/// An input that is the least of some sensors' readings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Minimum {
    pub name: String,
    /// The sensors' names.
    pub of: Vec<String>,
}

/// The keys of a robot file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Model {
    /// The name of a built-in model, or a file.
    pub model: String,
    /// Metres in the robot's unit of length.
    pub unit: f64,
    pub unit_name: String,
    /// Seconds in one step.
    pub period: f64,
    /// A robot of radius 0 is a point, which other robots neither see nor meet.
    pub radius: f64,
    pub contact: Contact,
    pub slide: Slide,
    /// Units a second.
    pub max_speed: Option<f64>,
    /// Degrees a second.
    pub max_turn_rate: Option<f64>,
    /// The distance between its two wheels, and the most that each can go in a second.
    pub wheel_base: Option<f64>,
    pub max_wheel_speed: Option<f64>,
    /// The most that its speed and its turn rate can change in a second.
    pub max_acceleration: Option<f64>,
    pub max_turn_acceleration: Option<f64>,
    /// The time constant with which its velocity follows a command, in seconds.
    pub response_time: Option<f64>,
    /// Whether commands are slowed so that the body can stop before what the sensors see.
    #[serde(default, skip_serializing_if = "is_default")]
    pub guard: bool,
    /// The room that the guard and `FREE` leave round the body.
    pub guard_margin: Option<f64>,
    /// How it knows its pose. Without this, `HEADING` is a compass and the evidence grid fits the world.
    pub odometry: Option<OdometryKind>,
    /// Whether only one sensor is read in each step, as sonars must be.
    #[serde(default, skip_serializing_if = "is_default")]
    pub in_turn: bool,
    /// The share by which training episodes vary its speed, slip, drift and lag.
    #[serde(default, skip_serializing_if = "is_default")]
    pub variation: f64,
    /// Random starts face a multiple of this. 0 allows any heading.
    pub start_heading_step: f64,
    /// What a search may use.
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
    /// The deviation of each step's distance and turn, as a share of them.
    pub motion_noise: f64,
    /// The deviation of the heading after travelling one unit, in degrees. Odometry does not see it.
    pub drift: f64,
    /// Cells along each side of the evidence grid.
    pub evidence_cells: usize,
    /// The minimum that actions return, read after them. Without it they return 0.
    pub actions_return: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub mismatch: Mismatch,
    #[serde(default, skip_serializing_if = "is_default")]
    pub steering: SteeringGains,
    #[serde(default, skip_serializing_if = "is_default")]
    pub memory: Memory,
    pub constants: BTreeMap<String, f64>,
    pub minima: Vec<Minimum>,
    pub sensors: Vec<Sensor>,
    pub actions: Vec<Action>,
}

impl Model {
    /// Finds the first setting that makes no sense.
    pub fn check(&self) -> Result<(), super::Fault> {
        super::check::check(self)
    }

    /// The farthest that any sensor sees.
    pub fn reach(&self) -> f64 {
        self.sensors.iter().map(Sensor::reach).fold(0.0, f64::max)
    }

    pub fn sensor_named(&self, name: &str) -> Option<usize> {
        self.sensors
            .iter()
            .position(|sensor| sensor.name.eq_ignore_ascii_case(name))
    }

    /// The steps that an action takes.
    pub fn steps_of(&self, action: &Action) -> u32 {
        action.steps.unwrap_or(self.least_steps(action) as u32)
    }

    /// The fewest whole steps in which the model's speeds allow an action.
    pub(super) fn least_steps(&self, action: &Action) -> f64 {
        let seconds = |amount: f64, rate: Option<f64>| rate.map_or(0.0, |rate| amount.abs() / rate);
        let to_move = seconds(libm::hypot(action.forward, action.left), self.max_speed);
        let to_turn = seconds(action.turn, self.max_turn_rate);
        (to_move.max(to_turn) / self.period - 1e-6).ceil().max(1.0)
    }

    /// The velocity that an action asks for: units a second ahead and to the left, and degrees.
    pub fn velocity_of(&self, action: &Action) -> [f64; 3] {
        let seconds = f64::from(self.steps_of(action)) * self.period;
        [action.forward, action.left, action.turn].map(|amount| amount / seconds)
    }

    /// Whether its body does anything but carry out each command at once.
    pub fn has_dynamics(&self) -> bool {
        let limits = [
            self.max_wheel_speed,
            self.max_acceleration,
            self.max_turn_acceleration,
            self.response_time,
        ];
        limits.iter().any(Option::is_some)
            || self.guard
            || self.odometry.is_some()
            || self.variation > 0.0
            || !is_default(&self.mismatch)
    }

    /// Whether it stands for real hardware: it has a body, and a stated speed.
    pub fn is_real(&self) -> bool {
        self.radius > 0.0 && self.max_speed.or(self.max_wheel_speed).is_some()
    }

    pub fn wheels(&self) -> Option<Wheels> {
        Some(Wheels {
            base: self.wheel_base?,
            top_speed: self.max_wheel_speed?,
        })
    }

    /// The fastest that it goes. Without a stated limit, that is as fast as its fastest action.
    pub fn top_speed(&self) -> f64 {
        /// Walls are indexed for the longest step, so a limit that is far off must not count.
        const MOST_TIMES_FASTER: f64 = 10.0;

        let velocities = self.actions.iter().map(|action| self.velocity_of(action));
        let fastest = velocities
            .map(|[forward, left, _]| libm::hypot(forward, left))
            .fold(0.0, f64::max);
        let limit = [self.max_speed, self.max_wheel_speed]
            .into_iter()
            .flatten()
            .reduce(f64::min);
        limit.map_or(fastest, |limit| limit.min(MOST_TIMES_FASTER * fastest))
    }

    /// The fastest that it turns. Without a stated limit, that is half a turn in a step.
    pub fn top_turn_rate(&self) -> f64 {
        let limits = [self.max_turn_rate, self.wheels().map(Wheels::spin_rate)];
        let velocities = self.actions.iter().map(|action| self.velocity_of(action));
        let unlimited = velocities
            .map(|[_, _, turn]| turn.abs())
            .fold(180.0 / self.period, f64::max);
        limits.into_iter().flatten().fold(unlimited, f64::min)
    }

    /// The seconds that it takes to stop from its top speed.
    pub fn braking_time(&self) -> f64 {
        self.max_acceleration
            .map_or(0.0, |rate| self.top_speed() / rate)
    }

    /// The share of the way to its command that its velocity would go in a step.
    pub fn response(&self) -> f64 {
        self.response_time
            .map_or(1.0, |time| 1.0 - libm::exp(-self.period / time))
    }

    /// The room that the guard and `FREE` leave round the body.
    pub fn margin(&self) -> f64 {
        self.guard_margin.unwrap_or(0.15 * self.radius)
    }

    /// The seconds by which its oldest reading is late.
    pub fn reading_age(&self) -> f64 {
        let waiting = if self.in_turn {
            self.sensors.len() - 1
        } else {
            0
        };
        (self.lag + waiting) as f64 * self.period
    }

    /// The side of the evidence grid of a robot with odometry. Its start is in the middle.
    pub fn evidence_span(&self) -> f64 {
        let cell_size = 8.0 * self.radius.max(self.top_speed() * self.period);
        cell_size * self.evidence_cells as f64
    }

    /// Each action that is too fast for the wheels, with the share of its velocity that it gets.
    pub fn scaled_actions(&self) -> Vec<(&Action, f64)> {
        let share_of = |action| {
            let [forward, _, turn] = self.velocity_of(action);
            let wheels = self.wheels()?;
            let share = wheels.top_speed / wheels.outer_speed(forward, turn);
            (share < 0.995).then_some((action, share))
        };
        self.actions.iter().filter_map(share_of).collect()
    }

    pub fn can_sidestep(&self) -> bool {
        self.actions.iter().any(|action| action.left != 0.0)
    }

    /// The place of the action that goes forward most nearly straight.
    pub fn forward_action(&self) -> Option<usize> {
        let forward = self
            .actions
            .iter()
            .enumerate()
            .filter(|(_, action)| action.forward > 0.0);
        forward
            .min_by(|(_, a), (_, b)| a.turn.abs().total_cmp(&b.turn.abs()))
            .map(|(place, _)| place)
    }

    /// The place of the action that best turns to one side: on the spot if there is one.
    ///
    /// A robot that can only turn the other way gets that turn, which comes round in the end.
    pub fn turn_action(&self, side: Side) -> Option<usize> {
        let turns = self
            .actions
            .iter()
            .enumerate()
            .filter(|(_, action)| action.turn != 0.0);
        let flaws = |action: &Action| (action.turn * side.sign() < 0.0, action.moves());
        turns
            .min_by_key(|(_, action)| flaws(action))
            .map(|(place, _)| place)
    }
}

/// The two wheels of a differential drive. Turn rates are in degrees a second.
#[derive(Clone, Copy, Debug)]
pub struct Wheels {
    pub base: f64,
    pub top_speed: f64,
}

impl Wheels {
    /// The speed of the faster wheel.
    pub fn outer_speed(self, speed: f64, turn_rate: f64) -> f64 {
        speed.abs() + turn_rate.abs().to_radians() * self.base / 2.0
    }

    /// The fastest that the robot can go while it turns at this rate.
    pub fn speed_left_at(self, turn_rate: f64) -> f64 {
        (self.top_speed - self.outer_speed(0.0, turn_rate)).max(0.0)
    }

    /// The fastest turn on the spot.
    pub fn spin_rate(self) -> f64 {
        (2.0 * self.top_speed / self.base).to_degrees()
    }
}
