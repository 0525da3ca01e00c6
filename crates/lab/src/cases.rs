//! Keeping the worlds that are met again and again.

use crate::error::Result;
use crate::experiment::{Case, CaseId, Experiment};
use crate::search::PRUNING_FACTOR;
use crate::seeds::Purpose;
use std::collections::HashMap;
use std::sync::Mutex;

/// One serves one experiment, under any seeds. It keeps validation worlds.
#[derive(Default)]
pub struct Cases {
    keeps_evaluations: bool,
    kept: Mutex<HashMap<(u64, CaseId), Case>>,
}

impl Cases {
    /// The most walls and targets in the worlds that are kept.
    const KEPT_SIZE: usize = 400_000;
    /// Evaluation episodes on each source. A longer evaluation is seldom repeated.
    const KEPT_EVALUATIONS: usize = 32;

    /// For a caller that evaluates one program after another.
    pub fn keeping_evaluations() -> Self {
        Self {
            keeps_evaluations: true,
            ..Self::default()
        }
    }

    pub(crate) fn get(&self, experiment: &Experiment, id: CaseId) -> Result<Case> {
        let (key, kept) = ((experiment.settings.seed, id), || {
            self.kept.lock().expect("no thread panics with the lock")
        });
        if let Some(case) = kept().get(&key) {
            return Ok(case.clone());
        }
        let case = experiment.case(id)?;
        // Robots that may face any way fill a far larger index.
        let per_wall = if experiment.robot.has_discrete_headings {
            1
        } else {
            8
        };
        let size = 500
            + per_wall * case.instance.world.walls.len()
            + case.instance.targets.positions().len() / 2;
        let recurs = match id.purpose {
            Purpose::Validation => {
                id.index < PRUNING_FACTOR * experiment.settings.search.validation
            }
            Purpose::Evaluation => self.keeps_evaluations && id.index < Self::KEPT_EVALUATIONS,
            _ => false,
        };
        if recurs && (kept().len() + 1) * size < Self::KEPT_SIZE {
            kept().insert(key, case.clone());
        }
        Ok(case)
    }
}
