//! The evaluation: a file for each family of terms, and here the order in which they are counted.

mod activity;
mod counter;
mod evaluator;
mod geometry;
mod king_attack;
pub(crate) mod known;
mod material;
mod passers;
mod pawn_shape;
mod scale;
mod shelter;
mod sink;
mod subjects;
mod tally;
#[cfg(test)]
mod tests;
mod threats;
mod trace;

use berolina_rules::Color::{Black, White};
use berolina_rules::{Bitboard, ByColor, Color, Position, Role, Rules, Square};

use activity::Attacks;
pub(crate) use evaluator::Evaluator;
use geometry::PawnGeometry;
use sink::Sink;
pub use tally::Tally;
pub use trace::{Trace, Tracer};

use crate::terms;

/// What most terms need to know about both sides' pawns.
struct Pawns<'a> {
    rules: &'a Rules,
    geometry: &'a ByColor<PawnGeometry>,
    squares: ByColor<Bitboard>,
    attacks: ByColor<Bitboard>,
}

impl<'a> Pawns<'a> {
    #[inline(always)]
    fn of(position: &Position, rules: &'a Rules, geometry: &'a ByColor<PawnGeometry>) -> Pawns<'a> {
        let squares = ByColor::from_fn(|color| position.board().pieces(color, Role::Pawn));
        let attacks = ByColor::new(
            rules.pawn(White).attacks(White, squares[White]),
            rules.pawn(Black).attacks(Black, squares[Black]),
        );
        Pawns { rules, geometry, squares, attacks }
    }

    /// The pawns on the file of `square`: 0 none, 1 the enemy's, 2 our own, 3 both.
    #[inline(always)]
    fn on_file(&self, us: Color, square: Square) -> usize {
        let file = Bitboard::file(square.file());
        2 * usize::from(file.meets(self.squares[us])) + usize::from(file.meets(self.squares[!us]))
    }
}

/// A pawn's place on the axis of ranks 2 to 7.
#[inline(always)]
fn rank_index(us: Color, pawn: Square) -> usize {
    usize::from(pawn.relative_to(us).rank()) - 1
}

// Each colour has its own call below, not a loop, so that its shifts and ranks become constants.

/// Counts the terms that depend on pawns and kings alone, and so can be cached. Returns the runners.
#[inline(always)]
fn count_structure(position: &Position, pawns: &Pawns<'_>, sink: &mut impl Sink) -> Bitboard {
    pawn_shape::count_structure(White, pawns, sink);
    pawn_shape::count_structure(Black, pawns, sink);
    shelter::count(White, position, pawns, sink);
    shelter::count(Black, position, pawns, sink);
    passers::count_structure(White, position, pawns, sink)
        | passers::count_structure(Black, position, pawns, sink)
}

/// Counts the pieces' mobility and placement, and returns what each side attacks.
#[inline(always)]
fn count_activity(
    position: &Position,
    pawns: &Pawns<'_>,
    sink: &mut impl Sink,
) -> ByColor<Attacks> {
    ByColor::new(
        activity::count(White, position, pawns, sink),
        activity::count(Black, position, pawns, sink),
    )
}

/// Counts the terms that depend on both sides' attacks.
#[inline(always)]
fn count_play(
    position: &Position,
    pawns: &Pawns<'_>,
    runners: Bitboard,
    attacks: &ByColor<Attacks>,
    sink: &mut impl Sink,
) {
    count_side(White, position, pawns, runners, attacks, sink);
    count_side(Black, position, pawns, runners, attacks, sink);
    sink.one(position.turn(), terms::TEMPO.at(0));
}

#[inline(always)]
fn count_side(
    us: Color,
    position: &Position,
    pawns: &Pawns<'_>,
    runners: Bitboard,
    attacks: &ByColor<Attacks>,
    sink: &mut impl Sink,
) {
    pawn_shape::count_with_pieces(us, position, pawns, sink);
    passers::count_runners(us, position, pawns, runners & pawns.squares[us], attacks, sink);
    king_attack::count(us, position, attacks, sink);
    threats::count(us, position, pawns, attacks, sink);
}
