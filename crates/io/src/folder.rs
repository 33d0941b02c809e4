//! The folder of one run: claimed by one process, and resumed only with the same settings.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::atomic::is_draft;
use crate::json::{self, Versioned};
use crate::{Difference, Error, Lock, Settings, write_atomically};

/// The figures of a run, in its folder.
pub const SUMMARY_FILE: &str = "summary.json";
/// The report of a run, in its folder.
pub const REPORT_FILE: &str = "report.html";

const RUN_FILE: &str = "run.json";
const LOCK_FILE: &str = ".lock";

#[derive(PartialEq, Serialize, Deserialize)]
struct RunFile {
    job: String,
    settings: Value,
}

/// A run's output folder, locked against other processes until this is dropped.
///
/// The operating system holds the lock, so a killed process leaves none behind.
#[derive(Debug)]
pub struct RunFolder {
    path: PathBuf,
    job: String,
    resumed: bool,
    settings: Settings,
    /// Why no game may be added, if another search played the run.
    outdated: Vec<Difference>,
    _lock: Option<File>,
}

impl RunFolder {
    /// Starts a run of `job` in a new or empty folder, or resumes the one that is there.
    ///
    /// Refuses, changing nothing, a folder that another process is using, or that holds another
    /// job, different settings or somebody else's files.
    pub fn open(path: impl AsRef<Path>, job: &str, settings: &Settings) -> Result<Self, Error> {
        let path = path.as_ref();
        if !is_vacant(path)? && !path.join(RUN_FILE).exists() {
            return Err(Error::NotARun { path: path.to_owned() });
        }
        fs::create_dir_all(path).map_err(Error::io("create", path))?;
        let lock = lock(path, File::try_lock)?;
        let stored = json::read(&path.join(RUN_FILE))?;
        let folder = Self::resume(path, job, settings, stored.as_ref(), Some(lock))?;
        remove_drafts(path);
        if stored != Some(folder.run_file()) {
            folder.write_versioned(RUN_FILE, &folder.run_file())?;
        }
        Ok(folder)
    }

    /// Joins a started run as one of several processes that each write files of their own, such as
    /// the shards of a cluster job. They keep out only a process that wants the whole folder.
    pub fn join(path: impl AsRef<Path>, job: &str, settings: &Settings) -> Result<Self, Error> {
        let path = path.as_ref();
        let stored = read_run_file(path)?;
        let lock = lock(path, File::try_lock_shared)?;
        let folder = Self::resume(path, job, settings, Some(&stored), Some(lock))?;
        folder.check_search()?;
        Ok(folder)
    }

    /// Looks into a started run without its lock, so that it may be running.
    pub fn visit(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let stored = read_run_file(path)?;
        let settings = Settings::of(&Self::stored_settings::<serde_json::Map<_, _>>(path)?);
        Self::resume(path, &stored.job, &settings, Some(&stored), None)
    }

    fn resume(
        path: &Path,
        job: &str,
        settings: &Settings,
        stored: Option<&RunFile>,
        lock: Option<File>,
    ) -> Result<Self, Error> {
        let path = path.to_owned();
        let (settings, outdated) = match stored {
            None => (settings.clone(), Vec::new()),
            Some(RunFile { job: found, .. }) if found != job => {
                return Err(Error::OtherJob { path, found: found.clone(), wanted: job.to_owned() });
            }
            Some(stored) => settings.resume(&stored.settings).map_err(|differences| {
                Error::DifferentSettings { path: path.clone(), differences }
            })?,
        };
        Ok(Self {
            path,
            job: job.to_owned(),
            resumed: stored.is_some(),
            settings,
            outdated,
            _lock: lock,
        })
    }

    fn run_file(&self) -> RunFile {
        RunFile { job: self.job.clone(), settings: self.settings.to_value() }
    }

    /// The job whose run is in a folder, if any. It takes no lock.
    pub fn stored_job(path: impl AsRef<Path>) -> Result<Option<String>, Error> {
        Ok(json::read::<RunFile>(&path.as_ref().join(RUN_FILE))?.map(|stored| stored.job))
    }

