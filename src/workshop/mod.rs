//! Carries runs and studies to their end, and writes their reports.
//!
//! The command and the Python package both work through a [`Workshop`]. Its methods for one run are
//! in `runs`, and those for studies are in `studies`.

mod live_report;
mod runs;
mod studies;

use evorover_lab::{Cluster, Error, Evaluator, Observer, Result, Threads};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

const MAX_THREADS: usize = 1024;

/// Trees are walked by recursion, and the deepest need more than a thread's usual stack.
const STACK_BYTES: usize = 16 << 20;

/// Where runs are computed, who is told of their progress, and how to stop them.
pub struct Workshop<'a> {
    /// The number of threads. `None` means one for each core.
    pub threads: Option<usize>,
    /// Set this from any thread to stop the work cleanly, so that it can be resumed.
    pub stop: Arc<AtomicBool>,
    /// Is given each generation, and any notes for the user.
    pub observer: &'a dyn Observer,
    /// Evaluates programs in place of this machine's threads.
    pub evaluator: Option<&'a dyn Evaluator>,
    /// Unless there is an `evaluator`, a run's episodes or a study's seeds are spread over this.
    pub cluster: Option<&'a Cluster>,
}

impl Default for Workshop<'_> {
    fn default() -> Self {
        Self {
            threads: None,
            stop: Arc::default(),
            observer: &(),
            evaluator: None,
            cluster: None,
        }
    }
}

impl Workshop<'_> {
    /// Does `work` in a new pool of this workshop's threads, which its parallel iterators then use.
    pub fn install<T: Send>(&self, work: impl FnOnce(&Threads) -> Result<T> + Send) -> Result<T> {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(self.thread_count()?)
            .stack_size(STACK_BYTES)
            .build()
            .map_err(|error| Error::Failure(format!("cannot start threads: {error}")))?;
        pool.install(|| work(&Threads::new(self.stop.clone())))
    }

    fn thread_count(&self) -> Result<usize> {
        match self.threads {
            None => Ok(std::thread::available_parallelism().map_or(1, usize::from)),
            Some(count @ 1..=MAX_THREADS) => Ok(count),
            Some(count) => Err(Error::Input(format!(
                "the threads must be from 1 to the limit of {MAX_THREADS}, not {count}"
            ))),
        }
    }

    /// The same workshop with another number of threads, which is raised to one if it is zero.
    fn with_threads(&self, count: usize) -> Self {
        Self {
            threads: Some(count.max(1)),
            stop: self.stop.clone(),
            ..*self
        }
    }
}
