//! Counts the games as they are read, and chooses those that are held out for validation.

use std::collections::HashSet;
use std::fmt;

use berolina_io::{Control, derive_seed};
use berolina_records::LabelledPosition;

use super::order::SHORTEST_GAME;
use crate::{Error, memory};

/// How much data there is in one part.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Size {
    pub(crate) positions: u64,
    pub(crate) games: u64,
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { positions, games } = *self;
        write!(f, "{positions} positions of {games} game{}", if games == 1 { "" } else { "s" })
    }
}

/// Where a game goes.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub(crate) held_out: bool,
    /// Its number in its part of the data, from 1.
    pub(crate) game: u64,
    pub(crate) positions_before: u64,
}

/// Hashes that depend on a game alone, and not on its format or its place among the data.
#[derive(Clone, Copy)]
pub(crate) struct GameKey {
    positions: u64,
    with_result: u64,
}

impl GameKey {
    pub(crate) fn of(game: &[LabelledPosition]) -> Self {
        let positions = game.iter().fold(0, |key, line| derive_seed(key, line.position.hash()));
        let result = game.last().map_or(0, |line| line.result.to_bits());
        Self { positions, with_result: derive_seed(positions, result) }
    }
}

/// Holds games out by their content, so that weights fitted earlier have not seen them either. The
/// first two games go one each way, so that a handful of games still has both parts.
pub(crate) struct Census {
    share: f64,
    /// The fitted part and the held-out one.
    parts: [Size; 2],
    left_out: u64,
    seen: HashSet<u64>,
    repeats: u64,
}

impl Census {
    /// Holds out this share of the games, from 0 to 1.
    pub(crate) fn new(share: f64) -> Self {
        Self { share, parts: Default::default(), left_out: 0, seen: HashSet::new(), repeats: 0 }
    }

    /// Places the next game, unless it has no positions or came before. Those `left_out` were
    /// checks and known endings.
    pub(crate) fn place(
        &mut self,
        key: GameKey,
        positions: usize,
        left_out: usize,
    ) -> Option<Place> {
        if positions + left_out >= SHORTEST_GAME && !self.seen.insert(key.with_result) {
            self.repeats += 1;
            return None;
        }
        self.left_out += left_out as u64;
        let held_out = match self.parts[0].games + self.parts[1].games {
            _ if positions == 0 => return None,
            0 => false,
            1 => self.share > 0.0,
            _ => (key.positions as f64) < self.share * u64::MAX as f64,
        };
        let part = &mut self.parts[usize::from(held_out)];
        let place = Place { held_out, game: part.games + 1, positions_before: part.positions };
        (part.games, part.positions) = (place.game, part.positions + positions as u64);
        Some(place)
    }

    pub(crate) fn positions(&self) -> usize {
        (self.parts[0].positions + self.parts[1].positions) as usize
    }

    /// Reports progress, and fails unless there is room for so many more games and then `bytes`.
    pub(crate) fn proceed(
        &mut self,
        games: usize,
        bytes: usize,
        control: &Control,
    ) -> Result<(), Error> {
        control.check()?;
        control.progress("Reading positions", self.positions() as u64 + self.left_out, 0);
        self.seen.try_reserve(games)?;
        memory::check_room(bytes)
    }

    /// The sizes of the fitted part and the held-out one.
    pub(crate) fn finish(self, control: &Control) -> Result<[Size; 2], Error> {
        let Self { share, parts: [fitted, held_out], left_out, repeats, .. } = self;
        if fitted.positions == 0 {
            return Err(Error::NoPositions { left_out });
        }
        if repeats > 0 {
            control.warn(format!(
                "games with the positions of earlier ones: {repeats}; each counts once"
            ));
        }
        if left_out > 0 {
            control.note(format!("Positions left out, being checks or known endings: {left_out}"));
        }
        if held_out.games == 0 && share > 0.0 {
            control.warn("the data is a single game, so none is held out for validation");
        }
        Ok(self.parts)
    }
}
