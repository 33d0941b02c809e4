//! Correction history: how far searches have ended from the evaluation in similar positions.

use berolina_rules::{Color, Position, Role};

use super::history::HistoryEntry;

const KEY_BITS: u32 = 13;
/// Positions are alike if they share the pawns, White's pieces or Black's pieces.
const LIKENESSES: usize = 3;
/// One surprise moves a counter at most a quarter of its range.
const LARGEST_BONUS: i32 = 4096;

/// By side to move, likeness and key.
pub(super) struct CorrectionHistory(Box<[[HistoryEntry; 1 << KEY_BITS]; 2 * LIKENESSES]>);

/// Where a position's counters are.
#[inline(always)]
fn places(position: &Position) -> [(usize, usize); LIKENESSES] {
    let (board, first) = (position.board(), position.turn() as usize * LIKENESSES);
    let key = |bits: u64| (bits.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - KEY_BITS)) as usize;
    // The fold brings the eighth rank down to where the multiplication can mix it.
    let pieces = |color| {
        let squares = (board.by_color(color) & !board.by_role(Role::Pawn)).0;
        key(squares ^ squares >> 29)
    };
    [
        (first, key(position.pawn_hash())),
        (first + 1, pieces(Color::White)),
        (first + 2, pieces(Color::Black)),
    ]
}

impl CorrectionHistory {
    pub(super) fn new() -> CorrectionHistory {
        CorrectionHistory(crate::memory::boxed_array([HistoryEntry::default(); 1 << KEY_BITS]))
    }

    pub(super) fn clear(&mut self) {
        self.0.as_flattened_mut().fill(HistoryEntry::default());
    }

    /// The sum of the position's counters.
    #[inline(always)]
    pub(super) fn get(&self, position: &Position) -> i32 {
        places(position).into_iter().map(|(table, key)| self.0[table][key].get()).sum()
    }

    /// Records that a search of `depth` found `surprise` centipawns more than was evaluated.
    #[inline(always)]
    pub(super) fn learn(&mut self, position: &Position, depth: i32, surprise: i32) {
        let bonus = (2 * depth * surprise).clamp(-LARGEST_BONUS, LARGEST_BONUS);
        for (table, key) in places(position) {
            self.0[table][key].add(bonus);
        }
    }
}
