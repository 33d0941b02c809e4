//! Scores inside the search: plain integers, with mates at the far ends.

use berolina_rules::Score;

/// The deepest that a line can go, quiescence included.
pub(crate) const MAX_PLY: usize = 128;
/// Mating now. Mate so many plies from the root scores that much less.
pub(crate) const MATE: i32 = 32_000;
/// Beyond every score.
pub(crate) const INFINITE: i32 = MATE + 1;
/// Scores from here up are mates.
pub(crate) const FIRST_MATE: i32 = MATE - 2 * MAX_PLY as i32;
/// No evaluation exceeds this.
pub(crate) const MAX_EVALUATION: i32 = 25_000;

#[inline(always)]
pub(crate) fn is_mate(score: i32) -> bool {
    score.abs() >= FIRST_MATE
}

/// The score of being mated `ply` half-moves from the root.
#[inline(always)]
pub(crate) fn mated_at(ply: usize) -> i32 {
    ply as i32 - MATE
}

/// A search's score as others see it, with mates counted in moves.
pub(crate) fn published(score: i32) -> Score {
    if is_mate(score) {
        Score::Mate(score.signum() * ((MATE - score.abs() + 1) / 2))
    } else {
        Score::Centipawns(score)
    }
}
