//! All that the search asks of an evaluation.

use berolina_rules::{Move, Position};

/// Evaluates the positions along a line of play. The search is compiled once for each kind.
pub(crate) trait Evaluate {
    /// Starts a new line at `root`.
    fn reset(&mut self, root: &Position);

    /// Extends the line, which ends in `position`, by `mv`.
    fn push(&mut self, position: &Position, mv: Move);

    /// Takes back the line's last move.
    fn pop(&mut self);

    /// The value of the line's last position, in centipawns for the side to move.
    fn compute(&mut self, position: &Position) -> i32;
}

/// Recent evaluations, each in place of the low 16 bits of its position's hash. An iteration meets
/// most of the last one's positions again.
pub(crate) struct EvalCache(Box<[u64; EvalCache::ENTRIES]>);

impl EvalCache {
    const ENTRIES: usize = 1 << 14;

    pub(crate) fn new() -> EvalCache {
        EvalCache(crate::memory::boxed_array(0))
    }

    /// What `evaluator` makes of its line's last position.
    #[inline(always)]
    pub(crate) fn evaluate(&mut self, evaluator: &mut impl Evaluate, position: &Position) -> i32 {
        let hash = position.hash();
        let entry = &mut self.0[hash as usize % EvalCache::ENTRIES];
        if (*entry ^ hash) >> 16 != 0 {
            *entry = hash & !0xFFFF | u64::from(evaluator.compute(position) as u16);
        }
        i32::from(*entry as i16)
    }
}
