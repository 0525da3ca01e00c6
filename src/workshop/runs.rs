//! Beginning, reopening and completing one run.

use super::Workshop;
use super::live_report::LiveReport;
use evorover_lab::{Evaluator, Experiment, Extension, Folder, Result, Run, Stored, check_time};
use evorover_report::{REPORT_FILE, run_report};
use std::path::Path;
use std::time::Instant;

impl Workshop<'_> {
    /// Checks that a run can be done, gives the observer any notes on it, and creates it.
    ///
    /// With no `out`, the run is kept in memory. `seconds` is its time limit.
    pub fn begin(
        &self,
        mut experiment: Experiment,
        out: Option<&Path>,
        seconds: Option<f64>,
    ) -> Result<Run> {
        if let Some(out) = out {
            Folder::check_unused(out)?;
        }
        for note in self.rehearse(&mut experiment, seconds)? {
            self.observer.note(&note);
        }
        Run::create(experiment, out, seconds)
    }

    /// Opens a stored run to go on with it.
    ///
    /// Extra time in `more` is refused if it is far too short for a generation and the final tests.
    pub fn reopen(&self, path: &Path, more: Extension) -> Result<Run> {
        let run = Run::open(path, more)?;
        if let Some(seconds) = more.seconds
            && !run.stored.checkpoint.finished
        {
            check_time(run.stored.least_seconds_to_extend(), seconds, self.observer)?;
        }
        Ok(run)
    }

    /// Carries a run to its end, and writes its report. Its time limit counts from `began`.
    pub fn complete(&self, run: Run, began: Instant) -> Result<Stored> {
        let observer = LiveReport::new(self.observer, run.stored.checkpoint.seconds);
        self.install(|threads| {
            let evaluator: &dyn Evaluator = match (self.evaluator, self.cluster) {
                (Some(evaluator), _) => evaluator,
                (None, Some(cluster)) => cluster,
                (None, None) => threads,
            };
            let stored = run.complete(evaluator, &observer, began)?;
            restore_missing_report(&stored)?;
            Ok(stored)
        })
    }

    /// Checks that an experiment can be run within `seconds`, and returns notes for the user.
    pub(super) fn rehearse(
        &self,
        experiment: &mut Experiment,
        seconds: Option<f64>,
    ) -> Result<Vec<String>> {
        let began = Instant::now();
        self.install(|threads| {
            experiment.rehearse()?;
            let notes = experiment.notes_on_reach()?;

            if let Some(seconds) = seconds {
                // The estimate is made on local threads, even if a cluster will do the run.
                let speedup = self.cluster.map_or(1.0, |cluster| {
                    cluster.slots as f64 / rayon::current_num_threads() as f64
                });
                let needed = experiment.least_seconds(threads, &began)? / speedup;
                let spent = began.elapsed().as_secs_f64();
                check_time(spent + needed, seconds, self.observer)?;
            }
            Ok(notes)
        })
    }
}

/// Writes a run's report if it is missing. A run that had already finished writes none itself.
fn restore_missing_report(stored: &Stored) -> Result<()> {
    let status = stored.status();
    if let Some(path) = status.path.map(|folder| folder.join(REPORT_FILE))
        && !path.exists()
        && let Some(page) = run_report(&status)?
    {
        page.save(&path)?;
    }
    Ok(())
}
