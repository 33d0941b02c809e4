//! Why a FEN is refused.

use thiserror::Error;

use crate::{Color, Role, Square};

pub(super) const MAX_PIECES: usize = 16;

/// Why a FEN or a board is refused.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum FenError {
    /// Too few or too many fields.
    #[error("a FEN has 4 to 6 fields (board, turn, castling, en passant, two counters), not {0}")]
    FieldCount(usize),
    /// The board does not have eight ranks.
    #[error("the board has {0} ranks, not 8")]
    RankCount(usize),
    /// A rank, counted from 1, does not have eight squares.
    #[error("rank {0} does not have 8 squares")]
    RankWidth(u8),
    /// A character on a rank, counted from 1, is neither a piece nor a count.
    #[error("rank {0} has {1:?}, which is no piece")]
    Letter(u8, char),
    /// A field, named first, has the wrong form.
    #[error("the {0} is {1:?}, but should be {2}")]
    Field(&'static str, String, &'static str),
    /// A side has no king.
    #[error("{0} has no king")]
    NoKing(Color),
    /// A side has several kings.
    #[error("{0} has more than one king")]
    SeveralKings(Color),
    /// A side has too many pieces.
    #[error("{0} has more than the limit of {MAX_PIECES} pieces, pawns included")]
    TooManyPieces(Color),
    /// A pawn stands on the first or last rank.
    #[error("a pawn stands on {0}, on the first or last rank")]
    PawnOnEdgeRank(Square),
    /// The side that has just moved is in check.
    #[error("{0} is in check but is not the side to move")]
    OpponentInCheck(Color),
    /// A castling right lacks its king or rook.
    #[error("the castling right {0} needs a {role} on {2}", role = .1.name())]
    CastlingWithoutPiece(char, Role, Square),
    /// A castling right of Chess960 lacks its king or rook.
    #[error(
        "the castling right {0} needs the king on its first rank, and a rook on that side of it"
    )]
    CastlingWithoutPair(char),
    /// Two rooks on one side of a king may both castle.
    #[error("{0} has two castling rights on one side of the king")]
    TwoCastlingsOnOneSide(Color),
    /// No double step explains the en passant field.
    #[error("no double step explains the en passant field {0}")]
    UnexplainedEnPassant(String),
    /// Either of two pawns may have skipped the square.
    #[error("the en passant field {0} is ambiguous: write {0}{1} or {0}{2}")]
    AmbiguousEnPassant(Square, Square, Square),
}

pub(super) fn malformed(field: &'static str, text: &str, expected: &'static str) -> FenError {
    FenError::Field(field, text.chars().take(20).collect(), expected)
}
