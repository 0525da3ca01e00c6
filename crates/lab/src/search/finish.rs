//! The end of a run: choose a champion on validation worlds, prune it there, and report it on test worlds.
//!
//! The work is a fixed share of the search's own, never a function of the clock, so a run of N generations ends the
//! same way however it came to stop there. Nothing here feeds back into the search.

use super::prune::prune;
use super::race::{MeanResult, Trial};
use super::record::extend_front;
use super::{Champion, Evolution, ScoredProgram, Tested};
use crate::baselines;
use crate::error::Result;
use crate::experiment::{Experiment, Origin};
use crate::seeds::Purpose;
use crate::stats::mean;
use evorover_gp::{Individual, node_count};
use std::collections::HashSet;

/// How much of each stage a run can afford.
pub(crate) struct Budget {
    /// The whole episodes and the worlds that the search has taken, on each source.
    pub search_episodes: f64,
    pub search_worlds: f64,
    /// Seconds for the report and the last checkpoint.
    pub overhead_seconds: f64,
    /// For each heat of the shortlist, its programs and their episodes on each source.
    heats: [(usize, usize); 2],
    /// Episodes on each source.
    test: usize,
    /// Episodes in all.
    pruning: usize,
    /// All of that as a share of the search, if pruning ends half way as it tends to.
    pub share: f64,
}

impl Budget {
    /// The budget of a run that ends after this many generations.
    pub fn after(experiment: &Experiment, generations: usize) -> Self {
        let (search, sources) = (&experiment.settings.search, experiment.sources.len());
        let mut runners = search.population as f64;
        let race = search.rounds.iter().map(|round| {
            runners = (runners * round.keep).ceil();
            runners * round.episodes as f64 * round.length
        });
        // Whole episodes on each source, for the search so far.
        let spent = race.sum::<f64>() * generations as f64;
        let shortlist = (generations / 2).clamp(1, 40);
        let share = |part: f64, programs: usize, most: usize| {
            ((part * spent) as usize / programs).clamp(2, most.max(2))
        };
        // The champion takes the place of `frontier`.
        let entrants = baselines::BASELINES.len();
        let heats = [shortlist, shortlist.div_ceil(4)]
            .map(|programs| (programs, share(0.04, programs, 50 * search.validation)));
        let (test, pruning) = (
            share(0.025, entrants, 100),
            ((0.03 * spent) as usize).min(500 * search.validation),
        );
        // Making a world costs about as much as five episodes on it.
        let per_world = if experiment
            .sources
            .iter()
            .any(|source| matches!(source.origin, Origin::Kind(_)))
        {
            5
        } else {
            0
        };
        let ending = heats
            .iter()
            .chain([&(entrants, test)])
            .map(|(programs, worlds)| (programs + per_world) * worlds)
            .sum::<usize>()
            + pruning / 2;
        let worlds = search
            .rounds
            .iter()
            .map(|round| round.episodes)
            .sum::<usize>()
            * generations;
        let validates = search.validation > 0;
        let share = ending as f64 / (spent + (per_world * worlds) as f64).max(1.0);
        Self {
            heats,
            test,
            pruning: pruning * sources,
            share: if validates { share } else { 0.0 },
            search_episodes: spent + (search.validation * generations) as f64,
            search_worlds: (worlds + search.validation) as f64,
            overhead_seconds: if validates { 0.3 } else { 0.05 },
        }
    }
}

impl Evolution<'_> {
    /// The fittest generation champions, distinct, fittest and earliest first. Of those that an earlier release
    /// validated, whose marks cannot be compared with later ones, the best comes first and the rest are left out.
    fn leaders(&self) -> Vec<&ScoredProgram> {
        let (history, mut seen) = (&self.findings.history, HashSet::new());
        let from = if self.experiment.settings.search.validation > 0 {
            self.findings.comparable_from
        } else {
            0
        };
        let (earlier, later) = history.split_at(from.min(history.len()));
        let [mut leaders, later] = [earlier, later].map(|generations| {
            let mut champions: Vec<&ScoredProgram> = generations
                .iter()
                .map(|generation| &generation.champion)
                .collect();
            champions.sort_by(|a, b| b.fitness.total_cmp(&a.fitness));
            champions
        });
        leaders.truncate(1);
        leaders.extend(later);
        leaders.retain(|member| seen.insert(&member.program));
        leaders
    }

    /// There must have been a generation.
    pub fn finish(&self) -> Result<Champion> {
        let (experiment, leaders) = (self.experiment, self.leaders());
        let (mut front, validation) = (
            self.findings.front.clone(),
            experiment.settings.search.validation,
        );
        if validation == 0 {
            return Ok(Champion {
                best: leaders[0].clone(),
                tested: Vec::new(),
                front,
                work: self.findings.work,
            });
        }
        let (budget, mut trial) = (
            Budget::after(experiment, self.findings.history.len()),
            Trial {
                experiment,
                evaluator: self.evaluator,
                work: self.findings.work,
            },
        );
        let mut shortlist: Vec<ScoredProgram> = leaders
            .into_iter()
            .take(budget.heats[0].0)
            .cloned()
            .collect();
        let mut episodes = validation;
        for (programs, more) in budget.heats {
            shortlist.truncate(programs);
            let teams: Vec<Individual> = shortlist
                .iter()
                .map(|member| member.team(experiment))
                .collect::<Result<_>>()?;
            let cases = experiment.case_ids(Purpose::Validation, 0, episodes, more);
            episodes += more;
            for (member, mark) in shortlist.iter_mut().zip(trial.judge(
                &teams.iter().collect::<Vec<_>>(),
                &cases,
                1.0,
            )?) {
                member.fitness = MeanResult {
                    fitness: member.fitness,
                    ..MeanResult::default()
                }
                .blend(mark, more as f64 / episodes as f64)
                .fitness;
            }
            shortlist.sort_by(|a, b| b.fitness.total_cmp(&a.fitness));
        }

        let team = prune(&mut trial, shortlist[0].team(experiment)?, budget.pruning)?;
        let mark = trial.judge(
            &[&team],
            &experiment.case_ids(Purpose::Validation, 0, 0, validation),
            1.0,
        )?[0];
        let mut best = ScoredProgram {
            generation: shortlist[0].generation,
            ..self.member(&team, mark)
        };
        extend_front(&mut front, [best.clone()]);

        let mut entrants = vec![("champion".to_string(), team)];
        for baseline in baselines::programs(experiment)? {
            entrants.push((baseline.name.clone(), baseline.team()?.clone()));
        }
        let cases = experiment.case_ids(Purpose::Test, 0, 0, budget.test);
        let measures = trial.measure(
            &entrants
                .iter()
                .map(|entrant| &entrant.1)
                .collect::<Vec<_>>(),
            &cases,
            1.0,
        )?;
        let tested =
            entrants
                .iter()
                .zip(measures.chunks(cases.len()))
                .map(|((name, team), own)| Tested {
                    name: name.clone(),
                    size: node_count(team),
                    scores: own.iter().map(|m| m.score).collect(),
                    collisions: own.iter().map(|m| m.collisions).collect(),
                    crashes: own.iter().map(|m| m.crashes).collect(),
                });
        let tested: Vec<Tested> = tested.collect();
        best.score = mean(tested[0].scores.iter().copied());
        [best.collisions, best.crashes] = tested[0].mean_collisions_and_crashes();
        Ok(Champion {
            best,
            tested,
            front,
            work: trial.work,
        })
    }
}
