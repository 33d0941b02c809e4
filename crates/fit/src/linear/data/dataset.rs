//! All the positions of a fit, and how often they use each weight.

use std::sync::Arc;

use berolina_rules::Variant;

use super::block::{Block, Label};
use super::tiles::Columns;
use crate::corpus::Size;

/// Positions ready to be fitted, with some games held out for validation.
///
/// It holds the counts of terms and no weights, so any [`Tuner`](crate::linear::Tuner) whose weights are of
/// the same variant can use it, provided that both fit tables or neither does.
pub struct Dataset {
    pub(crate) variant: Variant,
    pub(crate) is_tables: bool,
    /// Present if the blocks are tiles.
    pub(crate) columns: Option<Arc<Columns>>,
    pub(crate) training: Part,
    pub(crate) validation: Part,
    pub(crate) usage: Vec<Usage>,
    /// What the given weights make of each held-out position, if the fit does not start from them.
    pub(crate) given: Vec<(i32, Label)>,
}

impl Dataset {
    /// The number of positions to fit.
    pub fn positions(&self) -> u64 {
        self.training.size.positions
    }

    /// The number of positions held out.
    pub fn validation_positions(&self) -> u64 {
        self.validation.size.positions
    }
}

impl std::fmt::Debug for Dataset {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Dataset of {} positions of {}", self.positions(), self.variant)
    }
}

pub(crate) struct Part {
    pub(crate) blocks: Vec<Block>,
    pub(crate) size: Size,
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
}

impl Usage {
    pub(super) fn add(&mut self, other: &Self) {
        self.occurrences += other.occurrences;
        self.games += other.games;
        self.squares += other.squares;
    }
}
