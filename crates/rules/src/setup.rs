//! A position that is being arranged, and may not yet be legal.

use crate::fen::validate;
use crate::{Bitboard, Board, Change, Color, FenError, Piece, Position, Role, Square, Variant};

/// The men, the turn and the castling rights, unchecked. Change them freely, and then ask for the
/// [`position`](Self::position).
///
/// ```
/// use berolina_rules::{Setup, Square, Variant};
///
/// let variant = Variant::berolina();
/// let mut setup = Setup::of(&variant.start());
/// setup.remove(Square::new(0, 0));
/// let rook_odds = setup.position(&variant)?;
/// assert_eq!(rook_odds.fen(), "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/1NBQKBNR w Kkq - 0 1");
/// # Ok::<(), berolina_rules::FenError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Setup {
    /// Where the men stand.
    pub board: Board,
    /// The side to move.
    pub turn: Color,
    /// The rooks that may still castle. Squares that the rules do not castle from are ignored.
    pub castling_rooks: Bitboard,
}

impl Setup {
    /// The setup of a position, without its en passant right and its counters.
    pub fn of(position: &Position) -> Setup {
        let rooks = Color::ALL.into_iter().flat_map(|color| position.castling.rooks(color));
        let castling_rooks = rooks.collect();
        Setup { board: *position.board(), turn: position.turn(), castling_rooks }
    }

    /// Takes the man off a square, and with it any castling right that needed him.
    pub fn remove(&mut self, square: Square) -> Option<Piece> {
        let piece = self.board.piece_at(square)?;
        self.board.set(square, None);
        let lost = match piece.role {
            Role::King => Bitboard::rank(piece.color, 0),
            _ => Bitboard::of(square),
        };
        self.castling_rooks &= !lost;
        Some(piece)
    }

    /// The board turned over, with the colours of the men and the turn exchanged.
    #[must_use]
    pub fn mirrored(&self) -> Setup {
        let mut board = Board::EMPTY;
        for square in self.board.occupied() {
            let piece = self.board.piece_at(square);
            let piece = piece.map(|piece| Piece { color: !piece.color, ..piece });
            board.set(square.relative_to(Color::Black), piece);
        }
        let castling_rooks = self.castling_rooks.relative_to(Color::Black);
        Setup { board, turn: !self.turn, castling_rooks }
    }

    /// Checks the setup, and makes it the first position of a game of `variant`.
    pub fn position(&self, variant: &Variant) -> Result<Position, FenError> {
        let any_file = Bitboard::ALL.only_if(variant.rules().has(Change::Chess960));
        let rooks = self.castling_rooks & (any_file | Bitboard::file(0) | Bitboard::file(7));
        validate(variant, &self.board, self.turn, rooks)
    }
}
