//! Tunes the baselines' lengths, times and chances to one experiment, by the cross-entropy method.
//!
//! The result depends only on the experiment's [`Conditions`], and never on a name, a seed or the
//! clock. The presets were tuned at length for the built-in robots, and those results ship in
//! `data/baselines.toml`. Any other experiment gets a brief search from the best of them.

use super::{Baseline, Factors};
use crate::analysis::stats::mean;
use crate::config::Request;
use crate::error::Result;
use crate::evaluate::Measures;
use crate::experiment::{Case, Conditions, Experiment, Origin};
use crate::policy::Compiled;
use crate::seeds::{Purpose, stream};
use rand::{Rng, RngExt};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// The seed of the search, and of the worlds that it uses.
const SEED: u64 = 0;

/// The factors of each baseline, by its name.
type FactorsByBaseline = BTreeMap<String, Factors>;

/// Factors by preset, then robot, then baseline.
pub type Shipped = BTreeMap<String, BTreeMap<String, FactorsByBaseline>>;

/// The factors in `data/baselines.toml`, by preset, then robot, then baseline.
pub static SHIPPED: LazyLock<Shipped> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../data/baselines.toml")).expect("the file is tested")
});

/// How much work goes into tuning one baseline.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// The iterations of the cross-entropy method.
    pub rounds: usize,
    /// The sets of factors that are tried in each round.
    pub candidates: usize,
    /// The episodes for each candidate in a round. The final has several times as many.
    pub episodes: usize,
}

impl Effort {
    /// About a second of one core at most, so that a small command stays quick.
    fn brief(robot_steps_per_episode: usize) -> Self {
        const ROBOT_STEPS_PER_CANDIDATE: usize = 20_000;
        Self {
            rounds: 5,
            candidates: 10,
            episodes: (ROBOT_STEPS_PER_CANDIDATE / robot_steps_per_episode).clamp(2, 3),
        }
    }

    /// The same time for a real robot, whose steps cost several times as much.
    const BRIEF_FOR_REAL: Self = Self {
        rounds: 4,
        candidates: 8,
        episodes: 2,
    };
}

/// The factors of each of `baselines`: the shipped ones if they apply, or else briefly tuned ones.
pub fn factors_for(experiment: &Experiment, baselines: &[&Baseline]) -> Result<Vec<Factors>> {
    if baselines.is_empty() {
        return Ok(Vec::new());
    }
    let Some(shipped) = shipped_for(experiment) else {
        return tune(experiment, baselines, None);
    };
    let factors_of = |baseline: &&Baseline| shipped.get(baseline.name).cloned().unwrap_or_default();
    Ok(baselines.iter().map(factors_of).collect())
}

/// The shipped factors that were tuned under this experiment's conditions, if there are any.
fn shipped_for(experiment: &Experiment) -> Option<&'static FactorsByBaseline> {
    let has_map = experiment
        .sources
        .iter()
        .any(|source| matches!(source.origin, Origin::Map(_)));
    if has_map {
        return None;
    }

    // A long search at another episode length does better than a brief one at this length.
    let conditions = Conditions::of(experiment).ignoring_steps();
    let has_same_conditions = |preset: &str, robot: &str| {
        let request = Request {
            robot: Some(robot.into()),
            ..Request::new(preset)
        };
        Experiment::load(&request)
            .is_ok_and(|shipped| Conditions::of(&shipped).ignoring_steps() == conditions)
    };

    // Entries under the robot's own name are the likeliest to match, so they are tried first.
    for under_own_name in [true, false] {
        for (preset, robots) in SHIPPED.iter() {
            for (robot, factors) in robots {
                let is_own_name = *robot == experiment.settings.robot.model;
                if is_own_name == under_own_name && has_same_conditions(preset, robot) {
                    return Some(factors);
                }
            }
        }
    }
    None
}

/// Searches for the factors of each of `baselines`. Without an `effort`, the search is brief.
pub fn tune(
    experiment: &Experiment,
    baselines: &[&Baseline],
    effort: Option<Effort>,
) -> Result<Vec<Factors>> {
    // A larger team or a longer episode tells no more about a baseline's factors.
    const MAX_ROBOTS: usize = 4;
    const MAX_ROBOT_STEPS: usize = 40_000;
    const MAX_BRIEF_REAL_STEPS: usize = 4500;

    let robots = experiment.settings.team.size.min(MAX_ROBOTS);
    let mut experiment = experiment.with_seed(SEED);
    experiment.settings.team.size = robots;

    let is_brief_and_real = effort.is_none() && experiment.robot.model.is_real();
    let max_robot_steps = if is_brief_and_real {
        MAX_BRIEF_REAL_STEPS
    } else {
        MAX_ROBOT_STEPS
    };
    let max_steps = (max_robot_steps / robots) as u32;
    let usual_steps = experiment.settings.usual_steps().min(max_steps.into()) as usize;
    let brief = if is_brief_and_real {
        Effort::BRIEF_FOR_REAL
    } else {
        Effort::brief(usual_steps * robots)
    };
    let mut effort = effort.unwrap_or(brief);

    let cases = tuning_cases(&experiment, effort, max_steps)?;
    effort.episodes = effort.episodes.min(cases.len());

    let tune_one = |baseline: &&Baseline| {
        let tuner = Tuner {
            experiment: &experiment,
            baseline,
            cases: &cases,
            effort,
        };
        tuner.search()
    };
    Ok(baselines.par_iter().map(tune_one).collect())
}

