//! A robot as its user describes it in a robot file.
//!
//! Lengths are in the robot's unit. Angles are degrees from straight ahead, with left positive.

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
    Heading,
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
