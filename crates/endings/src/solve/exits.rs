//! The moves that leave a slice: captures, and every move of a pawn.

use berolina_rules::{Bitboard, ByColor, Color, Piece, Role, Square, attacks};

use crate::index::Index;
use crate::placement::{Man, Placement};
use crate::tables::reflected;
use crate::value::{self, NONE, Row};
use crate::{MAX_MEN, Tables};

/// All that an exit can lead to: smaller endings, and this ending's finished slices.
pub(super) struct Solved<'a> {
    pub(super) tables: &'a Tables,
    pub(super) index: &'a Index,
    pub(super) values: &'a ByColor<Vec<Row>>,
}

impl Solved<'_> {
    /// For each of the black king's squares in `kings`, the worth of the best exit, or [`NONE`].
    pub(super) fn best_exits(&self, placement: &Placement, turn: Color, kings: Bitboard) -> Row {
        let mut exits = Exits { solved: self, placement, turn, kings, best: [NONE; 64] };
        let prey = placement.army(!turn).filter(|man| man.piece.role != Role::King);
        let prey: Bitboard = prey.map(|man| man.square).collect();
        for man in placement.army(turn) {
            let mut targets = placement.attacks(man) & prey;
            if man.piece.role == Role::Pawn {
                let (kind, pawn) = (placement.rules.pawn(turn), Bitboard::of(man.square));
                let empty = !placement.occupied();
                targets |= kind.steps(turn, pawn) & empty | kind.double_steps(turn, pawn, empty);
            }
            for to in targets {
                exits.try_move(man, to);
            }
        }
        if turn == Color::Black {
            prey.into_iter().for_each(|to| exits.try_capture_by_black_king(to));
        }
        exits.best
    }

    fn row(&self, placement: &Placement, turn: Color, kings: Bitboard) -> Row {
        if placement.material() != self.index.material() {
            return self.tables.row(placement, turn, kings);
        }
        let (row, symmetry) = self.index.locate(self.index.arrange(|it| placement.squares_of(it)));
        reflected(&self.values[turn][row], symmetry)
    }
}

/// The search for the best exits of one row.
struct Exits<'a> {
    solved: &'a Solved<'a>,
    placement: &'a Placement,
    turn: Color,
    kings: Bitboard,
    best: Row,
}

impl Exits<'_> {
    fn try_move(&mut self, Man { piece, square: from }: Man, to: Square) {
        let is_pawn = piece.role == Role::Pawn;
        let promotes = is_pawn && to.relative_to(piece.color).rank() == 7;
        let skipped = attacks::between(from, to);
        for &role in if promotes { &Role::PROMOTIONS } else { std::slice::from_ref(&piece.role) } {
            let next = self.placement.after(from, to, Piece { role, ..piece });
            let kings = self.kings & !skipped & next.legal(!self.turn);
            if kings.is_empty() {
                return;
            }
            let mut replies = self.solved.row(&next, !self.turn, kings);
            if let Some(skipped) = skipped.first().filter(|_| is_pawn && !promotes) {
                self.add_en_passant(&mut replies, &next, skipped, to, kings);
            }
            raise(&mut self.best, &replies, kings);
        }
    }

    /// Raises the opponent's values after a double step by what capturing en passant gains it.
    fn add_en_passant(
        &self,
        replies: &mut Row,
        placement: &Placement,
        skipped: Square,
        victim: Square,
        kings: Bitboard,
    ) {
        const {
            assert!(
                MAX_MEN <= 4,
                "with five men the capture can lose, and must replace the stalemate that it lifts"
            );
        }
        let taker = !self.turn;
        let pawn = Piece { color: taker, role: Role::Pawn };
        let kind = placement.rules.pawn(taker);
        let pawns = kind.attackers_of(taker, skipped) & placement.squares_of(pawn);
        for from in pawns.only_if(kind.takes_en_passant()) {
            let next = placement.without(victim).after(from, skipped, pawn);
            let kings = kings & next.legal(self.turn);
            raise(replies, &self.solved.row(&next, self.turn, kings), kings);
        }
    }

    fn try_capture_by_black_king(&mut self, to: Square) {
        let next = self.placement.without(to);
        let origins = self.kings & attacks::king(to);
        if origins.any() && next.legal(Color::White).contains(to) {
            let reply = self.solved.row(&next, Color::White, Bitboard::of(to))[to.index()];
            raise(&mut self.best, &[reply; 64], origins);
        }
    }
}

/// Raises `best` on some squares to the worth of a move that gives the opponent `replies`.
fn raise(best: &mut Row, replies: &Row, kings: Bitboard) {
    let mask = value::mask(kings);
    for square in 0..64 {
        best[square] = best[square].max(value::for_mover(replies[square]) & mask[square]);
    }
}