/// All the cases of a tuning. Each round uses a few of them, and the final uses them all.
fn tuning_cases(experiment: &Experiment, effort: Effort, max_steps: u32) -> Result<Vec<Case>> {
    // New starts in a fixed world cost far less to make than new worlds do.
    let all_worlds_are_fixed = experiment
        .sources
        .iter()
        .all(|source| source.origin.is_fixed());
    let is_costly = experiment.robot.model.is_real();
    let rounds_of_cases = if all_worlds_are_fixed && !is_costly {
        10
    } else {
        4
    };
    let episodes_per_source = if experiment.is_deterministic() {
        1
    } else {
        (rounds_of_cases * effort.episodes).div_ceil(experiment.sources.len())
    };

    let shortened_case = |id| {
        let mut case = experiment.case(id)?;
        case.steps = case.steps.min(max_steps);
        Ok(case)
    };
    experiment
        .case_ids(Purpose::Training, 0, 0, episodes_per_source)
        .into_par_iter()
        .map(shortened_case)
        .collect()
}

/// The search for one baseline's factors.
struct Tuner<'a> {
    experiment: &'a Experiment,
    baseline: &'a Baseline,
    cases: &'a [Case],
    effort: Effort,
}

struct Candidate {
    factors: Factors,
    merit: f64,
}

impl Tuner<'_> {
    /// How many of the best candidates make the next centre, and how many starts reach the final.
    const ELITE: usize = 3;

    fn search(&self) -> Factors {
        let mut finalists = self.best_first(self.starting_points(), &self.cases_of_round(0));
        finalists.truncate(Self::ELITE);
        let Some(mut centre) = finalists.first().cloned() else {
            return Factors::new();
        };

        let mut rng = stream(SEED, Purpose::Breeding, 0, 0);
        let mut leader = centre.clone();
        for round in 0..self.effort.rounds {
            let spread = 1.0 - 0.85 * round as f64 / self.effort.rounds as f64;
            let candidates = self.sample_around(&centre, spread, &mut rng);
            let ranked = self.best_first(candidates, &self.cases_of_round(round + 1));

            // The new centre is the elite's geometric mean.
            for (name, factor) in &mut centre {
                let logs = ranked[..Self::ELITE]
                    .iter()
                    .map(|elite| libm::log(elite[name]));
                *factor = round_factor(libm::exp(mean(logs)));
            }
            leader.clone_from(&ranked[0]);
        }

        // The search is noisy, so it may have led away from a good start.
        finalists.extend([centre, leader]);
        let all_cases: Vec<&Case> = self.cases.iter().collect();
        self.best_first(finalists, &all_cases).remove(0)
    }

    /// All the shipped factors and the untuned ones, each completed for this robot.
    fn starting_points(&self) -> Vec<Factors> {
        let shipped = SHIPPED
            .values()
            .flat_map(BTreeMap::values)
            .filter_map(|entry| entry.get(self.baseline.name));

        let mut points = Vec::new();
        for factors in shipped.cloned().chain([Factors::new()]) {
            if let Some((_, completed)) = self.baseline.source(self.experiment, factors)
                && !points.contains(&completed)
            {
                points.push(completed);
            }
        }
        points
    }

    /// The centre, and variations of it whose factors differ by up to `spread` on a log scale.
    fn sample_around(&self, centre: &Factors, spread: f64, rng: &mut impl Rng) -> Vec<Factors> {
        let mut candidates = vec![centre.clone(); self.effort.candidates];
        for factor in candidates[1..].iter_mut().flat_map(Factors::values_mut) {
            *factor = round_factor(*factor * libm::exp(rng.random_range(-spread..spread)));
        }
        candidates
    }

    fn cases_of_round(&self, round: usize) -> Vec<&Case> {
        let episodes = self.effort.episodes;
        self.cases
            .iter()
            .cycle()
            .skip(round * episodes)
            .take(episodes)
            .collect()
    }

    /// Runs the candidates on `cases`, and sorts them from best to worst.
    fn best_first(&self, candidates: Vec<Factors>, cases: &[&Case]) -> Vec<Factors> {
        let mut judged: Vec<Candidate> = candidates
            .into_par_iter()
            .map(|factors| Candidate {
                merit: self.merit(&factors, cases),
                factors,
            })
            .collect();
        judged.sort_by(|a, b| b.merit.total_cmp(&a.merit));
        judged
            .into_iter()
            .map(|candidate| candidate.factors)
            .collect()
    }

    /// Baselines are compared by score alone, so they are tuned for little else. Speed breaks ties.
    fn merit(&self, factors: &Factors, cases: &[&Case]) -> f64 {
        let Some(individual) = self.baseline.program(self.experiment, factors.clone()) else {
            return f64::MIN;
        };
        let compiled = Compiled::new(&individual, self.experiment);
        mean(cases.iter().map(|case| {
            let outcome = case.run(self.experiment, &compiled, case.steps, false);
            let measures = Measures::new(&outcome, case.steps);
            0.9 * measures.score + 0.1 * measures.mean_score
        }))
    }
}

/// Rounds up to two decimals, so that no factor becomes 0.
fn round_factor(factor: f64) -> f64 {
    (100.0 * factor - 1e-9).ceil().max(1.0) / 100.0
}
