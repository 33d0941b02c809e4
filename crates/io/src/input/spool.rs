//! A stream kept in a temporary file, for work that reads its input more than once.

use std::fs::File;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::{Input, is_standard_input};
use crate::Error;

/// Copies of streams, which are deleted with it.
#[derive(Default)]
pub struct Spool(Vec<TempDir>);

impl Spool {
    /// `path` itself if it can be read again, and otherwise a copy of what the stream holds.
    pub fn rereadable(&mut self, path: &Path) -> Result<PathBuf, Error> {
        if !is_standard_input(path) && (path.is_file() || path.is_dir()) {
            return Ok(path.to_owned());
        }
        let (mut input, failed) = (Input::open(path)?, Error::io("copy", path));
        let folder = TempDir::new().map_err(&failed)?;
        let copy = folder.path().join(path.file_name().unwrap_or_default());
        File::create(&copy)
            .and_then(|mut file| std::io::copy(&mut input, &mut file))
            .map_err(failed)?;
        self.0.push(folder);
        Ok(copy)
    }
}
