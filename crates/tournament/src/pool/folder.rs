//! What a match's folder says of the games in it.

use std::fs;
use std::path::{Path, PathBuf};

use berolina_play::job::{SUMMARY_FILE, StoredRun};
use berolina_records::{GameSummary, Shard};
use berolina_rules::Color;
use berolina_stats::Verdict;
use serde::Deserialize;

use crate::files::{LOG_FILE, PGN_FILE};
use crate::schedule::{Fixture, Schedule};
use crate::{Error, Format, tags};

pub(super) struct MatchFolder {
    pub(super) path: PathBuf,
    pub(super) shard: Shard,
    /// The rounds of the whole match.
    pub(super) rounds: u64,
    pub(super) is_finished: bool,
    /// Whether it rightly ended short of its schedule.
    pub(super) ended_early: bool,
    /// By each player's number. The log has the names of the day, and these are the latest.
    names: Vec<String>,
    ids: Vec<String>,
}

/// The keys of a summary that matter here.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Progress {
    finished: bool,
    games: u64,
    verdict: Option<Verdict>,
    stopped: Option<String>,
    pairings: Vec<Names>,
}

#[derive(Deserialize)]
struct Names {
    first: String,
    second: String,
}

impl MatchFolder {
    /// The match whose log or PGN this is, if the file still lies in its folder.
    pub(super) fn holding(file: &Path) -> Result<Option<Self>, Error> {
        let path = file.parent().filter(|it| *it != Path::new("")).unwrap_or(Path::new("."));
        if ![LOG_FILE, PGN_FILE].iter().any(|name| file.ends_with(name)) {
            return Ok(None);
        }
        let Some(StoredRun { settings, .. }) =
            StoredRun::read(path)?.filter(|it| it.job == "match")
        else {
            return Ok(None);
        };
        let ids = tags::player_ids(&settings);
        let shard = settings["shard"].as_str().and_then(|it| it.parse().ok()).unwrap_or_default();
        let format = Format::deserialize(&settings["format"]).unwrap_or_default();
        let games = settings["games"].as_u64().unwrap_or_default();
        let schedule = Schedule::new(format, ids.len(), games).part(shard);

        // A run that was killed early has no summary, and one that was being extended has an old one.
        let summary = fs::read(path.join(SUMMARY_FILE)).unwrap_or_default();
        let Progress { finished, games, verdict, stopped, pairings } =
            serde_json::from_slice(&summary).unwrap_or_default();
        let ended_early = stopped.is_some() || verdict.is_some_and(|it| it != Verdict::Open);
        // The first player's pairings come first, in the order of its opponents.
        let first = pairings.first().map(|names| names.first.clone());
        let others = pairings.iter().take_while(|names| Some(&names.first) == first.as_ref());
        let others: Vec<_> = others.map(|names| names.second.clone()).collect();
        Ok(Some(Self {
            path: path.to_owned(),
            shard,
            rounds: schedule.rounds(),
            is_finished: finished && (ended_early || games >= schedule.games()),
            ended_early,
            names: first.into_iter().chain(others).collect(),
            ids,
        }))
    }

    /// The name and the id of a game's player, as far as the folder knows them.
    pub(super) fn player(&self, game: &GameSummary, color: Color) -> (Option<&str>, Option<&str>) {
        let by_name = || self.names.iter().position(|name| name == game.player(color));
        let number = game.index.map(|index| Fixture::at(index).players()[color]).or_else(by_name);
        let [name, id] = [&self.names, &self.ids].map(|all| Some(all.get(number?)?.as_str()));
        (name, id)
    }
}
