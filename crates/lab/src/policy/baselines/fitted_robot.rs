//! Gives the designs one robot's sensors, actions and size, in terms that suit any robot.
//!
//! A design asks for "the range on the left" or "a turn to the right", and gets program text.

use super::lisp::{both, if_at_most, min, number};
use evorover_sim::{Action, Contact, InputGroup, Model, Robot, Sensor, Side};
use std::cell::RefCell;
use std::collections::BTreeMap;

/// Factors on a baseline's lengths, times and chances, by name. One that is missing is 1.
pub type Factors = BTreeMap<String, f64>;

/// A range of bearings, in degrees to the left of straight ahead.
#[derive(Clone, Copy)]
pub struct Sector {
    middle: f64,
    half_width: f64,
}

impl Sector {
    pub const AHEAD: Self = Self::between(-20.0, 20.0);

    pub const fn between(from: f64, to: f64) -> Self {
        Self {
            middle: (from + to) / 2.0,
            half_width: (from - to).abs() / 2.0,
        }
    }

    /// The diagonal between straight ahead and one side.
    pub const fn flank(side: Side) -> Self {
        match side {
            Side::Left => Self::between(25.0, 75.0),
            Side::Right => Self::between(-25.0, -75.0),
        }
    }
}

/// A robot, with the factors that one baseline is being written under.
pub struct FittedRobot<'a> {
    model: &'a Model,
    /// The action that goes forward most nearly straight.
    forward: &'a Action,
    /// The unit that designs give lengths in: about the body's radius, or one move if that is more.
    scale: f64,
    given_factors: Factors,
    /// The factors that the design has asked for so far.
    used_factors: RefCell<Factors>,
}

impl<'a> FittedRobot<'a> {
    /// Returns `None` if the robot cannot both go forward and turn.
    pub fn new(robot: &'a Robot, factors: Factors) -> Option<Self> {
        let model = &robot.model;
        model.turn_action(Side::Left)?;
        let forward = &model.actions[model.forward_action()?];

        let size = model.radius.max(forward.forward).min(model.reach() / 4.0);
        // A robot that one touch stops for good keeps twice as far from walls.
        let caution = if model.contact == Contact::Halt {
            2.0
        } else {
            1.0
        };
        Some(Self {
            model,
            forward,
            scale: size * caution,
            given_factors: factors,
            used_factors: RefCell::default(),
        })
    }

    /// Every factor that the design asked for.
    pub fn into_used_factors(self) -> Factors {
        self.used_factors.into_inner()
    }

    // Figures that tuning may change.

    /// The value `usual`, times the factor called `name`.
    pub fn tuned(&self, name: &str, usual: f64) -> f64 {
        let factor = self.given_factors.get(name).copied().unwrap_or(1.0);
        self.used_factors.borrow_mut().insert(name.into(), factor);
        usual * factor
    }

    /// A tuned length in the robot's unit, which is usually this many `scales`.
    pub fn tuned_length(&self, name: &str, scales: f64) -> f64 {
        self.tuned(name, scales) * self.scale
    }

    /// What [`Self::range`] reads when a wall is a [`Self::tuned_length`] clear of the body. It is
    /// kept within what the sensor can read.
    pub fn threshold(&self, sector: Sector, name: &str, scales: f64) -> f64 {
        let sensor = self.sensors_in(sector)[0];
        let (sin, cos) = libm::sincos(sensor.angle.to_radians());
        let sensor_to_rim = self.model.radius - sensor.offset[0] * cos - sensor.offset[1] * sin;
        (sensor_to_rim + self.tuned_length(name, scales))
            .max(1.05 * sensor.min_range)
            .min(self.farthest_reading(sector))
    }

    // Sensing.

    /// Whether any sensor looks roughly forward.
    pub fn sees_ahead(&self) -> bool {
        self.model
            .sensors
            .iter()
            .any(|sensor| bearing(sensor).abs() - sensor.cone / 2.0 <= 50.0)
    }

