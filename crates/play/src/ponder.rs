//! The built-in engine, thinking in its opponent's time.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};

use berolina_engine::Limits;
use berolina_records::GameRecord;
use berolina_rules::Game;

use crate::Limit;
use crate::builtin::BuiltinPlayer;
use crate::player::{Forfeit, Player, Reply, Turn};

/// Searches the opponent's position until its own turn comes. What it leaves in the hash table
/// then speeds up the search for its move.
pub(crate) struct PonderingPlayer {
    player: Arc<Mutex<BuiltinPlayer>>,
    stop: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl PonderingPlayer {
    pub(crate) fn new(player: BuiltinPlayer) -> Self {
        Self { player: Arc::new(Mutex::new(player)), stop: Arc::default(), thread: None }
    }

    /// The player, once it has stopped pondering.
    fn halted(&mut self) -> MutexGuard<'_, BuiltinPlayer> {
        self.stop.store(true, Ordering::Relaxed);
        if let Some(Err(panic)) = self.thread.take().map(JoinHandle::join) {
            std::panic::resume_unwind(panic);
        }
        self.player.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Player for PonderingPlayer {
    fn begin_game(&mut self, opening: &Game, limit: &Limit) -> Result<(), Forfeit> {
        self.halted().begin_game(opening, limit)
    }

    fn choose(&mut self, turn: &Turn<'_>) -> Reply {
        self.halted().choose(turn)
    }

    fn ponder(&mut self, turn: &Turn<'_>) {
        self.stop.store(false, Ordering::Relaxed);
        let (player, stop, game) = (self.player.clone(), self.stop.clone(), turn.game.clone());
        let search = move || {
            let mut player = player.lock().unwrap_or_else(PoisonError::into_inner);
            player.0.search(&game, &Limits::default(), &stop, &mut |_| {});
        };
        // A thread that the system cannot start costs strength, not correctness.
        self.thread = thread::Builder::new().spawn(search).ok();
    }

    fn end_game(&mut self, _: &GameRecord) {
        drop(self.halted());
    }
}

impl Drop for PonderingPlayer {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
    }
}
