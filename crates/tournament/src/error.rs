//! Why a tournament could not be played or rated.

use berolina_job::Cancelled;
use berolina_protocol::Failure;
use berolina_selfplay::ThreadError;

/// A failure of the tournament itself. A player's failure in a game is a forfeit, not an error.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    #[error("{0}")]
    Settings(String),
    #[error("{player} ({}): {cause}", program.display())]
    Engine { player: String, program: std::path::PathBuf, cause: Failure },
    #[error("no player is named \"{name}\"; the nearest is \"{nearest}\"")]
    UnknownAnchor { name: String, nearest: String },
    #[error("there is no finished game to rate in {0}")]
    NoGames(String),
    #[error("{} holds a game that is not in the schedule, or holds it twice", .0.display())]
    StrangeGame(std::path::PathBuf),
    #[error(transparent)]
    Files(#[from] berolina_job::Error),
    #[error(transparent)]
    Records(#[from] berolina_records::Error),
    #[error(transparent)]
    Statistics(#[from] berolina_stats::Error),
    #[error(transparent)]
    Report(#[from] berolina_plot::PlotError),
    #[error(transparent)]
    Threads(#[from] ThreadError),
    #[error(transparent)]
    Games(berolina_selfplay::Error),
}

impl From<berolina_selfplay::Error> for Error {
    fn from(error: berolina_selfplay::Error) -> Self {
        use berolina_selfplay::Error as Games;
        match error {
            Games::Cancelled(error) => error.into(),
            Games::Threads(error) => error.into(),
            Games::Records(error) => error.into(),
            Games::Files(error) => error.into(),
            Games::Engine { player, program, cause } => {
                Self::Engine { player, program, cause: *cause }
            }
            other => Self::Games(other),
        }
    }
}
