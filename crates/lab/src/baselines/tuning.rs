//! Tunes the baselines' lengths, times and chances to one experiment, by the cross-entropy method.
//!
//! The result depends only on the experiment's [`Conditions`]: never on a name, on its seed or on the clock.
//! The presets with the built-in robots were tuned at length beforehand, and those results ship in
//! `data/baselines.toml`. Any other experiment gets a short search that starts from the best of them.

use super::{Baseline, Factors};
use crate::error::Result;
use crate::experiment::{Case, Experiment, Origin, Request, StartSetting, WorldSettings};
use crate::pilot::Compiled;
use crate::seeds::{Purpose, stream};
use crate::stats::mean;
use evorover_sim::{Model, Task};
use rand::RngExt;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// The seed of the worlds that baselines are tuned on.
const SEED: u64 = 0;

/// The factors that were found beforehand, by preset, robot and baseline.
pub type Shipped = BTreeMap<String, BTreeMap<String, BTreeMap<String, Factors>>>;

pub static SHIPPED: LazyLock<Shipped> = LazyLock::new(|| {
    toml::from_str(include_str!("../../data/baselines.toml")).expect("the file is tested")
});

/// Everything that decides how well a program does in an experiment, without the names of its files.
#[derive(PartialEq)]
pub struct Conditions<'a> {
    pub robot: Model,
    task: &'a Task,
    steps: Option<u64>,
    team_size: usize,
    starts: &'a StartSetting,
    origins: Vec<&'a Origin>,
    generators: WorldSettings,
    tile: Option<f64>,
}

impl<'a> Conditions<'a> {
    pub fn of(experiment: &'a Experiment) -> Self {
        let settings = &experiment.settings;
        Self {
            robot: Model {
                model: String::new(),
                ..settings.robot.clone()
            },
            task: &experiment.task,
            steps: settings.task.steps,
            team_size: settings.team.size,
            starts: &settings.team.starts,
            origins: experiment
                .sources
                .iter()
                .map(|source| &source.origin)
                .collect(),
            generators: settings.world.generators(),
            tile: settings.task.tile,
        }
    }
}

/// How much work one baseline's tuning takes.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    pub rounds: usize,
    pub candidates: usize,
    /// Episodes for each candidate of a round. The final round has several times as many.
    pub episodes: usize,
}

impl Effort {
    /// About a second of one core at most, so that a small command stays small.
    fn brief(robot_steps_an_episode: usize) -> Self {
        const ROBOT_STEPS_A_CANDIDATE: usize = 20_000;
        Self {
            rounds: 5,
            candidates: 10,
            episodes: (ROBOT_STEPS_A_CANDIDATE / robot_steps_an_episode).clamp(2, 3),
        }
    }
}

/// The factors of each of `baselines` for an experiment.
pub fn factors_for(experiment: &Experiment, baselines: &[&Baseline]) -> Result<Vec<Factors>> {
    if baselines.is_empty() {
        return Ok(Vec::new());
    }
    if let Some(shipped) = shipped_for(experiment) {
        return Ok(baselines
            .iter()
            .map(|baseline| shipped.get(baseline.name).cloned().unwrap_or_default())
            .collect());
    }
    tune(experiment, baselines, None)
}

fn shipped_for(experiment: &Experiment) -> Option<&'static BTreeMap<String, Factors>> {
    if experiment
        .sources
        .iter()
        .any(|source| matches!(source.origin, Origin::Map(_)))
    {
        return None;
    }
    // A short search gains less by fitting another episode length than the long one gained by its own length.
    let conditions = Conditions {
        steps: None,
        ..Conditions::of(experiment)
    };
    let entries = SHIPPED
        .iter()
        .flat_map(|(preset, robots)| robots.iter().map(move |entry| (preset, entry)));
    let mut entries: Vec<_> = entries.collect();
    // The name decides nothing. It only says which entry to try first.
    entries.sort_by_key(|(_, (robot, _))| **robot != experiment.settings.robot.model);
    entries.into_iter().find_map(|(preset, (robot, factors))| {
        let shipped = Experiment::load(&Request {
            robot: Some(robot.clone()),
            ..Request::new(preset)
        })
        .ok()?;
        (Conditions {
            steps: None,
            ..Conditions::of(&shipped)
        } == conditions)
            .then_some(factors)
    })
}

