use std::fmt;
use std::num::NonZeroU16;
use std::ops::Deref;

use arrayvec::ArrayVec;

use crate::castling::Castling;
use crate::{Role, Square};

/// No position has more legal moves: a king has 8, and fifteen queens at most 27 each.
pub const MAX_MOVES: usize = 8 + 15 * 27;

const CASTLING: u16 = 1;
const EN_PASSANT: u16 = 2;
/// In Chess960 the king may land on the next square or on its own, so the move names the rook.
const CASTLING_960: u16 = 3;
/// Promotions take the flags 4 to 7, from knight to queen.
const FIRST_PROMOTION: u16 = 4;

/// A move, which a [`Position`](crate::Position) generates or parses. It prints as coordinates.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move(NonZeroU16);

impl Move {
    #[inline(always)]
    fn with_flag(from: Square, to: Square, flag: u16) -> Move {
        Move::from_own_bits(from.index() as u16 | (to.index() as u16) << 6 | flag << 12)
    }

    /// The move with these bits, which the generator has put together.
    #[inline(always)]
    pub(crate) fn from_own_bits(bits: u16) -> Move {
        // The top bit is always set, so that `Option<Move>` needs no more room.
        const PRESENT: NonZeroU16 = NonZeroU16::new(1 << 15).unwrap();
        Move(PRESENT | bits)
    }

    pub(crate) fn plain(from: Square, to: Square) -> Move {
        Move::with_flag(from, to, 0)
    }

    #[inline(always)]
    pub(crate) fn promoting(from: Square, to: Square, role: Role) -> Move {
        Move::with_flag(from, to, FIRST_PROMOTION + role as u16 - Role::Knight as u16)
    }

    #[inline(always)]
    pub(crate) fn taking_en_passant(from: Square, to: Square) -> Move {
        Move::with_flag(from, to, EN_PASSANT)
    }

    #[inline(always)]
    pub(crate) fn castling(castling: Castling, is_960: bool) -> Move {
        if is_960 {
            Move::with_flag(castling.king, castling.rook, CASTLING_960)
        } else {
            Move::with_flag(castling.king, castling.king_to(), CASTLING)
        }
    }

    /// The move with these bits, legal or not, if any move has them.
    #[inline(always)]
    pub(crate) fn from_bits(bits: u16) -> Option<Move> {
        let square = |shift: u16| Square::from_index(usize::from(bits >> shift));
        let flag = bits >> 12;
        (flag < 8).then(|| Move::with_flag(square(0), square(6), flag))
    }

    #[inline(always)]
    fn flag(self) -> u16 {
        self.to_bits() >> 12
    }

    /// A stable encoding that is never 0. Bits 0-5 are the origin, 6-11 the destination, and
    /// 12-14 a flag: 0 plain, 1 castling, 2 en passant, 3 castling in Chess960, and 4 to 7
    /// promotion to N, B, R or Q.
    #[inline(always)]
    pub fn to_bits(self) -> u16 {
        self.0.get() & 0x7FFF
    }

    /// The square that the piece leaves; the king's, in castling.
    #[inline(always)]
    pub fn from(self) -> Square {
        Square::from_index(usize::from(self.0.get()))
    }

    /// The second square of its coordinates: where the piece lands, but the rook's square for
    /// castling in Chess960.
    #[inline(always)]
    pub fn to(self) -> Square {
        Square::from_index(usize::from(self.0.get() >> 6))
    }

    /// The square on which the piece lands; the king's, in castling.
    #[inline(always)]
    pub fn landing(self) -> Square {
        if self.flag() == CASTLING_960 { self.as_castling().king_to() } else { self.to() }
    }

    /// What the pawn becomes, if it promotes.
    #[inline(always)]
    pub fn promotion(self) -> Option<Role> {
        const ROLES: [Role; 4] = [Role::Knight, Role::Bishop, Role::Rook, Role::Queen];
        (self.flag() >= FIRST_PROMOTION).then(|| ROLES[usize::from(self.flag() & 3)])
    }

    /// Whether the move castles.
    #[inline(always)]
    pub fn is_castling(self) -> bool {
        matches!(self.flag(), CASTLING | CASTLING_960)
    }

    /// The rook's origin and destination, if the move castles.
    #[inline(always)]
    pub fn castling_rook(self) -> Option<(Square, Square)> {
        self.is_castling().then(|| self.as_castling()).map(|it| (it.rook, it.rook_to()))
    }

    /// The squares of a move that castles.
    #[inline(always)]
    pub(crate) fn as_castling(self) -> Castling {
        let (king, to) = (self.from(), self.to());
        let corner = Square::new(if to.index() > king.index() { 7 } else { 0 }, king.rank());
        Castling { king, rook: if self.flag() == CASTLING_960 { to } else { corner } }
    }

    /// `O-O` or `O-O-O`, if the move castles.
    pub fn castling_san(self) -> Option<&'static str> {
        self.is_castling().then(|| if self.as_castling().is_short() { "O-O" } else { "O-O-O" })
    }

    /// Whether the move castles or captures en passant.
    #[inline(always)]
    pub(crate) fn is_special(self) -> bool {
        matches!(self.flag(), CASTLING..=CASTLING_960)
    }

    /// Whether the move captures en passant.
    #[inline(always)]
    pub fn is_en_passant(self) -> bool {
        self.flag() == EN_PASSANT
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.from(), self.to())?;
        self.promotion().map_or(Ok(()), |role| write!(f, "{}", role.letter().to_ascii_lowercase()))
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The legal moves of a position, as a slice that needs no allocation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MoveList(pub(crate) ArrayVec<Move, MAX_MOVES>);

impl Deref for MoveList {
    type Target = [Move];

    #[inline(always)]
    fn deref(&self) -> &[Move] {
        &self.0
    }
}

impl<'a> IntoIterator for &'a MoveList {
    type Item = &'a Move;
    type IntoIter = std::slice::Iter<'a, Move>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}
