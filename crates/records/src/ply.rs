//! One move, with what its player reported.

use std::time::Duration;

use berolina_rules::{Move, Score};

/// One side's move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ply {
    /// The move.
    pub mv: Move,
    /// The mover's score for the position before the move.
    pub score: Option<Score>,
    /// The depth of its search.
    pub depth: Option<u8>,
    /// The time it took. Files keep whole milliseconds.
    pub time: Option<Duration>,
}

impl Ply {
    /// A move with nothing known about it.
    pub fn new(mv: Move) -> Self {
        Self { mv, score: None, depth: None, time: None }
    }
}
