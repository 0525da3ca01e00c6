//! Running episodes on this machine.

use crate::error::{Error, Result};
use crate::experiment::{Case, CaseId, Experiment};
use crate::pilot::Compiled;
use crate::search::{Evaluator, Measures, PRUNING_FACTOR};
use crate::seeds::Purpose;
use evorover_gp::Team;
use rayon::prelude::*;
use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

/// Evaluates on the current rayon pool. One serves one experiment, under any seeds.
#[derive(Default)]
pub struct Threads {
    /// Set this to make work end with [`Error::Interrupted`].
    pub stop: Arc<AtomicBool>,
    /// Validation worlds are met again and again.
    kept: Mutex<HashMap<(u64, CaseId), Case>>,
}

impl Threads {
    /// The most walls and targets in the worlds that are kept.
    const KEPT_SIZE: usize = 400_000;

    pub fn new(stop: Arc<AtomicBool>) -> Self {
        Self { stop, kept: Mutex::default() }
    }

    pub fn check_stop(&self) -> Result<()> {
        if self.stop.load(Ordering::Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
    }

    fn case(&self, experiment: &Experiment, id: CaseId) -> Result<Case> {
        let (key, kept) =
            ((experiment.settings.seed, id), || self.kept.lock().expect("no thread panics with the lock"));
        if let Some(case) = kept().get(&key) {
            return Ok(case.clone());
        }
        let case = experiment.case(id)?;
        // Robots that may face any way fill a far larger index.
        let per_wall = if experiment.robot.on_compass { 1 } else { 8 };
        let size = |case: &Case| 500 + per_wall * case.stage.world.walls.len() + case.stage.course.targets().len() / 2;
        let recurs =
            id.purpose == Purpose::Validation && id.index < PRUNING_FACTOR * experiment.settings.search.validation;
        if recurs && (kept().len() + 1) * size(&case) < Self::KEPT_SIZE {
            kept().insert(key, case.clone());
        }
        Ok(case)
    }
}

impl Evaluator for Threads {
    fn measure(
        &self,
        experiment: &Experiment,
        teams: &[&Team],
        cases: &[CaseId],
        length: f64,
    ) -> Result<Vec<Measures>> {
        let run = |case: &Case, compiled: &Compiled| {
            self.check_stop()?;
            let steps = (f64::from(case.steps) * length).ceil() as u32;
            Ok(Measures::new(&case.run(experiment, compiled, steps, false), steps))
        };
        if let [only] = cases {
            let case = self.case(experiment, *only)?;
            return teams.par_iter().map(|team| run(&case, &Compiled::new(team, experiment))).collect();
        }
        let compiled: Vec<Compiled> = teams.par_iter().map(|team| Compiled::new(team, experiment)).collect();
        let on_case = |&id: &CaseId| {
            let case = self.case(experiment, id)?;
            compiled.par_iter().with_max_len(2).map(|compiled| run(&case, compiled)).collect::<Result<Vec<_>>>()
        };
        let by_case: Vec<Result<Vec<Measures>>> = cases.par_iter().with_max_len(1).map(on_case).collect();
        let by_case: Vec<Vec<Measures>> = by_case.into_iter().collect::<Result<_>>()?;
        Ok((0..teams.len()).flat_map(|team| by_case.iter().map(move |all| all[team])).collect())
    }
}
