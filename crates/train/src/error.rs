//! Why a run could not start or go on.

use berolina_job::{Cancelled, InvalidSetting};
use berolina_selfplay::ThreadError;

/// A failure of training or of SPSA. Whatever was finished before it stays in the run's folder.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error(transparent)]
    Cancelled(#[from] Cancelled),

    #[error(transparent)]
    Setting(#[from] InvalidSetting),

    #[error(transparent)]
    Files(#[from] berolina_job::Error),

    #[error(transparent)]
    Records(#[from] berolina_records::Error),

    #[error(transparent)]
    Games(berolina_selfplay::Error),

    #[error(transparent)]
    Tune(berolina_tune::Error),

    #[error(transparent)]
    Network(berolina_network::Error),

    #[error(transparent)]
    Model(#[from] berolina_engine::ModelError),

    #[error(transparent)]
    Plot(#[from] berolina_plot::PlotError),
}

impl From<berolina_selfplay::Error> for Error {
    fn from(error: berolina_selfplay::Error) -> Self {
        match error {
            berolina_selfplay::Error::Cancelled(_) => Cancelled.into(),
            other => Self::Games(other),
        }
    }
}

impl From<berolina_tune::Error> for Error {
    fn from(error: berolina_tune::Error) -> Self {
        match error {
            berolina_tune::Error::Cancelled { .. } => Cancelled.into(),
            other => Self::Tune(other),
        }
    }
}

impl From<berolina_network::Error> for Error {
    fn from(error: berolina_network::Error) -> Self {
        match error {
            berolina_network::Error::Cancelled(_) => Cancelled.into(),
            other => Self::Network(other),
        }
    }
}

impl From<ThreadError> for Error {
    fn from(error: ThreadError) -> Self {
        Self::Games(error.into())
    }
}
