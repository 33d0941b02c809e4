//! Joins the shards of a match, each of which has a header of its own and plays whole openings.

use std::collections::BTreeMap;
use std::io::Write;

use berolina_io::Control;

use super::shard::{OpenShard, mismatch};
use crate::GameRecord;
use crate::binary::writer::{game_bytes, header_bytes};
use crate::binary::{Header, Shard};
use crate::error::{Error, Result};
use crate::totals::advance;

/// The setting in which a match's log has the hash of its folder's settings.
const SETTING: &str = "match";

/// A game's index is this many times the number of its opening, and then the pairing and colour.
const INDICES_AN_OPENING: u64 = 1 << 17;

pub(super) fn is_match(header: &Header) -> bool {
    header.setting(SETTING).is_some()
}

/// What is equal for the games of one match, whichever shard played them.
fn whole_match(game: &GameRecord, header: &Header) -> String {
    game.tag("ShardOf").or(header.setting(SETTING)).unwrap_or_default().to_owned()
}

pub(super) fn merge(
    shards: Vec<OpenShard>,
    mut sink: impl Write,
    control: &Control,
) -> Result<u64> {
    let header = shards[0].1.header().clone().with_shard(Shard::WHOLE);
    // A log is out of order where players were added, so the games are sorted in their packed form.
    let (mut games, mut first) = (BTreeMap::new(), None);
    for (path, reader) in shards {
        let own_header = reader.header().clone();
        for game in reader {
            let game = game?;
            let whole = whole_match(&game, &own_header);
            let (first_path, wanted) = first.get_or_insert_with(|| (path, whole.clone()));
            if whole != *wanted {
                let cause = format!("from another match than {}", first_path.display());
                return Err(mismatch(path, cause));
            }
            let packed = game_bytes(&game, header.variant())?;
            if let Some((original, _)) = games.insert(game.index(), (path, packed)) {
                let (original, round) = (original.display(), game.round());
                return Err(mismatch(
                    path,
                    format!("a duplicate: {original} has round {round} too"),
                ));
            }
            advance(control, "games merged", games.len() as u64)?;
        }
    }
    check_openings(games.keys().copied())?;
    let whole = first.map(|(_, whole)| whole).unwrap_or_default();
    sink.write_all(&header_bytes(&header.with_setting(SETTING, whole))?)?;
    games.values().try_for_each(|(_, packed)| sink.write_all(packed))?;
    Ok(games.len() as u64)
}

/// Every opening up to the last must have as many games as any other.
fn check_openings(indices: impl Iterator<Item = u64>) -> Result<()> {
    let mut counts = BTreeMap::<u64, u64>::new();
    indices.for_each(|index| *counts.entry(index / INDICES_AN_OPENING).or_default() += 1);
    let full = counts.values().max();
    let Some(short) = (0..counts.len() as u64).find(|opening| counts.get(opening) != full) else {
        return Ok(());
    };
    Err(Error::unusable(format_args!(
        "a gap: round {} lacks games, so a shard is missing or has not finished",
        short + 1
    )))
}
