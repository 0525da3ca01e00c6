//! Beginning, completing and summarising studies.
//!
//! A study's folder holds a `seed-N` folder for each run. With `--vary` there is one more level: a
//! folder of studies, one for each variant. The methods here take either kind of folder.

use super::Workshop;
use evorover_lab::study::{Job, Study, StudyPlan, restore_variants, results_table, study_folders};
use evorover_lab::{BySeed, Error, Extension, Folder, Result, Staged, Stored, check_time};
use evorover_report::{REPORT_FILE, study_report};
use std::collections::HashSet;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

const RESULTS_FILE: &str = "results.csv";

impl Workshop<'_> {
    /// Checks that the planned studies can be done, and makes their folders in `out`.
    pub fn begin_studies(&self, mut plan: StudyPlan, out: &Path) -> Result<()> {
        Folder::check_unused(out)?;

        // Runs share the threads, so the time that one needs is judged on its share.
        let one_run = Workshop {
            cluster: None,
            ..self.with_threads(self.thread_count()? / plan.runs())
        };
        let mut notes_given = HashSet::new();
        for (experiment, seconds) in plan.experiments() {
            // This fits the baselines, which the runs share, so it may use all the threads.
            self.install(|_| experiment.rehearse())?;
            for note in one_run.rehearse(experiment, seconds)? {
                if notes_given.insert(note.clone()) {
                    self.observer.note(&note);
                }
            }
        }
        plan.write(out)
    }

    /// Completes every run of the studies at `path`, and writes their table and report.
    pub fn complete_studies(&self, path: &Path, more: Extension) -> Result<Vec<Study>> {
        let folder = Folder::lock(path)?;
        restore_variants(&folder)?;
        let jobs = Job::list(path)?;
        let thread_count = self.thread_count()?;

        // With enough runs to fill a cluster, each slot takes whole runs and not single episodes.
        let by_seed = self
            .cluster
            .filter(|cluster| jobs.len() >= cluster.slots)
            .map(BySeed);
        let mut workshop = self.with_threads(thread_count);
        if let Some(by_seed) = &by_seed {
            workshop.evaluator.get_or_insert(by_seed);
        }

        workshop.extend_jobs(&jobs, more)?;
        workshop.complete_jobs(&jobs, &folder)?;
        folder.check_still_ours()?;

        let studies = self.summarise_studies(path)?;
        self.refresh_enclosing_studies(path)?;
        Ok(studies)
    }

    /// Reads the finished studies at `path`, and writes their table and report.
    pub fn summarise_studies(&self, path: &Path) -> Result<Vec<Study>> {
        let studies = Study::read_all(path)?;
        let full_path = path.canonicalize().unwrap_or(path.into());
        let title = full_path.file_name().unwrap_or_default().to_string_lossy();
        let page = study_report(&title, &studies);

        let mut files = Staged::default();
        files.add(&path.join(RESULTS_FILE), results_table(&studies).csv())?;
        files.add(&path.join(REPORT_FILE), page.html())?;
        files.commit()?;

        // A variant has a report of its own only if it was once reported on or resumed alone.
        for study in &studies {
            let is_variant = study.path != path;
            if is_variant && study.path.join(REPORT_FILE).exists() {
                self.summarise_studies(&study.path)?;
            }
        }
        Ok(studies)
    }

    /// Rewrites the tables and reports of the studies that the run or study at `path` is part of.
    ///
    /// If one cannot be rewritten, as when another of its runs is unfinished, that is only a note.
    pub fn refresh_enclosing_studies(&self, path: &Path) -> Result<()> {
        let Ok(path) = path.canonicalize() else {
            return Ok(());
        };
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let study = match path.parent() {
            Some(parent) if name.starts_with("seed-") => parent,
            _ => &path,
        };

        // The study itself, and the folder of variants that it may be in.
        for folder in study.ancestors().take(2) {
            if folder == path || !has_summary_of(folder, study) {
                continue;
            }
            match self.summarise_studies(folder) {
                Ok(_) => {}
                Err(Error::Input(cause)) => self.observer.note(&format!(
                    "the report of {} is out of date: {cause}",
                    folder.display()
                )),
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Records an extension in every run before any goes on, so that a kill cannot leave some out.
    fn extend_jobs(&self, jobs: &[Job], more: Extension) -> Result<()> {
        if more == Extension::default() {
            return Ok(());
        }
        if let Some(seconds) = more.seconds {
            check_time(least_seconds_to_extend(jobs), seconds, self.observer)?;
        }

        let has_own_fitness = self
            .evaluator
            .is_some_and(|evaluator| evaluator.has_own_fitness());
        for job in jobs {
            job.open(more)?.set_aside(has_own_fitness, self.observer)?;
        }
        Ok(())
    }

    /// Completes runs side by side.
    ///
    /// Each worker has threads of its own, so that no run's time limit is spent waiting for others.
    fn complete_jobs(&self, jobs: &[Job], folder: &Folder) -> Result<()> {
        let thread_count = self.thread_count()?;
        let slots = self.cluster.map_or(thread_count, |cluster| cluster.slots);
        let worker_count = slots.min(jobs.len());
        let next_job = AtomicUsize::new(0);

        let work = |worker: usize| {
            // Adding the worker's number hands out the threads that do not divide evenly.
            let workshop = self.with_threads((thread_count + worker) / worker_count);
            while let Some(job) = jobs.get(next_job.fetch_add(1, Ordering::Relaxed)) {
                if let Err(error) = workshop.complete_job(job, folder) {
                    // The other workers finish the runs that they have, and take no more.
                    next_job.store(jobs.len(), Ordering::Relaxed);
                    return Err(error);
                }
            }
            Ok(())
        };

        std::thread::scope(|scope| {
            let workers: Vec<_> = (0..worker_count)
                .map(|worker| scope.spawn(move || work(worker)))
                .collect();
            for worker in workers {
                worker.join().expect("a worker panicked")?;
            }
            Ok(())
        })
    }

    fn complete_job(&self, job: &Job, folder: &Folder) -> Result<Stored> {
        let began = Instant::now();
        folder.check_still_ours()?;
        self.complete(job.open(Extension::default())?, began)
    }
}

/// The least extra time in which each finished, unsolved run could be extended.
fn least_seconds_to_extend(jobs: &[Job]) -> f64 {
    jobs.iter()
        .filter_map(|job| Stored::read(&job.path()).ok())
        .filter(|run| run.checkpoint.finished && run.checkpoint.findings.solved_at.is_none())
        .map(|run| run.least_seconds_to_extend())
        .fold(0.0, f64::max)
}

/// Whether `folder` has a table or report that covers `study`.
fn has_summary_of(folder: &Path, study: &Path) -> bool {
    let holds_study =
        study_folders(folder).is_ok_and(|studies| studies.iter().any(|path| path == study));
    let has_summary = folder.join(REPORT_FILE).exists() || folder.join(RESULTS_FILE).exists();
    holds_study && has_summary
}
