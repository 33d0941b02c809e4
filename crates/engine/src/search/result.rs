//! What a search reports.

use std::time::Duration;

use berolina_rules::{Move, Score};

/// One line of an iteration.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SearchInfo {
    /// The iteration that found the line.
    pub depth: u32,
    /// The length of the longest line tried so far.
    pub selective_depth: u32,
    /// 1 for the best line, 2 for the next, and so on.
    pub rank: usize,
    /// The line's score.
    pub score: Score,
    /// Whether the rules or a solved ending make the line's first move a draw.
    pub is_certain_draw: bool,
    /// The moves made so far, by all threads.
    pub nodes: u64,
    /// The time so far.
    pub elapsed: Duration,
    /// The share of the table that this search has filled, in thousandths.
    pub hash_full: u32,
    /// The principal variation; never empty.
    pub line: Vec<Move>,
}

/// What a search found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SearchResult {
    /// The move to play; none only if there is no legal move.
    pub best_move: Option<Move>,
    /// Its score.
    pub score: Score,
    /// The iteration that found it.
    pub depth: u32,
    /// The moves made, by all threads.
    pub nodes: u64,
    /// The best lines, as many as [`set_multi_pv`](crate::Searcher::set_multi_pv) asks for. If a limit cut the last
    /// iteration short, the later ones come from the iteration before.
    pub lines: Vec<SearchInfo>,
    /// Under [`Limits::mate`](crate::Limits::mate), every move that mates so soon, the quickest first.
    /// It is empty if there is no such mate, and absent if the search ended before it knew them all.
    pub keys: Option<Vec<Move>>,
}
