//! Attacks on pieces. A threat means something else when its victim is to move, so each has a row
//! for either turn.

use berolina_rules::{ByColor, Color, Position, Role};

use super::Pawns;
use super::activity::{Attacks, officer_index};
use super::sink::Sink;
use crate::terms::{HANGING, MINOR_THREATS, PAWN_THREATS, ROOK_THREATS, STEP_THREATS};

#[inline(always)]
pub(super) fn count(
    us: Color,
    position: &Position,
    pawns: &Pawns<'_>,
    maps: &ByColor<Attacks>,
    sink: &mut impl Sink,
) {
    let (board, ours, theirs) = (position.board(), &maps[us], &maps[!us]);
    let turn = usize::from(position.turn() == us);
    let pieces = board.by_color(!us) & !pawns.squares[!us] & !board.by_role(Role::King);

    let by_minor = ours.by(Role::Knight) | ours.by(Role::Bishop);
    for victim in pieces & (ours.by(Role::Pawn) | by_minor | ours.by(Role::Rook)) {
        let column = board.role_at(victim).map_or(0, officer_index);
        sink.when(us, PAWN_THREATS.cell(turn, column), ours.by(Role::Pawn).contains(victim));
        sink.when(us, MINOR_THREATS.cell(turn, column), by_minor.contains(victim));
        sink.when(us, ROOK_THREATS.cell(turn, column), ours.by(Role::Rook).contains(victim));
    }

    let hanging = ours.all & !theirs.all;
    sink.each(us, HANGING.cell(turn, 0), hanging & pawns.squares[!us]);
    sink.each(us, HANGING.cell(turn, 1), hanging & pieces);

    let (kind, empty) = (pawns.rules.pawn(us), !board.occupied());
    let own = pawns.squares[us];
    let mut steps = kind.steps(us, own) & empty | kind.double_steps(us, own, empty);
    if kind.can_return() {
        steps |= kind.other_steps(us, own) & empty;
    }
    let safe = !theirs.by(Role::Pawn) & (ours.all | !theirs.all);
    sink.each(us, STEP_THREATS.at(turn), kind.attacks(us, steps & safe) & pieces);
}
