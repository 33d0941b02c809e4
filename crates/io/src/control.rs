//! The line between a job and whoever started it.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use berolina_rules::GameResult;

/// Something a running job has to say. `Status`, `Note` and `Warning` are sentences for people; the
/// other events are data, from which a program can follow a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A stage has advanced. Its first event says how much of it was done before this run.
    Progress {
        /// What is being done. A new name starts a new stage.
        stage: &'a str,
        /// The steps done so far.
        done: u64,
        /// The steps in the stage, or 0 if that is not known.
        total: u64,
    },
    /// A game has been played and stored.
    Game {
        /// Its index in its file.
        index: u64,
        /// White's name and Black's, which are empty in self-play.
        players: [&'a str; 2],
        /// Its result, unless it counts in no statistic.
        result: Option<GameResult>,
        /// Why it ended, such as `checkmate`.
        ending: &'a str,
        /// Whether a player's fault ended it.
        forfeit: bool,
    },
    /// A pair of games between two players is whole.
    Pairs {
        /// The players' names.
        players: [&'a str; 2],
        /// Their pairs so far, from two losses to two wins for the first.
        counts: [u64; 5],
    },
    /// A generation of training has ended.
    Generation {
        /// Its number, from 1.
        number: u32,
        /// Whether its candidate passed the test.
        kept: bool,
    },
    /// The state of play, such as standings, which replaces the last status. May span lines.
    Status(&'a str),
    /// A fact worth keeping on the screen.
    Note(&'a str),
    /// Something that may make the result misleading.
    Warning(&'a str),
}

/// The error of a job that was asked to stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("interrupted")]
pub struct Cancelled;

/// A job's progress callback and cancel flag. Clones share both. The default reports to nobody.
#[derive(Clone)]
pub struct Control {
    cancelled: Arc<AtomicBool>,
    listener: Arc<dyn Fn(Event<'_>) + Send + Sync>,
}

impl Control {
    /// A control that hands every event to `listener`, which may be called from any thread.
    pub fn new(listener: impl Fn(Event<'_>) + Send + Sync + 'static) -> Self {
        Self { cancelled: Arc::default(), listener: Arc::new(listener) }
    }

    /// A control for one part of a job: the same cancel flag, and `label` before each stage name.
    pub fn part(&self, label: &str) -> Self {
        let (outer, label) = (self.clone(), label.to_owned());
        self.with_listener(move |event| match event {
            Event::Progress { stage, done, total } => {
                outer.progress(&format!("{label}: {stage}"), done, total);
            }
            other => outer.report(other),
        })
    }

    /// A control with the same cancel flag and another listener.
    pub fn with_listener(&self, listener: impl Fn(Event<'_>) + Send + Sync + 'static) -> Self {
        Self { cancelled: Arc::clone(&self.cancelled), listener: Arc::new(listener) }
    }

    /// Asks the job to stop soon.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::SeqCst);
    }

    /// Whether the job has been asked to stop.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::SeqCst)
    }

    /// Fails if the job has been asked to stop.
    pub fn check(&self) -> Result<(), Cancelled> {
        if self.is_cancelled() { Err(Cancelled) } else { Ok(()) }
    }

    /// The flag itself, for a search to watch.
    pub fn cancel_flag(&self) -> &AtomicBool {
        &self.cancelled
    }

    /// The flag, for a signal handler to keep.
    pub fn shared_cancel_flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.cancelled)
    }

    /// Hands an event to the listener.
    pub fn report(&self, event: Event<'_>) {
        (self.listener)(event);
    }

    /// Reports an [`Event::Progress`]. Call it at every step: listeners do their own throttling.
    pub fn progress(&self, stage: &str, done: u64, total: u64) {
        self.report(Event::Progress { stage, done, total });
    }

    /// Reports an [`Event::Status`].
    pub fn status(&self, text: impl AsRef<str>) {
        self.report(Event::Status(text.as_ref()));
    }

    /// Reports an [`Event::Note`].
    pub fn note(&self, text: impl AsRef<str>) {
        self.report(Event::Note(text.as_ref()));
    }

    /// Reports an [`Event::Warning`].
    pub fn warn(&self, text: impl AsRef<str>) {
        self.report(Event::Warning(text.as_ref()));
    }
}

impl Default for Control {
    fn default() -> Self {
        Self::new(|_| {})
    }
}

impl fmt::Debug for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Control").field("cancelled", &self.is_cancelled()).finish_non_exhaustive()
    }
}
