//! Keeps a run's report up to date while the run goes on.

use evorover_lab::{Observer, Result, Status};
use evorover_report::{REPORT_FILE, run_report};
use std::sync::Mutex;
use std::time::Instant;

/// The seconds before the first report, so that a short run writes only its final one.
const FIRST_DELAY: f64 = 2.0;
/// The fewest seconds between two reports.
const MIN_INTERVAL: f64 = 3.0;
/// The interval is also at least this many times as long as the last report took to write.
const INTERVAL_PER_COST: f64 = 50.0;

/// An observer that writes the report now and then, and passes every event on to another.
pub struct LiveReport<'a> {
    next: &'a dyn Observer,
    /// When the next report is due, in seconds on the run's clock.
    due: Mutex<f64>,
}

impl<'a> LiveReport<'a> {
    /// `seconds_so_far` is the time that the run had taken before it was resumed.
    pub fn new(next: &'a dyn Observer, seconds_so_far: f64) -> Self {
        Self {
            next,
            due: Mutex::new(seconds_so_far + FIRST_DELAY),
        }
    }
}

impl Observer for LiveReport<'_> {
    fn generation(&self, status: &Status) -> Result<bool> {
        let mut due = self.due.lock().expect("no thread panics with the lock");
        if status.seconds >= *due {
            let began = Instant::now();
            write_report(status)?;
            let cost = began.elapsed().as_secs_f64();
            *due = status.seconds + (INTERVAL_PER_COST * cost).max(MIN_INTERVAL);
        }
        self.next.generation(status)
    }

    fn finished(&self, status: &Status) -> Result<()> {
        write_report(status)?;
        self.next.finished(status)
    }

    fn may_stop(&self) -> bool {
        self.next.may_stop()
    }

    fn skipped(&self) {
        self.next.skipped();
    }

    fn note(&self, message: &str) {
        self.next.note(message);
    }
}

/// Writes the report, if the run has a folder and anything to report.
fn write_report(status: &Status) -> Result<()> {
    if let Some(folder) = status.folder
        && let Some(mut page) = run_report(status)?
    {
        page.live = status.champion.is_none();
        folder.write(REPORT_FILE, page.html())?;
    }
    Ok(())
}
