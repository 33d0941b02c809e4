//! One pass over the pieces: it counts mobility and placement, and maps what they attack.

use berolina_rules::{Bitboard, Color, Position, Role, Square, attacks};

use super::Pawns;
use super::sink::Sink;
use crate::terms::Term;
use crate::terms::{
    BISHOP_MOBILITY, BISHOP_PAIR, KING_ZONE_ATTACKS, KNIGHT_MOBILITY, OUTPOST, QUEEN_MOBILITY,
    ROOK_FILE, ROOK_MOBILITY,
};

/// Ranks 4 to 6, as White sees them.
const OUTPOST_RANKS: Bitboard = Bitboard(0x0000_FFFF_FF00_0000);

/// The squares that one side attacks.
pub(super) struct Attacks {
    by_role: [Bitboard; 6],
    pub(super) all: Bitboard,
    pub(super) twice: Bitboard,
    /// How many pieces attack a square next to the enemy king.
    pub(super) king_attackers: usize,
}

impl Attacks {
    #[inline(always)]
    pub(super) fn by(&self, role: Role) -> Bitboard {
        self.by_role[role as usize]
    }

    #[inline(always)]
    fn add(&mut self, role: Role, squares: Bitboard) {
        self.by_role[role as usize] |= squares;
        self.twice |= self.all & squares;
        self.all |= squares;
    }
}

/// A knight, bishop, rook or queen's place on the axis that lists those four.
#[inline(always)]
pub(super) fn officer_index(role: Role) -> usize {
    role as usize - Role::Knight as usize
}

#[inline(always)]
pub(super) fn count(
    us: Color,
    position: &Position,
    pawns: &Pawns<'_>,
    sink: &mut impl Sink,
) -> Attacks {
    let board = position.board();
    let mut survey = Survey {
        us,
        position,
        pawns,
        safe: !(pawns.squares[us] | board.pieces(us, Role::King) | pawns.attacks[!us]),
        king_zone: attacks::king(position.king(!us)),
        attacks: Attacks {
            by_role: [Bitboard::EMPTY; 6],
            all: Bitboard::EMPTY,
            twice: Bitboard::EMPTY,
            king_attackers: 0,
        },
    };
    survey.attacks.add(Role::Pawn, pawns.attacks[us]);
    survey.attacks.add(Role::King, attacks::king(position.king(us)));
    survey.visit(Role::Knight, KNIGHT_MOBILITY, sink);
    survey.visit(Role::Bishop, BISHOP_MOBILITY, sink);
    survey.visit(Role::Rook, ROOK_MOBILITY, sink);
    survey.visit(Role::Queen, QUEEN_MOBILITY, sink);

    let bishops = board.pieces(us, Role::Bishop);
    for square in (board.pieces(us, Role::Knight) | bishops) & OUTPOST_RANKS.relative_to(us) {
        survey.outpost(usize::from(bishops.contains(square)), square, sink);
    }
    sink.when(
        us,
        BISHOP_PAIR.at(0),
        bishops.meets(Bitboard::DARK) & bishops.meets(!Bitboard::DARK),
    );
    survey.attacks
}

struct Survey<'a> {
    us: Color,
    position: &'a Position,
    pawns: &'a Pawns<'a>,
    safe: Bitboard,
    king_zone: Bitboard,
    attacks: Attacks,
}

impl Survey<'_> {
    #[inline(always)]
    fn visit(&mut self, role: Role, mobility: Term, sink: &mut impl Sink) {
        let (us, board) = (self.us, self.position.board());
        for square in board.pieces(us, role) {
            let reach = attacks::piece(role, square, board.occupied());
            self.attacks.add(role, reach);
            self.attacks.king_attackers += usize::from(reach.meets(self.king_zone));
            sink.one(us, mobility.at((reach & self.safe).count()));
            sink.each(us, KING_ZONE_ATTACKS.at(officer_index(role)), reach & self.king_zone);
            if role == Role::Rook {
                sink.one(us, ROOK_FILE.at(self.pawns.on_file(us, square)));
            }
        }
    }

    /// `row` is 0 for a knight and 1 for a bishop.
    #[inline(always)]
    fn outpost(&self, row: usize, square: Square, sink: &mut impl Sink) {
        let (us, pawns) = (self.us, self.pawns);
        let defended = pawns.attacks[us].contains(square);
        let out_of_reach =
            !pawns.geometry[!us].assailants[square.index()].meets(pawns.squares[!us]);
        let column = usize::from(out_of_reach) + usize::from(out_of_reach & defended);
        sink.when(us, OUTPOST.cell(row, column), defended | out_of_reach);
    }
}
