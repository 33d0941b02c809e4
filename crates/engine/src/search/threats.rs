//! The squares that the side not to move attacks.

use berolina_rules::{Bitboard, Move, Position, Role, attacks};

#[derive(Clone, Copy, Default)]
pub(super) struct Threats {
    /// By role: the squares where a lesser man would attack it.
    by_lesser: [Bitboard; 6],
    all: Bitboard,
}

impl Threats {
    #[inline(always)]
    pub(super) fn of(position: &Position) -> Threats {
        let (them, board) = (!position.turn(), position.board());
        let by = |role| {
            let mut attacked = Bitboard::EMPTY;
            for from in board.pieces(them, role) {
                attacked |= attacks::piece(role, from, board.occupied());
            }
            attacked
        };
        let pawns = position.pawn_kind(them).attacks(them, board.pieces(them, Role::Pawn));
        let minors = pawns | by(Role::Knight) | by(Role::Bishop);
        let rooks = minors | by(Role::Rook);
        Threats {
            by_lesser: [Bitboard::EMPTY, pawns, pawns, minors, rooks, Bitboard::EMPTY],
            all: rooks | by(Role::Queen) | attacks::king(position.king(them)),
        }
    }

    /// 1 if the move escapes a lesser man's attack, -1 if it walks into one, and otherwise 0.
    #[inline(always)]
    pub(super) fn escape(&self, mover: Role, mv: Move) -> i32 {
        let exposed = self.by_lesser[mover as usize];
        i32::from(exposed.contains(mv.from())) - i32::from(exposed.contains(mv.to()))
    }

    /// From 0 to 3: whether the move's origin is attacked, and whether its destination is.
    #[inline(always)]
    pub(super) fn class(&self, mv: Move) -> usize {
        2 * usize::from(self.all.contains(mv.from())) + usize::from(self.all.contains(mv.to()))
    }
}
