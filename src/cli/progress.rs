//! Shows the progress of runs on stderr.

use super::Context;
use super::messages::{print_note, shell_quoted};
use crate::Workshop;
use evorover_lab::{Error, Observer, Result, Status};
use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use std::collections::HashMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

/// The steps from an empty bar to a full one.
const BAR_STEPS: u64 = 1000;
/// The least time between two updates of the bar.
const BAR_INTERVAL: Duration = Duration::from_millis(50);
/// The time between lines of progress, when stderr is not a terminal and so has no bar.
const LINE_INTERVAL: Duration = Duration::from_secs(10);

/// Does `work`, which is `run_count` runs, under a progress bar. Ctrl-C stops it cleanly.
///
/// If it is stopped and there is a `folder_to_resume`, the error says how to go on.
pub fn with_progress<T>(
    context: &Context,
    run_count: usize,
    folder_to_resume: Option<&Path>,
    work: impl FnOnce(&Workshop) -> Result<T>,
) -> Result<T> {
    let progress = Progress::new(run_count);
    let result = work(&Workshop {
        observer: &progress,
        ..context.interruptible_workshop()
    });
    progress.bar.finish_and_clear();

    match result {
        Err(Error::Interrupted) if let Some(folder) = folder_to_resume => {
            Err(Error::Failure(format!(
                "stopped, with nothing lost. Go on with:\n  evorover resume {}",
                shell_quoted(folder)
            )))
        }
        other => other,
    }
}

/// An observer that shows one bar for any number of runs.
struct Progress {
    bar: ProgressBar,
    run_count: usize,
    state: Mutex<State>,
}

struct State {
    /// How far each run has come, from 0 to 1, by its folder. Skipped runs are not here.
    shares_done: HashMap<PathBuf, f64>,
    /// The number of runs that had finished before this command began.
    skipped: usize,
    bar_updated: Option<Instant>,
    line_printed: Instant,
}

impl Progress {
    fn new(run_count: usize) -> Self {
        let style = ProgressStyle::with_template("{bar:30} {percent:>3}% {wide_msg}")
            .expect("the template is valid");
        Self {
            bar: ProgressBar::new(BAR_STEPS).with_style(style),
            run_count,
            state: Mutex::new(State {
                shares_done: HashMap::new(),
                skipped: 0,
                bar_updated: None,
                line_printed: Instant::now(),
            }),
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no thread panics with the lock")
    }

    /// Records how far one run has come, and shows the progress of all.
    fn update(&self, status: &Status, share_done: f64) {
        let mut state = self.state();
        let folder = status.path.unwrap_or(Path::new(""));
        state.shares_done.insert(folder.into(), share_done);

        // The rest takes longer as runs and generations add up, so it is not done every time.
        let is_due = state
            .bar_updated
            .is_none_or(|time| time.elapsed() >= BAR_INTERVAL);
        if !is_due {
            return;
        }
        state.bar_updated = Some(Instant::now());

        let runs_worked: f64 = state.shares_done.values().sum();
        let total_share = (runs_worked + state.skipped as f64) / self.run_count as f64;
        let message = self.message(status, self.time_left(status, runs_worked, total_share));

        if self.bar.is_hidden() && state.line_printed.elapsed() > LINE_INTERVAL {
            state.line_printed = Instant::now();
            let line = format!("{:3.0}% {message}\n", 100.0 * total_share);
            let _ = std::io::stderr().write_all(line.as_bytes());
        }
        self.bar
            .set_position((BAR_STEPS as f64 * total_share) as u64);
        self.bar.set_message(message);
    }

    /// Estimates the time left from the rate so far. `runs_worked` counts parts of runs too.
    fn time_left(&self, status: &Status, runs_worked: f64, total_share: f64) -> Duration {
        // One run's share includes what it did before it was resumed, and so does its own clock.
        let seconds_spent = match self.run_count {
            1 => status.seconds,
            _ => self.bar.elapsed().as_secs_f64(),
        };
        let seconds_per_run = seconds_spent / runs_worked.max(1e-9);
        let seconds_left = seconds_per_run * (1.0 - total_share).max(0.0) * self.run_count as f64;
        Duration::from_secs_f64(seconds_left.min(1e9))
    }

    fn message(&self, status: &Status, time_left: Duration) -> String {
        let generation = status.findings.history.len() - 1;
        let best = status.best().map_or(0.0, |best| best.score);
        let time_left = HumanDuration(time_left);
        let message = format!("generation {generation}, best {best:.3}, {time_left} left");
        if self.run_count > 1 {
            format!("seed {}, {message}", status.experiment.settings.seed)
        } else {
            message
        }
    }
}

impl Observer for Progress {
    fn generation(&self, status: &Status) -> Result<bool> {
        self.update(status, status.progress);
        Ok(true)
    }

    fn finished(&self, status: &Status) -> Result<()> {
        self.update(status, 1.0);
        Ok(())
    }

    fn skipped(&self) {
        self.state().skipped += 1;
    }

    fn note(&self, message: &str) {
        self.bar.suspend(|| print_note(message));
    }
}
