//! All that a command prints: results on standard output, everything else on standard error.
//!
//! Commands never use `println!`, which panics on a closed pipe and knows nothing of `--json`.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result};
use berolina_io::{Control, Event};
use serde::Serialize;

use crate::named_files::NamedFiles;
use crate::progress::Progress;
use crate::signals;

pub(crate) struct Console {
    json: bool,
    progress: Arc<Progress>,
    control: OnceLock<Control>,
    /// What the command reads and writes.
    pub(crate) files: NamedFiles,
}

impl Console {
    pub(crate) fn new(json: bool) -> Self {
        let progress = Arc::new(Progress::new());
        Self { json, progress, control: OnceLock::new(), files: NamedFiles::default() }
    }

    /// The control to hand to a long job. From the first call on, Ctrl-C and SIGTERM set its
    /// cancel flag; before it, or at a second signal, they end the program at once.
    pub(crate) fn control(&self) -> &Control {
        self.control.get_or_init(|| {
            let progress = Arc::clone(&self.progress);
            let control = Control::new(move |event| progress.show(event));
            if let Err(error) = signals::cancel_on_signals(&control) {
                self.warn(format_args!("cannot catch Ctrl-C: {error}"));
            }
            control
        })
    }

    pub(crate) fn is_json(&self) -> bool {
        self.json
    }

    pub(crate) fn is_interrupted(&self) -> bool {
        self.control.get().is_some_and(Control::is_cancelled)
    }

    /// Prints the command's result: `json` with `--json`, and otherwise `text`.
    pub(crate) fn result(&self, json: &impl Serialize, text: impl Display) -> Result<()> {
        if self.json { self.print(serde_json::to_string(json)?) } else { self.print(text) }
    }

    /// Prints a remark on standard error.
    pub(crate) fn note(&self, text: impl Display) {
        self.progress.show(Event::Note(&text.to_string()));
    }

    /// Prints a warning on standard error.
    pub(crate) fn warn(&self, text: impl Display) {
        self.progress.show(Event::Warning(&text.to_string()));
    }

    /// Says that a setting that was given does nothing, and why.
    pub(crate) fn no_effect(&self, setting: impl Display, reason: impl Display) {
        self.warn(format_args!("{setting} has no effect {reason}"));
    }

    /// Takes the progress bar off the screen.
    pub(crate) fn end_progress(&self) {
        self.progress.clear();
    }

    fn print(&self, text: impl Display) -> Result<()> {
        self.end_progress();
        writeln!(io::stdout(), "{}", text.to_string().trim_end_matches('\n'))
            .context("cannot write to standard output")
    }
}
