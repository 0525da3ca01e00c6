//! Runs episodes on other machines.
//!
//! Work travels as text, so any system can carry it; the Python package uses Dask. A [`Worker`]
//! rebuilds the experiment and runs the same code as local threads do, so results are the same.

mod messages;
mod worker;

pub use worker::Worker;

use super::{Evaluator, Measures};
use crate::error::Result;
use crate::experiment::{CaseId, Experiment};
use crate::search::Evolution;
use evorover_gp::Individual;
use messages::{AdvanceAnswer, Job, Work, decode, encode, parse_all, print_all};
use serde::de::DeserializeOwned;
use std::sync::{Arc, Mutex};

/// Takes a packed experiment and some jobs to [`Worker`]s, and brings their answers back in order.
pub type Carrier = dyn Fn(&Arc<str>, Vec<String>) -> Result<Vec<String>> + Send + Sync;

/// An evaluator that shares out each round's episodes among the workers of a cluster.
pub struct Cluster {
    /// How many jobs the cluster runs at once.
    pub slots: usize,
    carrier: Box<Carrier>,
    /// The experiments that have been sent, so that each one's maps are packed and travel once.
    packed: Mutex<Vec<Packed>>,
}

struct Packed {
    experiment: Experiment,
    text: Arc<str>,
}

impl Cluster {
    /// A cluster that runs `slots` jobs at once, and is reached through `carrier`.
    pub fn new(slots: usize, carrier: Box<Carrier>) -> Self {
        Self {
            slots: slots.max(1),
            carrier,
            packed: Mutex::default(),
        }
    }

    /// Has the workers do `jobs`, and returns their answers in order.
    fn send<T: DeserializeOwned>(&self, experiment: &Experiment, jobs: &[Job]) -> Result<Vec<T>> {
        let packed = self.pack_once(experiment)?;
        let answers = (self.carrier)(&packed, jobs.iter().map(encode).collect())?;
        answers.iter().map(|answer| decode(answer)).collect()
    }

    /// The packed form of an experiment, which all the runs of a study share.
    fn pack_once(&self, experiment: &Experiment) -> Result<Arc<str>> {
        // Those runs differ in their seed, their length, and the folder that their maps are in.
        let mut shared = experiment.with_seed(0);
        shared.settings.search.generations = None;
        for map in &mut shared.settings.world.maps {
            map.file.clear();
        }

        let is_same = |known: &Experiment| {
            known.settings == shared.settings
                && known.task == shared.task
                && (Arc::ptr_eq(&known.sources, &shared.sources)
                    || known.origins() == shared.origins())
        };
        let mut packed = self.packed.lock().expect("no thread panics with the lock");
        if let Some(known) = packed.iter().find(|known| is_same(&known.experiment)) {
            return Ok(known.text.clone());
        }

        let text: Arc<str> = shared.pack()?.into();
        packed.push(Packed {
            experiment: shared,
            text: text.clone(),
        });
        Ok(text)
    }
}

impl Evaluator for Cluster {
    /// Sends one job for each pairing of a group of cases with a batch of programs.
    fn measure(
        &self,
        experiment: &Experiment,
        teams: &[&Individual],
        cases: &[CaseId],
        length: f64,
    ) -> Result<Vec<Measures>> {
        // Cases are split first, since a worker must build every world that it is given.
        let sources = experiment.sources.len();
        let episodes_per_group = (cases.len() / sources).div_ceil(self.slots).max(1);
        let groups: Vec<&[CaseId]> = cases.chunks(episodes_per_group * sources).collect();

        // Programs are then dealt out in turn, into enough batches to fill the slots.
        let batch_count = self.slots.div_ceil(groups.len()).min(teams.len());
        let batches: Vec<Vec<String>> = (0..batch_count)
            .map(|first| {
                print_all(
                    teams[first..].iter().step_by(batch_count).copied(),
                    experiment,
                )
            })
            .collect();

        let mut jobs = Vec::new();
        for group in &groups {
            for batch in &batches {
                let work = Work::Measure {
                    cases: group.to_vec(),
                    length,
                };
                jobs.push(Job::new(experiment, batch.clone(), work));
            }
        }
        let answers: Vec<Vec<Measures>> = self.send(experiment, &jobs)?;

        let mut measures = Vec::with_capacity(teams.len() * cases.len());
        for team in 0..teams.len() {
            let batch = team % batch_count;
            let place_in_batch = team / batch_count;
            for (group_index, group) in groups.iter().enumerate() {
                let answer = &answers[group_index * batch_count + batch];
                measures.extend_from_slice(&answer[place_in_batch * group.len()..][..group.len()]);
            }
        }
        Ok(measures)
    }
}

/// An evaluator that gives whole generations to one worker of a [`Cluster`]. It suits a study,
/// whose many seeds keep the workers busy.
pub struct BySeed<'a>(pub &'a Cluster);

impl BySeed<'_> {
    fn send_one<T: DeserializeOwned>(&self, experiment: &Experiment, job: Job) -> Result<T> {
        let Self(cluster) = self;
        Ok(cluster.send(experiment, &[job])?.remove(0))
    }
}

impl Evaluator for BySeed<'_> {
    fn measure(
        &self,
        experiment: &Experiment,
        teams: &[&Individual],
        cases: &[CaseId],
        length: f64,
    ) -> Result<Vec<Measures>> {
        let programs = print_all(teams.iter().copied(), experiment);
        let work = Work::Measure {
            cases: cases.to_vec(),
            length,
        };
        self.send_one(experiment, Job::new(experiment, programs, work))
    }

    fn advance(&self, evolution: &mut Evolution, generations: usize, seconds: f64) -> Result<()> {
        /// A lost worker, or Ctrl-C, loses about this much work at most.
        const MAX_JOB_SECONDS: f64 = 5.0;

        let experiment = evolution.experiment;
        let work = Work::Advance {
            findings: evolution.findings.clone(),
            generations,
            seconds: seconds.min(MAX_JOB_SECONDS),
        };
        let job = Job::new(
            experiment,
            print_all(&evolution.population, experiment),
            work,
        );
        let (population, history): AdvanceAnswer = self.send_one(experiment, job)?;

        evolution.population = parse_all(&population, experiment)?;
        evolution.findings = history;
        Ok(())
    }
}
