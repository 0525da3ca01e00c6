//! The JSON messages between a run and its workers.

use crate::error::{Error, Result};
use crate::experiment::{CaseId, Experiment};
use crate::policy::parse_stored;
use crate::search::SearchHistory;
use evorover_gp::{Individual, print};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// One piece of work for a worker that already has the experiment.
#[derive(Serialize, Deserialize)]
pub struct Job {
    /// The run's seed, which the packed experiment leaves out.
    pub seed: u64,
    /// The programs to work on, as text.
    pub teams: Vec<String>,
    pub work: Work,
}

impl Job {
    pub fn new(experiment: &Experiment, teams: Vec<String>, work: Work) -> Self {
        Self {
            seed: experiment.settings.seed,
            teams,
            work,
        }
    }
}

/// What to do with a job's programs.
#[derive(Serialize, Deserialize)]
pub enum Work {
    /// Run them on some cases. The answer is a list of measures.
    Measure { cases: Vec<CaseId>, length: f64 },
    /// Take them as a population, and evolve it. The answer is an [`AdvanceAnswer`].
    Advance {
        findings: SearchHistory,
        generations: usize,
        seconds: f64,
    },
}

/// The next population as text, and the history up to it. It travels as a JSON list of two.
pub type AdvanceAnswer = (Vec<String>, SearchHistory);

pub fn encode(message: &impl Serialize) -> String {
    serde_json::to_string(message).expect("messages are plain data")
}

pub fn decode<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| {
        Error::Failure(format!(
            "a message between evorover processes is damaged: {error}"
        ))
    })
}

pub fn print_all<'a>(
    individuals: impl IntoIterator<Item = &'a Individual>,
    experiment: &Experiment,
) -> Vec<String> {
    individuals
        .into_iter()
        .map(|individual| print(individual, &experiment.vocabulary))
        .collect()
}

pub fn parse_all(texts: &[String], experiment: &Experiment) -> Result<Vec<Individual>> {
    texts
        .iter()
        .map(|text| parse_stored(text, experiment))
        .collect()
}
