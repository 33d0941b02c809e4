//! This workspace's engine as a player.

use std::time::Duration;

use berolina_engine::{Limits, Searcher, Weights};
use berolina_records::Ply;
use berolina_rules::Game;

use crate::{Forfeit, Limit, Player, Reply, Turn};

/// Nothing lies between this player and its clock, but the system may still pause its thread.
const MOVE_OVERHEAD: Duration = Duration::from_millis(5);

/// The built-in engine, running in the calling thread.
pub struct BuiltinPlayer {
    searcher: Searcher,
}

impl BuiltinPlayer {
    /// A player with these weights and a hash table of `hash_mb` megabytes.
    pub fn new(weights: &Weights, hash_mb: usize) -> Self {
        Searcher::new(weights, hash_mb).into()
    }

    /// A player with a table to suit its limit. At few nodes a move, that is one small enough to
    /// stay in the cache and to be cleared in no time.
    pub fn for_limit(weights: &Weights, limit: &Limit) -> Self {
        Self::new(weights, limit.suitable_hash_mb())
    }

    /// The searcher, for settings such as its threads.
    pub fn searcher_mut(&mut self) -> &mut Searcher {
        &mut self.searcher
    }
}

impl From<Searcher> for BuiltinPlayer {
    fn from(searcher: Searcher) -> Self {
        Self { searcher }
    }
}

impl Player for BuiltinPlayer {
    fn begin_game(&mut self, _: &Game, _: &Limit) -> Result<(), Forfeit> {
        self.searcher.clear();
        Ok(())
    }

    fn choose(&mut self, turn: &Turn<'_>) -> Reply {
        let mut limits = Limits::from(*turn.limit);
        limits.clock = turn.clocks[turn.game.position().turn()].map(Into::into);
        limits.move_overhead = MOVE_OVERHEAD;

        let found = self.searcher.search(turn.game, &limits, turn.stop, &mut |_| {});
        let mut ply = Ply::new(found.best_move.expect("a game that is not over has a legal move"));
        ply.depth = Some(u8::try_from(found.depth).unwrap_or(u8::MAX));
        ply.score = Some(found.score);
        Reply::Move { ply, nodes: found.nodes }
    }
}
