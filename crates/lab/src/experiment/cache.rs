//! Caches of worlds, which are costly to lay out.
//!
//! Clones of an experiment share these caches, and a caller may replace a clone's task or robot.
//! So every entry holds the [`LayoutKey`] that it was built for, and is used only under that key.

use super::{Case, CaseId, Experiment};
use crate::config::StartSetting;
use crate::error::Result;
use crate::search::PRUNING_FACTOR;
use crate::seeds::Purpose;
use evorover_sim::{Robot, Task, TaskInstance};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The parts of an experiment that decide how a floor plan is laid out as a task instance.
struct LayoutKey {
    task: Task,
    robot: Arc<Robot>,
    /// Given starts decide which part of the floor counts.
    starts: StartSetting,
    world_scale: f64,
}

impl LayoutKey {
    fn of(experiment: &Experiment) -> Self {
        Self {
            task: experiment.task.clone(),
            robot: experiment.robot.clone(),
            starts: experiment.settings.team.starts.clone(),
            world_scale: experiment.settings.world_scale(),
        }
    }

    fn matches(&self, experiment: &Experiment) -> bool {
        let has_same_robot =
            Arc::ptr_eq(&self.robot, &experiment.robot) || *self.robot == *experiment.robot;
        has_same_robot
            && self.task == experiment.task
            && self.starts == experiment.settings.team.starts
            && self.world_scale == experiment.settings.world_scale()
    }
}

/// A value, and the key that it was built for.
struct Keyed<T> {
    key: LayoutKey,
    value: T,
}

impl<T: Clone> Keyed<T> {
    fn new(experiment: &Experiment, value: T) -> Self {
        Self {
            key: LayoutKey::of(experiment),
            value,
        }
    }

    /// The value, if it is right for this experiment.
    fn value_for(&self, experiment: &Experiment) -> Option<T> {
        self.key.matches(experiment).then(|| self.value.clone())
    }
}

/// Holds the latest task instance of a source whose walls never change.
#[derive(Default)]
pub(super) struct InstanceCache {
    latest: Mutex<Option<Keyed<Result<Arc<TaskInstance>>>>>,
}

impl InstanceCache {
    /// The instance for this experiment. While one thread runs `lay_out`, the others wait for it.
    pub fn get_or_lay_out(
        &self,
        experiment: &Experiment,
        lay_out: impl FnOnce() -> Result<Arc<TaskInstance>>,
    ) -> Result<Arc<TaskInstance>> {
        // A caller's own task may panic in `lay_out`. That leaves the entry as it was.
        let mut latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(instance) = latest
            .as_ref()
            .and_then(|entry| entry.value_for(experiment))
        {
            return instance;
        }

        let instance = lay_out();
        *latest = Some(Keyed::new(experiment, instance.clone()));
        instance
    }
}

/// A cache of the cases that are met again and again, which are by default the validation cases.
///
/// One cache serves one experiment, under any seeds. If that experiment's task or robot is
/// replaced, its cases are built afresh.
#[derive(Default)]
pub struct Cases {
    keeps_evaluations: bool,
    kept: Mutex<HashMap<SeededId, Keyed<Case>>>,
}

#[derive(PartialEq, Eq, Hash)]
struct SeededId {
    seed: u64,
    id: CaseId,
}

impl Cases {
    /// The limit on the total [`memory_cost`] of the cases that are kept.
    const MAX_COST: usize = 400_000;
    /// The evaluation episodes that are kept on each source. A longer `eval` is seldom repeated.
    const KEPT_EVALUATIONS: usize = 32;

    /// A cache that also keeps evaluation cases, for a caller that evaluates program after program.
    pub fn keeping_evaluations() -> Self {
        Self {
            keeps_evaluations: true,
            ..Self::default()
        }
    }

