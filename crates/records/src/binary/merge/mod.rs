//! Joins the shards of a run.

mod matches;
mod shard;

use std::io::Write;
use std::path::Path;

use berolina_io::Control;

use self::shard::{OpenShard, mismatch};
use super::{GamesReader, GamesWriter, Header, Shard};
use crate::error::{Error, Result};
use crate::files::all_game_files;
use crate::totals::advance;

/// Writes the games that one unsharded run would have written, and returns their number.
///
/// The shards, or their folders, may come in any order. A shard that is missing, repeated, behind the others or
/// from another run is refused. After any error, `sink` holds only a part and should be dropped.
pub fn merge(inputs: &[impl AsRef<Path>], sink: impl Write, control: &Control) -> Result<u64> {
    let paths = all_game_files(inputs)?;
    let opened = paths.iter().map(|path| Ok((path.as_path(), GamesReader::open(path)?)));
    let shards: Vec<OpenShard> = opened.collect::<Result<_>>()?;
    if !shards.is_empty() && shards.iter().all(|(_, it)| matches::is_match(it.header())) {
        return matches::merge(shards, sink, control);
    }
    let (header, mut shards) = in_order(shards)?;
    let mut writer = GamesWriter::new(sink, &header)?;
    let mut index = 0;
    loop {
        let turn = (index % shards.len() as u64) as usize;
        let (path, reader) = &mut shards[turn];
        let path = *path;
        let Some(game) = reader.next().transpose()? else {
            check_all_ended(&mut shards, path, index)?;
            return Ok(index);
        };
        if game.index() != index {
            let fault = if game.index() > index { "a gap" } else { "a duplicate" };
            let cause = format!(
                "{fault}: the game with index {} stands where index {index} should",
                game.index()
            );
            return Err(mismatch(path, cause));
        }
        writer.write(&game)?;
        index += 1;
        advance(control, "games merged", index)?;
    }
}

fn in_order(mut shards: Vec<OpenShard>) -> Result<(Header, Vec<OpenShard>)> {
    let (first_path, first) =
        shards.first().ok_or_else(|| Error::invalid("there are no files to merge"))?;
    let (first_path, first) = (first_path.display(), first.header().clone());
    let count = first.shard().count();
    for (path, reader) in &shards {
        let shard = reader.header().shard();
        if let Some(differences) = reader.header().differences(&first.clone().with_shard(shard)) {
            return Err(mismatch(
                path,
                format!("from another run than {first_path}: {differences}"),
            ));
        }
        if shard.count() != count {
            return Err(mismatch(
                path,
                format!("this is shard {shard}, but {first_path} is one of {count}"),
            ));
        }
    }
    let shard_of = |(_, reader): &OpenShard| reader.header().shard();
    shards.sort_by_key(|open| shard_of(open).index());
    if let Some([(original, _), copy]) =
        shards.windows(2).find(|pair| shard_of(&pair[0]) == shard_of(&pair[1]))
    {
        let cause = format!("a duplicate: {} is shard {} too", original.display(), shard_of(copy));
        return Err(mismatch(copy.0, cause));
    }
    let is_missing = |&index: &u32| {
        shards.get(index as usize).is_none_or(|open| shard_of(open).index() != index)
    };
    if let Some(index) = (0..count).find(is_missing) {
        let cause = format!(
            "a gap: shard {index}/{count} is missing, and {} of {count} were given",
            shards.len()
        );
        return Err(Error::unusable(cause));
    }
    Ok((first.with_shard(Shard::WHOLE), shards))
}

/// The shard at `ended` has no game `index`, so no other may have a later one.
fn check_all_ended(shards: &mut [OpenShard], ended: &Path, index: u64) -> Result<()> {
    for (path, reader) in shards {
        if let Some(game) = reader.next().transpose()? {
            let cause = format!(
                "a gap: it lacks the game with index {index}, though {} has index {}; finish this shard first",
                path.display(),
                game.index(),
            );
            return Err(mismatch(ended, cause));
        }
    }
    Ok(())
}
