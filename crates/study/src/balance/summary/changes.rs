//! A ranking as data.

use berolina_stats::Estimate;
use serde::Serialize;

use crate::balance::measure::Change;

/// What a variant or a named start does to the baseline.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ChangeSummary {
    /// The variant's name.
    pub variant: String,
    /// The start's name, if the entry is a named start of the baseline.
    pub start: Option<String>,
    /// Its finished games.
    pub games: u64,
    /// White's share of the points in them.
    pub white_score: Estimate,
    /// The share that were drawn.
    pub draw_rate: Estimate,
    /// White's score, less the baseline's.
    pub white_score_change: Estimate,
    /// The draw rate, less the baseline's.
    pub draw_rate_change: Estimate,
    /// Whether the game is clearly more even, and the draw rate rose by no more than the margin.
    pub evens: bool,
}

impl ChangeSummary {
    pub(super) fn new(change: &Change) -> Self {
        let entry = &change.entry;
        Self {
            variant: entry.variant.to_string(),
            start: entry.start_name.clone(),
            games: entry.games,
            white_score: entry.white_score,
            draw_rate: entry.draw_rate,
            white_score_change: change.white_score,
            draw_rate_change: change.draw_rate,
            evens: change.evens(),
        }
    }
}
