//! The four castlings, and the rights to them.

use crate::{Color, Square};

/// One way to castle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Castling {
    pub(crate) color: Color,
    pub(crate) short: bool,
}

impl Castling {
    /// In the order of FEN.
    pub(crate) const ALL: [Castling; 4] = [
        Castling { color: Color::White, short: true },
        Castling { color: Color::White, short: false },
        Castling { color: Color::Black, short: true },
        Castling { color: Color::Black, short: false },
    ];

    /// The castling in which the king of `color` lands on `king_to`.
    #[inline(always)]
    pub(crate) const fn landing_on(color: Color, king_to: Square) -> Castling {
        Castling { color, short: king_to.file() > 4 }
    }

    #[inline(always)]
    const fn square(self, short_file: u8, long_file: u8) -> Square {
        Square::new(if self.short { short_file } else { long_file }, 0).relative_to(self.color)
    }

    #[inline(always)]
    pub(crate) const fn king_from(self) -> Square {
        self.square(4, 4)
    }

    #[inline(always)]
    pub(crate) const fn king_to(self) -> Square {
        self.square(6, 2)
    }

    #[inline(always)]
    pub(crate) const fn rook_from(self) -> Square {
        self.square(7, 0)
    }

    #[inline(always)]
    pub(crate) const fn rook_to(self) -> Square {
        self.square(5, 3)
    }

    pub(crate) const fn letter(self) -> char {
        ['K', 'Q', 'k', 'q'][self.index()]
    }

    #[inline(always)]
    const fn index(self) -> usize {
        2 * self.color as usize + !self.short as usize
    }
}

/// The castlings whose king and rook have not moved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct CastlingRights(u8);

/// By square: the rights that survive a move from it or to it.
static SURVIVING: [u8; 64] = {
    let mut table = [0b1111; 64];
    let mut i = 0;
    while i < 4 {
        table[Castling::ALL[i].king_from().index()] &= !(1 << i);
        table[Castling::ALL[i].rook_from().index()] &= !(1 << i);
        i += 1;
    }
    table
};

impl CastlingRights {
    #[inline(always)]
    pub(crate) const fn has(self, castling: Castling) -> bool {
        self.0 >> castling.index() & 1 != 0
    }

    pub(crate) fn grant(&mut self, castling: Castling) {
        self.0 |= 1 << castling.index();
    }

    #[inline(always)]
    pub(crate) fn after_move(self, from: Square, to: Square) -> CastlingRights {
        CastlingRights(self.0 & SURVIVING[from.index()] & SURVIVING[to.index()])
    }

    #[inline(always)]
    pub(crate) const fn index(self) -> usize {
        self.0 as usize & 15
    }
}
