//! Baselines: designed controllers that evolved programs are compared with, and may start from.
//!
//! All but `frontier` are ordinary programs, whose text is generated for the experiment's robot.
//! Each length, time and chance in a design is multiplied by one of its [`Factors`], which [`tune`]
//! fits to the experiment.

mod designs;
mod fitted;
mod fitted_robot;
mod lisp;
mod tuning;

pub(crate) use fitted::{FittedBaselines, store_in_settings};
pub use fitted_robot::Factors;
pub use tuning::{Effort, SHIPPED, tune};

use super::{NamedProgram, Policy};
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
    /// Writes its text for a robot. It is `None` for native code.
    design: Option<fn(&FittedRobot) -> String>,
}

/// Every baseline, in the order that results list them.
pub const BASELINES: [Baseline; 6] = [
    Baseline {
        name: "random-walk",
        summary: "Straight runs of random length, and random turns.",
        design: Some(designs::random_walk),
    },
    Baseline {
        name: "bounce",
        summary: "Straight until something is near, then turns away.",
        design: Some(designs::bounce),
    },
    Baseline {
        name: "wall-follower",
        summary: "Keeps a wall on its right.",
        design: Some(designs::wall_follower),
    },
    Baseline {
        name: "mataric",
        summary: "Four subsumption layers in Mataric's style: stroll, avoid, align, correct.",
        design: Some(designs::mataric),
    },
    Baseline {
        name: "sgba",
        summary: "Holds a preferred heading, and follows walls when that is blocked.",
        design: Some(designs::sgba),
    },
    Baseline {
        name: "frontier",
        summary: "A reference: native code with a shared map, the true pose and a planner.",
        design: None,
    },
];

impl Baseline {
    /// Its text under `factors`, and every factor that went into that text.
    ///
    /// Returns `None` if it is native code, or if the robot cannot both go forward and turn.
    pub fn source(&self, experiment: &Experiment, factors: Factors) -> Option<(String, Factors)> {
        let design = self.design?;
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
        self.design.is_some()
    }
}

/// Every baseline that is a program and suits the robot, fitted to the experiment.
pub fn programs(experiment: &Experiment) -> Result<Vec<NamedProgram>> {
    load(experiment, &BASELINES)
}

/// The baselines that `name` stands for, or `None` if it is no baseline's name.
pub(super) fn find(name: &str, experiment: &Experiment) -> Option<Result<Vec<NamedProgram>>> {
    if name.eq_ignore_ascii_case(ALL) {
        return Some(programs(experiment));
    }

    let baseline = BASELINES
        .iter()
        .find(|baseline| baseline.name.eq_ignore_ascii_case(name))?;
    if !baseline.is_program() {
        let frontier = NamedProgram {
            policy: Policy::Frontier,
            ..NamedProgram::new(name, Vec::new())
        };
        return Some(Ok(vec![frontier]));
    }

    Some(match load(experiment, std::slice::from_ref(baseline)) {
        Ok(programs) if programs.is_empty() => Err(Error::Input(format!(
            "`{name}` needs a robot that can go forward and turn"
        ))),
        loaded => loaded,
    })
}

/// Those of `wanted` that are programs and suit the robot.
fn load(experiment: &Experiment, wanted: &[Baseline]) -> Result<Vec<NamedProgram>> {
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
