//! The parts of a batch that the tasks of a cluster job play, and joining them.

use std::fs;
use std::path::{Path, PathBuf};

use berolina_job::{AtomicFile, Control};
use berolina_records::{GamesReader, Shard, merge};

use crate::Error;

/// Where one shard of the batch at `whole` is kept.
pub(super) fn file(whole: &Path, shard: Shard) -> PathBuf {
    folder(whole).join(format!("{}-of-{}.games", shard.index(), shard.count()))
}

fn folder(whole: &Path) -> PathBuf {
    whole.with_extension("shards")
}

/// The sound games at the start of a file; none if it does not exist.
pub(super) fn stored_games(path: &Path) -> u64 {
    GamesReader::open(path).map_or(0, |games| games.map_while(Result::ok).count() as u64)
}

/// Replaces the batch at `whole` by its merged shards if they hold more, and then removes them.
pub(super) fn absorb(whole: &Path, wanted: u64, control: &Control) -> Result<(), Error> {
    let folder = folder(whole);
    let Ok(entries) = fs::read_dir(&folder) else { return Ok(()) };
    let is_games = |path: &PathBuf| path.extension().is_some_and(|extension| extension == "games");
    let mut shards: Vec<PathBuf> =
        entries.flatten().map(|entry| entry.path()).filter(is_games).collect();
    shards.sort();

    let stored = stored_games(whole);
    if stored < wanted && !shards.is_empty() {
        let mut merged = AtomicFile::create(whole)?;
        if merge(&shards, &mut merged, control).map_err(|error| error.in_file(&folder))? > stored {
            merged.commit()?;
        }
    }
    Ok(fs::remove_dir_all(&folder).map_err(berolina_job::Error::io("remove", &folder))?)
}
