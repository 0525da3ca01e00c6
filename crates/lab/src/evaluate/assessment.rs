//! Scores given policies side by side on the same cases, as the `eval` command does.

use super::{EpisodeResult, Threads};
use crate::analysis::Table;
use crate::analysis::stats::{Design, mean, quantile};
use crate::config::MAX_RESULTS;
use crate::error::{Error, Result};
use crate::experiment::{CaseId, Experiment};
use crate::policy::{Compiled, NamedProgram, Planner, Policy};
use rayon::prelude::*;
use serde::Serialize;

/// The result of every program on every case.
pub struct Assessment {
    /// The cases, in which the sources take turns.
    pub cases: Vec<CaseId>,
    pub programs: Vec<NamedProgram>,
    /// For each program, its result on each case.
    pub results: Vec<Vec<EpisodeResult>>,
    design: Design,
}

impl Assessment {
    /// Runs all the episodes.
    pub fn new(
        experiment: &Experiment,
        programs: Vec<NamedProgram>,
        cases: Vec<CaseId>,
        threads: &Threads,
    ) -> Result<Self> {
        // Each result holds a share for each robot, so a large team's results count several times.
        let cost_of_result = experiment.settings.team.size.div_ceil(16);
        if programs.len() * cases.len() * cost_of_result > MAX_RESULTS {
            return Err(Error::Input(format!(
                "the programs times episodes, times each 16 robots, \
                 are past the limit of {MAX_RESULTS}; lower --episodes"
            )));
        }

        let compiled: Vec<Runnable> = programs
            .par_iter()
            .map(|program| match &program.policy {
                Policy::Trees(trees) => Runnable::Program(Compiled::new(trees, experiment)),
                Policy::Planner(planner) => Runnable::Planner(*planner),
            })
            .collect();
        let by_case: Vec<Vec<EpisodeResult>> = cases
            .par_iter()
            .with_max_len(1)
            .map(|&id| run_all_on_case(experiment, &compiled, id, threads))
            .collect::<Result<_>>()?;

        let mut results = vec![Vec::with_capacity(cases.len()); programs.len()];
        for on_case in by_case {
            for (program, result) in on_case.into_iter().enumerate() {
                results[program].push(result);
            }
        }
        Ok(Self {
            cases,
            programs,
            results,
            design: experiment.design(),
        })
    }

    /// One program's score on each case.
    pub fn scores(&self, program: usize) -> Vec<f64> {
        self.sample(program, None).scores()
    }

    /// The steps that were simulated, over all robots and episodes.
    pub fn robot_steps(&self) -> u64 {
        self.results
            .iter()
            .flatten()
            .map(|episode| episode.measures.robot_steps)
            .sum()
    }

    /// A row for each program on each source, and one over all sources if there are several.
    pub fn table(&self) -> Table {
        let mut rows = Vec::new();
        for program in 0..self.programs.len() {
            for source in 0..self.design.sources {
                rows.push(self.row(program, Some(source)));
            }
            if self.design.sources > 1 {
                rows.push(self.row(program, None));
            }
        }
        Table::with_header_of(Row::default(), rows)
    }

    /// Each program's figures over all sources, with its episodes.
    pub fn summaries(&self) -> Vec<ProgramSummary<'_>> {
        let summary = |program: usize| {
            let row = self.row(program, None);
            ProgramSummary {
                name: row.program,
                figures: row.figures,
                lead: row.lead,
                episodes: &self.results[program],
            }
        };
        (0..self.programs.len()).map(summary).collect()
    }

    /// The row of one program on one source, or on all of them.
    fn row(&self, program: usize, source: Option<usize>) -> Row<'_> {
        let sample = self.sample(program, source);
        let lead = if program == 0 {
            LeadOverFirst::default()
        } else {
            sample.lead_over(&self.sample(0, source))
        };
        Row {
            program: &self.programs[program].name,
            world: source.map_or("all", |source| &self.results[program][source].world),
            figures: sample.figures(self.programs[program].size()),
            shares: sample.mean_shares(),
            lead,
        }
    }

    fn sample(&self, program: usize, source: Option<usize>) -> Sample<'_> {
        let episodes = self.results[program].iter();
        match source {
            Some(source) => Sample {
                episodes: episodes.skip(source).step_by(self.design.sources).collect(),
                design: self.design.on_one_source(),
            },
            None => Sample {
                episodes: episodes.collect(),
                design: self.design,
            },
        }
    }
}

/// A policy that is ready for many episodes.
enum Runnable {
    Program(Compiled),
    Planner(Planner),
}

