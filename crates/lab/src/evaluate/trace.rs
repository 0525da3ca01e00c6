//! One episode, recorded.

use crate::experiment::{Case, Experiment};
use crate::policy::Compiled;
use crate::policy::Policy;
use evorover_gp::Value;
use evorover_sim::{Decision, GroundTruth, Outcome, Pose, Vec2};
use serde::{Serialize, Serializer};
use serde_json::json;
use std::cell::RefCell;

/// One robot in one step.
#[derive(Clone, Debug)]
pub struct Moment {
    pub sensed: GroundTruth,
    /// As the program saw them.
    pub inputs: Vec<Value>,
    pub motion: Option<u16>,
    /// The tree nodes that tested, wrote or acted to choose that motion.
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

    /// As much as keeps to about `poses` poses, and moments for a few robots.
    pub fn within(case: &Case, poses: usize) -> Self {
        Self {
            every: (case.steps as usize * case.starts.len()).div_ceil(poses) as u32,
            robots: 4,
        }
    }
}

pub struct Trace {
    pub case: Case,
    pub outcome: Outcome,
    pub every: u32,
    /// For each robot, its pose before each kept step and then its last. A halted robot's list is shorter.
    pub poses: Vec<Vec<Pose>>,
    pub moments: Vec<Vec<Moment>>,
}

impl Trace {
    pub fn record(experiment: &Experiment, case: Case, policy: &Policy, detail: Detail) -> Self {
        let robots = case.starts.len();
        let (mut poses, mut moments) = (
            vec![Vec::new(); robots],
            vec![Vec::<Moment>::new(); robots.min(detail.robots)],
        );
        let codes = if let Policy::Trees(team) = policy {
            Compiled::new(team, experiment).codes
        } else {
            Vec::new()
        };
        let (fresh, mut latest) = (RefCell::new(Vec::new()), vec![Vec::new(); moments.len()]);
        let mut watch = |step: u32,
                         robot: usize,
                         sensed: &GroundTruth,
                         inputs: &[Value],
                         decision: Decision| {
            let mut fresh = fresh.borrow_mut();
            if let Some(latest) = latest
                .get_mut(robot)
                .filter(|_| !fresh.is_empty() || decision.motion.is_none())
            {
                std::mem::swap(latest, &mut fresh);
            }
            fresh.clear();
            if step.is_multiple_of(detail.every) {
                poses[robot].push(sensed.pose);
                if let Some(kept) = moments.get_mut(robot) {
                    kept.push(Moment {
                        sensed: sensed.clone(),
                        inputs: inputs.to_vec(),
                        motion: decision.motion,
                        nodes: latest[robot].clone(),
                    });
                }
            }
        };
        let mut trail = |robot: usize, label| {
            fresh.borrow_mut().extend(
                (label != evorover_gp::END)
                    .then(|| codes[robot % codes.len()].origins[label as usize]),
            );
        };
        let outcome = case.watch(experiment, policy, &mut watch, &mut trail);
        poses
            .iter_mut()
            .zip(&outcome.last_poses)
            .for_each(|(poses, &last)| poses.push(last));
        Self {
            case,
            outcome,
            every: detail.every,
            poses,
            moments,
        }
    }

    /// The `--trace` file: the user's frame, the robot's unit, and degrees.
    pub fn write_json<'a>(&'a self, out: &mut impl std::io::Write) -> std::io::Result<()> {
        let (world, model) = (
            &self.case.instance.world,
            &self.case.instance.world.robot.model,
        );
        let tidy = |value: f64| (value * 1e6).round() / 1e6;
        let point = |p: Vec2| world.to_user(p).to_array().map(tidy);
        let walls: Vec<Vec<f64>> = world
            .walls
            .iter()
            .map(|wall| [point(wall.a), point(wall.b)].concat())
            .collect();
        let robot = |(robot, (poses, moments)): (usize, (&Vec<Pose>, &'a Vec<Moment>))| {
            let recorded = |sensed: &GroundTruth| {
                sensed
                    .points
                    .iter()
                    .zip(&sensed.valid)
                    .filter(|p| *p.1)
                    .map(|p| point(*p.0))
                    .collect()
            };
            Robot {
                seed: self.case.random_seed(robot),
                poses: poses
                    .iter()
                    .map(|&pose| world.pose_to_user(pose).map(tidy))
                    .collect(),
                ranges: moments
                    .iter()
                    .map(|m| {
                        m.inputs[..model.sensors.len()]
                            .iter()
                            .map(|&range| f64::from(range) / 1000.0)
                            .collect()
                    })
                    .collect(),
                inputs: moments
                    .iter()
                    .map(|moment| moment.inputs.as_slice())
                    .collect(),
                actions: moments
                    .iter()
                    .map(|m| {
                        m.motion
                            .map(|motion| model.actions[usize::from(motion)].name.to_uppercase())
                    })
                    .collect(),
                points: moments
                    .iter()
                    .map(|moment| recorded(&moment.sensed))
                    .collect(),
            }
        };
        let file = File {
            head: json!({"unit": model.unit, "unit_name": model.unit_name, "period": model.period, "radius": model.radius, "walls": walls, "score": self.outcome.score()}),
            robots: self.poses.iter().zip(&self.moments).enumerate().map(robot),
        };
        serde_json::to_writer(&mut *out, &file)?;
        writeln!(out)
    }
}

#[derive(Serialize)]
#[serde(bound = "")]
struct File<'a, I: Iterator<Item = Robot<'a>> + Clone> {
    #[serde(flatten)]
    head: serde_json::Value,
    #[serde(serialize_with = "one_at_a_time")]
    robots: I,
}

fn one_at_a_time<S: Serializer>(
    items: &(impl Iterator<Item: Serialize> + Clone),
    to: S,
) -> Result<S::Ok, S::Error> {
    to.collect_seq(items.clone())
}

#[derive(Serialize)]
struct Robot<'a> {
    seed: u32,
    poses: Vec<[f64; 3]>,
    ranges: Vec<Vec<f64>>,
    inputs: Vec<&'a [Value]>,
    actions: Vec<Option<String>>,
    points: Vec<Vec<[f64; 2]>>,
}
