//! Castling, by the rules of Chess960, of which the orthodox ones are a case.

use crate::{Bitboard, Change, Color, Move, Position, Role, Square, attacks};

/// One way to castle: the squares that the king and the rook leave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Castling {
    pub(crate) king: Square,
    pub(crate) rook: Square,
}

impl Castling {
    /// Whether the rook is on the king's side of the board, as the h-file is.
    #[inline(always)]
    pub(crate) const fn is_short(self) -> bool {
        self.rook.index() > self.king.index()
    }

    #[inline(always)]
    pub(crate) const fn king_to(self) -> Square {
        Square::new(if self.is_short() { 6 } else { 2 }, self.king.rank())
    }

    #[inline(always)]
    pub(crate) const fn rook_to(self) -> Square {
        Square::new(if self.is_short() { 5 } else { 3 }, self.king.rank())
    }
}

/// The files of the rooks that may still castle: a byte for White, and then one for Black.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct CastlingRights(pub(crate) u16);

impl CastlingRights {
    /// The rights of the rooks on these squares. Only the first and last ranks count.
    #[inline(always)]
    pub(crate) const fn of(rooks: Bitboard) -> CastlingRights {
        CastlingRights((rooks.0 & 0xFF | rooks.0 >> 56 << 8) as u16)
    }

    /// One side's rooks, from the h-file to the a-file.
    #[inline(always)]
    pub(crate) fn rooks(self, color: Color) -> impl Iterator<Item = Square> {
        let mut files = (self.0 >> color.pick(0, 8)) as u8;
        std::iter::from_fn(move || {
            let file = files.checked_ilog2()? as u8;
            files ^= 1 << file;
            Some(Square::new(file, color.pick(0, 7)))
        })
    }

    /// The rights after `mover` has made `mv`.
    #[inline(always)]
    pub(crate) fn after(self, color: Color, mover: Role, mv: Move) -> CastlingRights {
        static AT: [u16; 64] = {
            let (mut table, mut index) = ([0; 64], 0);
            while index < 64 {
                table[index] = CastlingRights::of(Bitboard(1 << index)).0;
                index += 1;
            }
            table
        };
        let of_king = if mover == Role::King { color.pick(0xFF, 0xFF00) } else { 0 };
        CastlingRights(self.0 & !(AT[mv.from().index()] | AT[mv.to().index()] | of_king))
    }
}

impl Position {
    /// Visits the legal castlings, the short one first.
    #[inline(always)]
    pub(crate) fn for_each_castling(&self, us: Color, mut visit: impl FnMut(Move)) {
        if self.rules().has(Change::Chess960) {
            return self.castlings_960().into_iter().flatten().for_each(visit);
        }
        // With the usual squares as constants, most positions need only two tests for each side.
        for (file, gap) in [(7, 0x60), (0, 0x0E)] {
            let [king, rook] = [4, file].map(|file| Square::new(file, 0).relative_to(us));
            let (castling, occupied) = (Castling { king, rook }, self.board().occupied());
            if self.castling.0 & CastlingRights::of(Bitboard::of(rook)).0 != 0
                && !Bitboard(gap).relative_to(us).meets(occupied)
                && !self.in_check()
                && self.has_safe_passage(castling.rook_to(), castling.king_to())
            {
                visit(Move::castling(castling, false));
            }
        }
    }

    #[inline(never)]
    fn has_safe_passage(&self, over: Square, to: Square) -> bool {
        let is_safe = |at| self.attackers(!self.turn(), at, self.board().occupied()).is_empty();
        is_safe(over) && is_safe(to)
    }

    #[inline(never)]
    fn castlings_960(&self) -> [Option<Move>; 2] {
        let (us, king) = (self.turn(), self.king(self.turn()));
        let mut rooks = self.castling.rooks(us).filter(|_| !self.in_check());
        std::array::from_fn(|_| {
            let castling = Castling { king, rook: rooks.next()? };
            let path = |from, to| attacks::between(from, to) | Bitboard::of(to);
            let kings_path = path(king, castling.king_to());
            // The rook may have screened the square on which the king lands.
            let others = self.board().occupied() ^ Bitboard::of(king) ^ Bitboard::of(castling.rook);
            let is_legal = !(kings_path | path(castling.rook, castling.rook_to())).meets(others)
                && kings_path.into_iter().all(|at| self.attackers(!us, at, others).is_empty());
            is_legal.then(|| Move::castling(castling, true))
        })
    }

    /// The first legal castling that passes a test.
    pub(crate) fn find_castling(&self, test: impl Fn(Move) -> bool) -> Option<Move> {
        let mut found = None;
        self.for_each_castling(self.turn(), |mv| found = found.or(test(mv).then_some(mv)));
        found
    }
}
