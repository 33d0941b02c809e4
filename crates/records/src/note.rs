//! Warnings about a file that could still be read.

use std::fmt;
use std::path::Path;

use crate::error::{Error, quoted};

/// Something that the user should be told, such as a line skipped or a game met twice.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note(String);

impl Note {
    pub(crate) fn new(path: &Path, text: impl fmt::Display) -> Self {
        Self(format!("{}: {text}", path.display()))
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The notes on one file's lines. Only the first few are kept, so that memory stays flat.
#[derive(Debug, Default)]
pub(crate) struct LineNotes {
    kept: Vec<String>,
    more: u64,
}

impl LineNotes {
    const KEPT: usize = 5;

    pub(crate) fn add(&mut self, line: u64, text: impl fmt::Display) {
        self.keep(|| format!("line {line}: {text}"));
    }

    pub(crate) fn passed_over(&mut self, error: &Error) {
        let place = error.place().map(|place| format!("{place}: ")).unwrap_or_default();
        self.keep(|| format!("{place}skipped: {}", error.kind()));
    }

    fn keep(&mut self, text: impl FnOnce() -> String) {
        if self.kept.len() < Self::KEPT {
            self.kept.push(text());
        } else {
            self.more += 1;
        }
    }

    pub(crate) fn skipped(&mut self, line: u64, text: &str) {
        self.keep(|| format!("line {line}: skipped {}", quoted(text)));
    }

    /// How many notes there have been.
    pub(crate) fn count(&self) -> u64 {
        self.kept.len() as u64 + self.more
    }

    /// Forgets all but the first `count`.
    pub(crate) fn truncate(&mut self, count: u64) {
        self.more = self.more.min(count.saturating_sub(Self::KEPT as u64));
        self.kept.truncate(count.min(Self::KEPT as u64) as usize);
    }

    pub(crate) fn take(&mut self, path: &Path) -> Vec<Note> {
        let Self { kept, more } = std::mem::take(self);
        let rest = (more > 0).then(|| format!("and {more} more notes like these"));
        kept.into_iter().chain(rest).map(|text| Note::new(path, text)).collect()
    }
}
