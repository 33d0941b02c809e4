//! A match's games: the list of those that are finished, and any one, finished or not.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use axum::http::StatusCode;
use berolina_records::{GameRecord, Ply};
use berolina_rules::{Color, Position, Variant};
use serde::{Deserialize, Serialize};

use super::catalogue::{Catalogue, GameName, Listing};
use super::runs::Runs;
use crate::error::Refusal;

const LOG_FILE: &str = "match.games";
/// Games wait here for the earlier ones that are still being played.
const SPOOL_FILE: &str = "unsorted.games";
const PAGE_GAMES: usize = 20;

#[derive(Debug, Default)]
pub(crate) struct Games(Mutex<HashMap<PathBuf, Catalogue>>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct WantedPage {
    run: String,
    /// The number of its last game. The default is the latest.
    last: Option<usize>,
}

#[derive(Default, Serialize)]
pub(crate) struct Page {
    total: usize,
    size: usize,
    /// The number of the first of `games`, which go back in time.
    last: usize,
    games: Vec<Listing>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct WantedGame {
    run: String,
    game: GameName,
}

/// A board of the live file.
#[derive(Deserialize)]
struct Playing {
    round: String,
    players: [String; 2],
    start: String,
    moves: Vec<String>,
}

impl Games {
    pub(crate) fn page(&self, runs: &Runs, wanted: &WantedPage) -> Result<Page, Refusal> {
        let Some(path) = runs.file(&wanted.run, LOG_FILE) else { return Ok(Page::default()) };
        self.consult(&path, |Catalogue { games }| {
            let last = wanted.last.map_or(games.len(), |last| last.min(games.len()));
            let page = games[..last].iter().rev().take(PAGE_GAMES).cloned().collect();
            Ok(Page { total: games.len(), size: PAGE_GAMES, last, games: page })
        })
    }

    pub(crate) fn find(&self, runs: &Runs, wanted: &WantedGame) -> Result<GameRecord, Refusal> {
        let WantedGame { run, game: name } = wanted;
        // In the order in which a game passes through them, so that none is missed on its way.
        let playing = playing(runs, run, name);
        let read = |file| match runs.file(run, file) {
            Some(path) => self.consult(&path, |catalogue| catalogue.read(&path, name)),
            None => Ok(None),
        };
        // The match may remove the spool at any moment.
        let waiting = read(SPOOL_FILE).ok().flatten();
        let missing = || Refusal::new(StatusCode::NOT_FOUND, "this run has no such game");
        read(LOG_FILE)?.or(waiting).or(playing).ok_or_else(missing)
    }

    fn consult<T>(
        &self,
        path: &Path,
        question: impl FnOnce(&Catalogue) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let mut catalogues = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let catalogue = catalogues.entry(path.to_owned()).or_default();
        catalogue.update(path)?;
        question(catalogue)
    }
}

fn playing(runs: &Runs, run: &str, name: &GameName) -> Option<GameRecord> {
    let details = runs.live(run)?.details;
    let variant = Variant::deserialize(details.get("variant")?).ok()?;
    let mut boards = details.get("boards")?.as_array()?.iter();
    let board = boards.find(|&board| GameName::deserialize(board).is_ok_and(|it| it == *name))?;
    let Playing { round, players, start, moves } = Playing::deserialize(board).ok()?;

    let mut position = Position::from_fen(&variant, &start).ok()?;
    let mut game = GameRecord::new(variant, position);
    for text in moves {
        let mv = position.parse_move(&text).ok()?;
        game.push(Ply::new(mv));
        position = position.play(mv);
    }
    game.set_tag("Round", round);
    Color::ALL.into_iter().zip(players).for_each(|(color, name)| game.set_player(color, name));
    Some(game)
}
