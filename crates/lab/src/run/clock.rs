//! Keeps a run to its time limit. The clock only ever decides how many generations there are.

use super::Observer;
use crate::error::{Error, Result};
use crate::experiment::Experiment;
use crate::folder::Stored;
use crate::search::{Budget, Evaluator, first_generation};
use crate::seeds::Purpose;
use evorover_gp::Individual;
use std::time::Instant;

/// Tells the seconds since some work began.
pub trait Clock {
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

impl Experiment {
    /// Estimates the seconds that one generation and the ending take, by timing a few short episodes.
    pub fn least_seconds(&self, evaluator: &dyn Evaluator, clock: &dyn Clock) -> Result<f64> {
        const FEW: usize = 4;
        const MANY: usize = 20;
        const MOST_ROBOT_STEPS: f64 = 30_000.0;

        let mut sampled = self.clone();
        sampled.settings.search.population = MANY.max(self.settings.pools());
        let population = first_generation(&sampled, &self.seed_programs()?)?;
        let sample: Vec<&Individual> = population.iter().take(MANY).collect();
        let cases = self.case_ids(Purpose::Training, 0, 0, 1);
        let robot_steps = self.settings.usual_steps() as f64 * self.settings.team.size as f64;
        let length = (MOST_ROBOT_STEPS / robot_steps).min(1.0);
        let time = |teams: &[&Individual]| {
            let began = clock.seconds();
            evaluator
                .measure(self, teams, &cases, length)
                .map(|_| clock.seconds() - began)
        };

        // The first try fills a map's indexes. The difference of the others leaves out the making of worlds.
        time(&sample[..FEW])?;
        let few = time(&sample[..FEW])?;
        let many = time(&sample)?;
        let an_episode = (many - few).max(0.0) / (MANY - FEW) as f64;
        let a_world = (few - FEW as f64 * an_episode).max(0.0);

        let budget = Budget::after(self, 1);
        let generation =
            budget.search_episodes * an_episode / length + budget.search_worlds * a_world;
        Ok(generation * (1.0 + budget.share))
    }
}

impl Stored {
    /// Estimates the seconds that one more generation and a new ending take, from the run's own pace.
    pub fn least_seconds_to_extend(&self) -> f64 {
        let checkpoint = &self.checkpoint;
        let generations = checkpoint.findings.history.len();
        let share = Budget::after(&self.experiment, generations + 1).share;
        let search = if checkpoint.champion.is_some() {
            checkpoint.seconds / (1.0 + share)
        } else {
            checkpoint.seconds
        };
        search / generations.max(1) as f64 + search * share
    }
}

/// Says at once that `given` seconds cannot hold the `needed`. A small overrun is a note, and a large one an error.
pub fn check_time(needed: f64, given: f64, observer: &dyn Observer) -> Result<()> {
    /// The estimate is rough, and nobody minds this many seconds.
    const UNNOTICED: f64 = 0.2;
    const BEARABLE: f64 = 2.0;

    let cause = format!(
        "one generation and the ending take about {needed:.1} s, which does not fit in {given} s"
    );
    if needed > 2.0 * given + BEARABLE {
        return Err(Error::Input(format!(
            "{cause}; give more --time, or lower `search.population` or `task.steps`"
        )));
    }
    if needed > given + UNNOTICED {
        observer.note(&format!("{cause}, so the run will overrun its time"));
    }
    Ok(())
}
