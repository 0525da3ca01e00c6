//! Baselines: designed controllers that evolved programs are compared with, and may start from.
//!
//! All but the planners are ordinary programs, whose text is generated for the experiment's robot.
//! Each length, time and chance in a design is multiplied by one of its [`Factors`], which [`tune`]
//! fits to the experiment.

mod continuous;
mod designs;
mod fitted;
mod fitted_robot;
mod lisp;
mod tuning;

pub(crate) use fitted::{FittedBaselines, store_in_settings};
pub use fitted_robot::Factors;
pub use tuning::{Effort, SHIPPED, tune};

use super::{NamedProgram, Planner, Policy};
use crate::error::{Error, Result};
use crate::experiment::Experiment;
use evorover_gp::{Individual, Layers, parse, parse_layers};
use fitted_robot::FittedRobot;

/// The name that stands for every baseline that is a program.
pub const ALL: &str = "baselines";

/// One designed controller.
pub struct Baseline {
    pub name: &'static str,
    /// A sentence that says how it behaves.
    pub summary: &'static str,
    kind: Kind,
}

/// Writes a baseline's text for a robot.
type Design = fn(&FittedRobot) -> String;

enum Kind {
    /// A program of named actions.
    Discrete(Design),
    /// A program that drives or steers. [`ALL`] includes it only for a real robot.
    Continuous(Design),
    Native(Planner),
}

/// Every baseline, in the order that results list them.
pub const BASELINES: [Baseline; 9] = [
    Baseline {
        name: "random-walk",
        summary: "Straight runs of random length, and random turns.",
        kind: Kind::Discrete(designs::random_walk),
    },
    Baseline {
        name: "bounce",
        summary: "Straight until something is near, then turns away.",
        kind: Kind::Discrete(designs::bounce),
    },
    Baseline {
        name: "wall-follower",
        summary: "Keeps a wall on its right.",
        kind: Kind::Discrete(designs::wall_follower),
    },
    Baseline {
        name: "mataric",
        summary: "Four subsumption layers in Mataric's style: stroll, avoid, align, correct.",
        kind: Kind::Discrete(designs::mataric),
    },
    Baseline {
        name: "sgba",
        summary: "Holds a preferred heading, and follows walls when that is blocked.",
        kind: Kind::Discrete(designs::sgba),
    },
    Baseline {
        name: "spiral",
        summary: "A vacuum's mix of spirals, straight runs and wall following.",
        kind: Kind::Continuous(continuous::spiral),
    },
    Baseline {
        name: "greedy",
        summary: "Steers toward ground that its memory shows as new, and dislikes turning.",
        kind: Kind::Continuous(continuous::greedy),
    },
    Baseline {
        name: "frontier",
        summary: "A reference: native code with a shared map, the true pose and a planner.",
        kind: Kind::Native(Planner::Frontier),
    },
    Baseline {
        name: "lanes",
        summary: "A reference for sweeping: back-and-forth lanes, from the true pose and the known map.",
        kind: Kind::Native(Planner::Lanes),
    },
];

impl Baseline {
    /// Its text under `factors`, and every factor that went into that text.
    ///
    /// Returns `None` if it is native code, or if the robot cannot both go forward and turn.
    pub fn source(&self, experiment: &Experiment, factors: Factors) -> Option<(String, Factors)> {
        let (Kind::Discrete(design) | Kind::Continuous(design)) = self.kind else {
            return None;
        };
        let robot = FittedRobot::new(&experiment.robot, factors)?;
        let text = design(&robot);
        Some((text, robot.into_used_factors()))
    }

    /// The program that [`Self::source`] gives.
    pub fn program(&self, experiment: &Experiment, factors: Factors) -> Option<Individual> {
        let (text, _) = self.source(experiment, factors)?;
        parse_design(&text, experiment)
    }

    fn is_program(&self) -> bool {
        !matches!(self.kind, Kind::Native(_))
    }
}

/// The baselines that [`ALL`] stands for.
pub fn usual(experiment: &Experiment) -> Vec<&'static Baseline> {
    let is_usual = |baseline: &&Baseline| match baseline.kind {
        Kind::Discrete(_) => true,
        Kind::Continuous(_) => experiment.robot.model.is_real(),
        Kind::Native(_) => false,
    };
    BASELINES.iter().filter(is_usual).collect()
}

/// Every baseline that is a program and suits the robot, fitted to the experiment.
pub fn programs(experiment: &Experiment) -> Result<Vec<NamedProgram>> {
    load(experiment, &usual(experiment))
}

/// The baselines that `name` stands for, or `None` if it is no baseline's name.
pub(super) fn find(name: &str, experiment: &Experiment) -> Option<Result<Vec<NamedProgram>>> {
    if name.eq_ignore_ascii_case(ALL) {
        return Some(programs(experiment));
    }

    let baseline = BASELINES
        .iter()
        .find(|baseline| baseline.name.eq_ignore_ascii_case(name))?;
    if let Kind::Native(planner) = baseline.kind {
        if let Some(needed) = planner.lacks(experiment) {
            return Some(Err(Error::Input(format!("`{name}` needs {needed}"))));
        }
        let native = NamedProgram {
            policy: Policy::Planner(planner),
            ..NamedProgram::new(name, Vec::new())
        };
        return Some(Ok(vec![native]));
    }

    Some(match load(experiment, &[baseline]) {
        Ok(programs) if programs.is_empty() => Err(Error::Input(format!(
            "`{name}` needs a robot that can go forward and turn, and has a body if it steers"
        ))),
        loaded => loaded,
    })
}

/// Those of `wanted` that are programs and suit the robot.
fn load(experiment: &Experiment, wanted: &[&Baseline]) -> Result<Vec<NamedProgram>> {
    let mut programs = Vec::new();
    for baseline in fitted::texts(experiment, wanted)? {
        if let Some(individual) = parse_design(&baseline.text, experiment) {
            programs.push(NamedProgram {
                layers: Layers::parse(&baseline.text, &experiment.vocabulary).ok(),
                ..NamedProgram::new(baseline.name, individual)
            });
        }
    }
    Ok(programs)
}

/// Parses a design's text, which is either layers or an S-expression.
fn parse_design(text: &str, experiment: &Experiment) -> Option<Individual> {
    if text.starts_with("layer") {
        parse_layers(text, &experiment.vocabulary).ok()
    } else {
        parse(text, &experiment.vocabulary).ok()
    }
}
