//! Remembers the user's files that an experiment came from, so that no later output replaces one.

use super::Folder;
use super::folder::{
    BATCH_FILE, BEST_FILE, CHECKPOINT_FILE, HISTORY_FILE, PREVIOUS_CHECKPOINT_FILE, SOURCES_FILE,
};
use super::stored::field_of_each_map;
use crate::config::EXPERIMENT_FILE;
use crate::error::{Error, Result};
use crate::experiment::Experiment;
use crate::experiment::portable::MAPS_FOLDER;
use serde::{Deserialize, Serialize};
use std::fs;
use std::path::{Path, PathBuf};

/// The files that make up a run or a study, besides its maps.
const RECORD_FILES: [&str; 7] = [
    EXPERIMENT_FILE,
    CHECKPOINT_FILE,
    PREVIOUS_CHECKPOINT_FILE,
    BEST_FILE,
    HISTORY_FILE,
    SOURCES_FILE,
    BATCH_FILE,
];

/// One of the user's files. Its path recognises it after an edit, and its checksum after a move.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SourceFile {
    /// Absolute in memory. On disk it is relative to the folder, so that a published run does not
    /// show its author's home.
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

    fn with_path(&self, path: &Path) -> Self {
        Self {
            path: path.to_string_lossy().into(),
            crc32: self.crc32,
        }
    }

    fn is_same_as(&self, other: &Self) -> bool {
        self.crc32 == other.crc32
            || same_file::is_same_file(&self.path, &other.path).unwrap_or(false)
    }
}

/// The user's files that an experiment was read from, and those of any run that it builds on.
pub fn source_files(experiment: &Experiment) -> Vec<SourceFile> {
    let mut paths: Vec<&Path> = experiment.files.iter().map(PathBuf::as_path).collect();
    for source in experiment.sources.iter() {
        paths.extend(source.files.iter().map(PathBuf::as_path));
    }
    // A seed program that is no file cannot be read, and so drops out below.
    paths.extend(
        experiment
            .settings
            .search
            .seed_programs
            .iter()
            .map(Path::new),
    );

    let mut files: Vec<SourceFile> = paths
        .into_iter()
        .filter(|path| !is_record(path))
        .filter_map(SourceFile::read)
        .collect();
    if let Some(run) = experiment.stored_file.as_deref().and_then(Path::parent) {
        files.extend(recorded_sources(run));
    }
    files
}

/// Writes the list of a new run's or study's source files, unless there are none.
pub fn record_sources(folder: &Folder, files: &[SourceFile]) -> Result<()> {
    let base = folder
        .path
        .canonicalize()
        .map_err(|error| Error::writing(&folder.path, error))?;

    let mut list = Vec::new();
    for file in files {
        let relative = file.with_path(&pathdiff::diff_paths(&file.path, &base).unwrap_or_default());
        if !list.contains(&relative) {
            list.push(relative);
        }
    }

    if list.is_empty() {
        return Ok(());
    }
    let json = serde_json::to_string(&list).expect("the list is plain data");
    folder.write(SOURCES_FILE, json)
}

/// Refuses outputs that would replace an input, a file of a run, or each other. An output may
/// replace any other file.
///
/// The inputs are the experiment's source files, the files in `named`, and the source files of the
/// runs in `named`.
pub fn check_outputs(
    outputs: &[&Path],
    experiment: Option<&Experiment>,
    named: &[PathBuf],
) -> Result<()> {
    check_distinct(outputs)?;

    // The inputs may be large, so they are read only if something would be replaced.
    let existing: Vec<&Path> = outputs
        .iter()
        .copied()
        .filter(|output| output.is_file())
        .collect();
    if existing.is_empty() {
        return Ok(());
    }
    let mut inputs = experiment.map(source_files).unwrap_or_default();
    for path in named {
        inputs.extend(sources_behind(path));
    }

    let is_input = |output: &Path| {
        SourceFile::read(output)
            .is_some_and(|file| inputs.iter().any(|input| input.is_same_as(&file)))
    };
    for output in existing {
        if is_record(output) || is_input(output) {
            return Err(Error::Input(format!(
                "this would replace {}, which is among the inputs of this command or of its run; \
                 write to another name",
                output.display()
            )));
        }
    }
    Ok(())
}

/// Refuses two outputs with one name, unless that is a device such as `/dev/null`.
fn check_distinct(outputs: &[&Path]) -> Result<()> {
    let mut seen = Vec::new();
    for output in outputs.iter().flat_map(std::path::absolute) {
        if seen.contains(&output) && !output.starts_with("/dev") {
            return Err(Error::Input(format!(
                "{} is named for two outputs; give each its own",
                output.display()
            )));
        }
        seen.push(output);
    }
    Ok(())
}

/// The source files of the run or study that `path` is or belongs to, or else `path` itself.
fn sources_behind(path: &Path) -> Vec<SourceFile> {
    let folder = if is_record(path) {
        path.parent().unwrap_or(path)
    } else {
        path
    };
    if folder.is_dir() {
        recorded_sources(folder)
    } else {
        SourceFile::read(path).into_iter().collect()
    }
}

/// The source files of a run or a study.
fn recorded_sources(folder: &Path) -> Vec<SourceFile> {
    read_source_list(folder)
        // The studies of a `--vary` share the list in the folder above them.
        .or_else(|| read_source_list(&folder.join("..")))
        .unwrap_or_else(|| maps_named_in(folder))
}

fn read_source_list(folder: &Path) -> Option<Vec<SourceFile>> {
    let json = fs::read(folder.join(SOURCES_FILE)).ok()?;
    let list: Vec<SourceFile> = serde_json::from_slice(&json).ok()?;
    let make_absolute = |file: &SourceFile| {
        let path = folder.join(&file.path);
        file.with_path(&path.canonicalize().unwrap_or(path))
    };
    Some(list.iter().map(make_absolute).collect())
}

/// Finds the maps of a folder of format 1, which keeps only each map's name as it was typed. They
/// are looked for in the working folder and beside the run.
fn maps_named_in(folder: &Path) -> Vec<SourceFile> {
    let text = fs::read_to_string(folder.join(EXPERIMENT_FILE)).unwrap_or_default();
    let experiment = toml::from_str(&text).unwrap_or_default();

    let mut files = Vec::new();
    for name in field_of_each_map(&experiment, "name") {
        for path in [PathBuf::from(name), folder.join("..").join(name)] {
            // A map may be several files, such as a description and an image.
            let parts = match evorover_maps::read(&path, Default::default()) {
                Ok(map) => map.files,
                Err(_) => vec![path],
            };
            files.extend(parts.iter().filter_map(|part| SourceFile::read(part)));
        }
    }
    files
}

/// Whether a file is a part of some run or study.
fn is_record(path: &Path) -> bool {
    let Ok(path) = path.canonicalize() else {
        return false;
    };
    let Some(folder) = path.parent() else {
        return false;
    };

    let is_run_or_study =
        |folder: &Path| Folder::is_run(folder) || folder.join(BATCH_FILE).is_file();
    let is_stored_map =
        folder.ends_with(MAPS_FOLDER) && folder.parent().is_some_and(is_run_or_study);
    let has_record_name = RECORD_FILES.iter().any(|name| path.ends_with(name));
    is_stored_map || (has_record_name && is_run_or_study(folder))
}
