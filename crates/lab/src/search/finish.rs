//! The ending of a run: chooses a champion and prunes it on validation cases, and then reports it
//! on test cases.
//!
//! Nothing here feeds back into the search, so a finished run can be extended as if it had never
//! ended.

use super::budget::{Budget, Stage};
use super::history::extend_front;
use super::prune::prune;
use super::scorer::{Scorer, blend};
use super::{Champion, Generation, ScoredProgram, SearchHistory, Tested};
use crate::analysis::stats::mean;
use crate::error::Result;
use crate::policy::{NamedProgram, baselines};
use crate::seeds::Purpose;
use evorover_gp::Individual;
use std::collections::HashSet;

/// The champion of a search that has scored at least one generation.
pub fn choose_champion(mut scorer: Scorer, search: &SearchHistory) -> Result<Champion> {
    let experiment = scorer.experiment;
    let validation = experiment.settings.search.validation;
    let mut front = search.front.clone();

    if validation == 0 {
        let best = search
            .leader()
            .expect("there has been a generation")
            .clone();
        return Ok(Champion {
            best,
            tested: Vec::new(),
            front,
            work: search.work,
        });
    }

    let budget = Budget::after(experiment, search.history.len());
    let winner = run_heats(&mut scorer, shortlist(search), budget.heats)?;
    let pruned = prune(
        &mut scorer,
        winner.team(experiment)?,
        budget.pruning_episodes,
    )?;

    // The front compares programs by their scores on the usual validation cases.
    let validated = scorer.score_one(&pruned, &experiment.validation_cases(validation))?;
    let mut best = ScoredProgram::new(experiment, &pruned, validated, winner.generation);
    extend_front(&mut front, [best.clone()]);

    let tested = test_beside_baselines(&mut scorer, pruned, budget.test)?;
    best.score = mean(tested[0].scores.iter().copied());
    [best.collisions, best.crashes] = tested[0].mean_collisions_and_crashes();
    Ok(Champion {
        best,
        tested,
        front,
        work: scorer.work,
    })
}

/// The generations' distinct champions, from the fittest down.
///
/// Those that an earlier release validated cannot be compared with the later ones. The best of
/// them is put first, and the rest are left out.
fn shortlist(search: &SearchHistory) -> Vec<ScoredProgram> {
    let (earlier, comparable) = search.split_by_release();

    let mut candidates = champions_by_fitness(earlier);
    candidates.truncate(1);
    candidates.extend(champions_by_fitness(comparable));

    let mut seen = HashSet::new();
    candidates.retain(|candidate| seen.insert(&candidate.program));
    candidates.into_iter().cloned().collect()
}

/// The fittest first, and of equals the earliest first.
fn champions_by_fitness(generations: &[Generation]) -> Vec<&ScoredProgram> {
    let mut champions: Vec<_> = generations.iter().map(|record| &record.champion).collect();
    champions.sort_by(|a, b| b.fitness.total_cmp(&a.fitness));
    champions
}

/// Narrows the shortlist to one program. Each heat adds new validation cases to its fitness, since
/// the best of many on the same few cases is partly lucky.
fn run_heats(
    scorer: &mut Scorer,
    mut shortlist: Vec<ScoredProgram>,
    heats: [Stage; 2],
) -> Result<ScoredProgram> {
    let experiment = scorer.experiment;
    let mut episodes_so_far = experiment.settings.search.validation;
    for heat in heats {
        shortlist.truncate(heat.programs);
        let individuals: Vec<Individual> = shortlist
            .iter()
            .map(|candidate| candidate.team(experiment))
            .collect::<Result<_>>()?;
        let individuals: Vec<&Individual> = individuals.iter().collect();

        let cases = experiment.case_ids(Purpose::Validation, 0, episodes_so_far, heat.episodes);
        let results = scorer.score(&individuals, &cases, 1.0)?;
        episodes_so_far += heat.episodes;

        let share = heat.episodes as f64 / episodes_so_far as f64;
        for (candidate, result) in shortlist.iter_mut().zip(results) {
            candidate.fitness = blend(candidate.fitness, result.fitness, share);
        }
        shortlist.sort_by(|a, b| b.fitness.total_cmp(&a.fitness));
    }
    Ok(shortlist.remove(0))
}

/// Runs the champion and then each baseline on the same test cases.
fn test_beside_baselines(
    scorer: &mut Scorer,
    champion: Individual,
    test: Stage,
) -> Result<Vec<Tested>> {
    let experiment = scorer.experiment;
    let mut programs = vec![NamedProgram::new("champion", champion)];
    programs.extend(baselines::programs(experiment)?);
    let individuals: Vec<&Individual> = programs
        .iter()
        .map(NamedProgram::team)
        .collect::<Result<_>>()?;

    let cases = experiment.case_ids(Purpose::Test, 0, 0, test.episodes);
    let measures = scorer.measure(&individuals, &cases, 1.0)?;

    let by_program = programs.iter().zip(measures.chunks(cases.len()));
    Ok(by_program
        .map(|(program, episodes)| Tested::new(program, episodes))
        .collect())
}
