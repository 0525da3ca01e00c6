//! Work as text, for a cluster to carry. A worker rebuilds the experiment and runs the same code as local threads do.

use crate::RELEASE;
use crate::error::{Error, Result};
use crate::experiment::{CaseId, Experiment};
use crate::search::{Evaluator, Evolution, Measures, SearchHistory};
use crate::threads::Threads;
use evorover_gp::{Individual, print};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::sync::{Arc, Mutex};
use std::time::Instant;

fn encode(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("messages are plain data")
}

fn decode<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| {
        Error::Failure(format!(
            "a message between evorover processes is damaged: {error}"
        ))
    })
}

#[derive(Serialize, Deserialize)]
enum Work {
    Measure {
        cases: Vec<CaseId>,
        length: f64,
    },
    Advance {
        findings: SearchHistory,
        generations: usize,
        seconds: f64,
    },
}

#[derive(Serialize, Deserialize)]
struct Task {
    seed: u64,
    teams: Vec<String>,
    work: Work,
}

fn texts<'a>(
    teams: impl IntoIterator<Item = &'a Individual>,
    experiment: &Experiment,
) -> Vec<String> {
    teams
        .into_iter()
        .map(|team| print(team, &experiment.vocabulary))
        .collect()
}

/// Does the tasks of one experiment.
pub struct Worker {
    experiment: Experiment,
    threads: Threads,
}

impl Worker {
    pub fn new(packed: &str) -> Result<Self> {
        match packed.lines().next().unwrap_or("") {
            RELEASE => Ok(Self {
                experiment: Experiment::unpack(packed)?,
                threads: Threads::default(),
            }),
            other => Err(Error::Failure(format!(
                "a worker has evorover {RELEASE}, but the run has {other}; install the same version on both"
            ))),
        }
    }

    pub fn serve(&self, task: &str) -> Result<String> {
        let (Task { seed, teams, work }, began) = (decode(task)?, Instant::now());
        let experiment = &self.experiment.with_seed(seed);
        let teams = experiment.parse_stored(&teams)?;
        match work {
            Work::Measure { cases, length } => Ok(encode(&self.threads.measure(
                experiment,
                &teams.iter().collect::<Vec<_>>(),
                &cases,
                length,
            )?)),
            Work::Advance {
                findings,
                generations,
                seconds,
            } => {
                let mut evolution = Evolution::resume(experiment, &self.threads, teams, findings)?;
                for _ in 0..generations {
                    evolution.step()?;
                    if evolution.findings.solved_at.is_some()
                        || began.elapsed().as_secs_f64() > seconds
                    {
                        break;
                    }
                }
                Ok(encode(&(
                    texts(&evolution.population, experiment),
                    evolution.findings,
                )))
            }
        }
    }
}

/// Carries tasks to [`Worker`]s, and brings their answers back in order.
pub type Carrier = dyn Fn(&Arc<str>, Vec<String>) -> Result<Vec<String>> + Send + Sync;

/// Evaluates on a cluster.
pub struct Cluster {
    /// How many tasks it runs at once.
    pub slots: usize,
    carrier: Box<Carrier>,
    /// Experiments that differ only in seed and length share one packed form, so their maps travel once.
    packed: Mutex<Vec<(Experiment, Arc<str>)>>,
}

/// A [`Cluster`] that gives each worker whole generations, which suits a study of many seeds.
pub struct BySeed<'a>(pub &'a Cluster);

impl Cluster {
    pub fn new(slots: usize, carrier: Box<Carrier>) -> Self {
        Self {
            slots: slots.max(1),
            carrier,
            packed: Mutex::default(),
        }
    }

    fn send<T: DeserializeOwned>(
        &self,
        experiment: &Experiment,
        tasks: Vec<(Vec<String>, Work)>,
    ) -> Result<Vec<T>> {
        let mut common = experiment.with_seed(0);
        common.settings.search.generations = None;
        common
            .settings
            .world
            .maps
            .iter_mut()
            .for_each(|map| map.file.clear());
        let packed = {
            let mut known = self.packed.lock().expect("no thread panics with the lock");
            let same_maps = |other: &Experiment| {
                Arc::ptr_eq(&other.sources, &common.sources)
                    || other
                        .sources
                        .iter()
                        .map(|s| &s.origin)
                        .eq(common.sources.iter().map(|s| &s.origin))
            };
            let found = known
                .iter()
                .position(|(other, _)| other.settings == common.settings && same_maps(other));
            if found.is_none() {
                known.push((common.clone(), common.pack()?.into()));
            }
            known[found.unwrap_or(known.len() - 1)].1.clone()
        };
        let tasks = tasks.into_iter().map(|(teams, work)| {
            encode(&Task {
                seed: experiment.settings.seed,
                teams,
                work,
            })
        });
        (self.carrier)(&packed, tasks.collect())?
            .iter()
            .map(|answer| decode(answer))
            .collect()
    }
}

impl Evaluator for Cluster {
    /// Cases are shared out first, since a worker must build each world that it is given; then programs.
    fn measure(
        &self,
        experiment: &Experiment,
        teams: &[&Individual],
        cases: &[CaseId],
        length: f64,
    ) -> Result<Vec<Measures>> {
        let sources = experiment.sources.len();
        let groups: Vec<&[CaseId]> = cases
            .chunks((cases.len() / sources).div_ceil(self.slots).max(1) * sources)
            .collect();
        let hands = self.slots.div_ceil(groups.len()).min(teams.len());
        let dealt: Vec<Vec<String>> = (0..hands)
            .map(|hand| texts(teams[hand..].iter().step_by(hands).copied(), experiment))
            .collect();
        let tasks = groups.iter().flat_map(|group| {
            dealt.iter().map(|hand| {
                (
                    hand.clone(),
                    Work::Measure {
                        cases: group.to_vec(),
                        length,
                    },
                )
            })
        });
        let answers: Vec<Vec<Measures>> = self.send(experiment, tasks.collect())?;
        let (groups, answers) = (&groups, &answers);
        let row = |team: usize| {
            (0..groups.len()).flat_map(move |g| {
                &answers[g * hands + team % hands][team / hands * groups[g].len()..]
                    [..groups[g].len()]
            })
        };
        Ok((0..teams.len()).flat_map(row).copied().collect())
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
        let task = (
            texts(teams.iter().copied(), experiment),
            Work::Measure {
                cases: cases.to_vec(),
                length,
            },
        );
        Ok(self
            .0
            .send::<Vec<Measures>>(experiment, vec![task])?
            .concat())
    }

    fn advance(&self, evolution: &mut Evolution, generations: usize, seconds: f64) -> Result<()> {
        /// A lost worker, or Ctrl-C, loses no more than this.
        const LONGEST_SECONDS: f64 = 5.0;
        let experiment = evolution.experiment;
        let work = Work::Advance {
            findings: evolution.findings.clone(),
            generations,
            seconds: seconds.min(LONGEST_SECONDS),
        };
        let (population, findings): (Vec<String>, _) = self
            .0
            .send(
                experiment,
                vec![(texts(&evolution.population, experiment), work)],
            )?
            .remove(0);
        (evolution.population, evolution.findings) =
            (experiment.parse_stored(&population)?, findings);
        Ok(())
    }
}
