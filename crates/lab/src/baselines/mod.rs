//! The baselines. All but `frontier` are ordinary programs, fitted to the robot.

mod designs;
mod fit;

pub use fit::Factors;

use crate::driver::{Driver, NamedProgram};
use crate::error::{Error, Result};
use crate::experiment::{Experiment, spelling};
use evorover_gp::{Layers, Team, parse, parse_layers};
use fit::Fit;
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// The name for every baseline that is a program.
pub const ALL: &str = "baselines";

pub struct Baseline {
    pub name: &'static str,
    pub summary: &'static str,
    design: Option<fn(&Fit) -> String>,
}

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
    Baseline { name: "wall-follower", summary: "Keeps a wall on its right.", design: Some(designs::wall_follower) },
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

/// By robot, task and baseline. `examples/tune_baselines.rs` writes the file.
pub type Tuning = BTreeMap<String, BTreeMap<String, BTreeMap<String, Factors>>>;
pub static TUNING: LazyLock<Tuning> =
    LazyLock::new(|| toml::from_str(include_str!("../../data/baselines.toml")).expect("the file is tested"));

impl Baseline {
    /// The stored factors for this robot and task.
    pub fn factors(&self, experiment: &Experiment) -> Factors {
        let tasks = TUNING.get(&experiment.settings.robot.model);
        let tuned = tasks.and_then(|tasks| tasks.get(&spelling(experiment.settings.task.kind))?.get(self.name));
        tuned.cloned().unwrap_or_default()
    }

    /// Its source, and every factor that went into it. `None` if it is native or the robot cannot run it.
    pub fn source(&self, experiment: &Experiment, factors: Factors) -> Option<(String, Factors)> {
        let fit = Fit::new(&experiment.robot, factors)?;
        let text = self.design?(&fit);
        Some((text, fit.factors()))
    }

    pub fn program(&self, experiment: &Experiment, factors: Factors) -> Option<Team> {
        let text = self.source(experiment, factors)?.0;
        let read = if text.starts_with("layer") { parse_layers } else { parse };
        read(&text, &experiment.vocabulary).ok()
    }
}

/// Every baseline that is a program and suits the robot.
pub fn programs(experiment: &Experiment) -> Vec<(&'static str, Team)> {
    BASELINES
        .iter()
        .filter_map(|baseline| Some((baseline.name, baseline.program(experiment, baseline.factors(experiment))?)))
        .collect()
}

pub(crate) fn find(name: &str, experiment: &Experiment) -> Option<Result<Vec<NamedProgram>>> {
    if name.eq_ignore_ascii_case(ALL) {
        return Some(Ok(programs(experiment).into_iter().map(|(name, team)| NamedProgram::new(name, team)).collect()));
    }
    let baseline = BASELINES.iter().find(|baseline| baseline.name.eq_ignore_ascii_case(name))?;
    let driver = if baseline.design.is_none() {
        Some(Driver::Frontier)
    } else {
        baseline.program(experiment, baseline.factors(experiment)).map(Driver::Trees)
    };
    let unsuited = || Error::Input(format!("`{name}` needs a robot that can go forward and turn"));
    let layers = baseline
        .source(experiment, baseline.factors(experiment))
        .and_then(|source| Layers::parse(&source.0, &experiment.vocabulary).ok());
    Some(driver.map(|driver| vec![NamedProgram { name: name.into(), driver, layers }]).ok_or_else(unsuited))
}
