//! Decides which text of a baseline an experiment uses, and tunes each baseline at most once.
//!
//! In order of preference, the text comes from the run that the experiment builds on, from the
//! experiment's own settings, or from tuning. The first two were fitted to the task that the
//! settings name, so a replaced task always gets tuning.

use super::{Baseline, Factors, tuning};
use crate::error::Result;
use crate::experiment::{Conditions, Experiment};
use evorover_sim::Task;
use std::sync::{Arc, Mutex, MutexGuard};

/// Where an experiment's baselines come from, besides its settings. Its clones share this.
#[derive(Default)]
pub struct FittedBaselines {
    /// The run whose baselines are used in place of the experiment's own.
    inherited_from: Option<Experiment>,
    tuned: Mutex<Vec<Tuned>>,
}

/// The result of tuning one baseline for one task.
struct Tuned {
    task: Task,
    baseline: &'static str,
    factors: Factors,
}

/// A baseline as it is written for one experiment.
pub struct BaselineText {
    pub name: &'static str,
    pub text: String,
}

impl FittedBaselines {
    pub fn inherited_from(run: Experiment) -> Self {
        Self {
            inherited_from: Some(run),
            ..Self::default()
        }
    }

    fn factors(&self, task: &Task, baseline: &Baseline) -> Option<Factors> {
        self.lock()
            .iter()
            .find(|tuned| tuned.task == *task && tuned.baseline == baseline.name)
            .map(|tuned| tuned.factors.clone())
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Tuned>> {
        self.tuned.lock().expect("no thread panics with the lock")
    }
}

/// Fits the baselines to the worlds that a search will train on, and puts their text in the
/// settings, so that the run folder keeps it.
pub fn store_in_settings(experiment: &mut Experiment) -> Result<()> {
    if let Some(run) = &experiment.baselines.inherited_from
        && Conditions::of(run) != Conditions::of(experiment)
    {
        experiment.baselines = Arc::default();
    }

    if !experiment.has_replaced_task() {
        experiment.settings.baselines = texts(experiment, &super::usual(experiment))?
            .into_iter()
            .map(|baseline| (baseline.name.into(), baseline.text))
            .collect();
    }
    Ok(())
}

/// The text of each of `wanted` that is a program and suits the robot.
pub fn texts(experiment: &Experiment, wanted: &[&Baseline]) -> Result<Vec<BaselineText>> {
    if let Some(run) = &experiment.baselines.inherited_from
        && !experiment.has_replaced_task()
    {
        return texts(run, wanted);
    }

    tune_missing(experiment, wanted)?;

    let tuned_text = |baseline: &Baseline| {
        let factors = experiment.baselines.factors(&experiment.task, baseline)?;
        let (text, _) = baseline.source(experiment, factors)?;
        Some(text)
    };
    let mut texts = Vec::new();
    for baseline in wanted {
        let stored = stored_text(experiment, baseline).cloned();
        if let Some(text) = stored.or_else(|| tuned_text(baseline)) {
            texts.push(BaselineText {
                name: baseline.name,
                text,
            });
        }
    }
    Ok(texts)
}

/// The text that the settings keep for a baseline, if it still applies.
fn stored_text<'a>(experiment: &'a Experiment, baseline: &Baseline) -> Option<&'a String> {
    if experiment.has_replaced_task() {
        return None;
    }
    experiment.settings.baselines.get(baseline.name)
}

/// Tunes those of `wanted` that have neither a stored text nor factors.
fn tune_missing(experiment: &Experiment, wanted: &[&Baseline]) -> Result<()> {
    let fitted = &experiment.baselines;
    let is_missing = |baseline: &&Baseline| {
        baseline.is_program()
            && stored_text(experiment, baseline).is_none()
            && fitted.factors(&experiment.task, baseline).is_none()
    };
    let missing: Vec<&Baseline> = wanted.iter().copied().filter(is_missing).collect();

    // The lock must not be held here. Tuning shares threads with work that may ask for baselines.
    let found = tuning::factors_for(experiment, &missing)?;

    for (baseline, factors) in missing.into_iter().zip(found) {
        fitted.lock().push(Tuned {
            task: experiment.task.clone(),
            baseline: baseline.name,
            factors,
        });
    }
    Ok(())
}
