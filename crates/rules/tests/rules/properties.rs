use std::collections::{BTreeSet, HashMap};

use berolina_rules::{Move, Pawn, PawnKind, Position, Role, Square, Variant, perft};
use proptest::prelude::{ProptestConfig, Strategy, any};
use proptest::test_runner::RngSeed;
use proptest::{collection, prop_assert, prop_assert_eq, proptest, sample};

fn any_variant() -> impl Strategy<Value = Variant> {
    let pawn = |name| {
        sample::select(PawnKind::all().collect::<Vec<_>>())
            .prop_map(move |kind| Pawn::new(name, kind).unwrap())
    };
    (pawn("first"), pawn("second")).prop_map(|(white, black)| Variant::new(white, black))
}

fn choices() -> impl Strategy<Value = Vec<u16>> {
    collection::vec(any::<u16>(), 0..200)
}

/// The positions of the game in which each choice picks a move.
fn playout(variant: &Variant, choices: &[u16]) -> Vec<Position> {
    let mut positions = vec![variant.start()];
    for &choice in choices {
        let position = positions[positions.len() - 1];
        let moves = position.legal_moves();
        if !moves.is_empty() {
            positions.push(position.play(moves[usize::from(choice) % moves.len()]));
        }
    }
    positions
}

fn names(moves: &[Move]) -> BTreeSet<String> {
    moves.iter().map(Move::to_string).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// Equality includes the hashes, pins and checks, so their updates are tested too.
    #[test]
    fn fen_round_trips(variant in any_variant(), choices in choices()) {
        for position in playout(&variant, &choices) {
            prop_assert_eq!(Position::from_fen(&variant, &position.fen()), Ok(position));
        }
    }

    #[test]
    fn moves_round_trip(variant in any_variant(), choices in choices()) {
        for position in playout(&variant, &choices) {
            for &mv in &position.legal_moves() {
                prop_assert_eq!(position.parse_move(&position.san(mv)), Ok(mv));
                prop_assert_eq!(position.parse_move(&mv.to_string()), Ok(mv));
            }
        }
    }

    #[test]
    fn different_positions_hash_differently(variant in any_variant(), choices in choices()) {
        let mut seen = HashMap::new();
        for position in playout(&variant, &choices) {
            for next in position.legal_moves().iter().map(|&mv| position.play(mv)) {
                let identity = next.fen().split(' ').take(4).collect::<Vec<_>>().join(" ");
                prop_assert_eq!(&*seen.entry(next.hash()).or_insert(identity.clone()), &identity);
            }
        }
    }

    #[test]
    fn the_colours_are_alike(variant in any_variant(), choices in choices()) {
        for position in playout(&variant, &choices) {
            prop_assert_eq!(perft(&position.mirrored(), 2), perft(&position, 2));
            prop_assert_eq!(position.mirrored().mirrored(), position);
        }
    }

    #[test]
    fn stages_counts_and_legality_agree(variant in any_variant(), choices in choices()) {
        for position in playout(&variant, &choices).into_iter().step_by(5) {
            let (all, mut noisy, mut quiet) = (position.legal_moves(), vec![], vec![]);
            position.for_each_noisy_move(|mover, mv| {
assert_eq!(mover, position.mover(mv));
noisy.push(mv);
});
            position.for_each_quiet_move(|mover, mv| {
assert_eq!(mover, position.mover(mv));
quiet.push(mv);
});
            prop_assert!(noisy.iter().all(|&mv| position.is_noisy(mv)));
            prop_assert!(quiet.iter().all(|&mv| !position.is_noisy(mv)));
            prop_assert_eq!(position.count_moves(), all.len());
            let accepted = (0..=u16::MAX).filter_map(|bits| position.move_from_bits(bits)).collect();
            for moves in [[noisy, quiet].concat(), accepted] {
                prop_assert_eq!((moves.len(), names(&moves)), (all.len(), names(&all)));
            }
        }
    }

    #[test]
    fn orthodox_moves_match_cozy_chess(choices in choices()) {
        for position in playout(&Variant::chess(), &choices) {
            if position.halfmove_clock() > 100 {
                break;
            }
            let board: cozy_chess::Board = position.fen().parse().unwrap();
            let mut expected = BTreeSet::new();
            board.generate_moves(|moves| {
                for mv in moves {
                    let text = mv.to_string();
                    // cozy-chess writes castling as the king taking its own rook.
                    let mover = position.board().role_at(Square::from_name(&text[..2]).unwrap());
                    let castles = mover == Some(Role::King) && board.color_on(mv.to) == board.color_on(mv.from);
                    expected.insert(if castles { text.replace('h', "g").replace('a', "c") } else { text });
                }
                false
            });
            prop_assert_eq!(names(&position.legal_moves()), expected);
        }
    }
}
