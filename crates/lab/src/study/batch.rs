//! What a study's folder remembers of the runs that were asked for, and the runs that it still needs.

use crate::error::{Error, Result};
use crate::experiment::{EXPERIMENT_FILE, Experiment, Request};
use crate::folder::{BATCH_FILE, Folder};
use crate::run::{Extension, Run};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// The contents of `batch.json`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Batch {
    pub seeds: Vec<u64>,
    pub seconds: Option<f64>,
    /// The keys and values that set this study apart from its siblings.
    pub varied: Vec<(String, String)>,
    /// The generations of some seeds, in a study that repeats another.
    #[serde(default)]
    pub generations: BTreeMap<u64, usize>,
    /// The folders of the studies of a `--vary`.
    pub variants: Vec<String>,
    /// For each of those, all that is needed to make it. Format 1 has none.
    #[serde(default)]
    pub recipes: Vec<Recipe>,
    /// The worlds that the recipes name, each once.
    #[serde(default)]
    pub worlds: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Recipe {
    pub batch: Batch,
    /// The text of its experiment file.
    pub settings: String,
    /// A place in [`Batch::worlds`].
    pub worlds: usize,
}

impl Batch {
    /// Reads a folder's batch. If the file is lost, what can be is recovered from the folders round it.
    pub fn read(folder: &Path) -> Result<Self> {
        if let Some(batch) = Self::stored(folder)? {
            return Ok(batch);
        }
        let name = folder
            .canonicalize()
            .unwrap_or_default()
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        if let Ok(Some(parent)) = Self::stored(&folder.join(".."))
            && let Some(place) = parent.variants.iter().position(|variant| *variant == name)
        {
            let pairs = name.split(',').filter_map(|pair| pair.split_once('='));
            let named = Self {
                varied: pairs
                    .map(|(key, value)| (key.into(), value.into()))
                    .collect(),
                ..Self::default()
            };
            return Ok(parent
                .recipes
                .get(place)
                .map_or(named, |recipe| recipe.batch.clone()));
        }
        let is_variant = |name: &String| matches!(Self::stored(&folder.join(name)), Ok(Some(batch)) if !batch.varied.is_empty());
        let variants: BTreeSet<String> = names_in(folder).filter(is_variant).collect();
        Ok(Self {
            variants: variants.into_iter().collect(),
            ..Self::default()
        })
    }

    fn stored(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(BATCH_FILE);
        if !path.exists() {
            return Ok(None);
        }
        serde_json::from_str(&evorover_maps::read_text(&path)?).map_err(|error| {
            Error::Input(format!(
                "{} is damaged: {error}; delete it to go on with the runs that are there",
                path.display()
            ))
        })
    }

    pub fn write(&self, folder: &Folder) -> Result<()> {
        folder.write_durably(
            BATCH_FILE,
            serde_json::to_string(self).expect("a batch is plain data"),
        )
    }

    /// Makes whatever is missing of the folders of a `--vary`.
    pub fn make_variants(&self, parent: &Folder) -> Result<()> {
        for (name, recipe) in self.variants.iter().zip(&self.recipes) {
            let path = parent.path.join(name);
            if [EXPERIMENT_FILE, BATCH_FILE]
                .iter()
                .all(|file| path.join(file).exists())
            {
                continue;
            }
            let damaged = || {
                Error::Input(format!(
                    "{} is damaged",
                    parent.path.join(BATCH_FILE).display()
                ))
            };
            let experiment = Experiment::from_texts(
                &recipe.settings,
                self.worlds.get(recipe.worlds).ok_or_else(damaged)?,
            )?;
            parent.check_still_ours()?;
            std::fs::create_dir_all(&path).map_err(|error| Error::writing(&path, error))?;
            let mut folder = Folder::lock(&path)?;
            folder.write_experiment(&experiment, |folder, _| recipe.batch.write(folder))?;
        }
        Ok(())
    }
}

/// Makes again any variant's folder that a kill or a slip has left out of the study in `folder`.
pub fn restore_variants(folder: &Folder) -> Result<()> {
    let batch = Batch::read(&folder.path)?;
    batch.make_variants(folder)?;
    if !folder.path.join(BATCH_FILE).exists() && !batch.variants.is_empty() {
        batch.write(folder)?;
    }
    Ok(())
}

fn names_in(folder: &Path) -> impl Iterator<Item = String> {
    std::fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|entry| entry.file_name().into_string().ok())
}

/// The seeds whose runs have begun in a study's folder.
fn begun_seeds(folder: &Path) -> BTreeSet<u64> {
    let runs = names_in(folder).filter(|name| Folder::is_run(&folder.join(name)));
    runs.filter_map(|name| name.strip_prefix("seed-")?.parse().ok())
        .collect()
}

/// The study that `path` is, or the studies of its `--vary`. Empty if it is neither.
pub fn study_folders(path: &Path) -> Result<Vec<PathBuf>> {
    let batch = Batch::read(path)?;
    let mut folders: Vec<PathBuf> = batch.variants.iter().map(|name| path.join(name)).collect();
    if !batch.seeds.is_empty() || !begun_seeds(path).is_empty() {
        folders.push(path.into());
    }
    Ok(folders)
}

/// One run of a study, begun or not.
#[derive(Clone, Debug)]
pub struct Job {
    pub study: PathBuf,
    pub seed: u64,
    pub seconds: Option<f64>,
    generations: Option<usize>,
}

impl Job {
    /// Every run of the studies at `path`.
    pub fn list(path: &Path) -> Result<Vec<Self>> {
        let mut jobs = Vec::new();
        for study in study_folders(path)? {
            let batch = Batch::read(&study)?;
            let mut seeds = begun_seeds(&study);
            seeds.extend(&batch.seeds);
            jobs.extend(seeds.into_iter().map(|seed| {
                let generations = batch.generations.get(&seed).copied();
                let seconds = batch.seconds.filter(|_| generations.is_none());
                Self {
                    study: study.clone(),
                    seed,
                    seconds,
                    generations,
                }
            }));
        }
        Ok(jobs)
    }

    pub fn path(&self) -> PathBuf {
        self.study.join(format!("seed-{}", self.seed))
    }

    /// Opens the run with an extension, and first makes it if it has not begun.
    pub fn open(&self, more: Extension) -> Result<Run> {
        if !Folder::is_run(&self.path()) {
            let file = self.study.join(EXPERIMENT_FILE);
            let mut experiment =
                Experiment::load(&Request::new(file.to_string_lossy()))?.with_seed(self.seed);
            let generations = &mut experiment.settings.search.generations;
            *generations = self.generations.or(*generations);
            let run = Run::create(experiment, Some(&self.path()), self.seconds)?;
            if more == Extension::default() {
                return Ok(run);
            }
        }
        Run::open_in_study(&self.path(), more)
    }
}
