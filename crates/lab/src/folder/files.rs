//! Writes files whole, so that a crash or a full disk leaves the old file or the new one and never a part.

use crate::error::{Error, Result};
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use tempfile::TempPath;

/// How the name of a file ends while it is being written.
pub(super) const PART_SUFFIX: &str = ".part";

/// Files that are written beside their places, and take those places together. Dropping it removes them.
#[derive(Default)]
pub struct Staged {
    parts: Vec<(TempPath, PathBuf)>,
    is_durable: bool,
}

impl Staged {
    /// Each file reaches the disk before it takes its place, so that it survives a power cut.
    pub(crate) fn durable() -> Self {
        Self {
            is_durable: true,
            ..Self::default()
        }
    }

    pub fn add(&mut self, path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.add_with(path, |out| out.write_all(bytes.as_ref()))
    }

    /// Adds a file that `write` streams. A link's target is replaced, and a device or pipe is written to at once.
    pub fn add_with(
        &mut self,
        path: &Path,
        write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
    ) -> Result<()> {
        self.stage(path, write)
            .map_err(|error| Error::writing(path, error))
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
        let is_special = !path.is_file() && path.symlink_metadata().is_ok();
        if is_special {
            return fill(&File::create(path)?);
        }
        let place = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        let folder = place.parent().unwrap_or(Path::new(""));
        // Made by hand, the file has the user's usual permissions and not those of a temporary file.
        let part = tempfile::Builder::new()
            .prefix(".")
            .suffix(PART_SUFFIX)
            .make_in(folder, |name| File::create_new(name))?;
        fill(part.as_file())?;
        if self.is_durable {
            part.as_file().sync_data()?;
        }
        self.parts.push((part.into_temp_path(), place));
        Ok(())
    }

    /// Moves each file into its place, in the order that they were added.
    pub fn commit(self) -> Result<()> {
        for (part, place) in self.parts {
            part.persist(&place)
                .map_err(|error| Error::writing(&place, error.error))?;
        }
        Ok(())
    }
}

/// Replaces one file whole.
pub fn write_file(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    let mut staged = Staged::default();
    staged.add(path, bytes)?;
    staged.commit()
}
