//! What a running job is doing, kept in its folder for other processes to read.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, SystemTime};

use berolina_io::{Control, Event, draft_in};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::stored::versioned;

/// The [`LiveState`] of a run, in its folder for as long as it runs.
pub const LIVE_FILE: &str = "live.json";

const PROGRESS_INTERVAL: Duration = Duration::from_secs(1);
/// Often enough for boards to seem to move.
const DETAILS_INTERVAL: Duration = Duration::from_millis(250);

/// What the live file holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LiveState {
    /// When it was written, in milliseconds since 1970.
    pub written_ms: u64,
    /// The latest [`Event::Progress`].
    pub progress: Option<LiveProgress>,
    /// What is particular to the job, such as a match's boards.
    #[serde(default)]
    pub details: Map<String, Value>,
}

/// How far a stage has come.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LiveProgress {
    /// What is being done.
    pub stage: String,
    /// The steps done so far.
    pub done: u64,
    /// The steps in the stage, or 0 if that is not known.
    pub total: u64,
}

impl LiveState {
    /// How long ago it was written. A killed job leaves its file, which then only grows older.
    pub fn age(&self) -> Duration {
        Duration::from_millis(now_ms().saturating_sub(self.written_ms))
    }
}

/// Rewrites a folder's live file until it is dropped, and then removes it.
///
/// A thread of its own does the writing, so the job never waits for the disk. The file is no part
/// of the result, so a failure to write it is ignored.
#[derive(Debug)]
pub(super) struct Live {
    control: Control,
    path: PathBuf,
    /// The thread ends when the sender is dropped.
    writer: Option<(Sender<()>, JoinHandle<()>)>,
}

/// Gives what is particular to the job.
pub(super) type Details = Box<dyn Fn() -> Map<String, Value> + Send>;

impl Live {
    /// Shows the progress that the job reports to [`control`](Self::control).
    pub(super) fn start(folder: &Path, control: &Control, details: Option<Details>) -> Self {
        let interval = if details.is_some() { DETAILS_INTERVAL } else { PROGRESS_INTERVAL };
        let latest = Arc::new(Mutex::new(None));
        let (control, path) =
            (noting_progress(control, Arc::clone(&latest)), folder.join(LIVE_FILE));
        let (running, ended) = mpsc::channel();
        let folder = folder.to_owned();
        let thread = thread::Builder::new().spawn(move || {
            while ended.recv_timeout(interval) == Err(RecvTimeoutError::Timeout) {
                let progress = latest.lock().unwrap_or_else(PoisonError::into_inner).clone();
                let details = details.as_ref().map(|ask| ask()).unwrap_or_default();
                let state = LiveState { written_ms: now_ms(), progress, details };
                let _ = replace(&folder, &state);
            }
        });
        Self { control, path, writer: thread.ok().map(|thread| (running, thread)) }
    }

    /// The control for the job to use. It passes every event on.
    pub(super) fn control(&self) -> &Control {
        &self.control
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        if let Some((running, thread)) = self.writer.take() {
            drop(running);
            let _ = thread.join();
        }
        let _ = std::fs::remove_file(&self.path);
    }
}

fn noting_progress(control: &Control, latest: Arc<Mutex<Option<LiveProgress>>>) -> Control {
    let outer = control.clone();
    control.with_listener(move |event| {
        if let Event::Progress { stage, done, total } = event {
            let mut latest = latest.lock().unwrap_or_else(PoisonError::into_inner);
            let progress = latest.get_or_insert_default();
            stage.clone_into(&mut progress.stage);
            (progress.done, progress.total) = (done, total);
        }
        outer.report(event);
    })
}

/// Unlike a result, this file need not survive a crash, so it is not forced onto the disk.
fn replace(folder: &Path, state: &LiveState) -> io::Result<()> {
    let mut draft = draft_in(folder)?;
    draft.write_all(&serde_json::to_vec(&versioned(state))?)?;
    Ok(draft.into_temp_path().persist(folder.join(LIVE_FILE))?)
}

fn now_ms() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_millis() as u64)
}
