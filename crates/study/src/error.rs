//! Why a question could not be answered.

use std::fmt::Display;
use std::path::PathBuf;

use berolina_io::{Cancelled, InvalidSetting};

/// A failure to set up, play or report a run. The games finished before it stay in the run's folder.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error(transparent)]
    Cancelled(#[from] Cancelled),

    #[error(transparent)]
    Setting(#[from] InvalidSetting),

    #[error("{} holds no study that played its own games", path.display())]
    NoStudy { path: PathBuf },

    #[error("{} does not hold the study's engines yet", path.display())]
    NotReady { path: PathBuf },

    #[error("{} holds no opening tree yet; let `berolina openings` finish", path.display())]
    Unfinished { path: PathBuf },

    #[error("{}: line {line}: {cause}", path.display())]
    List { path: PathBuf, line: usize, cause: String },

    #[error("{}: the list has no handicaps; write one on each line, such as `{example}`", path.display())]
    EmptyList { path: PathBuf, example: String },

    #[error(transparent)]
    Files(#[from] berolina_io::Error),

    #[error(transparent)]
    Records(#[from] berolina_records::Error),

    #[error(transparent)]
    Games(berolina_play::Error),

    #[error(transparent)]
    Training(berolina_train::Error),

    #[error(transparent)]
    Plot(#[from] berolina_report::PlotError),
}

impl Error {
    pub(crate) fn setting(key: &str, problem: impl Display) -> Self {
        InvalidSetting::new(key, problem).into()
    }
}

impl From<berolina_play::Error> for Error {
    fn from(error: berolina_play::Error) -> Self {
        match error {
            berolina_play::Error::Cancelled(cancelled) => Self::Cancelled(cancelled),
            other => Self::Games(other),
        }
    }
}

impl From<berolina_train::Error> for Error {
    fn from(error: berolina_train::Error) -> Self {
        match error {
            berolina_train::Error::Cancelled(cancelled) => Self::Cancelled(cancelled),
            other => Self::Training(other),
        }
    }
}
