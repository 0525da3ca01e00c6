//! Robots. A [`Model`] is what the user wrote. A [`Robot`] is a model laid out for the simulation.

mod body;
mod check;
mod drive;
mod inputs;
mod model;
mod motion;
mod odometry;
mod options;
mod proprioception;
mod sensor_layout;

pub(crate) use body::Body;
pub use check::{Fault, within};
pub(crate) use drive::{Drive, Momentum};
pub use inputs::InputKind;
pub use model::{Action, Contact, InputGroup, Minimum, Model, Sensor, Side, Slide, Wheels};
pub use motion::{Command, StepMotion, Velocity};
pub(crate) use odometry::Odometry;
pub use options::{Memory, Mismatch, OdometryKind, SteeringGains};
pub use proprioception::{OwnState, PROPRIOCEPTIVE_INPUTS, ProprioceptiveInput, Proprioceptor};
pub(crate) use sensor_layout::{RayPacket, SensorBank};

use crate::noise::MOST_DEVIATIONS;
use crate::onboard::Config;
use crate::simd::LANES;
use crate::spatial::HEADING_STEP;
use glam::Vec2;

/// A model with everything that follows from it worked out once. It never changes in an episode.
pub struct Robot {
    pub model: Model,
    /// What a controller is given, in order.
    pub inputs: Vec<InputKind>,
    /// What the robot knows of itself. [`InputKind::Proprioceptive`] refers to this.
    pub proprioception: Vec<ProprioceptiveInput>,
    /// One step of each of the model's actions.
    pub motions: Vec<StepMotion>,
    /// What each action passes to [`onboard::drive`](crate::onboard::drive).
    pub action_commands: Vec<[i32; 3]>,
    /// The tables of the code that runs on the robot.
    pub onboard: Config,
    /// The longest move in one step, noise included.
    pub stride: f32,
    /// Whether every ray and heading stays a multiple of 15°, given a start that is.
    pub has_discrete_headings: bool,
    /// Whether the same pose always gives the same readings, and the same action the same move.
    pub is_deterministic: bool,
    /// The sensors of a team of eight, in chunks of eight. Larger teams repeat them.
    pub(crate) banks: Vec<SensorBank>,
    /// Every sensor's rays, as unit vectors in the robot's own frame.
    pub(crate) rays: Vec<Vec2>,
    pub(crate) packets: Vec<RayPacket>,
    /// The farthest that a sensor is from the centre.
    pub(crate) sensor_offset: f32,
}

impl PartialEq for Robot {
    /// All else follows from the model and the inputs that were added to it.
    fn eq(&self, other: &Self) -> bool {
        let names = |robot: &Self| -> Vec<&str> {
            robot
                .proprioception
                .iter()
                .map(|input| input.name)
                .collect()
        };
        self.model == other.model && names(self) == names(other)
    }
}

impl Robot {
    /// `model` must have passed [`Model::check`].
    pub fn new(model: Model) -> Self {
        Self::with_inputs(model, &[])
    }

    /// A robot with some proprioceptive inputs beside the usual ones.
    pub fn with_inputs(model: Model, own_inputs: &[ProprioceptiveInput]) -> Self {
        let proprioception = [PROPRIOCEPTIVE_INPUTS, own_inputs].concat();
        let motions: Vec<StepMotion> = model
            .actions
            .iter()
            .map(|action| StepMotion::of_action(&model, action))
            .collect();
        let banks: Vec<SensorBank> = (0..model.sensors.len())
            .map(|chunk| SensorBank::new(&model, chunk * LANES))
            .collect();
        let (rays, packets) = sensor_layout::rays_and_packets(&model);

        let moves_exactly = motions
            .iter()
            .all(|motion| motion.noise == 0.0 && motion.drift == 0.0);
        let senses_exactly = model.lag == 0
            && banks.iter().all(|bank| {
                !bank.has_noise() && !bank.has_dropouts() && !bank.has_false_readings()
            });
        let turns_by_steps = motions
            .iter()
            .all(|motion| motion.turn % HEADING_STEP == 0.0);
        let is_thin_and_aligned = |sensor: &Sensor| {
            sensor.cone == 0.0
                && sensor.offset == [0.0; 2]
                && sensor.angle % f64::from(HEADING_STEP) == 0.0
        };

        let limits = (0..model.sensors.len())
            .map(|sensor| banks[sensor / LANES].reading_limits(sensor % LANES));
        let onboard = Config::new(&model, limits.collect());
        let commands = model
            .actions
            .iter()
            .map(|action| Config::command(model.velocity_of(action)));

        Self {
            inputs: inputs::list(&model, proprioception.len()),
            action_commands: commands.collect(),
            onboard,
            stride: longest_move(&model, &motions),
            has_discrete_headings: moves_exactly
                && !model.has_dynamics()
                && turns_by_steps
                && model.sensors.iter().all(is_thin_and_aligned),
            is_deterministic: moves_exactly && senses_exactly && model.mismatch.slip == 0.0,
            sensor_offset: packets
                .iter()
                .map(|packet| packet.offset.length())
                .fold(0.0, f32::max),
            model,
            proprioception,
            motions,
            banks,
            rays,
            packets,
        }
    }

    /// The least and greatest reading that a sensor gives, in thousandths.
    pub fn reading_limits(&self, sensor: usize) -> (i32, i32) {
        (self.onboard.nearest[sensor], self.onboard.farthest[sensor])
    }

    /// One sensor's rays, as unit vectors in the robot's own frame.
    pub fn rays_of(&self, sensor: usize) -> impl Iterator<Item = &Vec2> {
        let packets = self
            .packets
            .iter()
            .filter(move |packet| packet.sensor == sensor);
        packets.flat_map(|packet| &self.rays[packet.rays.clone()])
    }

    /// How far its fastest action takes it in one step.
    pub fn pace(&self) -> f32 {
        self.motions
            .iter()
            .map(|motion| motion.chord.length())
            .fold(0.0, f32::max)
    }

    /// Whether it has any of the traits of real hardware, which the papers' fast paths leave out.
    pub(crate) fn is_realistic(&self) -> bool {
        let has_false_readings = self.banks.iter().any(SensorBank::has_false_readings);
        self.model.has_dynamics()
            || self.model.in_turn
            || self.onboard.has_blind_zones
            || has_false_readings
    }
}

/// The farthest that any command can take a robot in one step.
fn longest_move(model: &Model, motions: &[StepMotion]) -> f32 {
    let noise = 1.0 + f64::from(MOST_DEVIATIONS) * model.motion_noise;
    let mismatch = model.mismatch.speed.max(1.0) * (1.0 + model.variation);
    // Commands are rounded to thousandths.
    let at_top_speed = (model.top_speed() + 0.001) * model.period * noise * mismatch;
    let by_actions = motions.iter().map(|motion| motion.longest_move(model));
    by_actions.fold(at_top_speed as f32, f32::max)
}
