use std::path::PathBuf;

use berolina_io::Cancelled;

/// Why weights could not be fitted.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error(transparent)]
    Cancelled(#[from] Cancelled),

    #[error(transparent)]
    Records(#[from] berolina_records::Error),

    #[error("the tuner's `{name}` must be {range}, not {value}")]
    Setting { name: &'static str, range: &'static str, value: String },

    #[error("`{name}` is no term or family of terms; the nearest is `{nearest}`")]
    UnknownTerm { name: String, nearest: &'static str },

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

    #[error("tables have only material, squares and tempo, so `{name}` cannot be fitted in them")]
    NotInTables { name: &'static str },

    #[error("the data was read for tables and the fit is for all terms, or the reverse")]
    OtherEvaluation,

    #[error("the label of {fen} is {result}, but must be from 0 to 1")]
    Label { fen: String, result: f64 },

    #[error("there is no position to fit{}", match left_out {
        0 => ": the data needs a game with a result, or a labelled position".to_owned(),
        _ => format!(": all {left_out} are checks or known endings, which no weight affects"),
    })]
    NoPositions { left_out: u64 },

    /// Never returned: any count can be stored.
    #[error("the data is past the limit of 65,535 different pairs of a weight and its count")]
    TooManyCounts,

    #[error("cannot start {threads} threads: {cause}")]
    Threads { threads: usize, cause: String },
}
