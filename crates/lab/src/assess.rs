//! Scoring given programs on the same unseen worlds.

use crate::driver::{NamedProgram, Policy};
use crate::error::{Error, Result};
use crate::experiment::{
    Case, CaseId, Experiment, MAX_EPISODES, MAX_RESULTS, Origin, StartRule, StartSetting, WorldKind,
};
use crate::pilot::Compiled;
use crate::seeds::Purpose;
use crate::stats::{Design, mean, quantile};
use crate::table::Table;
use crate::threads::Threads;
use evorover_sim::Outcome;
use rayon::prelude::*;
use serde::Serialize;
use serde_json::{Value, json};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct EpisodeResult {
    pub world: String,
    pub score: f64,
    pub last_gain: u32,
    pub collisions: u64,
    /// Robots that a collision stopped for good.
    pub crashes: u64,
    /// The step at which the score reached 0.9.
    pub time_to_90: Option<u32>,
    /// For mapping: the share of the wall that can be seen at all that was mapped.
    pub visible_score: Option<f64>,
    /// For teams: the share of the score that each robot was first to, and of the visited ground that several visited.
    pub shares: Option<Vec<f64>>,
    pub overlap: Option<f64>,
    pub steps: u32,
    #[serde(skip)]
    pub measures: crate::search::Measures,
}

pub struct Assessment {
    pub cases: Vec<CaseId>,
    pub programs: Vec<NamedProgram>,
    /// For each program, its result on each case.
    pub results: Vec<Vec<EpisodeResult>>,
    design: Design,
}

impl EpisodeResult {
    fn new(world: &str, case: &Case, outcome: Outcome) -> Self {
        let visible_score = case
            .instance
            .targets
            .visible(&case.instance.world)
            .map(|visible| {
                let mapped = outcome
                    .gains
                    .iter()
                    .filter(|gain| visible[gain.target as usize])
                    .count();
                mapped as f64 / visible.iter().filter(|&&seen| seen).count().max(1) as f64
            });
        Self {
            world: world.into(),
            score: outcome.score(),
            last_gain: outcome.last_gain(),
            collisions: outcome.collisions,
            crashes: outcome.halted as u64,
            time_to_90: outcome.time_to(0.9),
            shares: (case.starts.len() > 1).then(|| outcome.shares()),
            overlap: outcome.overlap,
            steps: outcome.steps,
            measures: crate::search::Measures::new(&outcome, case.steps),
            visible_score,
        }
    }
}

impl Experiment {
    /// One episode if every episode would be the same, else enough for an interval.
    pub fn usual_episodes(&self) -> usize {
        let team = &self.settings.team;
        let at_home = team.size == 1 && team.starts == StartSetting::Rule(StartRule::Usual);
        let fixed = |source: &crate::Source| match source.origin {
            Origin::Kind(WorldKind::Koza | WorldKind::Hall) if at_home => true,
            Origin::Kind(WorldKind::Koza | WorldKind::Hall) | Origin::Map(_) => {
                matches!(team.starts, StartSetting::Poses(_))
            }
            Origin::Kind(_) => false,
        };
        let points_stray = matches!(self.task, evorover_sim::Task::Mapping { .. })
            && self.robot.model.position_noise > 0.0;
        if self.robot.is_deterministic && !points_stray && self.sources.iter().all(fixed) {
            1
        } else {
            20
        }
    }

    /// What the interval on a mean of its episodes must allow for.
    pub fn design(&self) -> Design {
        let can_crash =
            self.robot.model.contact == evorover_sim::Contact::Halt && self.usual_episodes() > 1;
        let crash_share = if can_crash {
            1.0 / self.settings.team.size as f64
        } else {
            0.0
        };
        Design {
            sources: self.sources.len(),
            crash_share,
        }
    }

    /// The cases of an `eval`. No search draws the same worlds, starts or noise, where those are drawn at all.
    pub fn evaluation_cases(&self, episodes: Option<usize>) -> Result<Vec<CaseId>> {
        match episodes.unwrap_or(self.usual_episodes()) {
            count @ 1..=MAX_EPISODES => Ok(self.case_ids(Purpose::Evaluation, 0, 0, count)),
            count => Err(Error::Input(format!(
                "the episodes must be from 1 to the limit of {MAX_EPISODES}, not {count}"
            ))),
        }
    }
}

