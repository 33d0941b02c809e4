//! Why a batch of games could not be played.

use std::path::PathBuf;

use berolina_io::Cancelled;
use berolina_io::Difference;
use berolina_protocol::Failure;

use crate::ThreadError;

/// A failure to play or store games.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error(transparent)]
    Cancelled(#[from] Cancelled),

    #[error(transparent)]
    Threads(#[from] ThreadError),

    #[error(transparent)]
    Records(#[from] berolina_records::Error),

    #[error(transparent)]
    Files(#[from] berolina_io::Error),

    #[error("the weights are for {weights}, not {variant}")]
    ForeignWeights { weights: String, variant: String },

    #[error("{player} {problem}")]
    Player { player: String, problem: String },

    #[error("{player} ({}): {cause}", program.display())]
    Engine { player: String, program: PathBuf, cause: Box<Failure> },

    #[error(
        "the engine forfeited {forfeits} of the last {games} games, so the run has stopped; the \
         last was {last}"
    )]
    RepeatedForfeits { forfeits: usize, games: usize, last: String },

    #[error("{}: this file belongs to another run:{}", path.display(), Difference::list(differences))]
    OtherRun { path: PathBuf, differences: Vec<Difference> },

    #[error("{} already holds {stored} games; `games` may only grow", path.display())]
    FewerGames { path: PathBuf, stored: u64 },

    #[error("{} lacks game {index} but holds later ones, so it cannot be continued", path.display())]
    MissingGame { path: PathBuf, index: u64 },

    #[error("found only {found} distinct playable openings; allow more plies or more imbalance")]
    TooFewOpenings { found: usize },
}
