//! Clocks, and the check that a time limit can be met.
//!
//! The clock only ever decides how many generations a run has, and never what is in them.

use super::Observer;
use crate::error::{Error, Result};
use crate::evaluate::Evaluator;
use crate::experiment::Experiment;
use crate::search::{Budget, first_generation};
use evorover_gp::Individual;
use std::time::Instant;

/// Tells the time since some work began. An [`Instant`] is one, and tests have their own.
pub trait Clock {
    /// The seconds that have passed.
    fn seconds(&self) -> f64;
}

impl Clock for Instant {
    fn seconds(&self) -> f64 {
        self.elapsed().as_secs_f64()
    }
}

impl<C: Clock> Clock for &C {
    fn seconds(&self) -> f64 {
        (*self).seconds()
    }
}

/// Estimates the seconds that one generation and the ending take, by timing a few short episodes.
pub fn time_shortest_run(
    experiment: &Experiment,
    evaluator: &dyn Evaluator,
    clock: &dyn Clock,
) -> Result<f64> {
    const FEW_PROGRAMS: usize = 4;
    const MANY_PROGRAMS: usize = 20;
    const MAX_ROBOT_STEPS: f64 = 30_000.0;

    let settings = &experiment.settings;
    let mut small = experiment.clone();
    small.settings.search.population = MANY_PROGRAMS.max(settings.pools());
    let population = first_generation(&small, &experiment.seed_programs()?)?;
    let programs: Vec<&Individual> = population.iter().collect();

    let cases = experiment.first_training_cases();
    let robot_steps = settings.usual_steps() as f64 * settings.team.size as f64;
    let length = (MAX_ROBOT_STEPS / robot_steps).min(1.0);
    let time = |program_count: usize| -> Result<f64> {
        let began = clock.seconds();
        evaluator.measure(experiment, &programs[..program_count], &cases, length)?;
        Ok(clock.seconds() - began)
    };

    // The first try fills a map's indexes, which a run does only once.
    time(FEW_PROGRAMS)?;
    let for_few = time(FEW_PROGRAMS)?;
    let for_many = time(MANY_PROGRAMS)?;

    // Both tries build the same worlds, so they differ only by their episodes.
    let per_episode = (for_many - for_few).max(0.0) / (MANY_PROGRAMS - FEW_PROGRAMS) as f64;
    let per_world = (for_few - FEW_PROGRAMS as f64 * per_episode).max(0.0);

    let budget = Budget::after(experiment, 1);
    let generation =
        budget.search_episodes * per_episode / length + budget.search_worlds * per_world;
    Ok(generation * (1.0 + budget.ending_share))
}

/// Checks that the `needed` seconds fit in those `given`. A small overrun is a note to `observer`,
/// and a large one is an error.
pub fn check_time(needed: f64, given: f64, observer: &dyn Observer) -> Result<()> {
    // The estimate is rough, so both limits have some slack in seconds.
    let deserves_note = needed > given + 0.2;
    let deserves_error = needed > 2.0 * given + 2.0;

    let cause = format!(
        "one generation and the ending take about {needed:.1} s, which does not fit in {given} s"
    );
    if deserves_error {
        return Err(Error::Input(format!(
            "{cause}; give more --time, or lower `search.population` or `task.steps`"
        )));
    }
    if deserves_note {
        observer.note(&format!("{cause}, so the run will overrun its time"));
    }
    Ok(())
}
