//! This workspace's engine as a player.

use std::time::Duration;

use berolina_engine::{Limits, Searcher};
use berolina_records::Ply;
use berolina_rules::Game;

use crate::Limit;
use crate::player::{Forfeit, Player, Reply, Turn};

/// Nothing lies between this player and its clock, but the system may still pause its thread.
const MOVE_OVERHEAD: Duration = Duration::from_millis(5);

/// The built-in engine, running in the calling thread.
pub(crate) struct BuiltinPlayer(pub(crate) Searcher);

impl Player for BuiltinPlayer {
    fn begin_game(&mut self, _: &Game, _: &Limit) -> Result<(), Forfeit> {
        self.0.clear();
        Ok(())
    }

    fn choose(&mut self, turn: &Turn<'_>) -> Reply {
        let mut limits = Limits::from(*turn.limit);
        limits.clock = turn.clocks[turn.game.position().turn()].map(Into::into);
        limits.move_overhead = MOVE_OVERHEAD;

        let found = self.0.search(turn.game, &limits, turn.stop, &mut |_| {});
        let mut ply = Ply::new(found.best_move.expect("a game that is not over has a legal move"));
        ply.depth = Some(u8::try_from(found.depth).unwrap_or(u8::MAX));
        ply.score = Some(found.score);
        Reply::Move { ply, nodes: found.nodes }
    }
}
