//! Runs and studies carried to their end, with their reports. The command and the Python package share this.

use evorover_lab::study::{Job, Study, results_table};
use evorover_lab::{
    BySeed, Cluster, Error, Evaluator, Extension, Observer, Result, Run, Status, Stored, Threads, write_file,
};
use evorover_report::{Page, REPORT_FILE, run_report, study_report};
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Instant;

/// The most threads.
const MAX_THREADS: usize = 1024;

pub struct Workshop<'a> {
    /// `None` is one for each core.
    pub threads: Option<usize>,
    /// Set this to stop cleanly.
    pub stop: Arc<AtomicBool>,
    pub observer: &'a dyn Observer,
    /// In place of this machine's threads.
    pub evaluator: Option<&'a dyn Evaluator>,
    /// Unless there is an `evaluator`, one run's episodes or a study's seeds are spread over this.
    pub cluster: Option<&'a Cluster>,
}

impl Default for Workshop<'_> {
    fn default() -> Self {
        Self { threads: None, stop: Arc::default(), observer: &(), evaluator: None, cluster: None }
    }
}

/// Keeps a run's report fresh, and passes everything on.
struct Reporter<'a> {
    next: &'a dyn Observer,
    /// The run's time at which the live report is next due.
    due: Mutex<f64>,
}

fn write_report(status: &Status) -> Result<()> {
    let Some(folder) = status.path else { return Ok(()) };
    run_report(status)?
        .map_or(Ok(()), |page| Page { live: status.champion.is_none(), ..page }.save(&folder.join(REPORT_FILE)))
}

impl Observer for Reporter<'_> {
    fn generation(&self, status: &Status) -> Result<bool> {
        let mut due = self.due.lock().expect("no thread panics with the lock");
        if status.seconds >= *due {
            let began = Instant::now();
            write_report(status)?;
            *due = status.seconds + (50.0 * began.elapsed().as_secs_f64()).max(3.0);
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

impl Workshop<'_> {
    pub(crate) fn thread_count(&self) -> Result<usize> {
        match self.threads {
            None => Ok(std::thread::available_parallelism().map_or(1, usize::from)),
            Some(count @ 1..=MAX_THREADS) => Ok(count),
            Some(count) => {
                Err(Error::Input(format!("the threads must be from 1 to the limit of {MAX_THREADS}, not {count}")))
            }
        }
    }

    /// Does `work` on this workshop's threads.
    pub fn install<T: Send>(&self, work: impl FnOnce(&Threads) -> Result<T> + Send) -> Result<T> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.thread_count()?).stack_size(16 << 20).build();
        pool.map_err(|error| Error::Failure(format!("cannot start threads: {error}")))?
            .install(|| work(&Threads::new(self.stop.clone())))
    }

    /// A time limit counts from `began`.
    pub fn complete(&self, run: Run, began: Instant) -> Result<Stored> {
        let reporter = Reporter { next: self.observer, due: Mutex::new(run.stored.checkpoint.seconds + 2.0) };
        let evaluator = self.evaluator.or(self.cluster.map(|cluster| cluster as &dyn Evaluator));
        self.install(|threads| run.complete(evaluator.unwrap_or(threads), &reporter, began))
    }

    /// Runs every seed of the studies at `path`. Each has threads of its own, so that its time is its own.
    pub fn complete_studies(&self, path: &Path, more: Extension) -> Result<Vec<Study>> {
        let (jobs, threads, taken) = (Job::list(path)?, self.thread_count()?, AtomicUsize::new(0));
        let workers = self.cluster.map_or(threads, |cluster| cluster.slots).min(jobs.len());
        let by_seed = self.cluster.filter(|cluster| jobs.len() >= cluster.slots).map(BySeed);
        let evaluator = self.evaluator.or(by_seed.as_ref().map(|by_seed| by_seed as &dyn Evaluator));
        let work = |worker: usize| -> Result<()> {
            let own = Workshop {
                threads: Some(((threads + worker) / workers).max(1)),
                stop: self.stop.clone(),
                evaluator,
                ..*self
            };
            while let Some(job) = jobs.get(taken.fetch_add(1, Ordering::Relaxed)) {
                let began = Instant::now();
                job.open(Extension::default())
                    .and_then(|run| own.complete(run, began))
                    .inspect_err(|_| taken.store(jobs.len(), Ordering::Relaxed))?;
            }
            Ok(())
        };
        let lock = evorover_lab::Folder::lock(path)?;
        // Every run learns of an extension before any goes on, so that an interruption cannot leave some out.
        if more != Extension::default() {
            let has_own_fitness = evaluator.is_some_and(|evaluator| evaluator.has_own_fitness());
            jobs.iter().try_for_each(|job| job.open(more)?.set_aside(has_own_fitness, self.observer))?;
        }
        std::thread::scope(|scope| {
            let handles: Vec<_> = (0..workers).map(|worker| scope.spawn(move || work(worker))).collect();
            handles.into_iter().try_for_each(|handle| handle.join().expect("a worker panicked"))
        })?;
        self.summarise_studies(&lock.path)
    }

    /// Reads finished studies, and writes their table and report.
    pub fn summarise_studies(&self, path: &Path) -> Result<Vec<Study>> {
        let studies = Study::read_all(path)?;
        write_file(&path.join("results.csv"), results_table(&studies).csv())?;
        let title = path.canonicalize().unwrap_or(path.into());
        study_report(&title.file_name().unwrap_or_default().to_string_lossy(), &studies)
            .save(&path.join(REPORT_FILE))?;
        Ok(studies)
    }
}
