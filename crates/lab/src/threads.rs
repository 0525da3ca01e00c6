//! Running episodes on this machine.

use crate::cases::Cases;
use crate::error::{Error, Result};
use crate::experiment::{Case, CaseId, Experiment};
use crate::pilot::Compiled;
use crate::search::{Evaluator, Measures};
use evorover_gp::Individual;
use rayon::prelude::*;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Evaluates on the current rayon pool. One serves one experiment, under any seeds.
#[derive(Default)]
pub struct Threads {
    /// Set this to make work end with [`Error::Interrupted`].
    pub stop: Arc<AtomicBool>,
    pub cases: Arc<Cases>,
}

impl Threads {
    pub fn new(stop: Arc<AtomicBool>) -> Self {
        Self {
            stop,
            cases: Arc::default(),
        }
    }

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
        let run = |case: &Case, compiled: &Compiled| {
            self.check_stop()?;
            let steps = (f64::from(case.steps) * length).ceil() as u32;
            Ok(Measures::new(
                &case.run(experiment, compiled, steps, false),
                steps,
            ))
        };
        if let [only] = cases {
            let case = self.cases.get(experiment, *only)?;
            return teams
                .par_iter()
                .map(|team| run(&case, &Compiled::new(team, experiment)))
                .collect();
        }
        let compiled: Vec<Compiled> = teams
            .par_iter()
            .map(|team| Compiled::new(team, experiment))
            .collect();
        let on_case = |&id: &CaseId| {
            let case = self.cases.get(experiment, id)?;
            compiled
                .par_iter()
                .with_max_len(2)
                .map(|compiled| run(&case, compiled))
                .collect::<Result<Vec<_>>>()
        };
        let by_case: Vec<Result<Vec<Measures>>> =
            cases.par_iter().with_max_len(1).map(on_case).collect();
        let by_case: Vec<Vec<Measures>> = by_case.into_iter().collect::<Result<_>>()?;
        Ok((0..teams.len())
            .flat_map(|team| by_case.iter().map(move |all| all[team]))
            .collect())
    }
}
