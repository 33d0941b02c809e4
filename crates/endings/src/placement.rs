//! The geometry of a row: every man but the black king, whose possible squares are a bitboard.

use arrayvec::ArrayVec;
use berolina_rules::{Bitboard, Color, Piece, Role, Rules, Square, attacks};

use crate::Material;
use crate::index::{Index, MAX_DIGITS, WHITE_KING};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Man {
    pub(crate) piece: Piece,
    pub(crate) square: Square,
}

/// Where every man but the black king stands. Two may share a square, which is illegal.
#[derive(Clone, Debug)]
pub(crate) struct Placement {
    pub(crate) rules: Rules,
    pub(crate) men: ArrayVec<Man, MAX_DIGITS>,
}

impl Placement {
    pub(crate) fn of_row(index: &Index, row: usize) -> Placement {
        let men = index.men().iter().zip(index.squares(row));
        Placement {
            rules: index.rules(),
            men: men.map(|(&piece, square)| Man { piece, square }).collect(),
        }
    }

    pub(crate) fn material(&self) -> Material {
        Material::new(self.rules, self.men.iter().map(|man| man.piece))
    }

    pub(crate) fn occupied(&self) -> Bitboard {
        self.men.iter().map(|man| man.square).collect()
    }

    pub(crate) fn squares_of(&self, piece: Piece) -> Bitboard {
        self.men.iter().filter(|man| man.piece == piece).map(|man| man.square).collect()
    }

    pub(crate) fn army(&self, color: Color) -> impl Iterator<Item = Man> {
        self.men.iter().copied().filter(move |man| man.piece.color == color)
    }

    /// What a man attacks, if the black king is not in its way.
    pub(crate) fn attacks(&self, Man { piece, square }: Man) -> Bitboard {
        match piece.role {
            Role::Pawn => self.rules.pawn(piece.color).attacks(piece.color, Bitboard::of(square)),
            role => attacks::piece(role, square, self.occupied()),
        }
    }

    /// The black king's squares with which the king of `color` is attacked.
    pub(crate) fn checks(&self, color: Color) -> Bitboard {
        let white_king = self.squares_of(WHITE_KING).first().expect("White has a king");
        let by_black_king = attacks::king(white_king);
        self.army(!color).fold(by_black_king, |checks, man| {
            let attacked = self.attacks(man);
            let unblocked = !attacks::between(man.square, white_king);
            checks | color.pick(unblocked.only_if(attacked.contains(white_king)), attacked)
        })
    }

    /// The black king's squares that make a legal position with this side to move.
    pub(crate) fn legal(&self, turn: Color) -> Bitboard {
        let occupied = self.occupied();
        (!occupied & !self.checks(!turn)).only_if(occupied.count() == self.men.len())
    }

    /// Without any man on this square.
    pub(crate) fn without(&self, square: Square) -> Placement {
        let mut rest = self.clone();
        rest.men.retain(|man| man.square != square);
        rest
    }

    /// After a move, which captures any man on `to`, and leaves a `piece` there.
    pub(crate) fn after(&self, from: Square, to: Square, piece: Piece) -> Placement {
        let mut next = self.clone();
        next.men.retain(|man| man.square != from && man.square != to);
        next.men.push(Man { piece, square: to });
        next
    }
}
