//! Games in the order they finish.
//!
//! A log takes games in index order, so one long game holds up all that finish after it. They wait
//! here too, where a crash cannot cost them.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use berolina_records::{GameLog, GameRecord, Header};

use crate::Error;

pub(crate) struct Spool {
    file: Mutex<GameLog>,
    /// The games that an earlier run finished and never logged.
    rescued: HashMap<u64, GameRecord>,
}

impl Spool {
    pub(crate) fn open(
        path: &Path,
        header: &Header,
        is_logged: impl Fn(u64) -> bool,
    ) -> Result<Spool, Error> {
        let mut rescued = HashMap::new();
        let file = GameLog::open(path, header, |game| {
            if !is_logged(game.index()) {
                rescued.insert(game.index(), game);
            }
        })?;
        Ok(Spool { file: Mutex::new(file), rescued })
    }

    /// The game with this index, which is played and kept unless an earlier run finished it.
    pub(crate) fn get_or_play(
        &self,
        index: u64,
        play: impl FnOnce() -> Result<GameRecord, Error>,
    ) -> Result<GameRecord, Error> {
        if let Some(game) = self.rescued.get(&index) {
            return Ok(game.clone());
        }
        let game = play()?;
        self.file.lock().unwrap_or_else(PoisonError::into_inner).append(&game)?;
        Ok(game)
    }
}