impl Assessment {
    pub fn new(
        experiment: &Experiment,
        programs: Vec<NamedProgram>,
        cases: Vec<CaseId>,
        threads: &Threads,
    ) -> Result<Self> {
        // Each result also holds a share for each robot.
        if programs.len() * cases.len() * experiment.settings.team.size.div_ceil(16) > MAX_RESULTS {
            let what = "programs times episodes, times each 16 robots,";
            return Err(Error::Input(format!(
                "the {what} are past the limit of {MAX_RESULTS}; lower --episodes"
            )));
        }
        let compiled: Vec<Option<Compiled>> = programs
            .par_iter()
            .map(|program| Some(Compiled::new(program.team().ok()?, experiment)))
            .collect();
        let on_case = |id: &CaseId| {
            let case = threads.cases.get(experiment, *id)?;
            let episode = |compiled: &Option<Compiled>| {
                threads.check_stop()?;
                let outcome = match compiled {
                    Some(compiled) => case.run(experiment, compiled, case.steps, true),
                    None => case.watch(experiment, &Policy::Frontier, &mut |_| {}),
                };
                Ok(EpisodeResult::new(
                    &experiment.sources[id.source].name,
                    &case,
                    outcome,
                ))
            };
            compiled
                .par_iter()
                .with_max_len(1)
                .map(episode)
                .collect::<Result<Vec<_>>>()
        };
        let by_case: Vec<Vec<EpisodeResult>> = cases
            .par_iter()
            .with_max_len(1)
            .map(on_case)
            .collect::<Result<_>>()?;
        let mut results = vec![Vec::with_capacity(cases.len()); programs.len()];
        by_case.into_iter().for_each(|row| {
            results
                .iter_mut()
                .zip(row)
                .for_each(|(own, result)| own.push(result))
        });
        Ok(Self {
            cases,
            programs,
            results,
            design: experiment.design(),
        })
    }

    pub fn scores(&self, program: usize) -> Vec<f64> {
        self.results[program]
            .iter()
            .map(|episode| episode.score)
            .collect()
    }

    pub fn robot_steps(&self) -> u64 {
        self.results
            .iter()
            .flatten()
            .map(|episode| episode.measures.robot_steps)
            .sum()
    }

    const COLUMNS: [&'static str; 14] = [
        "program",
        "world",
        "size",
        "mean",
        "margin",
        "worst",
        "visible",
        "collisions",
        "crashes",
        "time_to_90",
        "overlap",
        "shares",
        "vs_first",
        "vs_first_margin",
    ];

    /// One program on one source, or on all.
    fn row(&self, program: usize, source: Option<usize>) -> Vec<Value> {
        let pick = |program: usize| {
            self.results[program][source.unwrap_or(0)..]
                .iter()
                .step_by(source.map_or(1, |_| self.design.sources))
        };
        let column = |of: &dyn Fn(&EpisodeResult) -> Option<f64>| {
            pick(program).map(of).collect::<Option<Vec<f64>>>()
        };
        let average = |of: &dyn Fn(&EpisodeResult) -> Option<f64>| {
            column(of).map(|values| mean(values.into_iter()))
        };
        let [first, scores] = [0, program].map(|program| {
            pick(program)
                .map(|episode| episode.score)
                .collect::<Vec<_>>()
        });
        let design = if source.is_some() {
            self.design.on_one_source()
        } else {
            self.design
        };
        let (all, gap) = (
            design.mean(&scores),
            (program > 0).then(|| design.paired(&scores, &first)),
        );
        // The median, so that episodes that never got there count as slowest.
        let times = column(&|episode| Some(episode.time_to_90.map_or(f64::INFINITY, f64::from)))
            .unwrap_or_default();
        let robots = self.results[program][0].shares.as_ref().map_or(0, Vec::len);
        let shares: Vec<String> = (0..robots.min(8))
            .filter_map(|robot| average(&|e| Some(e.shares.as_ref()?[robot])))
            .map(|share| format!("{share:.2}"))
            .collect();
        vec![
            json!(self.programs[program].name),
            json!(source.map_or("all", |source| &self.results[program][source].world)),
            json!(self.programs[program].size()),
            json!(all.mean),
            json!(all.margin),
            json!(quantile(&scores, 0.0)),
            json!(average(&|episode| episode.visible_score)),
            json!(average(&|episode| Some(episode.collisions as f64))),
            json!(average(&|episode| Some(episode.crashes as f64))),
            json!(
                Some(quantile(&times, 0.5))
                    .filter(|time| time.is_finite())
                    .map(|time| time as u32)
            ),
            json!(average(&|episode| episode.overlap)),
            json!((robots > 0).then(|| shares.join(" ") + if robots > 8 { " …" } else { "" })),
            json!(gap.map(|gap| gap.mean)),
            json!(gap.and_then(|gap| gap.margin)),
        ]
    }

    /// A row for each program on each source, and on all if there are several.
    pub fn table(&self) -> Table {
        let sources = || {
            (0..self.design.sources)
                .map(Some)
                .chain((self.design.sources > 1).then_some(None))
        };
        Table::new(
            Self::COLUMNS,
            (0..self.programs.len())
                .flat_map(|program| sources().map(move |source| self.row(program, source))),
        )
    }

    /// Each program's figures over all sources, with its episodes. They are borrowed, since there may be millions.
    pub fn summaries(&self) -> Vec<ProgramSummary<'_>> {
        let summary = |(i, program): (usize, &'_ NamedProgram)| {
            let cells = Self::COLUMNS
                .map(String::from)
                .into_iter()
                .zip(self.row(i, None));
            let figures = cells.skip(2).filter(|cell| cell.0 != "shares").collect();
            ProgramSummary {
                name: program.name.clone(),
                figures,
                episodes: &self.results[i],
            }
        };
        self.programs.iter().enumerate().map(summary).collect()
    }
}

/// One program's entry in the JSON of an `eval`.
#[derive(Serialize)]
pub struct ProgramSummary<'a> {
    name: String,
    #[serde(flatten)]
    figures: serde_json::Map<String, Value>,
    episodes: &'a [EpisodeResult],
}
