//! What a stream can yield.

use berolina_rules::Color;

use super::repeats::Marks;
use crate::error::Result;
use crate::pgn::{Entry, Replayer};
use crate::{GameId, GameRecord, LabelledPosition};

pub(super) trait Item: Sized + Send + 'static {
    /// Makes an item of a labelled position, if files of those are read too.
    const OF_POSITION: Option<fn(LabelledPosition) -> Self> = None;

    fn of_record(game: GameRecord) -> Self;

    fn of_entry(entry: &Entry, replayer: &mut Replayer) -> Result<Self> {
        replayer.game(entry).map(Self::of_record)
    }

    fn marks(&self, indexed: bool) -> Option<Marks>;

    /// The game, if the item has its scores.
    fn game_mut(&mut self) -> Option<&mut GameRecord> {
        None
    }
}

impl Item for GameRecord {
    fn game_mut(&mut self) -> Option<&mut GameRecord> {
        Some(self)
    }

    fn of_record(game: GameRecord) -> Self {
        game
    }

    fn marks(&self, indexed: bool) -> Option<Marks> {
        let game = self.id();
        let copy = GameId::of((game, Color::ALL.map(|color| self.player(color)), self.round()));
        Some(Marks { game, copy, plies: self.plies().len(), indexed })
    }
}

/// One item of training data.
#[derive(Clone, Debug, PartialEq)]
#[expect(clippy::large_enum_variant, reason = "a box would cost an allocation for each item")]
pub enum Datum {
    /// A game from a record or PGN file.
    Game(GameRecord),
    /// A line of a file of labelled positions.
    Position(LabelledPosition),
}

impl Item for Datum {
    const OF_POSITION: Option<fn(LabelledPosition) -> Self> = Some(Self::Position);

    fn game_mut(&mut self) -> Option<&mut GameRecord> {
        match self {
            Self::Game(game) => Some(game),
            Self::Position(_) => None,
        }
    }

    fn of_record(game: GameRecord) -> Self {
        Self::Game(game)
    }

    fn marks(&self, indexed: bool) -> Option<Marks> {
        match self {
            Self::Game(game) => game.marks(indexed),
            Self::Position(_) => None,
        }
    }
}
