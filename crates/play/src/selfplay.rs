//! A player against itself, into a file of games.

use std::path::Path;

use berolina_io::Control;
use berolina_records::GameRecord;
use berolina_rules::{GameResult, Variant};
use serde::{Deserialize, Serialize};

use crate::batch::Source;
use crate::{Batch, Error, OpeningSource, PlayerSpec};

/// A run of self-play.
pub type SelfPlay<'a> = Batch<'a, 1>;

/// What a file of self-play holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// The games.
    pub games: u64,
    /// The positions in which a move was made, the openings' included.
    pub positions: u64,
    /// The nodes searched.
    pub nodes: u64,
    /// The games that White won.
    pub white_wins: u64,
    /// The drawn games.
    pub draws: u64,
    /// The games that Black won.
    pub black_wins: u64,
    /// The games stopped by the limit on length.
    pub length_limited: u64,
    /// The games that the player forfeited, which have no result.
    #[serde(default)]
    pub forfeits: u64,
    /// The games that an earlier run had played.
    pub resumed_games: u64,
    /// The nodes that an earlier run had searched.
    pub resumed_nodes: u64,
}

impl<'a> SelfPlay<'a> {
    /// `games` games by any player. The `seed` is that of the openings, for the record.
    pub fn by(variant: &'a Variant, player: PlayerSpec, seed: u64, games: u64) -> Self {
        Self::new(variant, [player], seed, games)
    }

    /// Plays the games that the file at `path` still lacks. It refuses a file with other settings.
    pub fn run(
        &self,
        path: impl AsRef<Path>,
        openings: &impl OpeningSource,
        control: &Control,
    ) -> Result<Summary, Error> {
        let mut summary = Summary::default();
        let count = |game: &GameRecord, source| summary.add(game, source);
        self.complete(path.as_ref(), openings, control, count)?;
        Ok(summary)
    }
}

impl Summary {
    fn add(&mut self, game: &GameRecord, source: Source) {
        self.games += 1;
        self.positions += game.plies().len() as u64;
        self.nodes += game.nodes();
        *match game.result() {
            Some(GameResult::WhiteWins) => &mut self.white_wins,
            Some(GameResult::Draw) => &mut self.draws,
            Some(GameResult::BlackWins) => &mut self.black_wins,
            None if game.is_forfeit() => &mut self.forfeits,
            None => &mut self.length_limited,
        } += 1;
        if source == Source::Stored {
            (self.resumed_games, self.resumed_nodes) = (self.games, self.nodes);
        }
    }
}
