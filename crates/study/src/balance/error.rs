//! Why a study could not start or go on.

use std::path::PathBuf;

use berolina_io::{Cancelled, InvalidSetting};

/// A failure of a study. The games finished before it stay in the study's folder.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error(transparent)]
    Cancelled(#[from] Cancelled),

    #[error("`{key}` {problem}")]
    Setting { key: String, problem: String },

    #[error("{} holds no study that played its own games", path.display())]
    NoStudy { path: PathBuf },

    #[error("{} does not hold the study's engines yet", path.display())]
    NotReady { path: PathBuf },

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
    pub(crate) fn setting(key: &str, problem: impl Into<String>) -> Self {
        Self::Setting { key: key.to_owned(), problem: problem.into() }
    }
}

impl From<InvalidSetting> for Error {
    fn from(error: InvalidSetting) -> Self {
        Self::setting(error.key(), error.problem())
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
