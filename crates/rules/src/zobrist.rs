//! The random keys whose exclusive-or is a position's hash.

use crate::castling::CastlingRights;
use crate::{Bitboard, Color, Role, Square};

/// The output function of SplitMix64 (Steele, Lea and Flood, 2014) at step `index`.
pub(crate) const fn scramble(index: u64) -> u64 {
    let mut bits = (index + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ bits >> 31
}

const fn keys<const N: usize>(family: u64) -> [u64; N] {
    let mut keys = [0; N];
    let mut i = 0;
    while i < N {
        keys[i] = scramble(family << 16 | i as u64);
        i += 1;
    }
    keys
}

static PIECES: [u64; 2 * 6 * 64] = keys(1);
static CASTLING: [u64; 16] = keys(2);
static INNER_ROOKS: [u64; 16] = keys(4);
static EN_PASSANT: [u64; 8 * 8] = keys(3);
pub(crate) const BLACK_TO_MOVE: u64 = scramble(0);

#[inline(always)]
pub(crate) fn piece(color: Color, role: Role, square: Square) -> u64 {
    PIECES[(color as usize * 6 + role as usize) * 64 + square.index()]
}

#[inline(always)]
pub(crate) fn castling(CastlingRights(files): CastlingRights) -> u64 {
    // In the order of KQkq.
    let corners = files >> 7 & 1 | files << 1 & 2 | files >> 13 & 4 | files >> 5 & 8;
    let inner = Bitboard(u64::from(files & 0x7E7E)).into_iter();
    inner.fold(CASTLING[usize::from(corners)], |key, bit| key ^ INNER_ROOKS[bit.index()])
}

#[inline(always)]
pub(crate) fn en_passant(skipped: Square, pawn: Square) -> u64 {
    let mover = if pawn.rank() > skipped.rank() { Color::White } else { Color::Black };
    let ranks_beyond_usual = skipped.relative_to(mover).rank() - 2;
    EN_PASSANT[skipped.file() as usize * 8 + pawn.file() as usize]
        .rotate_left(ranks_beyond_usual.into())
}
