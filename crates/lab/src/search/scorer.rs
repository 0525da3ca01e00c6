//! Turns programs and cases into mean scores and fitness, and counts the work that this takes.

use super::Work;
use crate::analysis::stats::mean;
use crate::error::{Error, Result};
use crate::evaluate::{Evaluator, Measures};
use crate::experiment::{CaseId, Experiment};
use evorover_gp::{
    Individual, Instruction, Label, Place, ScoreStep, Vocabulary, compile, node_count,
};
use rayon::prelude::*;
use std::collections::HashMap;

/// One individual's means over some episodes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MeanResult {
    pub score: f64,
    /// The cost on size has been taken off.
    pub fitness: f64,
    pub collisions: f64,
    pub crashes: f64,
}

impl MeanResult {
    /// The weighted mean of this and `other`, which has `share` of the weight.
    pub fn blend(self, other: Self, share: f64) -> Self {
        Self {
            score: blend(self.score, other.score, share),
            fitness: blend(self.fitness, other.fitness, share),
            collisions: blend(self.collisions, other.collisions, share),
            crashes: blend(self.crashes, other.crashes, share),
        }
    }
}

/// The weighted mean of two values, of which `new` has `share` of the weight.
pub fn blend(old: f64, new: f64, share: f64) -> f64 {
    old * (1.0 - share) + new * share
}

/// An evaluator for one experiment, with a count of the work that it has done.
pub struct Scorer<'a> {
    pub experiment: &'a Experiment,
    pub evaluator: &'a dyn Evaluator,
    pub work: Work,
}

impl Scorer<'_> {
    /// Each individual's means on `cases`, over the share `length` of each episode.
    pub fn score(
        &mut self,
        individuals: &[&Individual],
        cases: &[CaseId],
        length: f64,
    ) -> Result<Vec<MeanResult>> {
        let measures = self.measure(individuals, cases, length)?;
        self.summarise(individuals, &measures)
    }

    /// One individual's means over whole episodes.
    pub fn score_one(&mut self, individual: &Individual, cases: &[CaseId]) -> Result<MeanResult> {
        Ok(self.score(&[individual], cases, 1.0)?[0])
    }

    /// The same as [`Evaluator::measure`], but individuals with the same code are run only once.
    pub fn measure(
        &mut self,
        individuals: &[&Individual],
        cases: &[CaseId],
        length: f64,
    ) -> Result<Vec<Measures>> {
        /// One episode of fewer steps than this costs less than looking for duplicates does.
        const SHORT_EPISODE: u64 = 1000;

        self.work.episodes += (individuals.len() * cases.len()) as u64;
        if cases.len() == 1 && self.experiment.settings.usual_steps() < SHORT_EPISODE {
            return self.simulate(individuals, cases, length);
        }

        let distinct = Distinct::among(individuals, &self.experiment.vocabulary);
        let simulated = self.simulate(&distinct.individuals, cases, length)?;

        let mut measures = Vec::with_capacity(individuals.len() * cases.len());
        for index in distinct.index_of_each {
            measures.extend_from_slice(&simulated[index * cases.len()..][..cases.len()]);
        }
        Ok(measures)
    }

    /// Each individual's means, from the result of [`Self::measure`].
    pub fn summarise(
        &self,
        individuals: &[&Individual],
        measures: &[Measures],
    ) -> Result<Vec<MeanResult>> {
        let count = individuals.len();
        let episodes_each = measures.len() / count;

        // The fitness may come from a user's own function.
        let fitness = self
            .evaluator
            .fitness(self.experiment, measures, episodes_each)?;
        if fitness.len() != count || !fitness.iter().all(|value| value.is_finite()) {
            return Err(Error::Input(format!(
                "the fitness must be one finite number for each of the {count} programs"
            )));
        }

        let cost_per_node = self.experiment.settings.search.size_cost;
        let mut results = Vec::with_capacity(count);
        for (index, episodes) in measures.chunks(episodes_each).enumerate() {
            let trees = individuals[index];
            let size_cost = cost_per_node * node_count(trees) as f64 / trees.len() as f64;
            results.push(MeanResult {
                score: mean(episodes.iter().map(|episode| episode.score)),
                fitness: fitness[index] - size_cost,
                collisions: mean(episodes.iter().map(|episode| episode.collisions as f64)),
                crashes: mean(episodes.iter().map(|episode| episode.crashes as f64)),
            });
        }
        Ok(results)
    }

    fn simulate(
        &mut self,
        individuals: &[&Individual],
        cases: &[CaseId],
        length: f64,
    ) -> Result<Vec<Measures>> {
        let measures = self
            .evaluator
            .measure(self.experiment, individuals, cases, length)?;
        for episode in &measures {
            self.work.robot_steps += episode.robot_steps;
        }
        Ok(measures)
    }
}

/// The parts of a tree's compiled code that decide what it does.
#[derive(PartialEq, Eq, Hash)]
struct Behaviour {
    instructions: Vec<Instruction>,
    scores: Vec<Vec<ScoreStep>>,
    entry: Label,
    places: Vec<Place>,
}

/// A list of individuals without those that compile to the same code as an earlier one.
struct Distinct<'a> {
    individuals: Vec<&'a Individual>,
    /// For each of the original list, the index in `individuals` of the one that stands for it.
    index_of_each: Vec<usize>,
}

impl<'a> Distinct<'a> {
    fn among(all: &[&'a Individual], vocabulary: &Vocabulary) -> Self {
        let behaviour_of = |tree| {
            let code = compile(tree, vocabulary);
            Behaviour {
                instructions: code.instructions,
                scores: code.scores,
                entry: code.entry,
                places: code.places,
            }
        };
        let behaviours: Vec<Vec<Behaviour>> = all
            .par_iter()
            .map(|trees| trees.iter().map(behaviour_of).collect())
            .collect();

        let mut index_by_behaviour = HashMap::new();
        let mut individuals = Vec::new();
        let mut index_of_each = Vec::with_capacity(all.len());
        for (behaviour, &individual) in behaviours.into_iter().zip(all) {
            let index = *index_by_behaviour.entry(behaviour).or_insert_with(|| {
                individuals.push(individual);
                individuals.len() - 1
            });
            index_of_each.push(index);
        }
        Self {
            individuals,
            index_of_each,
        }
    }
}
