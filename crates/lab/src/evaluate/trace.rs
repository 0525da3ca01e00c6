//! Records one episode, for pictures, replays, exports' self-tests and `--trace`.

use crate::experiment::{Case, Experiment};
use crate::policy::{Compiled, Policy};
use evorover_gp::{END, Value};
use evorover_sim::{Command, GroundTruth, OnboardRecord, Outcome, Pose, StepRecord, Vec2};
use serde::{Serialize, Serializer};
use std::cell::RefCell;

/// One robot in one step.
#[derive(Clone, Debug)]
pub struct Moment {
    pub truth: GroundTruth,
    /// As the program saw them.
    pub inputs: Vec<Value>,
    pub command: Command,
    pub onboard: OnboardRecord,
    /// The tree nodes that tested, wrote or acted to choose that command.
    pub nodes: Vec<u32>,
}

/// What to keep of an episode.
#[derive(Clone, Copy, Debug)]
pub struct Detail {
    /// Steps between kept poses.
    pub every: u32,
    /// How many robots keep whole moments as well.
    pub robots: usize,
}

impl Detail {
    pub const ALL: Self = Self {
        every: 1,
        robots: usize::MAX,
    };

    /// As much as keeps to about `poses` poses, with moments for a few robots.
    pub fn within(case: &Case, poses: usize) -> Self {
        let all_poses = case.steps as usize * case.starts.len();
        Self {
            every: all_poses.div_ceil(poses) as u32,
            robots: 4,
        }
    }
}

pub struct Trace {
    pub case: Case,
    pub outcome: Outcome,
    /// Steps between kept poses.
    pub every: u32,
    /// For each robot, its pose before each kept step and then its last. A crash ends the list.
    pub poses: Vec<Vec<Pose>>,
    /// For the first few robots, each kept step.
    pub moments: Vec<Vec<Moment>>,
}

impl Trace {
    pub fn record(experiment: &Experiment, case: Case, policy: &Policy, detail: Detail) -> Self {
        let robots = case.starts.len();
        let mut poses = vec![Vec::new(); robots];
        let mut moments = vec![Vec::new(); robots.min(detail.robots)];

        // An action that lasts several steps runs no node in the later ones, and keeps its reasons.
        let nodes_just_run = RefCell::new(Vec::new());
        let mut reasons = vec![Vec::new(); moments.len()];
        let mut show = |record: StepRecord| {
            let mut nodes = nodes_just_run.borrow_mut();
            let has_decided = !nodes.is_empty() || record.command == Command::Stop;
            if has_decided && let Some(reasons) = reasons.get_mut(record.robot) {
                std::mem::swap(reasons, &mut nodes);
            }
            nodes.clear();

            if !record.step.is_multiple_of(detail.every) {
                return;
            }
            poses[record.robot].push(record.truth.pose);
            if let Some(moments) = moments.get_mut(record.robot) {
                moments.push(Moment {
                    truth: record.truth.clone(),
                    inputs: record.inputs.to_vec(),
                    command: record.command,
                    onboard: record.onboard.clone(),
                    nodes: reasons[record.robot].clone(),
                });
            }
        };

        let compiled = match policy {
            Policy::Trees(individual) => Some(Compiled::new(individual, experiment)),
            Policy::Planner(_) => None,
        };
        let mut trail = |robot: usize, label| {
            if label != END
                && let Some(compiled) = &compiled
            {
                nodes_just_run
                    .borrow_mut()
                    .push(compiled.code_of(robot).origins[label as usize]);
            }
        };

        let outcome = case.watch_with_trail(experiment, policy, &mut show, &mut trail);
        for (poses, &last) in poses.iter_mut().zip(&outcome.last_poses) {
            poses.push(last);
        }
        Self {
            case,
            outcome,
            every: detail.every,
            poses,
            moments,
        }
    }

