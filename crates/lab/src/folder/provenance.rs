//! Remembers the files that an experiment came from, so that no later output replaces one.

use super::{Folder, RECORDS};
use crate::error::{Error, Result};
use crate::experiment::{EXPERIMENT_FILE, Experiment};
use serde::{Deserialize, Serialize};
use std::fs;
use std::path::{Path, PathBuf};

/// Where a run or study lists its source files.
pub(super) const SOURCES_FILE: &str = "sources.json";

/// A user's file. Its path finds it after an edit, and its checksum after a move.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SourceFile {
    /// Relative to the folder when it is stored, so that a published run does not show its author's home.
    path: String,
    crc32: u32,
}

impl SourceFile {
    fn read(path: &Path) -> Option<Self> {
        let crc32 = crc32fast::hash(&fs::read(path).ok()?);
        Some(Self {
            path: path.canonicalize().ok()?.to_string_lossy().into(),
            crc32,
        })
    }

    fn is(&self, other: &Self) -> bool {
        self.crc32 == other.crc32
            || same_file::is_same_file(&self.path, &other.path).unwrap_or(false)
    }
}

impl Experiment {
    /// The experiment, robot, map and program files that it was read from, and those of a run that it builds on.
    pub fn source_files(&self) -> Vec<SourceFile> {
        let maps = self
            .sources
            .iter()
            .flat_map(|source| &source.files)
            .map(PathBuf::as_path);
        let seeds = self.settings.search.seed_programs.iter().map(Path::new);
        let read = self
            .files
            .iter()
            .map(PathBuf::as_path)
            .chain(maps)
            .chain(seeds);
        let mut files: Vec<SourceFile> = read
            .filter(|path| !is_record(path))
            .filter_map(SourceFile::read)
            .collect();
        files.extend(
            self.stored_file
                .iter()
                .filter_map(|file| file.parent())
                .flat_map(recorded_in),
        );
        files
    }
}

impl Folder {
    pub(crate) fn record_sources(&self, files: &[SourceFile]) -> Result<()> {
        let folder = self
            .path
            .canonicalize()
            .map_err(|error| Error::writing(&self.path, error))?;
        let mut stored: Vec<SourceFile> = Vec::new();
        for file in files {
            let path = pathdiff::diff_paths(&file.path, &folder)
                .unwrap_or_default()
                .to_string_lossy()
                .into();
            let file = SourceFile {
                path,
                crc32: file.crc32,
            };
            if !stored.contains(&file) {
                stored.push(file);
            }
        }
        if stored.is_empty() {
            return Ok(());
        }
        self.write(
            SOURCES_FILE,
            serde_json::to_string(&stored).expect("the list is plain data"),
        )
    }
}

/// The source files of a run or study.
fn recorded_in(folder: &Path) -> Vec<SourceFile> {
    // The studies of a `--vary` share the list in the folder above them.
    let list = [folder.into(), folder.join("..")]
        .into_iter()
        .find_map(|folder: PathBuf| {
            let files: Vec<SourceFile> =
                serde_json::from_slice(&fs::read(folder.join(SOURCES_FILE)).ok()?).ok()?;
            let locate = |file: SourceFile| {
                let path = folder.join(&file.path);
                SourceFile {
                    path: path.canonicalize().unwrap_or(path).to_string_lossy().into(),
                    ..file
                }
            };
            Some(files.into_iter().map(locate).collect())
        });
    list.unwrap_or_else(|| maps_named_in(folder))
}

/// Format 1 keeps only each map's name as it was typed, so the map is looked for here and beside the run.
fn maps_named_in(folder: &Path) -> Vec<SourceFile> {
    let text = fs::read_to_string(folder.join(EXPERIMENT_FILE)).unwrap_or_default();
    let values: serde_json::Value = toml::from_str(&text).unwrap_or_default();
    let names = values["world"]["maps"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|map| map["name"].as_str());
    let places = names.flat_map(|name| [PathBuf::from(name), folder.join("..").join(name)]);
    let with_images = places.flat_map(|path| {
        evorover_maps::read(&path, Default::default()).map_or(vec![path], |map| map.files)
    });
    with_images
        .filter_map(|path| SourceFile::read(&path))
        .collect()
}

/// Whether a file holds a part of some run or study.
fn is_record(path: &Path) -> bool {
    let Ok(path) = path.canonicalize() else {
        return false;
    };
    let Some(folder) = path.parent() else {
        return false;
    };
    let is_stored =
        |folder: &Path| Folder::is_run(folder) || folder.join(super::BATCH_FILE).is_file();
    let is_stored_map = folder.ends_with("maps") && folder.parent().is_some_and(is_stored);
    is_stored_map || (is_stored(folder) && RECORDS.iter().any(|name| path.ends_with(name)))
}

/// Refuses outputs that would replace an input or each other. An output may replace any other file.
///
/// The inputs are the experiment's source files, and the files and runs in `named`.
pub fn check_outputs(
    outputs: &[&Path],
    experiment: Option<&Experiment>,
    named: &[PathBuf],
) -> Result<()> {
    let absolute: Vec<PathBuf> = outputs
        .iter()
        .filter_map(|output| std::path::absolute(output).ok())
        .collect();
    for (i, output) in absolute.iter().enumerate() {
        if absolute[..i].contains(output) && !output.starts_with("/dev") {
            return Err(Error::Input(format!(
                "{} is named for two outputs; give each its own",
                output.display()
            )));
        }
    }

    let existing: Vec<&Path> = outputs
        .iter()
        .copied()
        .filter(|output| output.is_file())
        .collect();
    if existing.is_empty() {
        return Ok(());
    }
    let mut inputs = experiment.map(Experiment::source_files).unwrap_or_default();
    for path in named {
        let folder = if is_record(path) {
            path.parent().unwrap_or(path)
        } else {
            path
        };
        if folder.is_dir() {
            inputs.extend(recorded_in(folder))
        } else {
            inputs.extend(SourceFile::read(path))
        }
    }
    let is_input = |output: &Path| {
        SourceFile::read(output).is_some_and(|file| inputs.iter().any(|input| input.is(&file)))
    };
    match existing
        .into_iter()
        .find(|&output| is_record(output) || is_input(output))
    {
        Some(output) => Err(Error::Input(format!(
            "this would replace {}, which is among the inputs of this command or of its run; write to another name",
            output.display()
        ))),
        None => Ok(()),
    }
}
