//! The generation loop.

mod breed;
mod champion;
mod evaluator;
mod finish;
mod prune;
mod race;
mod record;

pub(crate) use breed::first_generation;
pub use champion::{Champion, Tested};
pub use evaluator::{Evaluator, Measures};
pub(crate) use finish::Budget;
pub(crate) use prune::PRUNING_FACTOR;
pub use record::{Generation, ScoredProgram};

use crate::error::Result;
use crate::experiment::{Experiment, StopAt};
use crate::seeds::Purpose;
use evorover_gp::{Individual, node_count, print, simplify};
use race::Trial;
use serde::{Deserialize, Serialize};

/// The work done so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Work {
    /// Episodes that were scored.
    pub episodes: u64,
    pub robot_steps: u64,
}

/// What a search has found. With the next population, it is all that is needed to go on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SearchHistory {
    pub history: Vec<Generation>,
    /// By rising size, each scoring higher than every smaller one.
    pub front: Vec<ScoredProgram>,
    pub work: Work,
    /// The first generation to reach `search.stop_at`.
    pub solved_at: Option<usize>,
    /// The first generation that this release made. Earlier ones may have been validated on other worlds.
    #[serde(default)]
    pub comparable_from: usize,
}

pub struct Evolution<'a> {
    pub experiment: &'a Experiment,
    evaluator: &'a dyn Evaluator,
    seeds: Vec<Individual>,
    /// The generation that has yet to be scored.
    pub population: Vec<Individual>,
    pub findings: SearchHistory,
}

impl<'a> Evolution<'a> {
    pub fn start(experiment: &'a Experiment, evaluator: &'a dyn Evaluator) -> Result<Self> {
        let mut evolution =
            Self::resume(experiment, evaluator, Vec::new(), SearchHistory::default())?;
        evolution.population = breed::first_generation(experiment, &evolution.seeds)?;
        Ok(evolution)
    }

    pub fn resume(
        experiment: &'a Experiment,
        evaluator: &'a dyn Evaluator,
        population: Vec<Individual>,
        findings: SearchHistory,
    ) -> Result<Self> {
        Ok(Self {
            experiment,
            evaluator,
            seeds: experiment.seed_programs()?,
            population,
            findings,
        })
    }

    /// Scores the population, records it and breeds the next. On an error, nothing has changed.
    pub fn step(&mut self) -> Result<()> {
        let (experiment, number) = (self.experiment, self.findings.history.len());
        let mut trial = Trial {
            experiment,
            evaluator: self.evaluator,
            work: self.findings.work,
        };
        breed::check_nodes(self.population.iter().map(|team| node_count(team)).sum())?;
        let standings = trial.race(&self.population, number)?;
        let best = standings.ranked[0];
        let mut members = Vec::new();
        if experiment.settings.search.validation > 0 {
            members = self.validate(&mut trial, &self.population[best])?;
        }
        let champion = members
            .first()
            .cloned()
            .unwrap_or_else(|| self.member(&self.population[best], standings.latest[best]));
        if members.is_empty() {
            members = standings
                .front(&self.population)
                .map(|i| self.member(&self.population[i], standings.latest[i]))
                .collect();
        }
        if matches!(experiment.settings.search.stop_at, StopAt::Score(target) if champion.score >= target)
        {
            self.findings.solved_at.get_or_insert(number);
        }
        record::extend_front(&mut self.findings.front, members);
        self.findings.history.push(Generation::new(
            experiment,
            &self.population,
            &standings,
            champion,
            trial.work,
        ));
        self.findings.work = trial.work;
        self.population = breed::next_generation(
            experiment,
            &self.population,
            &standings,
            &self.seeds,
            number,
        );
        Ok(())
    }

    /// The best of a generation, simplified, on worlds that no selection sees.
    fn validate(&self, trial: &mut Trial, best: &Individual) -> Result<Vec<ScoredProgram>> {
        let (experiment, number) = (self.experiment, self.findings.history.len());
        let team: Individual = best
            .iter()
            .map(|tree| simplify(tree, &experiment.vocabulary))
            .collect();
        let text = print(&team, &experiment.vocabulary);
        if let Some(known) = self.findings.history[self.findings.comparable_from.min(number)..]
            .iter()
            .rev()
            .take(20)
            .find(|earlier| earlier.champion.program == text)
        {
            return Ok(vec![known.champion.clone()]);
        }
        let cases = experiment.case_ids(
            Purpose::Validation,
            0,
            0,
            experiment.settings.search.validation,
        );
        Ok(vec![
            self.member(&team, trial.judge(&[&team], &cases, 1.0)?[0]),
        ])
    }

    fn member(&self, team: &Individual, mark: race::MeanResult) -> ScoredProgram {
        let (generation, program) = (
            self.findings.history.len(),
            print(team, &self.experiment.vocabulary),
        );
        ScoredProgram {
            generation,
            program,
            size: node_count(team),
            score: mark.score,
            fitness: mark.fitness,
            collisions: Some(mark.collisions),
            crashes: Some(mark.crashes),
        }
    }
}
