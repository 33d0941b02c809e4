//! A planted structure effect, among confounders.

use berolina_io::Random;
use berolina_rules::{Bitboard, Color, Piece, Position, Role, Square, Variant};
use berolina_stats::score_from_elo;

use super::synthetic::*;
use crate::balance::measure::{Effect, Structures};

const ISOLATED: f64 = -50.0;

/// Orthodox pawns with no friend on the next file.
fn isolated(position: &Position, color: Color) -> f64 {
    let pawns = position.board().pieces(color, Role::Pawn).relative_to(color);
    let is_alone =
        |pawn: &Square| !pawns.into_iter().any(|other| other.file().abs_diff(pawn.file()) == 1);
    pawns.into_iter().filter(is_alone).count() as f64
}

/// Pawns on random files. In a third of the positions White has an extra pawn, and so fewer isolated
/// ones. In endings White's pawns are bunched, and White has a large edge that is not owed to them.
fn start(random: &mut Random) -> Option<Position> {
    let (variant, is_ending) = (Variant::chess(), random.below(2) == 0);
    let mut board = *variant.start().board();
    let kept =
        board.by_role(Role::King) | board.by_role(Role::Knight) | Bitboard::ALL.only_if(!is_ending);
    for square in board.occupied() & (!kept | board.by_role(Role::Pawn)) {
        board.set(square, None);
    }
    for color in Color::ALL {
        let files = if is_ending && color == Color::White { 5 } else { 8 };
        let pawns = 4 + usize::from(color == Color::White && random.below(3) == 0);
        while board.pieces(color, Role::Pawn).count() < pawns {
            let square = Square::new(random.below(files) as u8, 1 + random.below(3) as u8);
            board.set(square.relative_to(color), Some(Piece { color, role: Role::Pawn }));
        }
    }
    Position::from_board(&variant, &board, Color::White).ok()
}

fn effect<'a>(structures: &'a Structures, term: &str) -> &'a Effect {
    structures.effects.iter().find(|effect| effect.pattern.term == term).unwrap()
}

#[test]
fn a_planted_structure_effect_is_recovered_and_covered_despite_material_and_phase() {
    let mut random = Random::new(12, 0);
    let starts: Vec<_> = (0..600).filter_map(|_| start(&mut random)).collect();
    let lead = |start: &Position| {
        let ending = if start.board().by_role(Role::Queen).is_empty() { 150.0 } else { 0.0 };
        let structure = ISOLATED * (isolated(start, Color::White) - isolated(start, Color::Black));
        ending + 200.0 * surplus(start, 0) + structure
    };
    let (mut sample, leads) = from_starts(&Variant::chess(), &starts, lead, &mut random);
    let truth = score_from_elo(ISOLATED) - 0.5;
    let (mut planted, mut idle) = (Trials::default(), Trials::default());
    for _ in 0..40 {
        replay(&mut sample, &leads, &mut random);
        let structures = Structures::of(&sample);
        let Effect { score, by_half: [early, late], adjusted, .. } =
            *effect(&structures, "isolated");
        planted.add([score, early, late, adjusted].map(|it| (it.unwrap(), truth)));
        // These go with isolated pawns, or against them, and have no effect of their own.
        let others = ["supported", "phalanx", "doubled", "shelter", "king_file"];
        idle.add(others.map(|term| (effect(&structures, term).adjusted.unwrap(), 0.0)));
    }
    planted.assert_recovered("an isolated pawn", 0.008);
    idle.assert_recovered("structures with no effect", 0.015);
}

#[test]
fn a_structure_that_never_arises_has_no_figure() {
    let mut random = Random::new(13, 0);
    let structures = Structures::of(&planted_lead(&Variant::chess(), 0.0, 100, &mut random));
    let passed = effect(&structures, "stoppers");
    assert_eq!((passed.games, passed.score, passed.adjusted), (0, None, None));
}
