//! The folder of one run: claimed by one process, and resumed only with the same identity.

use std::fmt::Display;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use berolina_io::{Control, Error as FileError, Lock, is_draft, write_atomically};
use berolina_records::{GameRecord, Header};
use berolina_report::Page;
use berolina_rules::Variant;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::live::{Details, Live};
use super::stored::{self, RUN_FILE};
use super::{Differences, Identity, StoredRun};
use crate::{Error, RunLog};

/// The figures of a run, in its folder.
pub const SUMMARY_FILE: &str = "summary.json";
/// The report of a run, in its folder.
pub const REPORT_FILE: &str = "report.html";
/// An empty file, present from when a run is extended until its summary is next written.
pub const EXTENDED_FILE: &str = "extended";

/// The file that a run keeps locked, in its folder.
pub const LOCK_FILE: &str = ".lock";

/// A run at work in its folder, which is locked against other processes until this is dropped.
///
/// The operating system holds the lock, so a killed process leaves none behind.
#[derive(Debug)]
pub struct Job {
    path: PathBuf,
    identity: Identity,
    /// What tells its files of games from another run's.
    log_identity: Identity,
    /// Why no game may be added, if another search played the run.
    outdated: Differences,
    control: Control,
    live: Option<Live>,
    /// Whether the last refresh failed.
    is_stale: AtomicBool,
    _lock: Option<File>,
}

impl Job {
    /// Starts a run in a new or empty folder, or resumes the one that is there.
    ///
    /// Refuses, changing nothing, a folder that another process is using, or that holds another
    /// job, different settings or somebody else's files.
    pub fn open(path: &Path, identity: Identity, control: &Control) -> Result<Self, Error> {
        if !is_vacant(path)? && !path.join(RUN_FILE).exists() {
            return Err(Error::NotARun { path: path.to_owned() });
        }
        fs::create_dir_all(path).map_err(FileError::io("create", path))?;
        let lock = lock(path, File::try_lock)?;
        let stored = StoredRun::read(path)?;
        let mut job = Self::resume(path, identity, stored.as_ref(), Some(lock), control)?;
        remove_drafts(path);
        if stored != Some(job.stored_run()) {
            if job.file(SUMMARY_FILE).exists() {
                job.write(EXTENDED_FILE, "")?;
            }
            job.write_json(RUN_FILE, &job.stored_run())?;
        }
        for (name, model) in job.identity.copies().filter(|_| job.outdated.is_empty()) {
            job.write(name, model.to_bytes())?;
        }
        job.live = Some(Live::start(path, control, None));
        Ok(job)
    }

    /// Joins a started run as one of several processes that each write files of their own, such as
    /// the shards of a cluster job. They keep out only a process that wants the whole folder.
    pub fn join(path: &Path, identity: Identity, control: &Control) -> Result<Self, Error> {
        let stored = started(path)?;
        let lock = lock(path, File::try_lock_shared)?;
        let job = Self::resume(path, identity, Some(&stored), Some(lock), control)?;
        job.check_search()?;
        Ok(job)
    }

    /// Looks into a started run of `job` without its lock, so that it may be running.
    pub fn visit(path: &Path, job: &str, control: &Control) -> Result<Self, Error> {
        let stored = started(path)?;
        let settings: Map<_, _> = settings_as(path, stored.settings.clone())?;
        Self::resume(path, Identity::new(job, &settings), Some(&stored), None, control)
    }

    fn resume(
        path: &Path,
        mut identity: Identity,
        stored: Option<&StoredRun>,
        lock: Option<File>,
        control: &Control,
    ) -> Result<Self, Error> {
        let path = path.to_owned();
        let (identity, outdated) = match stored {
            None => (identity, Differences::default()),
            Some(StoredRun { job: found, .. }) if *found != identity.job => {
                return Err(Error::OtherJob { path, found: found.clone(), wanted: identity.job });
            }
            Some(StoredRun { settings, .. }) => {
                identity.pin(settings, Some(&path), control);
                let refusal =
                    |differences| Error::DifferentSettings { path: path.clone(), differences };
                identity.resume(settings).map_err(refusal)?
            }
        };
        let (log_identity, control) = (identity.clone(), control.clone());
        let (live, is_stale) = Default::default();
        Ok(Self { path, identity, log_identity, outdated, control, live, is_stale, _lock: lock })
    }

    fn stored_run(&self) -> StoredRun {
        StoredRun { job: self.identity.job.clone(), settings: self.identity.values.clone().into() }
    }

    /// Adds to the live file what is particular to the job, asking for it at each writing.
    pub fn show(&mut self, details: impl Fn() -> Map<String, Value> + Send + 'static) {
        self.live = None;
        self.live =
            Some(Live::start(&self.path, &self.control, Some(Box::new(details) as Details)));
    }

    /// The control to report to. It passes every event on, and notes the progress in the live file.
    pub fn control(&self) -> &Control {
        self.live.as_ref().map_or(&self.control, Live::control)
    }

    /// The identity as the folder has it, with the models that the run began with.
    pub fn identity(&self) -> &Identity {
        &self.identity
    }

    /// The settings as the folder has them, or those of them that `T` has.
    pub fn settings<T: DeserializeOwned>(&self) -> Result<T, FileError> {
        settings_as(&self.path, self.identity.values.clone().into())
    }