/// Runs one whole episode of each program.
fn run_all_on_case(
    experiment: &Experiment,
    programs: &[Runnable],
    id: CaseId,
    threads: &Threads,
) -> Result<Vec<EpisodeResult>> {
    let case = threads.cases.get(experiment, id)?;
    let world = &experiment.sources[id.source].name;
    let run = |program: &Runnable| {
        threads.check_stop()?;
        let outcome = match program {
            Runnable::Program(compiled) => case.run(experiment, compiled, case.steps, true),
            Runnable::Planner(planner) => {
                case.watch(experiment, &Policy::Planner(*planner), &mut |_| {})
            }
        };
        Ok(EpisodeResult::new(world, &experiment.task, &case, &outcome))
    };
    programs.par_iter().with_max_len(1).map(run).collect()
}

/// Some episodes of one program, to be summarised together.
struct Sample<'a> {
    episodes: Vec<&'a EpisodeResult>,
    design: Design,
}

impl Sample<'_> {
    fn scores(&self) -> Vec<f64> {
        self.episodes.iter().map(|episode| episode.score).collect()
    }

    fn figures(&self, size: usize) -> Figures {
        let scores = self.scores();
        let estimate = self.design.mean(&scores);
        Figures {
            size,
            mean: estimate.mean,
            margin: estimate.margin,
            worst: quantile(&scores, 0.0),
            visible: self.mean_of(|episode| episode.visible_score),
            collisions: self.mean_of(|episode| Some(episode.collisions as f64)),
            crashes: self.mean_of(|episode| Some(episode.crashes as f64)),
            time_to_90: self.median_time(|episode| episode.time_to_90),
            least_time_to_90: self.median_time(|episode| episode.least_time_to_90),
            overlap: self.mean_of(|episode| episode.overlap),
        }
    }

    fn lead_over(&self, first: &Self) -> LeadOverFirst {
        let difference = self.design.paired(&self.scores(), &first.scores());
        LeadOverFirst {
            vs_first: Some(difference.mean),
            vs_first_margin: difference.margin,
        }
    }

    /// The mean of a figure, if every episode has it.
    fn mean_of(&self, figure: impl Fn(&EpisodeResult) -> Option<f64>) -> Option<f64> {
        let values: Option<Vec<f64>> = self.episodes.iter().copied().map(figure).collect();
        Some(mean(values?.into_iter()))
    }

    /// A median, unlike a mean, can count the episodes that never got there as the slowest.
    fn median_time(&self, time: impl Fn(&EpisodeResult) -> Option<u32>) -> Option<u32> {
        let times: Vec<f64> = self
            .episodes
            .iter()
            .map(|episode| time(episode).map_or(f64::INFINITY, f64::from))
            .collect();
        let median = quantile(&times, 0.5);
        median.is_finite().then_some(median as u32)
    }

    /// For a team, the mean share of the score of each of its first few robots, as text.
    fn mean_shares(&self) -> Option<String> {
        const MAX_SHOWN: usize = 8;

        let robots = self.episodes[0].shares.as_ref()?.len();
        let mut words = Vec::new();
        for robot in 0..robots.min(MAX_SHOWN) {
            let share = self.mean_of(|episode| Some(episode.shares.as_ref()?[robot]))?;
            words.push(format!("{share:.2}"));
        }
        if robots > MAX_SHOWN {
            words.push("…".into());
        }
        Some(words.join(" "))
    }
}

/// One row of [`Assessment::table`].
#[derive(Default, Serialize)]
struct Row<'a> {
    program: &'a str,
    world: &'a str,
    #[serde(flatten)]
    figures: Figures,
    shares: Option<String>,
    #[serde(flatten)]
    lead: LeadOverFirst,
}

/// One program's entry in the JSON of an `eval`. The episodes are borrowed, since there may be
/// millions of them.
#[derive(Serialize)]
pub struct ProgramSummary<'a> {
    name: &'a str,
    #[serde(flatten)]
    figures: Figures,
    #[serde(flatten)]
    lead: LeadOverFirst,
    episodes: &'a [EpisodeResult],
}

/// A program's size, and a summary of its episodes. Figures are means unless they say otherwise.
#[derive(Default, Serialize)]
struct Figures {
    size: usize,
    mean: f64,
    margin: Option<f64>,
    /// The lowest score.
    worst: f64,
    visible: Option<f64>,
    collisions: Option<f64>,
    crashes: Option<f64>,
    /// The medians.
    time_to_90: Option<u32>,
    least_time_to_90: Option<u32>,
    overlap: Option<f64>,
}

/// The paired difference between a program's scores and the first program's.
#[derive(Default, Serialize)]
struct LeadOverFirst {
    vs_first: Option<f64>,
    vs_first_margin: Option<f64>,
}
