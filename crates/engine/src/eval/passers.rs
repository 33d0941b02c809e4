//! Pawns on their way to promotion.

use berolina_rules::{Bitboard, ByColor, Color, Position, Role, Square};

use super::activity::Attacks;
use super::sink::Sink;
use super::{Pawns, rank_index};
use crate::terms::{
    FREE_PATH, RUNNER_ENEMY_KING, RUNNER_OFF_COLOUR, RUNNER_OWN_KING, RUNNER_STEP, STOPPERS,
    UNSTOPPABLE,
};

/// Ranks 4 to 7, as White sees them.
const RUNNER_RANKS: Bitboard = Bitboard(0x00FF_FFFF_FF00_0000);

#[inline(always)]
fn runner_rank(us: Color, runner: Square) -> usize {
    rank_index(us, runner) - 2
}

/// The terms that depend on pawns and kings alone. Returns the runners.
#[inline(always)]
pub(super) fn count_structure(
    us: Color,
    position: &Position,
    pawns: &Pawns<'_>,
    sink: &mut impl Sink,
) -> Bitboard {
    let free = with_free_path(us, pawns);
    for pawn in pawns.squares[us] {
        let stoppers = pawns.geometry[us].relations[pawn.index()].stoppers & pawns.squares[!us];
        sink.about(pawn);
        sink.one(us, STOPPERS.cell(stoppers.count().min(2), rank_index(us, pawn)));
        sink.when(us, FREE_PATH.at(rank_index(us, pawn)), free.contains(pawn));
    }

    let runners = free & RUNNER_RANKS.relative_to(us);
    for runner in runners {
        let distance = |color| usize::from(runner.distance(position.king(color))) - 1;
        sink.about(runner);
        sink.one(us, RUNNER_OWN_KING.cell(runner_rank(us, runner), distance(us)));
        sink.one(us, RUNNER_ENEMY_KING.cell(runner_rank(us, runner), distance(!us)));
    }
    runners
}

/// Floods back from the promotion rank, through squares that no pawn holds and no enemy pawn attacks.
#[inline(always)]
fn with_free_path(us: Color, pawns: &Pawns<'_>) -> Bitboard {
    let open = !(pawns.squares[us] | pawns.squares[!us] | pawns.attacks[!us]);
    let mut frontier = Bitboard::rank(us, 7);
    let mut leads_home = Bitboard::EMPTY;
    for _ in 0..6 {
        frontier = pawns.rules.pawn(us).steps(!us, frontier & open);
        leads_home |= frontier;
    }
    leads_home & pawns.squares[us]
}

/// The terms that depend on pieces too.
#[inline(always)]
pub(super) fn count_runners(
    us: Color,
    position: &Position,
    pawns: &Pawns<'_>,
    runners: Bitboard,
    attacks: &ByColor<Attacks>,
    sink: &mut impl Sink,
) {
    let board = position.board();
    // A pawn that steps sideways or back can give chase, as a piece does.
    let left_behind = pawns.squares[!us].only_if(!pawns.rules.pawn(!us).can_return());
    let enemy_pieces = board.by_color(!us) & !left_behind & !board.by_role(Role::King);
    let bishops = board.pieces(!us, Role::Bishop);
    let lone_bishop = bishops.only_if(!bishops.several());
    let mut unstoppable = false;

    for runner in runners {
        let steps = pawns.rules.pawn(us).steps(us, Bitboard::of(runner)) & !board.occupied();
        let safe = steps & !attacks[!us].all;
        let backed = safe | steps & attacks[us].all;
        let best_step =
            usize::from(steps.any()) + usize::from(backed.any()) + usize::from(safe.any());
        sink.about(runner);
        sink.one(us, RUNNER_STEP.cell(best_step, runner_rank(us, runner)));

        let other_colour =
            if Bitboard::DARK.contains(runner) { !Bitboard::DARK } else { Bitboard::DARK };
        sink.when(us, RUNNER_OFF_COLOUR.at(0), lone_bishop.meets(other_colour));
        unstoppable |= pawns.geometry[us].outruns[runner.index()][position.turn()]
            .contains(position.king(!us));
    }
    // One queen decides the race, so a second such runner adds nothing.
    sink.when(us, UNSTOPPABLE.at(0), unstoppable && enemy_pieces.is_empty());
}
