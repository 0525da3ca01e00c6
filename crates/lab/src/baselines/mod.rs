//! The baselines. All but `frontier` are ordinary programs, fitted to the robot.

mod designs;
mod fit;
mod tuning;

pub use fit::Factors;
pub use tuning::{Effort, SHIPPED, tune};

use crate::driver::{NamedProgram, Policy};
use crate::error::{Error, Result};
use crate::experiment::Experiment;
use evorover_gp::{Individual, Layers, parse, parse_layers};
use evorover_sim::Task;
use fit::Fit;
use std::sync::{Arc, Mutex};
use tuning::Conditions;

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

/// Where an experiment's baselines come from, besides those that its settings keep.
#[derive(Default)]
pub(crate) struct Fitted {
    /// The run whose baselines serve, so that they have learned from the same worlds as its champion.
    run: Option<Experiment>,
    /// The factors found so far, for a task and a baseline.
    known: Mutex<Vec<(Task, &'static str, Factors)>>,
}

impl Baseline {
    /// Its text, and every factor that went into it. `None` if it is native code or the robot cannot run it.
    pub fn source(&self, experiment: &Experiment, factors: Factors) -> Option<(String, Factors)> {
        let fit = Fit::new(&experiment.robot, factors)?;
        let text = self.design?(&fit);
        Some((text, fit.factors()))
    }

    pub fn program(&self, experiment: &Experiment, factors: Factors) -> Option<Individual> {
        read(&self.source(experiment, factors)?.0, experiment)
    }
}

fn read(text: &str, experiment: &Experiment) -> Option<Individual> {
    let read = if text.starts_with("layer") {
        parse_layers
    } else {
        parse
    };
    read(text, &experiment.vocabulary).ok()
}

impl Experiment {
    /// Takes the baselines of `run`, unless the robot or the task differs from its own.
    pub fn inherit_baselines(&mut self, run: Self) {
        if self.task == run.task && self.has_robot_of(&run) {
            self.settings.baselines.clear();
            self.baselines = Arc::new(Fitted {
                run: Some(run),
                ..Fitted::default()
            });
        }
    }

    /// Whether two experiments have the same robot, whatever they call it.
    pub fn has_robot_of(&self, other: &Self) -> bool {
        Conditions::of(self).robot == Conditions::of(other).robot
    }

    /// Fits the baselines to the worlds that a search will train on, and keeps their text in the settings.
    pub(crate) fn keep_baselines(&mut self) -> Result<()> {
        if self
            .baselines
            .run
            .as_ref()
            .is_some_and(|run| Conditions::of(run) != Conditions::of(self))
        {
            self.baselines = Arc::default();
        }
        if self.task == self.named_task {
            self.settings.baselines = self
                .baseline_texts(&BASELINES)?
                .into_iter()
                .map(|(name, text)| (name.into(), text))
                .collect();
        }
        Ok(())
    }

    /// The text of each of `wanted` that is a program and suits the robot.
    fn baseline_texts(&self, wanted: &[Baseline]) -> Result<Vec<(&'static str, String)>> {
        let is_named_task = self.task == self.named_task;
        if let Some(run) = self.baselines.run.as_ref().filter(|_| is_named_task) {
            return run.baseline_texts(wanted);
        }
        let kept = |baseline: &Baseline| {
            self.settings
                .baselines
                .get(baseline.name)
                .filter(|_| is_named_task)
        };
        let known = |baseline: &Baseline| {
            let known = self
                .baselines
                .known
                .lock()
                .expect("no thread panics with the lock");
            let found = known
                .iter()
                .find(|(task, name, _)| *task == self.task && *name == baseline.name);
            found.map(|(_, _, factors)| factors.clone())
        };

        // The lock is not held meanwhile, since tuning shares threads with work that may ask for baselines too.
        let missing: Vec<&Baseline> = wanted
            .iter()
            .filter(|&baseline| {
                baseline.design.is_some() && kept(baseline).is_none() && known(baseline).is_none()
            })
            .collect();
        for (baseline, factors) in missing.iter().zip(tuning::factors_for(self, &missing)?) {
            let mut known = self
                .baselines
                .known
                .lock()
                .expect("no thread panics with the lock");
            known.push((self.task.clone(), baseline.name, factors));
        }

        let text = |baseline: &Baseline| {
            kept(baseline)
                .cloned()
                .or_else(|| Some(baseline.source(self, known(baseline)?)?.0))
        };
        Ok(wanted
            .iter()
            .filter_map(|baseline| Some((baseline.name, text(baseline)?)))
            .collect())
    }
}

fn load(experiment: &Experiment, wanted: &[Baseline]) -> Result<Vec<NamedProgram>> {
    let program = |(name, text): (&str, String)| {
        let layers = Layers::parse(&text, &experiment.vocabulary).ok();
        Some(NamedProgram {
            layers,
            ..NamedProgram::new(name, read(&text, experiment)?)
        })
    };
    Ok(experiment
        .baseline_texts(wanted)?
        .into_iter()
        .filter_map(program)
        .collect())
}

/// Every baseline that is a program and suits the robot.
pub fn programs(experiment: &Experiment) -> Result<Vec<NamedProgram>> {
    load(experiment, &BASELINES)
}

/// The baselines that a name stands for, or `None` if it names none.
pub(crate) fn find(name: &str, experiment: &Experiment) -> Option<Result<Vec<NamedProgram>>> {
    if name.eq_ignore_ascii_case(ALL) {
        return Some(programs(experiment));
    }
    let baseline = BASELINES
        .iter()
        .find(|baseline| baseline.name.eq_ignore_ascii_case(name))?;
    if baseline.design.is_none() {
        return Some(Ok(vec![NamedProgram {
            policy: Policy::Frontier,
            ..NamedProgram::new(name, Vec::new())
        }]));
    }
    Some(
        load(experiment, std::slice::from_ref(baseline)).and_then(|programs| {
            if programs.is_empty() {
                return Err(Error::Input(format!(
                    "`{name}` needs a robot that can go forward and turn"
                )));
            }
            Ok(programs)
        }),
    )
}
