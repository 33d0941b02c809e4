//! Danger to the enemy king. Tables indexed by counts let it grow faster than the counts do.

use berolina_rules::{Bitboard, ByColor, Color, Position, Role, attacks};

use super::activity::{Attacks, officer_index};
use super::sink::Sink;
use crate::terms::{CHECKS, KING_ATTACKERS, KING_OPEN_LINES, KING_WEAK_SQUARES};

#[inline(always)]
pub(super) fn count(us: Color, position: &Position, maps: &ByColor<Attacks>, sink: &mut impl Sink) {
    let (board, king) = (position.board(), position.king(!us));
    let (ours, theirs) = (&maps[us], &maps[!us]);
    let has_queen = board.pieces(us, Role::Queen).any();
    sink.one(us, KING_ATTACKERS.cell(has_queen.into(), ours.king_attackers.min(4)));

    let weak = theirs.by(Role::King) & !theirs.twice & ours.all;
    sink.one(us, KING_WEAK_SQUARES.at(weak.count().min(4)));

    let diagonals = attacks::bishop(king, board.occupied());
    let straights = attacks::rook(king, board.occupied());
    let open_lines = (diagonals | straights) & !board.occupied();
    sink.when(us, KING_OPEN_LINES.at(open_lines.count() / 2), has_queen);

    let safe = !theirs.all | weak & ours.twice;
    let mut count_checks = |role, checking: Bitboard| {
        let checks = checking & ours.by(role) & !board.by_color(us);
        sink.each(us, CHECKS.cell(0, officer_index(role)), checks & !safe);
        sink.each(us, CHECKS.cell(1, officer_index(role)), checks & safe);
    };
    count_checks(Role::Knight, attacks::knight(king));
    count_checks(Role::Bishop, diagonals);
    count_checks(Role::Rook, straights);
    count_checks(Role::Queen, diagonals | straights);
}
