//! What the referee asks of a player, and what a player may answer.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use berolina_records::{Fault, GameRecord, Ply};
use berolina_rules::{ByColor, Game, GameResult};

use crate::Limit;
use crate::clock::Clock;

/// Anything that can play a game: the built-in engine, an outside program, or a script in a test.
pub(crate) trait Player {
    /// Gets ready to play on from `opening`. No clock is running.
    ///
    /// A player that forgets all earlier games here plays the same games on any number of threads.
    fn begin_game(&mut self, opening: &Game, limit: &Limit) -> Result<(), Forfeit>;

    /// Answers a position in which the game is not over.
    fn choose(&mut self, turn: &Turn<'_>) -> Reply;

    /// May start thinking in the opponent's time. It is called after each of the player's own moves
    /// that leaves the game open, with the opponent to move, and must return at once.
    fn ponder(&mut self, _turn: &Turn<'_>) {}

    /// Hears how the game ended. It is not called for a game that was stopped.
    fn end_game(&mut self, _record: &GameRecord) {}
}

/// All that a player is told before a move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Turn<'a> {
    /// The game so far, opening included.
    pub(crate) game: &'a Game,
    /// This player's limits.
    pub(crate) limit: &'a Limit,
    /// The clock of each side that has one.
    pub(crate) clocks: ByColor<Option<Clock>>,
    /// The time, margin included, after which any reply loses: no use waiting longer.
    pub(crate) allowed: Option<Duration>,
    /// Once this is set the game is dropped, so reply at once with anything.
    pub(crate) stop: &'a AtomicBool,
}

/// A player's answer.
#[derive(Clone, Debug)]
pub(crate) enum Reply {
    /// A move.
    Move {
        /// The move and what is known of it. If it has a time, that is what the clock is charged.
        ply: Ply,
        /// The nodes searched, or 0 if unknown.
        nodes: u64,
    },
    /// The player gives up.
    Resign,
    /// The player says that the game is over. It is not, so only a claim of its own loss is true.
    Claim(GameResult),
    /// The player failed.
    Forfeit(Forfeit),
}

/// A fault that costs a player the game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Forfeit {
    pub(crate) fault: Fault,
    pub(crate) detail: String,
}

impl Forfeit {
    /// A fault, with the particulars for the record: the illegal move, say, or the exit status.
    pub(crate) fn new(fault: Fault, detail: impl Into<String>) -> Self {
        Self { fault, detail: detail.into() }
    }
}
