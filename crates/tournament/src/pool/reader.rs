//! What is kept of each game while the files are read.

use std::path::{Path, PathBuf};

use berolina_records::{GameId, GameSummary};
use berolina_rules::{ByColor, Color};

use super::entrants::{Entrant, Entrants, Field};
use super::folder::MatchFolder;
use super::pairs::{Unpaired, count_in_pairs};
use super::parts::Parts;
use crate::tally::{Played, Tally};
use crate::text::{counted, listed};
use crate::{Error, tags};

#[derive(Default)]
pub(super) struct Reader {
    pool_unlike: bool,
    /// Each file so far, and the games read from it.
    pub(super) sources: Vec<(PathBuf, u64)>,
    /// The match whose folder holds the last file.
    folder: Option<MatchFolder>,
    pub(super) parts: Parts,
    /// The first variant that a game showed, its rules, and where.
    variant: Option<(String, GameId, PathBuf)>,
    entrants: Entrants,
    /// Their players are numbered as entrants.
    games: Vec<Unpaired>,
    unfinished: u64,
    unnamed: u64,
    self_played: u64,
}

impl Reader {
    pub(super) fn new(pool_unlike: bool) -> Self {
        Self { pool_unlike, ..Self::default() }
    }

    pub(super) fn add(&mut self, game: &GameSummary, file: &Path) -> Result<(), Error> {
        match self.sources.last_mut() {
            Some((last, games)) if last == file => *games += 1,
            _ => {
                self.sources.push((file.to_owned(), 1));
                self.folder = MatchFolder::holding(file)?;
            }
        }
        self.parts.add(game, file, self.folder.as_ref());
        let Some(result) = game.result() else {
            self.unfinished += 1;
            return Ok(());
        };
        if Color::ALL.iter().filter(|&&color| game.player(color).is_empty()).count() == 1 {
            self.unnamed += 1;
            return Ok(());
        }
        self.check_variant(game, file)?;
        let [white, black] = Color::ALL.map(|color| {
            let entrant = self.entrant(game, color);
            self.entrants.number(entrant, file)
        });
        let (players, ending, likeness) = (ByColor::new(white, black), game.ending, game.likeness);
        self.games.push(Unpaired::new(Played { players, result, ending, likeness }, game));
        Ok(())
    }

    fn entrant(&self, game: &GameSummary, color: Color) -> Entrant {
        let (name, id) = self.folder.as_ref().map(|it| it.player(game, color)).unwrap_or_default();
        // Shards that name no player's settings are known to agree only within one match.
        let id = game.tag(tags::id_tag(color)).or(id).map(|id| format!("id {id}"));
        let setup = id.or_else(|| game.tag(tags::SHARD_TAG).map(str::to_owned));
        let engine = game.tag(tags::engine_tag(color)).map(str::to_owned);
        let traits = [tags::limit(game, color), engine, setup];
        Entrant {
            name: name.unwrap_or(game.player(color)).to_owned(),
            traits: traits.map(|value| value.filter(|_| !self.pool_unlike)),
        }
    }

    fn check_variant(&mut self, game: &GameSummary, file: &Path) -> Result<(), Error> {
        let Some((name, rules)) = game.variant.as_ref().filter(|_| !self.pool_unlike) else {
            return Ok(());
        };
        let (first, first_rules, first_file) =
            self.variant.get_or_insert_with(|| (name.clone(), *rules, file.to_owned()));
        if first_rules == rules {
            return Ok(());
        }
        let other = if first == name { ", with other rules," } else { "" };
        Err(Error::UnlikeVariants(format!(
            "games of {name:?}{other} in {} cannot be rated with those of {first:?} in {}",
            file.display(),
            first_file.display()
        )))
    }

    /// Tells the players apart, finds the pairs and counts them.
    pub(super) fn count(&mut self) -> (Field, Tally) {
        let (mut field, mut games) = (self.entrants.field(), std::mem::take(&mut self.games));
        let all = games.len();
        games.retain(|it| !field.is_one_player(it.game.players));
        self.self_played = (all - games.len()) as u64;
        for Unpaired { game, is_return, .. } in &mut games {
            // A match's first player has White in the first game of a pair, whichever is read first.
            let first = if *is_return { Color::Black } else { Color::White };
            for color in [first, !first] {
                game.players[color] = field.admit(game.players[color]);
            }
        }
        (field, count_in_pairs(games))
    }

    /// A sentence on the games that could not be rated, if there are any.
    pub(super) fn left_out(&self, unreadable: u64) -> Option<String> {
        let causes = [
            (self.unfinished, "with no result"),
            (self.unnamed, "with a player who has no name"),
            (self.self_played, "whose players have the same name"),
            (unreadable, "that could not be read"),
        ];
        let found = causes.into_iter().filter(|&(games, _)| games > 0);
        let found: Vec<_> = found
            .map(|(games, cause)| format!("{} {cause}", counted(games, "game", "games")))
            .collect();
        (!found.is_empty()).then(|| format!("Left out: {}.", listed(found.iter())))
    }
}
