use std::fmt;

use crate::{Bitboard, ByColor, Color, Piece, Role, Square};

/// Where the pieces stand. It prints as a diagram of FEN letters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Board {
    roles: [Bitboard; 6],
    colors: ByColor<Bitboard>,
    squares: [Option<Role>; 64],
}

impl Board {
    /// A board with nothing on it.
    pub const EMPTY: Board = Board {
        roles: [Bitboard::EMPTY; 6],
        colors: ByColor::new(Bitboard::EMPTY, Bitboard::EMPTY),
        squares: [None; 64],
    };

    /// Every occupied square.
    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        self.colors[Color::White] | self.colors[Color::Black]
    }

    /// The squares of one side's pieces.
    #[inline(always)]
    pub fn by_color(&self, color: Color) -> Bitboard {
        self.colors[color]
    }

    /// The squares of both sides' pieces with one role.
    #[inline(always)]
    pub fn by_role(&self, role: Role) -> Bitboard {
        self.roles[role as usize]
    }

    /// The squares of one side's pieces with one role.
    #[inline(always)]
    pub fn pieces(&self, color: Color, role: Role) -> Bitboard {
        self.by_color(color) & self.by_role(role)
    }

    /// Both sides' bishops and queens.
    #[inline(always)]
    pub fn diagonal_sliders(&self) -> Bitboard {
        self.by_role(Role::Bishop) | self.by_role(Role::Queen)
    }

    /// Both sides' rooks and queens.
    #[inline(always)]
    pub fn straight_sliders(&self) -> Bitboard {
        self.by_role(Role::Rook) | self.by_role(Role::Queen)
    }

    /// The role of the piece on a square.
    #[inline(always)]
    pub fn role_at(&self, square: Square) -> Option<Role> {
        self.squares[square.index()]
    }

    /// The piece on a square.
    #[inline(always)]
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        let color =
            if self.colors[Color::White].contains(square) { Color::White } else { Color::Black };
        self.role_at(square).map(|role| Piece { color, role })
    }

    /// Replaces whatever stands on a square.
    #[inline]
    pub fn set(&mut self, square: Square, piece: Option<Piece>) {
        if let Some(old) = self.piece_at(square) {
            self.remove(old.color, old.role, square);
        }
        if let Some(new) = piece {
            self.put(new.color, new.role, square);
        }
    }

    /// Puts a piece on an empty square.
    #[inline(always)]
    pub(crate) fn put(&mut self, color: Color, role: Role, square: Square) {
        self.toggle(color, role, square);
        self.squares[square.index()] = Some(role);
    }

    /// Removes a piece that is known to stand there.
    #[inline(always)]
    pub(crate) fn remove(&mut self, color: Color, role: Role, square: Square) {
        self.toggle(color, role, square);
        self.squares[square.index()] = None;
    }

    #[inline(always)]
    fn toggle(&mut self, color: Color, role: Role, square: Square) {
        self.roles[role as usize] ^= Bitboard::of(square);
        self.colors[color] ^= Bitboard::of(square);
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for rank in (0..8).rev() {
            write!(f, "{} ", rank + 1)?;
            for file in 0..8 {
                write!(
                    f,
                    " {}",
                    self.piece_at(Square::new(file, rank)).map_or('.', Piece::letter)
                )?;
            }
            writeln!(f)?;
        }
        write!(f, "   a b c d e f g h")
    }
}
