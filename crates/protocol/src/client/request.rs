//! What is asked of an engine at each move, and what comes back.

use std::time::Duration;

use berolina_engine::Clock;
use berolina_rules::{GameResult, Move, Score};

use crate::OptionError;

/// The limits of one search. It ends at whichever comes first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Request {
    /// The most nodes.
    pub nodes: Option<u64>,
    /// The greatest depth, in plies.
    pub depth: Option<u32>,
    /// The time for this move.
    pub move_time: Option<Duration>,
    /// The engine's clock.
    pub clock: Option<Clock>,
    /// The opponent's clock.
    pub opponent_clock: Option<Clock>,
    /// How long to wait for the move before it is [`Failure::Late`]. The engine is not told.
    pub allowed: Option<Duration>,
}

/// An engine's legal move, and what it reported while searching.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BestMove {
    /// The move.
    pub best: Move,
    /// The last exact score of its best line, from the engine's side.
    pub score: Option<Score>,
    /// The depth of that score.
    pub depth: Option<u32>,
    /// The nodes searched.
    pub nodes: u64,
    /// From sending the request to the arrival of the move.
    pub elapsed: Duration,
}

/// Why an engine did not start, get ready or move. Do not use the engine again: drop it, which
/// ends its process, so that nothing it says late can enter another game.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Failure {
    /// The program could not be run.
    #[error("cannot be started: {0}")]
    Spawn(std::io::Error),
    /// A configured option is missing, or cannot take its value.
    #[error(transparent)]
    Option(#[from] OptionError),
    /// The engine lacks the variant, or cannot take the opening or the limits.
    #[error("{0}")]
    Unsupported(String),
    /// The process ended, with this status.
    #[error("exited ({0})")]
    Exited(String),
    /// An answer did not come within the start-up or silence limit.
    #[error("did not send {awaited} within {} s", limit.as_secs_f64())]
    Silent {
        /// What it should have sent.
        awaited: &'static str,
        /// How long it had.
        limit: Duration,
    },
    /// No move came in the time allowed.
    #[error("did not move in the {:.3} s allowed", .0.as_secs_f64())]
    Late(Duration),
    /// It played this, which is not a legal move.
    #[error("played {0}")]
    IllegalMove(String),
    /// It answered a legal move with this complaint.
    #[error("refused a legal move: {0}")]
    RefusedMove(String),
    /// It declared the game over.
    #[error("claimed {0}")]
    Claimed(GameResult),
    /// It gave up.
    #[error("resigned")]
    Resigned,
    /// The cancel flag was raised.
    #[error("interrupted")]
    Cancelled,
}