    /// What is above 0 when the latest move failed, if the robot can tell.
    ///
    /// It reads `BUMP` if it has a bumper, or no other way to tell that it is blocked.
    pub fn bump(&self) -> Option<&'static str> {
        let has_bumper = self.model.inputs.contains(&InputGroup::Bump) || !self.sees_ahead();
        match (has_bumper, self.model.guard) {
            (true, true) => Some("(MAX BUMP HELD)"),
            (true, false) => Some("BUMP"),
            (false, true) => Some("HELD"),
            (false, false) => None,
        }
    }

    /// The least range in a sector.
    pub fn range(&self, sector: Sector) -> String {
        let names = self
            .sensors_in(sector)
            .into_iter()
            .map(|sensor| sensor.name.clone());
        names.reduce(min).unwrap_or_default()
    }

    /// The range straight ahead, which is 0 after a bump.
    pub fn range_ahead(&self) -> String {
        let range = if self.sees_ahead() {
            self.range(Sector::AHEAD)
        } else {
            number(f64::MAX)
        };
        match self.bump() {
            Some(bump) => if_at_most(bump, 0, range, 0),
            None => range,
        }
    }

    /// The greatest reading in a sector that still means that a wall is there.
    pub fn farthest_reading(&self, sector: Sector) -> f64 {
        0.95 * self.sensors_in(sector)[0].reach()
    }

    /// The sensors that look into a sector, or else the one nearest to it. It is never empty.
    fn sensors_in(&self, sector: Sector) -> Vec<&Sensor> {
        let sensors = &self.model.sensors;
        let off_middle = |sensor: &Sensor| (bearing(sensor) - sector.middle).abs();

        let mut found: Vec<&Sensor> = sensors
            .iter()
            .filter(|sensor| off_middle(sensor) <= sector.half_width)
            .collect();
        if found.is_empty() {
            found.extend(
                sensors
                    .iter()
                    .min_by(|a, b| off_middle(a).total_cmp(&off_middle(b))),
            );
        }
        found
    }

    // Moving.

    pub fn period(&self) -> f64 {
        self.model.period
    }

    pub fn top_speed(&self) -> f64 {
        self.model.top_speed()
    }

    pub fn top_turn_rate(&self) -> f64 {
        self.model.top_turn_rate()
    }

    pub fn forward(&self) -> String {
        self.forward.name.clone()
    }

    /// Turns, on the spot if the robot can.
    pub fn turn(&self, side: Side) -> String {
        self.turn_action(side).name.clone()
    }

    /// Goes forward while turning, or else turns and then goes forward.
    pub fn veer(&self, side: Side) -> String {
        let is_arc = |action: &&Action| action.forward > 0.0 && side.sign() * action.turn > 0.0;
        match self.model.actions.iter().find(is_arc) {
            Some(arc) => arc.name.clone(),
            None => both(self.turn(side), self.forward()),
        }
    }

    /// Goes sideways, if the robot can.
    pub fn sidestep(&self, side: Side) -> Option<String> {
        let action = self
            .model
            .actions
            .iter()
            .find(|action| side.sign() * action.left > 0.0)?;
        Some(action.name.clone())
    }

    /// The degrees of one [`Self::turn`].
    pub fn turn_degrees(&self) -> f64 {
        self.turn_action(Side::Left).turn.abs()
    }

    /// The steps that it takes to turn by some degrees.
    pub fn steps_to_turn(&self, degrees: f64) -> f64 {
        let steps_per_turn = self.model.steps_of(self.turn_action(Side::Left));
        degrees / self.turn_degrees() * f64::from(steps_per_turn)
    }

    /// The steps that it takes to go forward by some scales.
    pub fn steps_to_go(&self, scales: f64) -> f64 {
        let steps_per_move = self.model.steps_of(self.forward);
        scales * self.scale / self.forward.forward * f64::from(steps_per_move)
    }

    fn turn_action(&self, side: Side) -> &Action {
        let place = self.model.turn_action(side).expect("`new` found a turn");
        &self.model.actions[place]
    }
}

/// A sensor's direction, from just over -180° to 180°.
fn bearing(sensor: &Sensor) -> f64 {
    180.0 - (180.0 - sensor.angle).rem_euclid(360.0)
}
