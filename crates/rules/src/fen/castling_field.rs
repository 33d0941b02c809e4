//! The castling field of a FEN: `KQkq`, and the forms of X-FEN and Shredder-FEN for Chess960.

use super::error::{FenError, malformed};
use crate::{Bitboard, Board, Change, Color, Role, Square, Variant};

/// The squares of the rooks that the field says may castle.
pub(super) fn read(variant: &Variant, board: &Board, text: &str) -> Result<Bitboard, FenError> {
    let is_960 = variant.rules().has(Change::Chess960);
    let rook = |letter: char| {
        let color = if letter.is_ascii_uppercase() { Color::White } else { Color::Black };
        let on_file = |file| Ok(Square::new(file, 0).relative_to(color));
        match letter.to_ascii_lowercase() {
            side @ ('k' | 'q') if is_960 => outermost_rook(board, color, side == 'k')
                .ok_or(FenError::CastlingWithoutPair(letter)),
            'k' | 'h' => on_file(7),
            'q' | 'a' => on_file(0),
            file @ 'b'..='g' if is_960 => on_file(file as u8 - b'a'),
            _ if is_960 => {
                Err(malformed("castling field", text, "-, or letters from KQkq or of files"))
            }
            _ => Err(malformed("castling field", text, "- or letters from KQkq, without +960")),
        }
    };
    text.chars().filter(|_| text != "-").map(rook).collect()
}

/// The rook that `K` or `Q` means in X-FEN.
fn outermost_rook(board: &Board, color: Color, short: bool) -> Option<Square> {
    let king = board.pieces(color, Role::King).first()?;
    let rooks = (board.pieces(color, Role::Rook) & Bitboard::rank(color, 0)).into_iter();
    let beside = rooks.filter(|rook| (rook.file() > king.file()) == short);
    if short { beside.max() } else { beside.min() }
}

/// X-FEN's letter for a right: the usual one, or the file of a rook that is not the outermost.
pub(super) fn letter_for(board: &Board, color: Color, rook: Square) -> char {
    let letter = match [true, false].map(|short| outermost_rook(board, color, short) == Some(rook))
    {
        [true, _] => 'k',
        [_, true] => 'q',
        _ if rook.file() == 7 => 'k',
        _ if rook.file() == 0 => 'q',
        _ => rook.file_letter(),
    };
    color.pick(letter.to_ascii_uppercase(), letter)
}

/// Checks that each right of one side has its king and its rook.
pub(super) fn check(
    board: &Board,
    color: Color,
    rooks: Bitboard,
    is_960: bool,
) -> Result<(), FenError> {
    let kings = board.pieces(color, Role::King) & Bitboard::rank(color, 0);
    for rook in rooks {
        let letter = letter_for(board, color, rook);
        let usual_king = Square::new(4, 0).relative_to(color);
        if !is_960 && !kings.contains(usual_king) {
            return Err(FenError::CastlingWithoutPiece(letter, Role::King, usual_king));
        }
        if !board.pieces(color, Role::Rook).contains(rook) {
            return Err(FenError::CastlingWithoutPiece(letter, Role::Rook, rook));
        }
        let king = kings.first().ok_or(FenError::CastlingWithoutPair(letter))?;
        if rooks.into_iter().any(|other| other != rook && (other > king) == (rook > king)) {
            return Err(FenError::TwoCastlingsOnOneSide(color));
        }
    }
    Ok(())
}
