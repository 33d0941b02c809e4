//! Games in the order they finish.
//!
//! The log takes games in schedule order, so one long game holds up all that finish after it. They
//! wait here too, where a crash cannot cost them.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use berolina_job::RunFolder;
use berolina_records::{GameLog, GameRecord, Header};

use crate::Error;

const SPOOL_FILE: &str = "unsorted.games";

pub(crate) struct Spool {
    path: PathBuf,
    file: Mutex<GameLog>,
    /// The games that an earlier run finished and never logged.
    rescued: HashMap<u64, GameRecord>,
}

impl Spool {
    pub(crate) fn open(
        folder: &RunFolder,
        header: &Header,
        logged: &HashSet<u64>,
    ) -> Result<Spool, Error> {
        let (path, mut rescued) = (folder.file(SPOOL_FILE), HashMap::new());
        let file = GameLog::open(&path, header, |game| {
            if !logged.contains(&game.index()) {
                rescued.insert(game.index(), game);
            }
        })?;
        Ok(Spool { path, file: Mutex::new(file), rescued })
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

    /// Deletes the file, once the log is complete and on the disk.
    pub(crate) fn remove(self) -> Result<(), Error> {
        drop(self.file);
        Ok(fs::remove_file(&self.path).map_err(berolina_job::Error::io("remove", &self.path))?)
    }
}
