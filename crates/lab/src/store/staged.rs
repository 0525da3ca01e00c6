//! Writes files atomically, so that a crash or a full disk leaves the old file or the new one, and
//! never a part of one.

use crate::error::{Error, Result};
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use tempfile::TempPath;

/// How the name of a file ends while it is being written.
pub(super) const PART_SUFFIX: &str = ".part";

/// Files that are written under temporary names, and then all renamed by [`Self::commit`].
///
/// Dropping it before then removes them.
#[derive(Default)]
pub struct Staged {
    files: Vec<StagedFile>,
    is_durable: bool,
}

struct StagedFile {
    temporary: TempPath,
    destination: PathBuf,
}

impl Staged {
    /// Makes each file reach the disk before it is renamed, so that it survives a power cut.
    pub(super) fn durable() -> Self {
        Self {
            is_durable: true,
            ..Self::default()
        }
    }

    /// Adds a file with these contents.
    pub fn add(&mut self, path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.add_with(path, |out| out.write_all(bytes.as_ref()))
    }

    /// Adds a file whose contents `write` streams.
    ///
    /// If `path` is a link, its target is replaced. A device or a pipe is written to at once.
    pub fn add_with(
        &mut self,
        path: &Path,
        write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
    ) -> Result<()> {
        self.stage(path, write)
            .map_err(|error| Error::writing(path, error))
    }

    /// Moves each file into its place, in the order that they were added.
    pub fn commit(self) -> Result<()> {
        for StagedFile {
            temporary,
            destination,
        } in self.files
        {
            temporary
                .persist(&destination)
                .map_err(|failure| Error::writing(&destination, failure.error))?;
        }
        Ok(())
    }

    fn stage(
        &mut self,
        path: &Path,
        write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
    ) -> io::Result<()> {
        let fill = |file: &File| {
            let mut out = BufWriter::new(file);
            write(&mut out)?;
            out.flush()
        };

        let is_special_file = !path.is_file() && path.symlink_metadata().is_ok();
        if is_special_file {
            return fill(&File::create(path)?);
        }

        let destination = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        let folder = destination.parent().unwrap_or(Path::new(""));
        // `File::create_new` gives the user's usual permissions, where `tempfile` would restrict.
        let temporary = tempfile::Builder::new()
            .prefix(".")
            .suffix(PART_SUFFIX)
            .make_in(folder, |name| File::create_new(name))?;
        fill(temporary.as_file())?;
        if self.is_durable {
            temporary.as_file().sync_data()?;
        }

        self.files.push(StagedFile {
            temporary: temporary.into_temp_path(),
            destination,
        });
        Ok(())
    }
}

/// Writes one file atomically.
pub fn write_file(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    let mut staged = Staged::default();
    staged.add(path, bytes)?;
    staged.commit()
}
