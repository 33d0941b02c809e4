//! The eight ways to turn and reflect the board.

use berolina_rules::{Bitboard, Square};

/// A reflection of the files, then of the ranks, then in the diagonal from a1 to h8; each optional.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Symmetry {
    pub(crate) files: bool,
    pub(crate) ranks: bool,
    pub(crate) diagonal: bool,
}

impl Symmetry {
    pub(crate) const IDENTITY: Symmetry = Symmetry { files: false, ranks: false, diagonal: false };

    /// Those that keep the rules: with pawns, only the files may be reflected.
    pub(crate) fn all(has_pawns: bool) -> impl Iterator<Item = Symmetry> {
        (0..if has_pawns { 2 } else { 8 }).map(|bits: u8| Symmetry {
            files: bits & 1 != 0,
            ranks: bits & 2 != 0,
            diagonal: bits & 4 != 0,
        })
    }

    /// The one that takes a square to the files a to d.
    #[inline]
    pub(crate) fn to_queenside(square: Square) -> Symmetry {
        Symmetry { files: square.file() > 3, ..Symmetry::IDENTITY }
    }

    /// One that takes a square into the triangle a1, d1, d4.
    #[inline]
    pub(crate) fn to_triangle(square: Square) -> Symmetry {
        let flips = Symmetry { ranks: square.rank() > 3, ..Symmetry::to_queenside(square) };
        let in_corner = flips.square(square);
        Symmetry { diagonal: in_corner.rank() > in_corner.file(), ..flips }
    }

    #[inline]
    pub(crate) fn square(self, square: Square) -> Square {
        let index = square.index() ^ (7 * usize::from(self.files)) ^ (56 * usize::from(self.ranks));
        Square::from_index(if self.diagonal { index >> 3 | index << 3 } else { index })
    }

    #[inline]
    pub(crate) fn squares(self, Bitboard(mut set): Bitboard) -> Bitboard {
        if self.files {
            set = set.reverse_bits().swap_bytes();
        }
        if self.ranks {
            set = set.swap_bytes();
        }
        Bitboard(if self.diagonal { transposed(set) } else { set })
    }

    #[inline]
    pub(crate) fn inverse(self) -> Symmetry {
        if self.diagonal { Symmetry { files: self.ranks, ranks: self.files, ..self } } else { self }
    }
}

/// Exchanges the blocks beside the diagonal: of one square, then of four, then of sixteen.
#[inline]
fn transposed(set: u64) -> u64 {
    const BLOCKS: [(u32, u64); 3] =
        [(7, 0x00AA_00AA_00AA_00AA), (14, 0x0000_CCCC_0000_CCCC), (28, 0x0000_0000_F0F0_F0F0)];
    BLOCKS.into_iter().fold(set, |set, (distance, below)| {
        let differences = (set ^ set >> distance) & below;
        set ^ differences ^ differences << distance
    })
}