    /// Writes the `--trace` file, in the user's frame and the robot's unit.
    pub fn write_json(&self, out: &mut impl std::io::Write) -> std::io::Result<()> {
        let world = &self.case.instance.world;
        let model = &world.robot.model;
        let file = TraceFile {
            unit: model.unit,
            unit_name: &model.unit_name,
            period: model.period,
            radius: model.radius,
            walls: world
                .walls
                .iter()
                .map(|wall| [self.point(wall.a), self.point(wall.b)].concat())
                .collect(),
            score: self.outcome.score(),
            robots: self,
        };
        serde_json::to_writer(&mut *out, &file)?;
        writeln!(out)
    }

    fn point(&self, point: Vec2) -> [f64; 2] {
        self.case.instance.world.to_user(point).to_array().map(tidy)
    }

    fn robot_entry(&self, robot: usize) -> RobotEntry<'_> {
        let world = &self.case.instance.world;
        let model = &world.robot.model;
        let moments = self.moments[robot].iter();
        let ranges = |moment: &Moment| {
            moment.inputs[..model.sensors.len()]
                .iter()
                .map(|&range| f64::from(range) / 1000.0)
                .collect()
        };
        let action = |moment: &Moment| match moment.command {
            Command::Stop => None,
            Command::Action(action) => Some(model.actions[usize::from(action)].name.to_uppercase()),
            Command::Velocity(_) | Command::Drive(_) => Some("DRIVE".into()),
            Command::Steer(_) => Some("STEER".into()),
        };
        let in_units = |[x, y, angle]: [i32; 3]| {
            [
                f64::from(x) / 1000.0,
                f64::from(y) / 1000.0,
                f64::from(angle) / 10.0,
            ]
        };
        let commands = moments
            .clone()
            .map(|moment| in_units(moment.onboard.command));
        let points = |moment: &Moment| {
            let all = moment.truth.points.iter().zip(&moment.truth.valid);
            all.filter(|&(_, &is_valid)| is_valid)
                .map(|(&point, _)| self.point(point))
                .collect()
        };
        RobotEntry {
            seed: self.case.random_seed(robot),
            poses: self.poses[robot]
                .iter()
                .map(|&pose| world.pose_to_user(pose).map(tidy))
                .collect(),
            ranges: moments.clone().map(ranges).collect(),
            inputs: moments
                .clone()
                .map(|moment| moment.inputs.as_slice())
                .collect(),
            actions: moments.clone().map(action).collect(),
            commands: commands
                .clone()
                .map(|[speed, _, turn]| [speed, turn])
                .collect(),
            sideways: model
                .can_sidestep()
                .then(|| commands.map(|[_, left, _]| left).collect()),
            odometry: moments
                .clone()
                .map(|moment| in_units(moment.onboard.odometry))
                .collect(),
            points: moments.map(points).collect(),
        }
    }
}

/// Rounds to six decimals, which keeps the file short.
fn tidy(value: f64) -> f64 {
    (value * 1e6).round() / 1e6
}

#[derive(Serialize)]
struct TraceFile<'a> {
    unit: f64,
    unit_name: &'a str,
    period: f64,
    radius: f64,
    walls: Vec<Vec<f64>>,
    score: f64,
    #[serde(serialize_with = "one_robot_at_a_time")]
    robots: &'a Trace,
}

/// A large team's entries would take too much memory all at once.
fn one_robot_at_a_time<S: Serializer>(trace: &&Trace, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq((0..trace.moments.len()).map(|robot| trace.robot_entry(robot)))
}

#[derive(Serialize)]
struct RobotEntry<'a> {
    seed: u32,
    poses: Vec<[f64; 3]>,
    ranges: Vec<Vec<f64>>,
    inputs: Vec<&'a [Value]>,
    actions: Vec<Option<String>>,
    /// The speed and the turn rate, after the guard.
    commands: Vec<[f64; 2]>,
    /// The commanded speed to the left, for a robot that can go sideways.
    #[serde(skip_serializing_if = "Option::is_none")]
    sideways: Option<Vec<f64>>,
    odometry: Vec<[f64; 3]>,
    points: Vec<Vec<[f64; 2]>>,
}
