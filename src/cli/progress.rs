//! Progress on stderr, and stopping on Ctrl-C.

use super::{Context, quoted};
use crate::Workshop;
use evorover_lab::{Error, Observer, Result, Status};
use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

pub struct Progress {
    bar: ProgressBar,
    runs: usize,
    state: Mutex<State>,
}

struct State {
    /// How far each run has come, leaving out those that had finished before.
    shares: HashMap<PathBuf, f64>,
    skipped: usize,
    shown: Option<Instant>,
    /// When a line was last printed in place of the bar.
    printed: Instant,
}

impl Progress {
    fn show(&self, status: &Status, progress: f64) {
        let mut state = self.state.lock().expect("no thread panics with the lock");
        state
            .shares
            .insert(status.path.unwrap_or(Path::new("")).into(), progress);
        // What follows takes longer as runs and generations add up.
        if state
            .shown
            .is_some_and(|shown| shown.elapsed() < Duration::from_millis(50))
        {
            return;
        }
        state.shown = Some(Instant::now());
        let gained = state.shares.values().sum::<f64>();
        let done = (gained + state.skipped as f64) / self.runs as f64;
        let spent = if self.runs == 1 {
            status.seconds
        } else {
            self.bar.elapsed().as_secs_f64()
        };
        let left = spent / gained.max(1e-9) * (1.0 - done).max(0.0) * self.runs as f64;
        let left = HumanDuration(Duration::from_secs_f64(left.min(1e9)));
        let seed = if self.runs > 1 {
            format!("seed {}, ", status.experiment.settings.seed)
        } else {
            String::new()
        };
        let (generation, best) = (
            status.findings.history.len() - 1,
            status.best().map_or(0.0, |best| best.score),
        );
        let message = format!("{seed}generation {generation}, best {best:.3}, {left} left");
        if self.bar.is_hidden() && state.printed.elapsed() > Duration::from_secs(10) {
            state.printed = Instant::now();
            let _ = std::io::Write::write_all(
                &mut std::io::stderr(),
                format!("{:3.0}% {message}\n", 100.0 * done).as_bytes(),
            );
        }
        self.bar.set_position((1000.0 * done) as u64);
        self.bar.set_message(message);
    }
}

impl Observer for Progress {
    fn generation(&self, status: &Status) -> Result<bool> {
        self.show(status, status.progress);
        Ok(true)
    }

    fn finished(&self, status: &Status) -> Result<()> {
        self.show(status, 1.0);
        Ok(())
    }

    fn skipped(&self) {
        self.state
            .lock()
            .expect("no thread panics with the lock")
            .skipped += 1;
    }

    fn note(&self, message: &str) {
        self.bar.suspend(|| super::note(message));
    }
}

/// Does `runs` runs under a progress bar. If they are interrupted, says how to go on with `resume`.
pub fn watched<T>(
    context: &Context,
    runs: usize,
    resume: Option<&Path>,
    work: impl FnOnce(&Workshop) -> Result<T>,
) -> Result<T> {
    let style = ProgressStyle::with_template("{bar:30} {percent:>3}% {wide_msg}")
        .expect("the template is valid");
    let progress = Progress {
        bar: ProgressBar::new(1000).with_style(style),
        runs,
        state: Mutex::new(State {
            shares: HashMap::new(),
            skipped: 0,
            shown: None,
            printed: Instant::now(),
        }),
    };
    let result = work(&Workshop {
        observer: &progress,
        stop: context.stop_on_signal(),
        ..context.workshop()
    });
    progress.bar.finish_and_clear();
    result.map_err(|error| match (error, resume) {
        (Error::Interrupted, Some(path)) => Error::Failure(format!(
            "stopped, with nothing lost. Go on with:\n  evorover resume {}",
            quoted(path)
        )),
        (other, _) => other,
    })
}
