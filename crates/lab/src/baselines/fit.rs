//! The pieces that baselines are written in, fitted to one robot's sensors, actions and size.

use evorover_sim::{Action, Contact, InputGroup, Model, Robot, Sensor};
use std::cell::RefCell;
use std::collections::BTreeMap;

/// Factors on a baseline's figures, by name. One that is missing is 1.
pub type Factors = BTreeMap<String, f64>;

pub struct Fit<'a> {
    model: &'a Model,
    given: Factors,
    used: RefCell<Factors>,
    /// The length that clearances are measured in: the body's radius, or a few strides.
    pub scale: f64,
    forward: &'a Action,
}

/// Left is 1 and right is -1.
pub type Side = f64;

pub fn number(value: f64) -> String {
    format!("{}", (value.clamp(-2e6, 2e6) * 1000.0).round() / 1000.0)
}

fn bearing(sensor: &Sensor) -> f64 {
    180.0 - (180.0 - sensor.angle).rem_euclid(360.0)
}

pub fn sequence(steps: impl IntoIterator<Item = String>) -> String {
    steps
        .into_iter()
        .reduce(|first, next| format!("(PROGN2 {first} {next})"))
        .unwrap_or("0".into())
}

impl<'a> Fit<'a> {
    /// `None` if the robot cannot both go forward and turn.
    pub fn new(robot: &'a Robot, factors: Factors) -> Option<Self> {
        let model = &robot.model;
        let forward = model
            .actions
            .iter()
            .filter(|action| action.forward > 0.0)
            .min_by(|a, b| a.turn.abs().total_cmp(&b.turn.abs()))?;
        let reach = model.reach();
        let scale = model.radius.max(forward.forward).min(reach / 4.0)
            * if model.contact == Contact::Halt {
                2.0
            } else {
                1.0
            };
        model
            .actions
            .iter()
            .any(|action| action.turn != 0.0)
            .then(|| Self {
                model,
                given: factors,
                used: RefCell::default(),
                scale,
                forward,
            })
    }

    /// `usual`, times the factor of this name.
    pub fn tuned(&self, name: &str, usual: f64) -> f64 {
        let factor = self.given.get(name).copied().unwrap_or(1.0);
        self.used.borrow_mut().insert(name.into(), factor);
        usual * factor
    }

    /// Every factor that was asked for.
    pub fn factors(self) -> Factors {
        self.used.into_inner()
    }

    /// Whether a baseline reads `BUMP`: the robot has a bumper, or has no other way to tell that it is blocked.
    pub fn uses_bumper(&self) -> bool {
        self.model.inputs.contains(&InputGroup::Bump) || !self.sees_ahead()
    }

    pub fn sees_ahead(&self) -> bool {
        self.model
            .sensors
            .iter()
            .any(|sensor| bearing(sensor).abs() - sensor.cone / 2.0 <= 50.0)
    }

    /// The range straight ahead, which is 0 after a bump.
    pub fn ahead(&self) -> String {
        let range = if self.sees_ahead() {
            self.range(-20.0, 20.0)
        } else {
            number(f64::MAX)
        };
        if self.uses_bumper() {
            format!("(IFLTE BUMP 0 {range} 0)")
        } else {
            range
        }
    }

    /// The sensors that look between two bearings, or else the one nearest to the middle.
    fn sensors(&self, from: f64, to: f64) -> Vec<&Sensor> {
        let (middle, half) = ((from + to) / 2.0, (from - to).abs() / 2.0);
        let off = |sensor: &Sensor| (bearing(sensor) - middle).abs();
        let within: Vec<&Sensor> = self
            .model
            .sensors
            .iter()
            .filter(|sensor| off(sensor) <= half)
            .collect();
        if within.is_empty() {
            self.model
                .sensors
                .iter()
                .min_by(|a, b| off(a).total_cmp(&off(b)))
                .into_iter()
                .collect()
        } else {
            within
        }
    }

    /// The least range between two bearings.
    pub fn range(&self, from: f64, to: f64) -> String {
        self.sensors(from, to)
            .iter()
            .map(|sensor| sensor.name.clone())
            .reduce(|a, b| format!("(MIN {a} {b})"))
            .unwrap_or_default()
    }

    /// What [`Self::range`] reads when a wall is some scales clear of the body, kept within the sensors' limits.
    pub fn at(&self, from: f64, to: f64, name: &str, scales: f64) -> f64 {
        let sensor = self.sensors(from, to)[0];
        let (sin, cos) = libm::sincos(sensor.angle.to_radians());
        let rim = self.model.radius - sensor.offset[0] * cos - sensor.offset[1] * sin;
        (rim + self.tuned(name, scales) * self.scale)
            .max(1.05 * sensor.min_range)
            .min(self.farthest(from, to))
    }

    /// The greatest reading that still says a wall is there.
    pub fn farthest(&self, from: f64, to: f64) -> f64 {
        0.95 * self.sensors(from, to)[0].reach()
    }

    pub fn forward(&self) -> String {
        self.forward.name.clone()
    }

    fn turn_action(&self, side: Side) -> &Action {
        let fitness = |action: &Action| {
            (
                action.turn * side > 0.0,
                action.turn != 0.0,
                action.forward == 0.0 && action.left == 0.0,
            )
        };
        self.model
            .actions
            .iter()
            .rev()
            .max_by_key(|action| fitness(action))
            .expect("there is a turn")
    }

    pub fn turn(&self, side: Side) -> String {
        self.turn_action(side).name.clone()
    }

    /// Goes forward while turning.
    pub fn veer(&self, side: Side) -> String {
        let arc = self
            .model
            .actions
            .iter()
            .find(|action| action.forward > 0.0 && action.turn * side > 0.0);
        arc.map_or_else(
            || sequence([self.turn(side), self.forward()]),
            |arc| arc.name.clone(),
        )
    }

    /// Goes sideways, if the robot can.
    pub fn sidestep(&self, side: Side) -> Option<String> {
        self.model
            .actions
            .iter()
            .find(|action| action.left * side > 0.0)
            .map(|action| action.name.clone())
    }

    /// The degrees of one turn.
    pub fn turn_size(&self) -> f64 {
        self.turn_action(1.0).turn.abs()
    }

    /// The steps that it takes to turn on the spot by some degrees, and to go some scales.
    pub fn steps_to_turn(&self, degrees: f64) -> f64 {
        degrees / self.turn_size() * f64::from(self.model.steps_of(self.turn_action(1.0)))
    }

    pub fn steps_to_go(&self, scales: f64) -> f64 {
        scales * self.scale / self.forward.forward * f64::from(self.model.steps_of(self.forward))
    }
}
