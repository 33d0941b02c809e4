//! Whether the games are all that their matches were to play.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use berolina_records::GameSummary;

use super::folder::MatchFolder;
use super::pairs::round_of;
use crate::tags::SHARD_TAG;
use crate::text::listed;

#[derive(Default)]
pub(super) struct Parts {
    unfinished: BTreeSet<PathBuf>,
    /// By the tag that the shards of a match share.
    sharded: BTreeMap<String, Sharded>,
}

#[derive(Default)]
struct Sharded {
    first_file: PathBuf,
    /// Those that were met, from 0.
    rounds: BTreeSet<u64>,
    /// The most rounds and the most shards that any of its folders names.
    planned: u64,
    shards: u64,
    ended_early: bool,
}

impl Parts {
    pub(super) fn add(&mut self, game: &GameSummary, file: &Path, folder: Option<&MatchFolder>) {
        self.unfinished.extend(folder.filter(|it| !it.is_finished).map(|it| it.path.clone()));
        let Some(tag) = game.tag(SHARD_TAG) else { return };
        let new = || Sharded { first_file: file.to_owned(), ..Sharded::default() };
        let whole = self.sharded.entry(tag.to_owned()).or_insert_with(new);
        whole.rounds.extend(round_of(game).and_then(|round| round.checked_sub(1)));
        if let Some(folder) = folder {
            whole.planned = whole.planned.max(folder.rounds);
            whole.shards = whole.shards.max(folder.shard.count().into());
            whole.ended_early |= folder.ended_early;
        }
    }

    /// A sentence on what is missing, if anything is.
    pub(super) fn gaps(&self) -> Option<String> {
        let unfinished =
            self.unfinished.iter().map(|it| format!("the match in {} is unfinished", it.display()));
        let gaps: Vec<_> =
            self.sharded.values().filter_map(Sharded::gap).chain(unfinished).collect();
        (!gaps.is_empty()).then(|| format!("These results are partial: {}.", listed(gaps.iter())))
    }
}

impl Sharded {
    fn gap(&self) -> Option<String> {
        let reached = self.rounds.last()? + 1;
        let rounds = if self.ended_early { reached } else { reached.max(self.planned) };
        let (file, met) = (self.first_file.display(), self.rounds.len() as u64);
        let present: BTreeSet<_> = self.rounds.iter().map(|it| it % self.shards.max(1)).collect();
        let absent = self.shards.min(rounds).saturating_sub(present.len() as u64);
        if absent > 0 {
            let numbers = (0..self.shards).filter(|shard| !present.contains(shard));
            let numbers: Vec<_> = numbers.take(absent.min(1 << 16) as usize).collect();
            return Some(format!(
                "the match of {file} is missing {absent} of its {} shards ({})",
                self.shards,
                listed(numbers.iter())
            ));
        }
        // Shards that run out of openings do not all do so in the same round.
        let at_least = if self.planned == 0 { "at least " } else { "" };
        (met < rounds && !self.ended_early).then(|| {
            format!("the shards of the match of {file} hold only {met} of its {at_least}{rounds} rounds, and the rest are missing")
        })
    }
}
