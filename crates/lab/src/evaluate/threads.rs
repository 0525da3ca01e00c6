//! Runs episodes on this machine.

use super::{Evaluator, Measures};
use crate::error::{Error, Result};
use crate::experiment::{Case, CaseId, Cases, Experiment};
use crate::policy::Compiled;
use evorover_gp::Individual;
use rayon::prelude::*;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// An evaluator that uses the current rayon pool. One serves one experiment, under any seeds.
#[derive(Default)]
pub struct Threads {
    /// Set this to make work end with [`Error::Interrupted`].
    pub stop: Arc<AtomicBool>,
    /// The cases that are kept between calls.
    pub cases: Arc<Cases>,
}

impl Threads {
    /// An evaluator with an empty cache, which stops when `stop` is set.
    pub fn new(stop: Arc<AtomicBool>) -> Self {
        Self {
            stop,
            cases: Arc::default(),
        }
    }

    /// Fails with [`Error::Interrupted`] if `stop` has been set.
    pub fn check_stop(&self) -> Result<()> {
        if self.stop.load(Ordering::Relaxed) {
            Err(Error::Interrupted)
        } else {
            Ok(())
        }
    }
}

impl Evaluator for Threads {
    fn measure(
        &self,
        experiment: &Experiment,
        teams: &[&Individual],
        cases: &[CaseId],
        length: f64,
    ) -> Result<Vec<Measures>> {
        let compile = |team: &&Individual| Compiled::new(team, experiment);
        let run = |case: &Case, compiled: &Compiled| {
            self.check_stop()?;
            let steps = (f64::from(case.steps) * length).ceil() as u32;
            let outcome = case.run(experiment, compiled, steps, false);
            Ok(Measures::new(&outcome, steps))
        };

        // With one case, each program's code is used once and need not be kept.
        if let &[id] = cases {
            let case = self.cases.get(experiment, id)?;
            return teams
                .par_iter()
                .map(|team| run(&case, &compile(team)))
                .collect();
        }

        // Cases are the outer loop, so that each world is built once and is soon dropped. Jobs are
        // kept small because episodes differ greatly in cost.
        let programs: Vec<Compiled> = teams.par_iter().map(compile).collect();
        let run_all_on = |&id: &CaseId| -> Result<Vec<Measures>> {
            let case = self.cases.get(experiment, id)?;
            programs
                .par_iter()
                .with_max_len(2)
                .map(|compiled| run(&case, compiled))
                .collect()
        };
        // Errors are collected in order, so the one reported does not depend on the threads.
        let by_case: Vec<_> = cases.par_iter().with_max_len(1).map(run_all_on).collect();
        let by_case = by_case.into_iter().collect::<Result<Vec<_>>>()?;

        let mut by_team = Vec::with_capacity(teams.len() * cases.len());
        for team in 0..teams.len() {
            by_team.extend(by_case.iter().map(|on_case| on_case[team]));
        }
        Ok(by_team)
    }
}
