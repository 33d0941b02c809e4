//! What a stream can yield.

use berolina_rules::Color;

use super::repeats::Marks;
use super::source::Stored;
use crate::error::Result;
use crate::{GameId, GameRecord, LabelledPosition, ReadOptions};

pub(super) trait Item: Sized {
    /// Whether files of labelled positions are read too.
    const POSITIONS: bool = false;

    fn read(stored: Stored, options: &ReadOptions) -> Result<Self>;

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

    fn read(stored: Stored, options: &ReadOptions) -> Result<Self> {
        match stored {
            Stored::Binary(game) => Ok(game),
            Stored::Pgn(entry) => entry.replay(options),
            Stored::Position(_) => unreachable!("a stream of games opens no file as positions"),
        }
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
    const POSITIONS: bool = true;

    fn game_mut(&mut self) -> Option<&mut GameRecord> {
        match self {
            Self::Game(game) => Some(game),
            Self::Position(_) => None,
        }
    }

    fn read(stored: Stored, options: &ReadOptions) -> Result<Self> {
        match stored {
            Stored::Position(position) => Ok(Self::Position(position)),
            game => GameRecord::read(game, options).map(Self::Game),
        }
    }

    fn marks(&self, indexed: bool) -> Option<Marks> {
        match self {
            Self::Game(game) => game.marks(indexed),
            Self::Position(_) => None,
        }
    }
}