    /// The settings of the run in a folder, or those of them that `T` has. It takes no lock.
    pub fn stored_settings<T: DeserializeOwned>(path: impl AsRef<Path>) -> Result<T, Error> {
        let path = path.as_ref();
        serde_json::from_value(read_run_file(path)?.settings)
            .map_err(json::damaged(&path.join(RUN_FILE)))
    }

    /// The folder.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The path of a file in the folder.
    pub fn file(&self, name: impl AsRef<Path>) -> PathBuf {
        self.path.join(name)
    }

    /// Whether the run had been started before.
    pub fn is_resumed(&self) -> bool {
        self.resumed
    }

    /// The settings, written as the folder has them.
    #[doc(hidden)]
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Fails if another search played the run. Its result stands, but no game may be added.
    #[doc(hidden)]
    pub fn check_search(&self) -> Result<(), Error> {
        if self.outdated.is_empty() {
            return Ok(());
        }
        Err(Error::DifferentSettings {
            path: self.path.clone(),
            differences: self.outdated.clone(),
        })
    }

    /// Replaces a file in the folder atomically.
    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> Result<(), Error> {
        write_atomically(self.file(name), contents)
    }

    /// Replaces a JSON file in the folder atomically.
    pub fn write_json(&self, name: impl AsRef<Path>, value: &impl Serialize) -> Result<(), Error> {
        json::write(&self.file(name), value)
    }

    /// Like [`write_json`](Self::write_json), for an object with no version of its own.
    #[doc(hidden)]
    pub fn write_versioned(
        &self,
        name: impl AsRef<Path>,
        value: &impl Serialize,
    ) -> Result<(), Error> {
        self.write_json(name, &Versioned::new(value))
    }

    /// Reads a JSON file in the folder, if it exists.
    pub fn read_json<T: DeserializeOwned>(
        &self,
        name: impl AsRef<Path>,
    ) -> Result<Option<T>, Error> {
        json::read(&self.file(name))
    }

    /// Writes the run's report and then its summary, which thus marks a whole result.
    #[doc(hidden)]
    pub fn publish(&self, report: &str, summary: &impl Serialize) -> Result<(), Error> {
        // Without it the folder could never be resumed, so one that has vanished is put back.
        if !self.file(RUN_FILE).exists() {
            self.write_versioned(RUN_FILE, &self.run_file())?;
        }
        self.write(REPORT_FILE, report)?;
        self.write_json(SUMMARY_FILE, summary)
    }
}

fn read_run_file(folder: &Path) -> Result<RunFile, Error> {
    json::read(&folder.join(RUN_FILE))?.ok_or_else(|| Error::NotStarted { path: folder.to_owned() })
}

/// Whether nothing is at `path` but, at most, what a run killed at its very start leaves.
fn is_vacant(path: &Path) -> Result<bool, Error> {
    if !path.is_dir() {
        return Ok(!path.exists());
    }
    let mut entries = fs::read_dir(path).map_err(Error::io("read", path))?.flatten();
    Ok(entries.all(|entry| entry.file_name() == LOCK_FILE || is_draft(&entry.path())))
}

fn lock(folder: &Path, try_lock: fn(&File) -> Result<(), TryLockError>) -> Result<File, Error> {
    let path = folder.join(LOCK_FILE);
    let file = File::options().read(true).write(true).create(true).truncate(false).open(&path);
    let file = file.map_err(Error::io("create", &path))?;
    match try_lock(&file).into() {
        Lock::Taken => Err(Error::InUse { path: folder.to_owned() }),
        Lock::Held | Lock::Unavailable => Ok(file),
    }
}

/// Clears away what killed processes left. Failing to is harmless.
fn remove_drafts(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            remove_drafts(&entry.path());
        } else if is_draft(&entry.path()) {
            let _ = fs::remove_file(entry.path());
        }
    }
}
