//! Runs and studies carried to their end, with their reports. The command and the Python package share this.

use evorover_lab::study::{Job, Study, StudyPlan, restore_variants, results_table, study_folders};
use evorover_lab::{
    BySeed, Cluster, Error, Evaluator, Experiment, Extension, Folder, Observer, Result, Run,
    Status, Stored, Threads, check_time,
};
use evorover_report::{Page, REPORT_FILE, run_report, study_report};
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Instant;

const RESULTS_FILE: &str = "results.csv";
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
        Self {
            threads: None,
            stop: Arc::default(),
            observer: &(),
            evaluator: None,
            cluster: None,
        }
    }
}

/// Keeps a run's report fresh, and passes everything on.
struct Reporter<'a> {
    next: &'a dyn Observer,
    /// The run's time at which the live report is next due.
    due: Mutex<f64>,
}

fn write_report(status: &Status) -> Result<()> {
    let Some(folder) = status.folder else {
        return Ok(());
    };
    run_report(status)?.map_or(Ok(()), |page| {
        folder.write(
            REPORT_FILE,
            Page {
                live: status.champion.is_none(),
                ..page
            }
            .html(),
        )
    })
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
            Some(count) => Err(Error::Input(format!(
                "the threads must be from 1 to the limit of {MAX_THREADS}, not {count}"
            ))),
        }
    }

    /// Does `work` on this workshop's threads.
    pub fn install<T: Send>(&self, work: impl FnOnce(&Threads) -> Result<T> + Send) -> Result<T> {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(self.thread_count()?)
            .stack_size(16 << 20)
            .build();
        pool.map_err(|error| Error::Failure(format!("cannot start threads: {error}")))?
            .install(|| work(&Threads::new(self.stop.clone())))
    }

    /// Makes a run, once it is clear that it can be done. The observer is told what the user should know of it.
    pub fn begin(
        &self,
        mut experiment: Experiment,
        out: Option<&Path>,
        seconds: Option<f64>,
    ) -> Result<Run> {
        out.map(Folder::check_unused).transpose()?;
        let notes = self.rehearse(&mut experiment, seconds)?;
        notes.iter().for_each(|note| self.observer.note(note));
        Run::create(experiment, out, seconds)
    }

    /// Makes the folders of some studies, once it is clear that they can be done.
    pub fn begin_studies(&self, mut plan: StudyPlan, out: &Path) -> Result<()> {
        Folder::check_unused(out)?;
        let each = Workshop {
            threads: Some((self.thread_count()? / plan.runs()).max(1)),
            stop: self.stop.clone(),
            cluster: None,
            ..*self
        };
        let mut told = std::collections::HashSet::new();
        for (experiment, seconds) in plan.experiments() {
            self.install(|_| experiment.rehearse())?;
            for note in each
                .rehearse(experiment, seconds)?
                .into_iter()
                .filter(|note| told.insert(note.clone()))
            {
                self.observer.note(&note);
            }
        }
        plan.write(out)
    }

    /// Checks that a run can be done in its time, and gives the notes on it.
    fn rehearse(&self, experiment: &mut Experiment, seconds: Option<f64>) -> Result<Vec<String>> {
        let began = Instant::now();
        self.install(|threads| {
            experiment.rehearse()?;
            let notes = experiment.notes_on_reach()?;
            if let Some(seconds) = seconds {
                let slots = self.cluster.map_or(1.0, |cluster| {
                    cluster.slots as f64 / rayon::current_num_threads() as f64
                });
                let needed = experiment.least_seconds(threads, &began)? / slots;
                check_time(
                    began.elapsed().as_secs_f64() + needed,
                    seconds,
                    self.observer,
                )?;
            }
            Ok(notes)
        })
    }

    /// Opens a run with an extension, if that leaves time for a generation and the ending.
    pub fn reopen(&self, path: &Path, more: Extension) -> Result<Run> {
        let run = Run::open(path, more)?;
        if let Some(seconds) = more.seconds.filter(|_| !run.stored.checkpoint.finished) {
            check_time(run.stored.least_seconds_to_extend(), seconds, self.observer)?;
        }
        Ok(run)
    }

    /// Writes again the tables and reports of the studies that `path` is a part of, if they have finished.
    pub fn refresh_enclosing_studies(&self, path: &Path) -> Result<()> {
        let Ok(path) = path.canonicalize() else {
            return Ok(());
        };
        let is_seed = path
            .file_name()
            .is_some_and(|name| name.to_string_lossy().starts_with("seed-"));
        let study = if is_seed {
            path.parent().unwrap_or(&path)
        } else {
            &path
        };
        for folder in study.ancestors().take(2).filter(|&folder| folder != path) {
            let holds_it =
                study_folders(folder).is_ok_and(|studies| studies.iter().any(|own| own == study));
            let has_page = folder.join(REPORT_FILE).exists() || folder.join(RESULTS_FILE).exists();
            if holds_it && has_page {
                match self.summarise_studies(folder) {
                    Err(Error::Input(cause)) => self.observer.note(&format!(
                        "the report of {} is out of date: {cause}",
                        folder.display()
                    )),
                    other => drop(other?),
                }
            }
        }
        Ok(())
    }

    /// A time limit counts from `began`.
    pub fn complete(&self, run: Run, began: Instant) -> Result<Stored> {
        let reporter = Reporter {
            next: self.observer,
            due: Mutex::new(run.stored.checkpoint.seconds + 2.0),
        };
        let evaluator = self
            .evaluator
            .or(self.cluster.map(|cluster| cluster as &dyn Evaluator));
        self.install(|threads| {
            let stored = run.complete(evaluator.unwrap_or(threads), &reporter, began)?;
            let status = stored.status();
            if let Some(report) = status
                .path
                .map(|folder| folder.join(REPORT_FILE))
                .filter(|report| !report.exists())
            {
                run_report(&status)?
                    .map(|page| page.save(&report))
                    .transpose()?;
            }
            Ok(stored)
        })
    }

    /// Runs every seed of the studies at `path`. Each has threads of its own, so that its time is its own.
    pub fn complete_studies(&self, path: &Path, more: Extension) -> Result<Vec<Study>> {
        let folder = Folder::lock(path)?;
        restore_variants(&folder)?;
        let (jobs, threads, taken) = (Job::list(path)?, self.thread_count()?, AtomicUsize::new(0));
        let workers = self
            .cluster
            .map_or(threads, |cluster| cluster.slots)
            .min(jobs.len());
        let by_seed = self
            .cluster
            .filter(|cluster| jobs.len() >= cluster.slots)
            .map(BySeed);
        let evaluator = self
            .evaluator
            .or(by_seed.as_ref().map(|by_seed| by_seed as &dyn Evaluator));
        let work = |worker: usize| -> Result<()> {
            let own = Workshop {
                threads: Some(((threads + worker) / workers).max(1)),
                stop: self.stop.clone(),
                evaluator,
                ..*self
            };
            while let Some(job) = jobs.get(taken.fetch_add(1, Ordering::Relaxed)) {
                let began = Instant::now();
                folder
                    .check_still_ours()
                    .and_then(|()| job.open(Extension::default()))
                    .and_then(|run| own.complete(run, began))
                    .inspect_err(|_| taken.store(jobs.len(), Ordering::Relaxed))?;
            }
            Ok(())
        };
        let longest = jobs
            .iter()
            .filter(|_| more.seconds.is_some())
            .filter_map(|job| Stored::read(&job.path()).ok())
            .filter(|run| run.checkpoint.finished && run.checkpoint.findings.solved_at.is_none())
            .map(|run| run.least_seconds_to_extend())
            .fold(0.0, f64::max);
        more.seconds
            .map(|seconds| check_time(longest, seconds, self.observer))
            .transpose()?;
        // Every run learns of an extension before any goes on, so that an interruption cannot leave some out.
        if more != Extension::default() {
            let has_own_fitness = evaluator.is_some_and(|evaluator| evaluator.has_own_fitness());
            jobs.iter()
                .try_for_each(|job| job.open(more)?.set_aside(has_own_fitness, self.observer))?;
        }
        std::thread::scope(|scope| {
            let handles: Vec<_> = (0..workers)
                .map(|worker| scope.spawn(move || work(worker)))
                .collect();
            handles
                .into_iter()
                .try_for_each(|handle| handle.join().expect("a worker panicked"))
        })?;
        folder.check_still_ours()?;
        let studies = self.summarise_studies(path)?;
        self.refresh_enclosing_studies(path)?;
        Ok(studies)
    }

    /// Reads finished studies, and writes their table and report.
    pub fn summarise_studies(&self, path: &Path) -> Result<Vec<Study>> {
        let studies = Study::read_all(path)?;
        let title = path.canonicalize().unwrap_or(path.into());
        let page = study_report(
            &title.file_name().unwrap_or_default().to_string_lossy(),
            &studies,
        );
        let mut files = evorover_lab::Staged::default();
        files.add(&path.join(RESULTS_FILE), results_table(&studies).csv())?;
        files.add(&path.join(REPORT_FILE), page.html())?;
        files.commit()?;
        // A variant has a page of its own only if it was once reported on or resumed alone.
        for study in studies
            .iter()
            .filter(|study| study.path != path && study.path.join(REPORT_FILE).exists())
        {
            self.summarise_studies(&study.path)?;
        }
        Ok(studies)
    }
}
