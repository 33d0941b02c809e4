//! Why a run could not start or go on.

use berolina_io::{Cancelled, InvalidSetting};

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
    Files(#[from] berolina_io::Error),

    #[error(transparent)]
    Records(#[from] berolina_records::Error),

    #[error(transparent)]
    Games(berolina_play::Error),

    #[error(transparent)]
    Fit(berolina_fit::Error),

    #[error(transparent)]
    Model(#[from] berolina_engine::ModelError),

    #[error(transparent)]
    Plot(#[from] berolina_report::PlotError),
}

impl From<berolina_play::Error> for Error {
    fn from(error: berolina_play::Error) -> Self {
        match error {
            berolina_play::Error::Cancelled(_) => Cancelled.into(),
            other => Self::Games(other),
        }
    }
}

impl From<berolina_fit::Error> for Error {
    fn from(error: berolina_fit::Error) -> Self {
        match error {
            berolina_fit::Error::Cancelled { .. } => Cancelled.into(),
            other => Self::Fit(other),
        }
    }
}