    /// The same as [`Experiment::case`], but from the cache where possible.
    pub(crate) fn get(&self, experiment: &Experiment, id: CaseId) -> Result<Case> {
        let key = SeededId {
            seed: experiment.settings.seed,
            id,
        };
        if let Some(case) = self
            .lock()
            .get(&key)
            .and_then(|entry| entry.value_for(experiment))
        {
            return Ok(case);
        }

        // The lock is not held here, so that threads build different cases at the same time.
        let case = experiment.case(id)?;

        if self.recurs(experiment, id) {
            let mut kept = self.lock();
            kept.remove(&key);
            let has_room = (kept.len() + 1) * memory_cost(experiment, &case) < Self::MAX_COST;
            if has_room {
                kept.insert(key, Keyed::new(experiment, case.clone()));
            }
        }
        Ok(case)
    }

    /// Whether a case is likely to be asked for again.
    fn recurs(&self, experiment: &Experiment, id: CaseId) -> bool {
        match id.purpose {
            Purpose::Validation => {
                id.index < PRUNING_FACTOR * experiment.settings.search.validation
            }
            Purpose::Evaluation => self.keeps_evaluations && id.index < Self::KEPT_EVALUATIONS,
            _ => false,
        }
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<SeededId, Keyed<Case>>> {
        self.kept.lock().expect("no thread panics with the lock")
    }
}

/// Roughly how much memory a case holds, in units of one wall.
fn memory_cost(experiment: &Experiment, case: &Case) -> usize {
    const FIXED_COST: usize = 500;

    // A robot that may face any way fills a far larger ray index.
    let cost_per_wall = if experiment.robot.has_discrete_headings {
        1
    } else {
        8
    };
    let walls = case.instance.world.walls.len();
    let targets = case.instance.targets.positions().len();
    FIXED_COST + cost_per_wall * walls + targets / 2
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Request;

    /// An experiment on one kind of world, in which validation cases are kept.
    fn sweep_in(kind: &str) -> Experiment {
        Experiment::load(&Request::new("sweep").set(format!("world.kinds={kind}"))).unwrap()
    }

    fn with_wider_sweep(experiment: &Experiment) -> Experiment {
        let mut changed = experiment.clone();
        changed.task = Task::Sweep { radius: 0.5 };
        changed
    }

    fn with_smaller_robot(experiment: &Experiment) -> Experiment {
        let mut model = experiment.robot.model.clone();
        model.radius *= 0.99;
        let mut changed = experiment.clone();
        changed.robot = Arc::new(Robot::new(model));
        changed
    }

    fn target_count(case: &Case) -> usize {
        case.instance.targets.positions().len()
    }

    /// Checks that `get` reuses a world for the same experiment, but not for another task or robot.
    fn assert_is_keyed(experiment: &Experiment, get: impl Fn(&Experiment) -> Case) {
        let first = get(experiment);
        assert!(Arc::ptr_eq(
            &first.instance,
            &get(&experiment.clone()).instance
        ));

        let wider = with_wider_sweep(experiment);
        let for_wider = get(&wider);
        assert!(target_count(&for_wider) < target_count(&first));
        assert!(Arc::ptr_eq(&for_wider.instance, &get(&wider).instance));
        assert_eq!(target_count(&get(experiment)), target_count(&first));

        let smaller = with_smaller_robot(experiment);
        assert!(Arc::ptr_eq(
            &get(&smaller).instance.world.robot,
            &smaller.robot
        ));
    }

    #[test]
    fn a_fixed_world_is_laid_out_again_for_another_task_or_robot() {
        let experiment = sweep_in("koza");
        let id = experiment.first_training_cases()[0];
        assert_is_keyed(&experiment, |experiment| experiment.case(id).unwrap());
    }

    #[test]
    fn a_kept_case_is_built_again_for_another_task_or_robot() {
        let experiment = sweep_in("irregular");
        let id = experiment.validation_cases(1)[0];
        let cases = Cases::default();
        assert_is_keyed(&experiment, |experiment| cases.get(experiment, id).unwrap());
    }
}
