//! Where a table keeps each position.
//!
//! A *row* is a placement of every man but the black king, and has a value for each square of that
//! king. So a set of positions within a row is a bitboard, and the solver moves 64 at a time.
//!
//! A row's number has one digit for each man: the pawns, the white king, and then the pieces. The
//! first of them leads: a symmetry brings it to the queenside or, without pawns, to a1-d1-d4. The
//! rows that share their pawns' squares are neighbours, and make up a *slice*.

use std::ops::Range;

use arrayvec::ArrayVec;
use berolina_rules::{Bitboard, Color, Piece, Role, Rules, Square};

use crate::Material;
use crate::symmetry::Symmetry;

/// The most digits of a row, which is enough for five men.
pub(crate) const MAX_DIGITS: usize = 4;

/// The square of each of an index's men. Any further entries mean nothing.
pub(crate) type Squares = [Square; MAX_DIGITS];

pub(crate) const WHITE_KING: Piece = Piece { color: Color::White, role: Role::King };

const TRIANGLE: Domain = Domain::new(0x080C_0E0F);
const QUEENSIDE_PAWN: Domain = Domain::new(0x000F_0F0F_0F0F_0F00);
const PAWN: Domain = Domain::new(0x00FF_FFFF_FFFF_FF00);
const BOARD: Domain = Domain::new(!0);

/// The squares on which a man may stand, numbered in order.
struct Domain {
    size: usize,
    digits: [u8; 64],
    squares: [Square; 64],
}

impl Domain {
    const fn new(set: u64) -> Domain {
        let mut domain = Domain { size: 0, digits: [0; 64], squares: [Square::new(0, 0); 64] };
        let mut index = 0;
        while index < 64 {
            if set >> index & 1 != 0 {
                domain.digits[index] = domain.size as u8;
                domain.squares[domain.size] = Square::from_index(index);
                domain.size += 1;
            }
            index += 1;
        }
        domain
    }
}

/// The numbering of one ending's rows.
pub(crate) struct Index {
    material: Material,
    rules: Rules,
    men: ArrayVec<Piece, MAX_DIGITS>,
    domains: ArrayVec<&'static Domain, MAX_DIGITS>,
    pawns: usize,
    /// The digits of men that are alike. With five men or fewer there is one such group at most.
    twins: Range<usize>,
}

impl Index {
    pub(crate) fn new(material: Material) -> Index {
        let pawns = material.pieces().filter(|piece| piece.role == Role::Pawn);
        let pieces = material.pieces().filter(|piece| piece.role != Role::Pawn);
        let men: ArrayVec<Piece, MAX_DIGITS> = pawns.chain([WHITE_KING]).chain(pieces).collect();
        let domains = men.iter().enumerate().map(|(digit, piece)| match (digit, piece.role) {
            (0, Role::Pawn) => &QUEENSIDE_PAWN,
            (0, _) => &TRIANGLE,
            (_, Role::Pawn) => &PAWN,
            _ => &BOARD,
        });
        let is_twin = |&digit: &usize| men.iter().filter(|&&man| man == men[digit]).count() > 1;
        let twins: Vec<usize> = (0..men.len()).filter(is_twin).collect();
        let twins = twins.first().map_or(0..0, |&first| first..first + twins.len());
        Index {
            material,
            rules: material.rules(),
            domains: domains.collect(),
            men,
            pawns: material.pawns(),
            twins,
        }
    }

    pub(crate) fn rules(&self) -> Rules {
        self.rules
    }

    pub(crate) fn material(&self) -> Material {
        self.material
    }

    /// The man of each digit.
    pub(crate) fn men(&self) -> &[Piece] {
        &self.men
    }

    pub(crate) fn rows(&self) -> usize {
        self.domains.iter().map(|domain| domain.size).product()
    }

    pub(crate) fn rows_per_slice(&self) -> usize {
        self.domains[self.pawns..].iter().map(|domain| domain.size).product()
    }

