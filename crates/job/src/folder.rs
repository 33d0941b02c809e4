//! The folder of one run: claimed by one process, and resumed only with the same settings.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::atomic::is_draft;
use crate::{Error, Lock, Settings, write_atomically};

const RUN_FILE: &str = "run.json";
const LOCK_FILE: &str = ".lock";
const FORMAT_VERSION: u64 = 1;

#[derive(PartialEq, Serialize, Deserialize)]
struct RunFile {
    version: u64,
    job: String,
    settings: Value,
}

/// A run's output folder, locked against other processes until this is dropped.
///
/// The operating system holds the lock, so a killed process leaves none behind.
#[derive(Debug)]
pub struct RunFolder {
    path: PathBuf,
    resumed: bool,
    _lock: File,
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

        let stored = read_run_file(path)?;
        if let Some(stored) = &stored {
            stored.check(path, job, settings)?;
        }
        remove_drafts(path);
        let folder = Self { path: path.to_owned(), resumed: stored.is_some(), _lock: lock };
        let wanted =
            RunFile { version: FORMAT_VERSION, job: job.to_owned(), settings: settings.to_value() };
        if stored.as_ref() != Some(&wanted) {
            folder.write_json(RUN_FILE, &wanted)?;
        }
        Ok(folder)
    }

    /// Joins a started run as one of several processes that each write files of their own, such as
    /// the shards of a cluster job. They keep out only a process that wants the whole folder.
    pub fn join(path: impl AsRef<Path>, job: &str, settings: &Settings) -> Result<Self, Error> {
        let path = path.as_ref();
        read_existing_run_file(path)?.check(path, job, settings)?;
        Ok(Self { path: path.to_owned(), resumed: true, _lock: lock(path, File::try_lock_shared)? })
    }

    /// The job whose run is in a folder, if any. It takes no lock.
    pub fn stored_job(path: impl AsRef<Path>) -> Result<Option<String>, Error> {
        Ok(read_run_file(path.as_ref())?.map(|stored| stored.job))
    }

    /// The settings of the run in a folder, or those of them that `T` has. It takes no lock.
    pub fn stored_settings<T: DeserializeOwned>(path: impl AsRef<Path>) -> Result<T, Error> {
        let path = path.as_ref();
        serde_json::from_value(read_existing_run_file(path)?.settings)
            .map_err(|error| damaged(&path.join(RUN_FILE), &error))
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

    /// Replaces a file in the folder atomically.
    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> Result<(), Error> {
        write_atomically(self.file(name), contents)
    }

    /// Replaces a JSON file in the folder atomically.
    pub fn write_json(&self, name: impl AsRef<Path>, value: &impl Serialize) -> Result<(), Error> {
        let path = self.file(name);
        let text = serde_json::to_string_pretty(value).map_err(io::Error::from);
        write_atomically(&path, text.map_err(Error::io("write", &path))? + "\n")
    }

    /// Reads a JSON file in the folder, if it exists.
    pub fn read_json<T: DeserializeOwned>(
        &self,
        name: impl AsRef<Path>,
    ) -> Result<Option<T>, Error> {
        read_json(&self.file(name))
    }
}

impl RunFile {
    fn check(&self, folder: &Path, job: &str, settings: &Settings) -> Result<(), Error> {
        let path = folder.to_owned();
        if self.job != job {
            return Err(Error::OtherJob { path, found: self.job.clone(), wanted: job.to_owned() });
        }
        match settings.differences_from(&self.settings) {
            differences if differences.is_empty() => Ok(()),
            differences => Err(Error::DifferentSettings { path, differences }),
        }
    }
}

fn read_existing_run_file(folder: &Path) -> Result<RunFile, Error> {
    read_run_file(folder)?.ok_or_else(|| Error::NotStarted { path: folder.to_owned() })
}

fn read_run_file(folder: &Path) -> Result<Option<RunFile>, Error> {
    let path = folder.join(RUN_FILE);
    let Some(value) = read_json::<Value>(&path)? else { return Ok(None) };
    if let Some(version) = value["version"].as_u64().filter(|&version| version > FORMAT_VERSION) {
        return Err(Error::NewerFormat { path, version });
    }
    serde_json::from_value(value).map_err(|error| damaged(&path, &error))
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, Error> {
    match fs::read(path) {
        Ok(bytes) => serde_json::from_slice(&bytes).map(Some).map_err(|e| damaged(path, &e)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(Error::io("read", path)(error)),
    }
}

fn damaged(path: &Path, error: &serde_json::Error) -> Error {
    Error::Damaged { path: path.to_owned(), cause: error.to_string() }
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
