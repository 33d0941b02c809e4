//! Why a job could not be set up, or its games played.

use std::path::PathBuf;

use berolina_io::Cancelled;
use berolina_protocol::Failure;

use crate::job::Differences;

/// A failure to open a run, or to play or store its games.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error(transparent)]
    Cancelled(#[from] Cancelled),

    #[error("cannot start {threads} threads: {cause}")]
    Threads { threads: usize, cause: String },

    #[error(transparent)]
    Records(#[from] berolina_records::Error),

    #[error(transparent)]
    Files(#[from] berolina_io::Error),

    #[error(transparent)]
    Plot(#[from] berolina_report::PlotError),

    #[error("{} exists and is not the folder of a run; choose a new or empty folder", path.display())]
    NotARun { path: PathBuf },

    #[error("no run has been set up in {}", path.display())]
    NotStarted { path: PathBuf },

    #[error("{} holds a `{found}` run, not a `{wanted}` run; choose another folder", path.display())]
    OtherJob { path: PathBuf, found: String, wanted: String },

    #[error(
        "{} holds a run with different settings; restore them or choose another folder:{differences}",
        path.display()
    )]
    DifferentSettings { path: PathBuf, differences: Differences },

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

    #[error("{}: this file belongs to another run:{differences}", path.display())]
    OtherRun { path: PathBuf, differences: Differences },

    #[error("{} already holds {stored} games; `games` may only grow", path.display())]
    FewerGames { path: PathBuf, stored: u64 },

    #[error("{} lacks game {index} but holds later ones, so it cannot be continued", path.display())]
    MissingGame { path: PathBuf, index: u64 },

    #[error("found only {found} distinct playable openings; allow more plies or more imbalance")]
    TooFewOpenings { found: usize },
}
