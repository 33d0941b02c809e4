use std::collections::{BTreeSet, HashMap};

use berolina_rules::{Change, Move, Pawn, PawnKind, Position, Role, Square, Variant, perft};
use proptest::prelude::{ProptestConfig, Strategy, any};
use proptest::test_runner::RngSeed;
use proptest::{collection, prop_assert, prop_assert_eq, proptest, sample};

fn any_variant() -> impl Strategy<Value = Variant> {
    let pawn = |name| {
        sample::select(PawnKind::all().collect::<Vec<_>>())
            .prop_map(move |kind| Pawn::new(name, kind).unwrap())
    };
    let changes = sample::subsequence(Change::ALL.to_vec(), 0..=3);
    (pawn("first"), pawn("second"), changes)
        .prop_filter_map("the changes must suit the pawns", |(white, black, changes)| {
            Variant::new(white, black).with(changes).ok()
        })
}

fn choices() -> impl Strategy<Value = Vec<u16>> {
    collection::vec(any::<u16>(), 0..200)
}

/// The positions of the game in which each choice picks a move.
fn playout(variant: &Variant, choices: &[u16]) -> Vec<Position> {
    let mut positions = vec![variant.drawn_start(choices.first().map_or(0, |&it| it.into()))];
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

#[test]
fn every_pawn_keeps_its_notation_and_hashes_under_every_change() {
    let mut played = 0;
    for (kind, change) in PawnKind::all().flat_map(|kind| Change::ALL.map(|it| (kind, it))) {
        let plain = Variant::symmetric(Pawn::new("own", kind).unwrap());
        let Ok(variant) = plain.with([change]) else { continue };
        played += 1;
        let choices: Vec<u16> =
            (0..80_u16).map(|ply| (ply + played).wrapping_mul(40_503) >> 3).collect();
        for pair in playout(&variant, &choices).windows(2) {
            let [before, after] = [pair[0], pair[1]];
            assert_eq!(Position::from_fen(&variant, &after.fen()), Ok(after));
            let mv = *before.legal_moves().iter().find(|&&mv| before.play(mv) == after).unwrap();
            assert_eq!(before.parse_move(&before.san(mv)), Ok(mv), "{before:?}");
        }
    }
    // Twelve pawns take en passant sideways: four with each single way to step, and four with both.
    let refused = PawnKind::all().filter(|kind| kind.with([Change::Sideways]).is_err()).count();
    assert_eq!(usize::from(played), 72 * 8 - refused);
    assert_eq!(refused, 12);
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
    fn chess960_moves_match_cozy_chess(choices in choices()) {
        for position in playout(&Variant::parse("chess+960", &[])?, &choices) {
            let fen = position.fen();
            let mut fields: Vec<&str> = fen.split(' ').collect();
            // cozy-chess reads only Shredder-FEN.
            let rooks = berolina_rules::Setup::of(&position).castling_rooks.into_iter();
            let letter = |rook: Square| char::from(rook.file() + if rook.rank() == 0 { b'A' } else { b'a' });
            let rights: String = rooks.map(letter).collect();
            (fields[2], fields[4]) = (if rights.is_empty() { "-" } else { &rights }, "0");
            let mut expected = BTreeSet::new();
            cozy_chess::Board::from_fen(&fields.join(" "), true).unwrap().generate_moves(|moves| {
                expected.extend(moves.into_iter().map(|mv| mv.to_string()));
                false
            });
            prop_assert_eq!(names(&position.legal_moves()), expected);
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
