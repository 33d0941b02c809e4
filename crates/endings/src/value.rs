//! A verdict in one byte, such that a greater byte is better for the side to move.

use berolina_rules::Bitboard;

use crate::Verdict;

pub(crate) type Value = u8;

/// The values of one placement of the other men, by the black king's square.
pub(crate) type Row = [Value; 64];

/// Below every verdict: an illegal position, or no move.
pub(crate) const NONE: Value = 0;
pub(crate) const DRAW: Value = 128;
/// The longest mate that a value can hold.
pub(crate) const MAX_MOVES: u8 = 126;

pub(crate) const fn loss_in(moves: u8) -> Value {
    1 + moves
}

pub(crate) const fn win_in(moves: u8) -> Value {
    moves.wrapping_neg()
}

/// What a move to a position of this value is worth to the side that makes it.
#[inline]
pub(crate) fn for_mover(value: Value) -> Value {
    value.wrapping_neg() + u8::from(value > DRAW)
}

#[inline]
pub(crate) fn verdict(value: Value) -> Option<Verdict> {
    match value {
        NONE => None,
        DRAW => Some(Verdict::Draw),
        1..DRAW => Some(Verdict::Loss { plies: 2 * (value - 1) }),
        _ => Some(Verdict::Win { plies: 2 * value.wrapping_neg() - 1 }),
    }
}

/// The squares whose value passes a test.
#[inline]
pub(crate) fn squares_where(row: &Row, test: impl Fn(Value) -> bool) -> Bitboard {
    // The test runs on whole vectors, and a multiplication gathers eight answers into a rank.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let answers: Row = std::array::from_fn(|square| u8::from(test(row[square])));
    let ranks = answers.as_chunks::<8>().0;
    Bitboard(u64::from_le_bytes(std::array::from_fn(|rank| {
        (u64::from_le_bytes(ranks[rank]).wrapping_mul(GATHER) >> 56) as u8
    })))
}

/// A row with every bit set on these squares, and none on the others.
#[inline]
pub(crate) fn mask(squares: Bitboard) -> Row {
    let mut row = [NONE; 64];
    for (cells, rank) in row.as_chunks_mut::<8>().0.iter_mut().zip(squares.0.to_le_bytes()) {
        *cells = std::array::from_fn(|file| if rank & 1 << file == 0 { 0 } else { !0 });
    }
    row
}
