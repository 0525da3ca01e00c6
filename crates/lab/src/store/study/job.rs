//! Finds the studies in a folder, and the runs that they consist of.

use super::batch::Batch;
use crate::config::{EXPERIMENT_FILE, Request};
use crate::error::Result;
use crate::experiment::Experiment;
use crate::store::folder::file_names;
use crate::store::{Extension, Folder, Run};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// How the name of a run's folder begins, inside a study.
const RUN_PREFIX: &str = "seed-";

/// One run of a study, whether or not it has begun.
#[derive(Clone, Debug)]
pub struct Job {
    /// The study's folder.
    pub study: PathBuf,
    pub seed: u64,
    /// The run's time limit.
    pub seconds: Option<f64>,
    /// The length of the run that this one repeats. It takes the place of any other limit.
    generations: Option<usize>,
}

impl Job {
    /// Every run of the studies at `path`, study by study and then by rising seed.
    pub fn list(path: &Path) -> Result<Vec<Self>> {
        let mut jobs = Vec::new();
        for study in study_folders(path)? {
            let batch = Batch::read(&study)?;
            let mut seeds = begun_seeds(&study);
            seeds.extend(&batch.seeds);

            for seed in seeds {
                let generations = batch.generations.get(&seed).copied();
                jobs.push(Self {
                    study: study.clone(),
                    seed,
                    seconds: batch.seconds.filter(|_| generations.is_none()),
                    generations,
                });
            }
        }
        Ok(jobs)
    }

    /// The run's folder.
    pub fn path(&self) -> PathBuf {
        self.study.join(format!("{RUN_PREFIX}{}", self.seed))
    }

    /// Opens the run with an extension. If it has not begun, it is made first.
    pub fn open(&self, more: Extension) -> Result<Run> {
        if !Folder::is_run(&self.path()) {
            let run = self.create()?;
            if more.is_none() {
                return Ok(run);
            }
        }
        Run::open_in_study(&self.path(), more)
    }

    fn create(&self) -> Result<Run> {
        let request = Request::new(self.study.join(EXPERIMENT_FILE).to_string_lossy());
        let mut experiment = Experiment::load(&request)?.with_seed(self.seed);
        if self.generations.is_some() {
            experiment.settings.search.generations = self.generations;
        }
        Run::create(experiment, Some(&self.path()), self.seconds)
    }
}

/// The study that `path` is, or the studies of the `--vary` there. It is empty if there are none.
pub fn study_folders(path: &Path) -> Result<Vec<PathBuf>> {
    let batch = Batch::read(path)?;
    let mut folders: Vec<PathBuf> = batch.variants.iter().map(|name| path.join(name)).collect();

    let is_study = !batch.seeds.is_empty() || !begun_seeds(path).is_empty();
    if is_study {
        folders.push(path.into());
    }
    Ok(folders)
}

/// The seeds that have a run folder inside a study's folder.
fn begun_seeds(study: &Path) -> BTreeSet<u64> {
    file_names(study)
        .filter(|name| Folder::is_run(&study.join(name)))
        .filter_map(|name| name.strip_prefix(RUN_PREFIX)?.parse().ok())
        .collect()
}