    /// The folder.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The path of a file in the folder.
    pub fn file(&self, name: impl AsRef<Path>) -> PathBuf {
        self.path.join(name)
    }

    /// Fails if another search played the run. Its result stands, but no game may be added.
    pub fn check_search(&self) -> Result<(), Error> {
        if self.outdated.is_empty() {
            return Ok(());
        }
        let (path, differences) = (self.path.clone(), self.outdated.clone());
        Err(Error::DifferentSettings { path, differences })
    }

    /// The summary of a run that another search played and finished. If it did not finish, that is
    /// an error; if this search plays the run, there is none.
    pub fn result_of_another_search<T: DeserializeOwned>(
        &self,
        is_finished: impl Fn(&T) -> bool,
    ) -> Result<Option<T>, Error> {
        let Err(refusal) = self.check_search() else { return Ok(None) };
        let summary = self.read_json(SUMMARY_FILE)?.filter(is_finished).ok_or(refusal)?;
        self.mark_summary_current();
        Ok(Some(summary))
    }

    /// Tells the run's logs from other runs' by this too, where its extendable settings would not.
    pub fn mark_logs(&mut self, key: &str, value: impl Serialize) {
        self.log_identity = self.identity.clone().with(key, value);
    }

    /// Creates a file of games in the folder, or resumes it and hands each of its games to `stored`.
    pub fn log(
        &self,
        name: &str,
        (variant, seed): (&Variant, u64),
        stored: impl FnMut(GameRecord),
    ) -> Result<RunLog, Error> {
        // The folder has compared the settings, so a hash of them is enough.
        let (job, hash) = (&self.identity.job, self.log_identity.fingerprint());
        let mut identity = Identity::default().with_text(job, format!("{hash:.16}"));
        if !self.outdated.is_empty() {
            identity = identity.descriptive(job);
        }
        let header = Header::new(variant.clone(), seed);
        RunLog::open(&self.file(name), header, &identity, self.control(), stored)
    }

    /// Replaces a file in the folder atomically.
    pub fn write(&self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> Result<(), FileError> {
        write_atomically(self.file(name), bytes)
    }

    /// Like [`write`](Self::write), for an object as JSON, in front of whose keys it puts a version.
    pub fn write_json(
        &self,
        name: impl AsRef<Path>,
        value: &impl Serialize,
    ) -> Result<(), FileError> {
        stored::write(&self.file(name), &stored::versioned(value))
    }

    /// Reads a JSON file in the folder, if it exists.
    pub fn read_json<T: DeserializeOwned>(
        &self,
        name: impl AsRef<Path>,
    ) -> Result<Option<T>, FileError> {
        stored::read(&self.file(name))
    }

    /// Takes the outcome of rewriting files that the run derives from its games, while it still
    /// plays. A failure, as when a viewer holds a file, must not end the run, so it is only reported.
    pub fn refreshed<T>(&self, outcome: Result<T, impl Display>) {
        let was_stale = self.is_stale.swap(outcome.is_err(), Ordering::Relaxed);
        if let (Err(error), false) = (outcome, was_stale) {
            self.control().warn(format!("{error}; nothing is lost, and it will be written later"));
        }
    }

    /// Writes the files that go beside the report, the report, and last the summary, which thus
    /// marks a whole result.
    pub fn publish(
        &self,
        report: &Page,
        files: &[(String, String)],
        summary: &impl Serialize,
    ) -> Result<(), Error> {
        // Without it the folder could never be resumed, so one that has vanished is put back.
        if !self.file(RUN_FILE).exists() {
            self.write_json(RUN_FILE, &self.stored_run())?;
        }
        files.iter().try_for_each(|(name, contents)| self.write(name, contents))?;
        self.write(REPORT_FILE, report.to_html()?)?;
        stored::write(&self.file(SUMMARY_FILE), summary)?;
        self.mark_summary_current();
        Ok(())
    }

    fn mark_summary_current(&self) {
        // There is seldom such a file, and it is no part of the result.
        let _ = fs::remove_file(self.file(EXTENDED_FILE));
    }
}

fn started(folder: &Path) -> Result<StoredRun, Error> {
    StoredRun::read(folder)?.ok_or_else(|| Error::NotStarted { path: folder.to_owned() })
}

fn settings_as<T: DeserializeOwned>(folder: &Path, settings: Value) -> Result<T, FileError> {
    serde_json::from_value(settings).map_err(stored::damaged(&folder.join(RUN_FILE)))
}

/// Whether nothing is at `path` but, at most, what a run killed at its very start leaves.
fn is_vacant(path: &Path) -> Result<bool, FileError> {
    if !path.is_dir() {
        return Ok(!path.exists());
    }
    let mut entries = fs::read_dir(path).map_err(FileError::io("read", path))?.flatten();
    Ok(entries.all(|entry| entry.file_name() == LOCK_FILE || is_draft(&entry.path())))
}

fn lock(folder: &Path, try_lock: fn(&File) -> Result<(), TryLockError>) -> Result<File, FileError> {
    let path = folder.join(LOCK_FILE);
    let file = File::options().read(true).write(true).create(true).truncate(false).open(&path);
    let file = file.map_err(FileError::io("create", &path))?;
    match try_lock(&file).into() {
        Lock::Taken => Err(FileError::InUse { path: folder.to_owned() }),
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
