//! Correction history: how far searches have ended from the evaluation in similar positions.

use berolina_rules::{Bitboard, Color, Position, Role};

use super::history::{HistoryEntry, PreviousMoves};
use crate::constants::Constants;

const KEY_BITS: u32 = 13;
/// Positions are alike if they share the pawns, White's pieces, Black's pieces, the kings and minor
/// pieces, or the last two moves.
const LIKENESSES: usize = 5;
/// One surprise moves a counter at most a quarter of its range.
const LARGEST_BONUS: i32 = 4096;

/// By side to move, likeness and key.
pub(super) struct CorrectionHistory(Box<[[[HistoryEntry; 1 << KEY_BITS]; LIKENESSES]; 2]>);

/// Hashes a set of squares. Both halves of the product count, so that the eighth rank is mixed too.
#[inline(always)]
fn mix(squares: Bitboard, factor: u64) -> u64 {
    let product = u128::from(squares.0) * u128::from(factor);
    (product >> 64) as u64 ^ product as u64
}

/// A position's key in each table.
#[inline(always)]
fn keys(position: &Position, [last, before]: PreviousMoves) -> [usize; LIKENESSES] {
    const FACTORS: [u64; 3] = [0x9E37_79B9_7F4A_7C15, 0xC2B2_AE3D_27D4_EB4F, 0xD6E8_FEB8_6659_FD93];
    let board = position.board();
    // Three sets tell the five kinds of pieces apart.
    let (diagonal, king) = (board.diagonal_sliders(), board.by_role(Role::King));
    let (straight, leaping) = (board.straight_sliders(), board.by_role(Role::Knight) | king);
    let pieces = |color| {
        let own = board.by_color(color);
        mix(own & diagonal, FACTORS[0])
            ^ mix(own & straight, FACTORS[1])
            ^ mix(own & leaping, FACTORS[2])
    };
    let minors = leaping | board.by_role(Role::Bishop);
    let minors = mix(minors & board.by_color(Color::White), FACTORS[0]) ^ mix(minors, FACTORS[1]);
    let moves = ((last.index() << 10 | before.index()) as u64).wrapping_mul(FACTORS[0]);
    [position.pawn_hash(), pieces(Color::White), pieces(Color::Black), minors, moves]
        .map(|hash| (hash >> (64 - KEY_BITS)) as usize)
}

impl CorrectionHistory {
    pub(super) fn new() -> CorrectionHistory {
        let tables = [[HistoryEntry::default(); 1 << KEY_BITS]; LIKENESSES];
        CorrectionHistory(crate::memory::boxed_array(tables))
    }

    pub(super) fn clear(&mut self) {
        self.0.as_flattened_mut().as_flattened_mut().fill(HistoryEntry::default());
    }

    /// What to add to the position's evaluation, in centipawns.
    #[inline(always)]
    pub(super) fn get(
        &self,
        position: &Position,
        previous: PreviousMoves,
        constants: &Constants,
    ) -> i32 {
        let (tables, keys) = (&self.0[position.turn() as usize], keys(position, previous));
        let at = |table: usize| tables[table][keys[table]].get();
        let weighted =
            at(3) * constants.correction_minors() + at(4) * constants.correction_continuation();
        (at(0) + at(1) + at(2) + weighted / 100) * constants.correction_weight() / 16_384
    }

    #[inline(always)]
    pub(super) fn learn(&mut self, position: &Position, previous: PreviousMoves, bonus: i32) {
        let tables = &mut self.0[position.turn() as usize];
        for (table, key) in tables.iter_mut().zip(keys(position, previous)) {
            table[key].add(bonus.clamp(-LARGEST_BONUS, LARGEST_BONUS));
        }
    }
}
