use std::path::PathBuf;

use berolina_io::{Cancelled, InvalidSetting};

/// Why a network could not be fitted.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error(transparent)]
    Cancelled(#[from] Cancelled),

    #[error(transparent)]
    Setting(#[from] InvalidSetting),

    #[error(transparent)]
    Data(#[from] crate::linear::Error),

    #[error(transparent)]
    File(#[from] berolina_io::Error),

    #[error("the data was read for a network with other pawns or another linear base")]
    OtherData,

    #[error("{} is {what}; delete it to start the fit again", path.display())]
    Checkpoint { path: PathBuf, what: &'static str },
}
