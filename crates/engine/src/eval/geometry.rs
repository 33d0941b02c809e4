//! What a pawn's definition implies for each square, worked out once so that terms hold for any
//! pawn.
//!
//! A pawn's *reach* is every square it can get to by steps, its own included. Its *attack span* is
//! every square it attacks from its reach.

use berolina_rules::{Bitboard, ByColor, Color, PawnKind, Rules, Square, attacks};

/// For a pawn on one square: where other pawns must stand to matter to it.
#[derive(Clone, Copy, Default)]
pub(super) struct Relations {
    /// Enemy pawns whose reach or attack span meets this pawn's reach.
    pub(super) stoppers: Bitboard,
    /// Friends whose attack span meets this pawn's reach.
    pub(super) helpers: Bitboard,
    /// Friends that attack a square this pawn steps to.
    pub(super) phalanx: Bitboard,
    /// The squares that this pawn gets to by advancing.
    pub(super) ahead: Bitboard,
}

/// The tables for one side's pawns, by square.
#[derive(Clone)]
pub(super) struct PawnGeometry {
    pub(super) relations: [Relations; 64],
    /// Where a pawn must stand to have this square in its attack span.
    pub(super) assailants: [Bitboard; 64],
    /// Where a lone enemy king is too late to catch the pawn, by the side to move.
    pub(super) outruns: [ByColor<Bitboard>; 64],
}

impl PawnGeometry {
    pub(super) fn of_both(rules: Rules) -> ByColor<PawnGeometry> {
        ByColor::from_fn(|color| PawnGeometry::new(rules, color))
    }

    fn new(rules: Rules, us: Color) -> PawnGeometry {
        let (ours, theirs) = (rules.pawn(us), rules.pawn(!us));
        // Steps are symmetric, so the pawns that can reach a set are found by stepping backwards.
        let can_attack = |kind: PawnKind, color: Color, targets: Bitboard| {
            let posts = kind.attackers(color, targets) & !Bitboard::rank(color, 7);
            flood(kind, !color, posts)
        };
        let relations = by_square(|pawn| {
            let reach = flood(ours, us, pawn);
            Relations {
                stoppers: (flood(theirs, us, reach) | can_attack(theirs, !us, reach)) & !pawn,
                helpers: can_attack(ours, us, reach) & !pawn,
                phalanx: ours.attackers(us, ours.steps(us, pawn)) & !pawn,
                ahead: (0..7).fold(pawn, |ahead, _| ahead | ours.steps(us, ahead)) & !pawn,
            }
        });
        PawnGeometry {
            relations,
            assailants: by_square(|square| can_attack(ours, us, square)),
            outruns: solve_races(ours, us),
        }
    }
}

fn by_square<T>(mut value: impl FnMut(Bitboard) -> T) -> [T; 64] {
    std::array::from_fn(|index| value(Bitboard::of(Square::from_index(index))))
}

/// `from`, and all that the steps of a pawn of `color` lead to.
fn flood(kind: PawnKind, color: Color, from: Bitboard) -> Bitboard {
    let mut reached = from;
    loop {
        let pawns = reached & !Bitboard::rank(color, 7);
        let more = reached | kind.steps(color, pawns) | kind.other_steps(color, pawns);
        if std::mem::replace(&mut reached, more) == more {
            return reached;
        }
    }
}

/// Solves the race of a pawn against a lone king, from the last rank back. A pawn that chooses
/// among promotion squares escapes where the orthodox rule of the square says that it does not.
/// The pawn only advances here, so one that can also step aside escapes at least as often.
fn solve_races(kind: PawnKind, us: Color) -> [ByColor<Bitboard>; 64] {
    let mut too_late = [ByColor::new(Bitboard::EMPTY, Bitboard::EMPTY); 64];
    for pawn in Square::all().rev().map(|square| square.relative_to(us)) {
        let here = Bitboard::of(pawn);
        let mut after_pawn_move = Bitboard::ALL.only_if(pawn.relative_to(us).rank() == 7);
        for to in kind.steps(us, here) | kind.double_steps(us, here, Bitboard::ALL) {
            after_pawn_move |= too_late[to.index()][!us] & !attacks::between(pawn, to);
        }
        let rescues = !after_pawn_move & !kind.attacks(us, here) | here;
        too_late[pawn.index()][us] = after_pawn_move & !here;
        too_late[pawn.index()][!us] = Square::all()
            .filter(|&king| king != pawn && !attacks::king(king).meets(rescues))
            .collect();
    }
    too_late
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_passed_pawn_on_e4_needs_15_clear_squares_in_berolina_and_9_in_chess() {
        let pawn_ranks = !Bitboard::rank(Color::White, 0) & !Bitboard::rank(Color::White, 7);
        for (kind, squares) in [(PawnKind::BEROLINA, 15), (PawnKind::CHESS, 9)] {
            let geometry = PawnGeometry::new(Rules::new(kind, kind), Color::White);
            let stoppers = geometry.relations[Square::new(4, 3).index()].stoppers;
            assert_eq!((stoppers & pawn_ranks).count(), squares);
        }
    }
}
