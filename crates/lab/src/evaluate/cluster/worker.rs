//! The worker's side of a cluster.

use super::messages::{AdvanceAnswer, Job, Work, decode, encode, parse_all, print_all};
use crate::RELEASE;
use crate::error::{Error, Result};
use crate::evaluate::{Evaluator, Threads};
use crate::experiment::Experiment;
use crate::search::Evolution;
use evorover_gp::Individual;
use std::time::Instant;

/// Does the jobs of one experiment, under any seeds.
pub struct Worker {
    experiment: Experiment,
    threads: Threads,
}

impl Worker {
    /// Makes a worker from the text of [`Experiment::pack`]. It must be from the same release,
    /// since another might give other results.
    pub fn new(packed: &str) -> Result<Self> {
        let sender_release = packed.lines().next().unwrap_or("");
        if sender_release != RELEASE {
            return Err(Error::Failure(format!(
                "a worker has evorover {RELEASE}, but the run has {sender_release}; \
                 install the same version on both"
            )));
        }
        Ok(Self {
            experiment: Experiment::unpack(packed)?,
            threads: Threads::default(),
        })
    }

    /// Does one of the jobs that a [`Carrier`](super::Carrier) is given, and returns its answer.
    pub fn serve(&self, task: &str) -> Result<String> {
        let job: Job = decode(task)?;
        let began = Instant::now();
        let experiment = &self.experiment.with_seed(job.seed);
        let individuals = parse_all(&job.teams, experiment)?;

        match job.work {
            Work::Measure { cases, length } => {
                let individuals: Vec<&Individual> = individuals.iter().collect();
                let measures = self
                    .threads
                    .measure(experiment, &individuals, &cases, length)?;
                Ok(encode(&measures))
            }
            Work::Advance {
                findings,
                generations,
                seconds,
            } => {
                let mut evolution =
                    Evolution::resume(experiment, &self.threads, individuals, findings)?;
                for _ in 0..generations {
                    evolution.step()?;
                    let is_solved = evolution.findings.solved_at.is_some();
                    if is_solved || began.elapsed().as_secs_f64() > seconds {
                        break;
                    }
                }

                let population = print_all(&evolution.population, experiment);
                let answer: AdvanceAnswer = (population, evolution.findings);
                Ok(encode(&answer))
            }
        }
    }
}
