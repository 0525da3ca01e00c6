//! Scoring a generation by racing: everyone runs a little, and the better a program does the more it runs.

use super::{Evaluator, Measures, Work};
use crate::error::{Error, Result};
use crate::experiment::{CaseId, Experiment};
use crate::seeds::Purpose;
use crate::stats::mean;
use evorover_gp::{Individual, compile, node_count};
use rayon::prelude::*;
use std::collections::HashMap;

/// A mean score and fitness over some episodes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MeanResult {
    pub score: f64,
    pub fitness: f64,
    pub collisions: f64,
    pub crashes: f64,
}

impl MeanResult {
    /// The mean of this and `other`, which has `share` of the weight.
    pub fn blend(self, other: Self, share: f64) -> Self {
        let mixed = |a: f64, b: f64| a * (1.0 - share) + b * share;
        Self {
            score: mixed(self.score, other.score),
            fitness: mixed(self.fitness, other.fitness),
            collisions: mixed(self.collisions, other.collisions),
            crashes: mixed(self.crashes, other.crashes),
        }
    }
}

pub struct Standings {
    /// From best to worst. A program that ran more rounds ranks above one that ran fewer.
    pub ranked: Vec<usize>,
    /// Each one's mark in the round that all ran, and over all of its rounds.
    pub first: Vec<MeanResult>,
    pub latest: Vec<MeanResult>,
    /// How many ran every round.
    finalists: usize,
}

impl Standings {
    /// The finalists that are smaller than every better one.
    pub fn front(&self, population: &[Individual]) -> impl Iterator<Item = usize> {
        let mut least = usize::MAX;
        self.ranked[..self.finalists]
            .iter()
            .copied()
            .filter(move |&i| {
                let size = node_count(&population[i]);
                let smaller = size < least;
                least = least.min(size);
                smaller
            })
    }
}

/// Runs episodes, and keeps count of them.
pub struct Trial<'a> {
    pub experiment: &'a Experiment,
    pub evaluator: &'a dyn Evaluator,
    pub work: Work,
}

impl Trial<'_> {
    fn simulate(
        &mut self,
        teams: &[&Individual],
        cases: &[CaseId],
        length: f64,
    ) -> Result<Vec<Measures>> {
        let measures = self
            .evaluator
            .measure(self.experiment, teams, cases, length)?;
        self.work.robot_steps += measures.iter().map(|m| m.robot_steps).sum::<u64>();
        Ok(measures)
    }

    /// Teams that compile to the same code are run once, unless finding them would cost more than their episodes.
    pub fn measure(
        &mut self,
        teams: &[&Individual],
        cases: &[CaseId],
        length: f64,
    ) -> Result<Vec<Measures>> {
        let experiment = self.experiment;
        self.work.episodes += (teams.len() * cases.len()) as u64;
        if cases.len() == 1 && experiment.settings.usual_steps() < 1000 {
            return self.simulate(teams, cases, length);
        }
        let behaviour = |team: &&Individual| -> Vec<_> {
            team.iter()
                .map(|tree| compile(tree, &experiment.vocabulary))
                .map(|code| (code.instructions, code.entry, code.places))
                .collect()
        };
        let (mut seen, mut distinct, mut places) = (HashMap::new(), Vec::new(), Vec::new());
        for (behaviour, team) in teams
            .par_iter()
            .map(behaviour)
            .collect::<Vec<_>>()
            .into_iter()
            .zip(teams)
        {
            let place = *seen.entry(behaviour).or_insert(distinct.len());
            places.push(place);
            distinct.extend((place == distinct.len()).then_some(*team));
        }
        let all = self.simulate(&distinct, cases, length)?;
        Ok(places
            .into_iter()
            .flat_map(|place| &all[place * cases.len()..][..cases.len()])
            .copied()
            .collect())
    }

    pub fn judge(
        &mut self,
        teams: &[&Individual],
        cases: &[CaseId],
        length: f64,
    ) -> Result<Vec<MeanResult>> {
        let measures = self.measure(teams, cases, length)?;
        self.marks(teams, &measures)
    }

    pub fn marks(&self, teams: &[&Individual], measures: &[Measures]) -> Result<Vec<MeanResult>> {
        let episodes = measures.len() / teams.len();
        let fitness = self
            .evaluator
            .fitness(self.experiment, measures, episodes)?;
        if fitness.len() != teams.len() || !fitness.iter().all(|value| value.is_finite()) {
            return Err(Error::Input(format!(
                "the fitness must be one finite number for each of the {} programs",
                teams.len()
            )));
        }
        let size_cost = self.experiment.settings.search.size_cost;
        let marks = teams
            .iter()
            .zip(measures.chunks(episodes))
            .zip(fitness)
            .map(|((team, own), fitness)| MeanResult {
                score: mean(own.iter().map(|m| m.score)),
                collisions: mean(own.iter().map(|m| m.collisions as f64)),
                crashes: mean(own.iter().map(|m| m.crashes as f64)),
                fitness: fitness - size_cost * node_count(team) as f64 / team.len() as f64,
            });
        Ok(marks.collect())
    }

    pub fn race(&mut self, population: &[Individual], generation: usize) -> Result<Standings> {
        let count = population.len();
        let mut standings = Standings {
            ranked: (0..count).collect(),
            first: Vec::new(),
            latest: vec![MeanResult::default(); count],
            finalists: count,
        };
        let (mut episodes, mut weight) = (0, 0.0);
        for round in &self.experiment.settings.search.rounds {
            standings.finalists = (standings.finalists as f64 * round.keep).ceil() as usize;
            let runners = &mut standings.ranked[..standings.finalists];
            let teams: Vec<&Individual> = runners.iter().map(|&i| &population[i]).collect();
            let cases =
                self.experiment
                    .case_ids(Purpose::Training, generation, episodes, round.episodes);
            let marks = self.judge(&teams, &cases, round.length)?;
            let added = round.episodes as f64 * round.length;
            (episodes, weight) = (episodes + round.episodes, weight + added);
            for (&i, &mark) in runners.iter().zip(&marks) {
                standings.latest[i] = standings.latest[i].blend(mark, added / weight);
            }
            let by_size = |i: usize| node_count(&population[i]);
            let latest = &standings.latest;
            runners.sort_unstable_by(|&a, &b| {
                latest[b]
                    .fitness
                    .total_cmp(&latest[a].fitness)
                    .then_with(|| (by_size(a), a).cmp(&(by_size(b), b)))
            });
            if standings.first.is_empty() {
                standings.first = marks;
            }
        }
        Ok(standings)
    }
}