    /// How far apart two rows are that differ by one in this digit.
    pub(crate) fn stride(&self, digit: usize) -> usize {
        self.domains[digit + 1..].iter().map(|domain| domain.size).product()
    }

    /// In how many orders the men that are alike can be listed.
    pub(crate) fn orders(&self) -> usize {
        (1..=self.twins.len()).product()
    }

    pub(crate) fn squares(&self, mut row: usize) -> Squares {
        let mut squares = [Square::new(0, 0); MAX_DIGITS];
        for (square, domain) in squares.iter_mut().zip(&self.domains).rev() {
            *square = domain.squares[row % domain.size];
            row /= domain.size;
        }
        squares
    }

    /// Lists the men's squares, given where each kind of man stands.
    #[inline]
    pub(crate) fn arrange(&self, squares_of: impl Fn(Piece) -> Bitboard) -> Squares {
        let mut squares = [Square::new(0, 0); MAX_DIGITS];
        let mut listed = Bitboard::EMPTY;
        for (square, &man) in squares.iter_mut().zip(&self.men) {
            *square = (squares_of(man) & !listed).first().unwrap_or(*square);
            listed |= Bitboard::of(*square);
        }
        squares
    }

    /// The row of these squares under a symmetry that brings the leading man into its domain.
    #[inline]
    pub(crate) fn row(&self, squares: Squares, symmetry: Symmetry) -> usize {
        squares.iter().zip(&self.domains).fold(0, |row, (&square, domain)| {
            row * domain.size + usize::from(domain.digits[symmetry.square(square).index()])
        })
    }

    /// The row that holds a placement, and the symmetry to apply to the black king's square.
    /// Men that are alike are put in one order, so the rows of their other orders are never read.
    #[inline]
    pub(crate) fn locate(&self, mut squares: Squares) -> (usize, Symmetry) {
        let symmetry = if self.twins.start < self.pawns {
            // A twin may lead, so their order must not depend on the reflection.
            let from_edge = |square: &Square| square.file().min(7 - square.file());
            squares[self.twins.clone()].sort_unstable_by_key(|at| (at.rank(), from_edge(at), *at));
            Symmetry::to_queenside(squares[0])
        } else {
            let symmetry = match self.pawns {
                0 => Symmetry::to_triangle(squares[0]),
                _ => Symmetry::to_queenside(squares[0]),
            };
            squares[self.twins.clone()].sort_unstable_by_key(|&at| symmetry.square(at));
            symmetry
        };
        (self.row(squares, symmetry), symmetry)
    }

    /// Whether [`locate`](Self::locate) ever gives this row.
    pub(crate) fn is_read(&self, row: usize) -> bool {
        self.twins.is_empty() || self.locate(self.squares(row)).0 == row
    }
}

#[cfg(test)]
mod tests {
    use berolina_rules::Variant;

    use super::*;

    #[test]
    fn five_men_have_an_index() {
        let cases = [
            ("RBr", 10 * 64 * 64 * 64),
            ("RPr", 24 * 64 * 64 * 64),
            ("PPp", 24 * 48 * 48 * 64),
            ("NNp", 24 * 64 * 64 * 64),
        ];
        for (letters, rows) in cases {
            let pieces = letters.chars().filter_map(Piece::from_letter);
            let index = Index::new(Material::new(Variant::chess().rules(), pieces));
            assert_eq!(index.rows(), rows);
            for row in (0..rows).step_by(997) {
                let squares = index.squares(row);
                assert_eq!(index.row(squares, Symmetry::IDENTITY), row);

                let (found, symmetry) = index.locate(squares);
                let sorted = |squares: Squares| {
                    let mut men: Vec<_> =
                        index.men().iter().map(|man| man.letter()).zip(squares).collect();
                    men.sort();
                    men
                };
                assert_eq!(
                    sorted(index.squares(found)),
                    sorted(squares.map(|at| symmetry.square(at)))
                );
            }
        }
    }
}
