//! Training data in memory.

mod block;
mod builder;
mod dictionary;
mod files;
mod lookahead;
mod tracing;
mod writer;

use berolina_rules::Variant;

pub(crate) use self::block::{Block, LANES, Label, Taper};
pub(crate) use self::builder::{Game, build};
pub(crate) use self::dictionary::{Code, Dictionary};
pub(crate) use self::files::games_in_files;

/// Positions ready to be fitted, with some games held out for validation.
///
/// It holds the counts of terms and no weights, so any [`Tuner`](crate::Tuner) whose weights are of
/// the same variant can use it.
pub struct Dataset {
    pub(crate) variant: Variant,
    pub(crate) dictionary: Dictionary,
    pub(crate) training: Part,
    pub(crate) validation: Part,
    pub(crate) usage: Vec<Usage>,
}

impl Dataset {
    /// The number of positions to fit.
    pub fn positions(&self) -> u64 {
        self.training.positions
    }

    /// The number of positions held out.
    pub fn validation_positions(&self) -> u64 {
        self.validation.positions
    }
}

impl std::fmt::Debug for Dataset {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Dataset of {} positions of {}", self.positions(), self.variant)
    }
}

#[derive(Default)]
pub(crate) struct Part {
    pub(crate) blocks: Vec<Block>,
    pub(crate) positions: u64,
    pub(crate) games: u64,
}

/// How much the data has to say about one slot of the weights.
#[derive(Clone, Copy, Default)]
pub(crate) struct Usage {
    /// Both sides' counts, summed over all positions.
    pub(crate) occurrences: u64,
    /// The training games in which the sides' counts ever differed.
    pub(crate) games: u64,
    /// The sum of those differences' squares.
    pub(crate) squares: u64,
    /// The number, from 1, of the last game counted.
    last_game: u64,
}

impl Usage {
    #[inline]
    fn add(&mut self, count: i32, game: u64) {
        self.games += u64::from(self.last_game != game);
        self.squares += u64::from(count.unsigned_abs()).pow(2);
        self.last_game = game;
    }
}
