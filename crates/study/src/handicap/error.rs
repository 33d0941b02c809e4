//! Why a handicap could not be sought.

use std::path::PathBuf;

use berolina_io::InvalidSetting;

/// A failure to set up, play or report a search for a handicap.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error(transparent)]
    Setting(#[from] InvalidSetting),

    #[error(transparent)]
    Files(#[from] berolina_io::Error),

    #[error(transparent)]
    Play(#[from] berolina_play::Error),

    #[error(transparent)]
    Plot(#[from] berolina_report::PlotError),

    #[error("{}: line {line}: {cause}", path.display())]
    List { path: PathBuf, line: usize, cause: String },

    #[error("{}: the list has no handicaps; write one on each line, such as `{example}`", path.display())]
    EmptyList { path: PathBuf, example: String },
}
