//! Why a tournament could not be played or rated.

use berolina_io::Cancelled;

/// A failure of the tournament itself. A player's failure in a game is a forfeit, not an error.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    #[error("{0}")]
    Settings(String),
    #[error("no player is named \"{name}\"; the nearest is \"{nearest}\"")]
    UnknownAnchor { name: String, nearest: String },
    #[error("\"{name}\" stands for several players, so name one of them: {players}")]
    AmbiguousAnchor { name: String, players: String },
    #[error("{0}; rate each variant by itself, or give --pool-unlike")]
    UnlikeVariants(String),
    #[error("{0}; every game is safe, and the same command will write the rest")]
    Unpublished(Box<Error>),
    #[error("there is no finished game to rate in {0}")]
    NoGames(String),
    #[error("{} holds a game that is not in the schedule, or holds it twice", .0.display())]
    StrangeGame(std::path::PathBuf),
    #[error(transparent)]
    Files(#[from] berolina_io::Error),
    #[error(transparent)]
    Records(#[from] berolina_records::Error),
    #[error(transparent)]
    Statistics(#[from] berolina_stats::Error),
    #[error(transparent)]
    Report(#[from] berolina_report::PlotError),
    #[error(transparent)]
    Games(berolina_play::Error),
}

impl From<berolina_play::Error> for Error {
    fn from(error: berolina_play::Error) -> Self {
        match error {
            berolina_play::Error::Cancelled(error) => error.into(),
            other => Self::Games(other),
        }
    }
}
