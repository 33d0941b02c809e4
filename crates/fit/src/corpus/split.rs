//! Which games are held out for validation.

use berolina_io::derive_seed;
use berolina_records::LabelledPosition;

/// Chooses games by their content, so that weights fitted earlier have not seen a held-out game
/// either. The first two games go one each way, so that a handful of games still has both parts.
#[derive(Clone, Debug)]
pub struct Split {
    share: f64,
    games: u64,
}

impl Split {
    /// Holds out this share of the games, from 0 to 1.
    pub fn new(share: f64) -> Self {
        Self { share, games: 0 }
    }

    /// A hash that depends on the game alone, and not on its place among the data.
    pub fn key(game: &[LabelledPosition]) -> u64 {
        game.iter().fold(0, |key, line| derive_seed(key, line.position.hash()))
    }

    /// Whether the next game, which has this [`key`](Self::key), is held out.
    pub fn holds_out(&mut self, key: u64) -> bool {
        self.games += 1;
        match self.games {
            1 => false,
            2 => self.share > 0.0,
            _ => (key as f64) < self.share * u64::MAX as f64,
        }
    }
}
