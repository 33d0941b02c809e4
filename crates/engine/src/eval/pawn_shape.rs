//! How pawns stand towards each other, towards blockers and towards bishops.

use berolina_rules::{Bitboard, Color, Direction, PawnKind, Position, Role};

use super::sink::Sink;
use super::{Pawns, rank_index};
use crate::terms::{BISHOP_PAWNS, BLOCKED, DOUBLED, ISOLATED, LEVER, PHALANX, SUPPORTED};

/// The terms that depend on pawns alone.
#[inline(always)]
pub(super) fn count_structure(us: Color, pawns: &Pawns<'_>, sink: &mut impl Sink) {
    let ours = pawns.squares[us];
    for pawn in ours & pawns.rules.pawn(us).attackers(us, pawns.squares[!us]) {
        sink.about(pawn);
        sink.one(us, LEVER.at(rank_index(us, pawn)));
    }
    for pawn in ours {
        let (rank, relations) = (rank_index(us, pawn), &pawns.geometry[us].relations[pawn.index()]);
        sink.about(pawn);
        sink.when(us, SUPPORTED.at(rank), pawns.attacks[us].contains(pawn));
        sink.when(us, PHALANX.at(rank), relations.phalanx.meets(ours));
        sink.when(us, ISOLATED.at(0), !relations.helpers.meets(ours));
        sink.when(us, DOUBLED.at(0), relations.ahead.meets(ours));
    }
}

/// The terms that depend on pieces too.
#[inline(always)]
pub(super) fn count_with_pieces(
    us: Color,
    position: &Position,
    pawns: &Pawns<'_>,
    sink: &mut impl Sink,
) {
    let board = position.board();
    count_blocked(us, pawns.squares[us], !board.occupied(), pawns.rules.pawn(us), sink);

    let bishops = board.pieces(us, Role::Bishop);
    let travelled = Bitboard::DARK.only_if(bishops.meets(Bitboard::DARK))
        | (!Bitboard::DARK).only_if(bishops.meets(!Bitboard::DARK));
    sink.each(us, BISHOP_PAWNS.at(0), pawns.squares[us] & travelled);
    sink.each(us, BISHOP_PAWNS.at(1), pawns.squares[!us] & travelled);
}

#[inline(always)]
fn count_blocked(us: Color, ours: Bitboard, empty: Bitboard, kind: PawnKind, sink: &mut impl Sink) {
    let behind_empty = empty.forward(!us);
    let straight = behind_empty.only_if(kind.steps_in(Direction::Forward));
    let slanted = behind_empty.only_if(kind.steps_in(Direction::Diagonal));
    let (left, right) = (slanted.east(), slanted.west());

    // A full adder sums the three sets for every square at once.
    let ones = straight ^ left ^ right;
    let twos = straight & (left | right) | left & right;
    sink.each(us, BLOCKED.at(0), ours & !ones & !twos);
    sink.each(us, BLOCKED.at(1), ours & ones & !twos);
    sink.each(us, BLOCKED.at(2), ours & !ones & twos);
    sink.each(us, BLOCKED.at(3), ours & ones & twos);
}
