use std::collections::TryReserveError;
use std::path::PathBuf;

use berolina_io::{Cancelled, InvalidSetting};

/// Why weights or a network could not be fitted.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error(transparent)]
    Cancelled(#[from] Cancelled),

    #[error(transparent)]
    Records(#[from] berolina_records::Error),

    #[error(transparent)]
    Setting(#[from] InvalidSetting),

    #[error(transparent)]
    File(#[from] berolina_io::Error),

    #[error("{}: labelled positions do not say which pawns they have; give --variant", path.display())]
    NoVariant { path: PathBuf },

    #[error("{}: it has a game of {found}, but the weights are for {weights}", path.display())]
    OtherVariant { path: PathBuf, found: String, weights: String },

    #[error("the positions have other pawns than the weights, which are for {weights}")]
    OtherPawns { weights: String },

    #[error(
        "{}: with Black to move, {against} of {of} labels favour the side that is behind in \
         material. {cause}",
        path.display()
    )]
    Viewpoint { path: PathBuf, against: u64, of: u64, cause: &'static str },

    #[error("the data was read for another kind of evaluation than this fit makes")]
    OtherEvaluation,

    #[error("the label of {fen} is {result}, but must be from 0 to 1")]
    Label { fen: String, result: f64 },

    #[error("there is no position to fit{}", match left_out {
        0 => ": the data needs a game with a result, or a labelled position".to_owned(),
        _ => format!(": all {left_out} are checks or known endings, which no weight affects"),
    })]
    NoPositions { left_out: u64 },

    #[error("{} is {what}; delete it to start the fit again", path.display())]
    Checkpoint { path: PathBuf, what: &'static str },

    #[error(
        "there is not enough memory for this fit; give it fewer games or --threads, or for a \
         network a smaller --hidden or --batch"
    )]
    Memory,

    #[error("cannot start {threads} threads: {cause}")]
    Threads { threads: usize, cause: String },
}

impl From<TryReserveError> for Error {
    fn from(_: TryReserveError) -> Self {
        Self::Memory
    }
}
