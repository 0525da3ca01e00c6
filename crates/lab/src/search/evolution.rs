//! The generation loop.

use super::breed::{check_node_count, next_generation};
use super::history::extend_front;
use super::race::{Standings, race};
use super::scorer::Scorer;
use super::{Champion, Generation, ScoredProgram, SearchHistory, finish, first_generation};
use crate::config::StopAt;
use crate::error::Result;
use crate::evaluate::Evaluator;
use crate::experiment::Experiment;
use evorover_gp::{Individual, node_count, print, simplify};

/// A search in progress.
///
/// Its whole state is `population` and `findings`, so a search that is resumed from those two goes
/// on exactly as if it had never stopped.
pub struct Evolution<'a> {
    pub experiment: &'a Experiment,
    evaluator: &'a dyn Evaluator,
    seed_programs: Vec<Individual>,
    /// The generation that has yet to be scored.
    pub population: Vec<Individual>,
    /// The record of the generations that have been scored.
    pub findings: SearchHistory,
}

impl<'a> Evolution<'a> {
    /// Begins a search, with the first generation made but not yet scored.
    pub fn start(experiment: &'a Experiment, evaluator: &'a dyn Evaluator) -> Result<Self> {
        let mut evolution =
            Self::resume(experiment, evaluator, Vec::new(), SearchHistory::default())?;
        evolution.population = first_generation(experiment, &evolution.seed_programs)?;
        Ok(evolution)
    }

    /// Takes up a search from its stored state.
    pub fn resume(
        experiment: &'a Experiment,
        evaluator: &'a dyn Evaluator,
        population: Vec<Individual>,
        findings: SearchHistory,
    ) -> Result<Self> {
        Ok(Self {
            experiment,
            evaluator,
            seed_programs: experiment.seed_programs()?,
            population,
            findings,
        })
    }

    /// Scores the population, records it, and breeds the next. After an error, nothing has changed.
    pub fn step(&mut self) -> Result<()> {
        let experiment = self.experiment;
        let search = &experiment.settings.search;
        let generation = self.generation_number();
        check_node_count(self.population.iter().map(|trees| node_count(trees)).sum())?;

        let mut scorer = self.scorer();
        let standings = race(&mut scorer, &self.population, generation)?;
        let notable = if search.validation > 0 {
            vec![self.validate(&mut scorer, &self.population[standings.winner()])?]
        } else {
            self.training_front(&standings)
        };
        let champion = notable[0].clone();

        if let StopAt::Score(target) = search.stop_at
            && champion.score >= target
        {
            self.findings.solved_at.get_or_insert(generation);
        }
        let record = Generation::new(search, &self.population, &standings, champion, scorer.work);
        self.findings.history.push(record);
        self.findings.work = scorer.work;
        extend_front(&mut self.findings.front, notable);

        let seeds = &self.seed_programs;
        self.population =
            next_generation(experiment, &self.population, &standings, seeds, generation);
        Ok(())
    }

    /// Chooses, prunes and tests the champion. The search itself is unchanged, and can go on.
    ///
    /// # Panics
    ///
    /// If no generation has been scored.
    pub fn finish(&self) -> Result<Champion> {
        finish::choose_champion(self.scorer(), &self.findings)
    }

    /// The number of the generation that `population` is, counting from 0.
    fn generation_number(&self) -> usize {
        self.findings.history.len()
    }

    fn scorer(&self) -> Scorer<'a> {
        Scorer {
            experiment: self.experiment,
            evaluator: self.evaluator,
            work: self.findings.work,
        }
    }

    /// Simplifies a race's winner, and scores it on the validation cases, which selection never
    /// sees.
    fn validate(&self, scorer: &mut Scorer, winner: &Individual) -> Result<ScoredProgram> {
        let experiment = self.experiment;
        let vocabulary = &experiment.vocabulary;
        let simplified: Individual = winner
            .iter()
            .map(|tree| simplify(tree, vocabulary))
            .collect();

        // The cases are the same in every generation, so a repeat winner needs no more episodes.
        if let Some(known) = self
            .findings
            .recent_champion(&print(&simplified, vocabulary))
        {
            return Ok(known.clone());
        }

        let cases = experiment.validation_cases(experiment.settings.search.validation);
        let result = scorer.score_one(&simplified, &cases)?;
        Ok(ScoredProgram::new(
            experiment,
            &simplified,
            result,
            self.generation_number(),
        ))
    }

    /// The race's winner, and then each finalist that is smaller than every better one.
    fn training_front(&self, standings: &Standings) -> Vec<ScoredProgram> {
        let scored = |index: usize| {
            let individual = &self.population[index];
            let result = standings.overall[index];
            ScoredProgram::new(
                self.experiment,
                individual,
                result,
                self.generation_number(),
            )
        };
        standings
            .pareto_front(&self.population)
            .into_iter()
            .map(scored)
            .collect()
    }
}
