//! The file `batch.json`, in which a study's folder remembers what was asked for.

use crate::config::EXPERIMENT_FILE;
use crate::error::{Error, Result};
use crate::experiment::{Experiment, portable};
use crate::store::folder::{BATCH_FILE, Folder, file_names};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;

/// The contents of `batch.json`.
///
/// A study uses the first four fields, and the parent folder of a `--vary` uses the last three.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Batch {
    pub seeds: Vec<u64>,
    /// The time limit of each run.
    pub seconds: Option<f64>,
    /// The keys and values that set this study apart from the other variants.
    pub varied: Vec<(String, String)>,
    /// In a study that repeats another, the generations that each seed came to there.
    #[serde(default)]
    pub generations: BTreeMap<u64, usize>,
    /// The name of each variant's folder.
    pub variants: Vec<String>,
    /// How to make each of those folders. Format 1 has no recipes.
    #[serde(default)]
    pub recipes: Vec<Recipe>,
    /// The worlds of the recipes, as JSON. Variants that have the same worlds share an entry.
    #[serde(default)]
    pub worlds: Vec<String>,
}

/// All that is needed to make one variant's folder.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Recipe {
    batch: Batch,
    /// The text of its experiment file.
    settings: String,
    /// An index into the parent's [`Batch::worlds`].
    worlds: usize,
}

impl Batch {
    /// Reads a folder's batch. If the file is lost, as much as possible is recovered from the
    /// folders above and below.
    pub fn read(folder: &Path) -> Result<Self> {
        if let Some(batch) = Self::read_file(folder)? {
            return Ok(batch);
        }
        Ok(
            Self::recover_from_parent(folder)
                .unwrap_or_else(|| Self::recover_from_variants(folder)),
        )
    }

    pub fn write(&self, folder: &Folder) -> Result<()> {
        let json = serde_json::to_string(self).expect("a batch is plain data");
        folder.write_durably(BATCH_FILE, json)
    }

    /// Adds a variant to the batch of a `--vary`'s parent folder.
    pub fn add_variant(&mut self, experiment: &Experiment, batch: Self) -> Result<()> {
        let texts = portable::to_texts(experiment)?;
        let worlds = match self.worlds.iter().position(|known| *known == texts.worlds) {
            Some(index) => index,
            None => {
                self.worlds.push(texts.worlds);
                self.worlds.len() - 1
            }
        };

        self.variants.push(batch.folder_name(&self.variants));
        self.recipes.push(Recipe {
            batch,
            settings: texts.settings,
            worlds,
        });
        Ok(())
    }

    /// Makes each variant's folder inside `parent`, unless it is already complete.
    pub fn make_variants(&self, parent: &Folder) -> Result<()> {
        for (name, recipe) in self.variants.iter().zip(&self.recipes) {
            let path = parent.path.join(name);
            if path.join(EXPERIMENT_FILE).exists() && path.join(BATCH_FILE).exists() {
                continue;
            }

            let Some(worlds) = self.worlds.get(recipe.worlds) else {
                let file = parent.path.join(BATCH_FILE);
                return Err(Error::Input(format!("{} is damaged", file.display())));
            };
            let experiment = portable::from_texts(&recipe.settings, worlds)?;

            parent.check_still_ours()?;
            std::fs::create_dir_all(&path).map_err(|error| Error::writing(&path, error))?;
            let mut folder = Folder::lock(&path)?;
            folder.write_experiment(&experiment, |folder, _| recipe.batch.write(folder))?;
        }
        Ok(())
    }

    /// Returns `None` if the folder has no batch file.
    fn read_file(folder: &Path) -> Result<Option<Self>> {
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

    /// The batch of a folder that its parent lists as a variant.
    fn recover_from_parent(folder: &Path) -> Option<Self> {
        let absolute = folder.canonicalize().ok()?;
        let name = absolute.file_name()?.to_string_lossy();
        let parent = Self::read_file(&folder.join("..")).ok()??;
        let index = parent
            .variants
            .iter()
            .position(|variant| *variant == name)?;
        if let Some(recipe) = parent.recipes.get(index) {
            return Some(recipe.batch.clone());
        }

        // Without a recipe, only the folder's name says what was varied.
        let varied = name
            .split(',')
            .filter_map(|assignment| assignment.split_once('='))
            .map(|(key, value)| (key.into(), value.into()))
            .collect();
        Some(Self {
            varied,
            ..Self::default()
        })
    }

    /// A batch that lists the variants inside a folder, if there are any.
    fn recover_from_variants(folder: &Path) -> Self {
        let is_variant = |name: &String| match Self::read_file(&folder.join(name)) {
            Ok(Some(batch)) => !batch.varied.is_empty(),
            _ => false,
        };
        let mut variants: Vec<String> = file_names(folder).filter(is_variant).collect();
        variants.sort();
        Self {
            variants,
            ..Self::default()
        }
    }

    /// A name for this variant's folder that is safe on any file system, and that differs from
    /// those `taken` in more than letter case.
    fn folder_name(&self, taken: &[String]) -> String {
        const MAX_CHARACTERS: usize = 80;

        let assignments: Vec<String> = self
            .varied
            .iter()
            .map(|(key, value)| format!("{key}={value}"))
            .collect();
        let is_unsafe =
            |character: char| !character.is_alphanumeric() && !"=,.-".contains(character);
        let name: String = assignments
            .join(",")
            .replace(is_unsafe, "_")
            .chars()
            .take(MAX_CHARACTERS)
            .collect();

        if taken.iter().any(|known| known.eq_ignore_ascii_case(&name)) {
            format!("{name}-{}", taken.len() + 1)
        } else {
            name
        }
    }
}

/// Makes again any variant's folder that is missing from the `--vary` in `folder`, as after a kill
/// or a deletion. Also writes the folder's own batch file again if that is lost.
pub fn restore_variants(folder: &Folder) -> Result<()> {
    let batch = Batch::read(&folder.path)?;
    batch.make_variants(folder)?;
    if !folder.path.join(BATCH_FILE).exists() && !batch.variants.is_empty() {
        batch.write(folder)?;
    }
    Ok(())
}
