//! The file of `--log`.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf, absolute};

use anyhow::{Context, Result};
use berolina_play::job::StoredRun;
use berolina_protocol::TrafficLog;

use super::output::{check_name, claim};
use crate::console::Console;

/// Opens the log of a run whose folder is `out`, if that was given.
pub(super) fn open(path: &Path, out: Option<&Path>, console: &Console) -> Result<TrafficLog> {
    check_name(path, "log", console)?;
    let failure = || format!("cannot write {}", path.display());
    let place = absolute(path).with_context(failure)?;
    if let Some(out) = out.filter(|out| absolute(out).is_ok_and(|out| place.parent() == Some(&out)))
    {
        let (path, folder) = (path.into(), out.into());
        return Ok(TrafficLog::new(InRunFolder { path, folder, held: Vec::new(), file: None }));
    }
    claim(path, console)?;
    Ok(TrafficLog::new(append_to(path).with_context(failure)?))
}

fn append_to(path: &Path) -> io::Result<File> {
    File::options().append(true).create(true).open(path)
}

/// Engines are tried before the run claims its folder, which must be empty until then. So their
/// first lines are held back.
struct InRunFolder {
    path: PathBuf,
    folder: PathBuf,
    held: Vec<u8>,
    file: Option<File>,
}

impl Write for InRunFolder {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        const MOST_HELD: usize = 1 << 24;
        if self.file.is_none() && matches!(StoredRun::read(&self.folder), Ok(Some(_))) {
            self.file.insert(append_to(&self.path)?).write_all(&std::mem::take(&mut self.held))?;
        }
        match &mut self.file {
            Some(file) => file.write(bytes),
            None if self.held.len() < MOST_HELD => self.held.write(bytes),
            None => Err(io::Error::other("the engines wrote too much while starting")),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