/// Searches for the factors of each of `baselines`. Without an `effort`, the search is brief.
pub fn tune(
    experiment: &Experiment,
    baselines: &[&Baseline],
    effort: Option<Effort>,
) -> Result<Vec<Factors>> {
    /// A larger team or a longer episode teaches a baseline nothing more.
    const MOST_ROBOTS: usize = 4;
    const MOST_ROBOT_STEPS: usize = 40_000;

    let mut experiment = experiment.with_seed(SEED);
    let robots = experiment.settings.team.size.min(MOST_ROBOTS);
    experiment.settings.team.size = robots;
    let most_steps = (MOST_ROBOT_STEPS / robots) as u32;
    let usual_steps = experiment.settings.usual_steps().min(most_steps.into()) as usize;
    let mut effort = effort.unwrap_or(Effort::brief(usual_steps * robots));

    let sources = experiment.sources.len();
    // Starts in a fixed world cost far less to make than new worlds do.
    let finals = if experiment
        .sources
        .iter()
        .all(|source| source.origin.is_fixed())
    {
        10
    } else {
        4
    };
    let count = if experiment.usual_episodes() == 1 {
        1
    } else {
        (finals * effort.episodes).div_ceil(sources)
    };
    let build = |id| {
        experiment.case(id).map(|case| Case {
            steps: case.steps.min(most_steps),
            ..case
        })
    };
    let cases: Vec<Case> = experiment
        .case_ids(Purpose::Training, 0, 0, count)
        .into_par_iter()
        .map(build)
        .collect::<Result<_>>()?;
    effort.episodes = effort.episodes.min(cases.len());

    let search = |baseline: &&Baseline| {
        Tuner {
            experiment: &experiment,
            baseline,
            cases: &cases,
            effort,
        }
        .search()
    };
    Ok(baselines.par_iter().map(search).collect())
}

struct Tuner<'a> {
    experiment: &'a Experiment,
    baseline: &'a Baseline,
    cases: &'a [Case],
    effort: Effort,
}

impl Tuner<'_> {
    fn search(&self) -> Factors {
        /// How many of the best candidates make the next round's centre, and how many starts reach the final.
        const KEPT: usize = 3;

        let mut finalists = self.ranked(self.starts(), &self.cases_of_round(0));
        finalists.truncate(KEPT);
        let Some(mut centre) = finalists.first().cloned() else {
            return Factors::new();
        };

        let mut rng = stream(SEED, Purpose::Breeding, 0, 0);
        let mut leader = centre.clone();
        for round in 0..self.effort.rounds {
            let reach = 1.0 - 0.85 * round as f64 / self.effort.rounds as f64;
            let mut candidates = vec![centre.clone(); self.effort.candidates];
            for factor in candidates[1..].iter_mut().flat_map(Factors::values_mut) {
                *factor = tidy(*factor * libm::exp(rng.random_range(-reach..reach)));
            }
            let ranked = self.ranked(candidates, &self.cases_of_round(round + 1));
            for (name, factor) in &mut centre {
                *factor = tidy(libm::exp(mean(
                    ranked[..KEPT].iter().map(|best| libm::log(best[name])),
                )));
            }
            leader.clone_from(&ranked[0]);
        }

        // The search is noisy, so it may have led away from a good start.
        finalists.extend([centre, leader]);
        self.ranked(finalists, &self.cases.iter().collect::<Vec<_>>())
            .remove(0)
    }

    /// The untuned factors and all the shipped ones, each completed for this robot.
    fn starts(&self) -> Vec<Factors> {
        let shipped = SHIPPED
            .values()
            .flat_map(BTreeMap::values)
            .filter_map(|entry| entry.get(self.baseline.name));
        let mut starts = Vec::new();
        for factors in shipped.cloned().chain([Factors::new()]) {
            if let Some((_, factors)) = self.baseline.source(self.experiment, factors)
                && !starts.contains(&factors)
            {
                starts.push(factors);
            }
        }
        starts
    }

    fn cases_of_round(&self, round: usize) -> Vec<&Case> {
        self.cases
            .iter()
            .cycle()
            .skip(round * self.effort.episodes)
            .take(self.effort.episodes)
            .collect()
    }

    /// The candidates from best to worst.
    fn ranked(&self, candidates: Vec<Factors>, cases: &[&Case]) -> Vec<Factors> {
        let judge = |factors: Factors| (self.merit(&factors, cases), factors);
        let mut judged: Vec<(f64, Factors)> = candidates.into_par_iter().map(judge).collect();
        judged.sort_by(|a, b| b.0.total_cmp(&a.0));
        judged.into_iter().map(|(_, factors)| factors).collect()
    }

    /// Baselines are judged by the score alone, so they are tuned for little else. Speed only breaks ties.
    fn merit(&self, factors: &Factors, cases: &[&Case]) -> f64 {
        let Some(team) = self.baseline.program(self.experiment, factors.clone()) else {
            return f64::MIN;
        };
        let compiled = Compiled::new(&team, self.experiment);
        mean(cases.iter().map(|case| {
            let outcome = case.run(self.experiment, &compiled, case.steps, false);
            0.9 * outcome.score() + 0.1 * outcome.mean_score(case.steps)
        }))
    }
}

/// Rounds up to two decimals, so that no factor becomes 0.
fn tidy(factor: f64) -> f64 {
    (100.0 * factor - 1e-9).ceil().max(1.0) / 100.0
}
