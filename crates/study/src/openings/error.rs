//! Why an opening tree could not be grown or read.

use std::path::PathBuf;

use berolina_io::{Cancelled, InvalidSetting};

/// A failure to set up, play, report or read an opening tree.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error(transparent)]
    Cancelled(#[from] Cancelled),

    #[error(transparent)]
    Setting(#[from] InvalidSetting),

    #[error(transparent)]
    Files(#[from] berolina_io::Error),

    #[error(transparent)]
    Play(#[from] berolina_play::Error),

    #[error(transparent)]
    Plot(#[from] berolina_report::PlotError),

    #[error("{} holds no opening tree yet; let `berolina openings` finish", path.display())]
    Unfinished { path: PathBuf },
}
