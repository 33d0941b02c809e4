//! The parts of a file of games that the tasks of a cluster job play, and joining them.

use std::fs;
use std::path::PathBuf;

use berolina_io::{AtomicFile, Control, remove_if_present};
use berolina_records::{GamesReader, Shard, merge};

use crate::Error;

/// Where the shards of one file lie: `FOLDER/PREFIXI-of-N.games`.
pub struct ShardFiles {
    /// The file that they make together.
    pub whole: PathBuf,
    /// Their folder.
    pub folder: PathBuf,
    /// The start of their names.
    pub prefix: &'static str,
}

impl ShardFiles {
    /// The file that a process playing this shard writes.
    pub fn file(&self, shard: Shard) -> PathBuf {
        let (prefix, index, count) = (self.prefix, shard.index(), shard.count());
        match shard {
            Shard::WHOLE => self.whole.clone(),
            _ => self.folder.join(format!("{prefix}{index}-of-{count}.games")),
        }
    }

    /// The sound games at the start of the whole file; none if it does not exist.
    pub fn merged_games(&self) -> u64 {
        GamesReader::open(&self.whole).map_or(0, |games| games.map_while(Result::ok).count() as u64)
    }

    /// Replaces the whole file by its merged shards if they hold more, and then removes them.
    pub fn absorb(&self, wanted: u64, control: &Control) -> Result<(), Error> {
        let is_shard = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            name.starts_with(self.prefix) && name.contains("-of-") && name.ends_with(".games")
        };
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut shards: Vec<_> = entries.map(|entry| entry.path()).filter(is_shard).collect();
        if shards.is_empty() {
            return Ok(());
        }
        shards.sort();
        let stored = self.merged_games();
        if stored < wanted {
            let mut merged = AtomicFile::create(&self.whole)?;
            let games = merge(&shards, &mut merged, control);
            if games.map_err(|error| error.in_file(&self.folder))? > stored {
                merged.commit()?;
            }
        }
        shards.iter().try_for_each(remove_if_present)?;
        // It stays if it holds anything else.
        let _ = fs::remove_dir(&self.folder);
        Ok(())
    }
}
