//! Each term on a position worked out by hand. A case lists all that White counts for the term.

use std::collections::BTreeMap;

use berolina_engine::{Shape, Term, Tracer, Weights};
use berolina_rules::{Color, Position, Square};

use crate::{position, variant};

/// Term, variant, board and turn, and White's counts as `label=count`.
#[rustfmt::skip]
const CASES: &[(&str, &str, &str, &str)] = &[
    ("material", "berolina", "4k3/7p/8/8/8/8/PP6/RNBQK2R w", "pawn=2 knight=1 bishop=1 rook=2 queen=1"),
    ("pawn_squares", "berolina", "4k3/7p/8/8/2P5/8/P7/4K3 w", "a2=1 c4=1"),
    ("knight_squares", "berolina", "4k3/7p/8/8/8/5N2/8/4K3 w", "f3=1"),
    ("bishop_squares", "berolina", "4k3/7p/8/8/8/8/1B6/4K3 w", "b2=1"),
    ("rook_squares", "berolina", "4k3/R6p/8/8/8/8/8/4K3 w", "a7=1"),
    ("queen_squares", "berolina", "4k3/7p/8/8/8/8/8/3QK3 w", "d1=1"),
    ("king_squares", "berolina", "4k3/7p/8/8/8/8/P7/6K1 w", "g1=1"),
    // b1 reaches a3, c3 and d2. Its own pawn holds d2; c4 attacks c3 only if it is a Berolina pawn.
    ("knight_mobility", "berolina", "4k3/8/8/8/2p5/8/3P4/1N2K3 w", "1=1"),
    ("knight_mobility", "chess", "4k3/8/8/8/2p5/8/3P4/1N2K3 w", "2=1"),
    // b2, c3 and the capture on d4.
    ("bishop_mobility", "berolina", "4k3/8/8/8/3p4/8/8/B3K3 w", "3=1"),
    // b1, c1, d1, a2 and the capture on a4; the pawn attacks a3.
    ("rook_mobility", "berolina", "4k3/8/8/8/p7/8/8/R3K3 w", "5=1"),
    // b1, c1, d1 and the seven squares of the diagonal.
    ("queen_mobility", "berolina", "4k3/p7/8/8/8/8/P7/Q3K3 w", "10=1"),
    // A chain stands on one file, or on a diagonal.
    ("supported", "berolina", "4k3/7p/8/3P4/4P3/4P3/8/4K3 w", "4=1"),
    ("supported", "chess", "4k3/7p/8/3P4/4P3/4P3/8/4K3 w", "5=1"),
    ("supported", "berolina-plus", "4k3/7p/8/8/3PP3/8/8/4K3 w", "4=2"),
    // d4 steps to e5, which e4 attacks, and the reverse. Sergeants two files apart do so too.
    ("phalanx", "berolina", "4k3/7p/8/8/1P1PP3/8/8/4K3 w", "4=2"),
    ("phalanx", "sergeant", "4k3/7p/8/8/1P1PP3/8/7P/4K3 w", "4=3"),
    ("lever", "berolina", "4k3/8/1p6/P3p3/4P3/8/8/4K3 w", "4=1"),
    ("lever", "chess", "4k3/8/1p6/P3p3/4P3/8/8/4K3 w", "5=1"),
    // a2 and c2 stand on one colour, and attack only the other.
    ("isolated", "berolina", "4k3/7p/8/8/8/8/P1P5/4K3 w", "=2"),
    ("isolated", "berolina", "4k3/7p/8/8/8/8/P2P4/4K3 w", ""),
    ("isolated", "chess", "4k3/7p/8/8/8/8/PP1P4/4K3 w", "=1"),
    // e2 reaches e4 by two diagonal steps, but never e3.
    ("doubled", "berolina", "4k3/7p/8/8/4P3/4P3/4P3/4K3 w", "=1"),
    ("doubled", "chess", "4k3/7p/8/8/4P3/4P3/4P3/4K3 w", "=2"),
    ("blocked", "berolina", "4k3/7p/8/8/8/1N6/P1P2P2/4K3 w", "0=1 1=1 2=1"),
    ("blocked", "sergeant", "4k3/7p/8/8/8/1N6/P1P2P2/4K3 w", "1=1 2=1 3=1"),
    // c1, b2, d2 and a7 are dark.
    ("bishop_pawns", "berolina", "4k3/pp6/8/8/8/8/1PPP4/2B1K3 w", "own=2 enemy=1"),
    // b7 can meet e4 on c6 or d5, but is no orthodox stopper. Nothing is ahead of h7.
    ("stoppers", "berolina", "4k3/1p5P/8/8/4P3/8/8/4K3 w", "0/7=1 1/4=1"),
    ("stoppers", "chess", "4k3/1p5P/8/8/4P3/8/8/4K3 w", "0/4=1 0/7=1"),
    ("stoppers", "chess", "4k3/3ppp2/8/8/4P3/8/8/4K3 w", "2+/4=1"),
    // d6 attacks d5 and leaves f5. Then f5 is taken too.
    ("free_path", "berolina", "4k3/8/3p4/8/4P3/8/8/4K3 w", "4=1"),
    ("free_path", "berolina", "4k3/8/3p4/5p2/4P3/8/8/4K3 w", ""),
    ("free_path", "chess", "4k3/8/3p4/8/4P3/8/8/4K3 w", ""),
    ("runner_own_king", "berolina", "7k/8/8/1P6/8/7p/P7/2K5 w", "5/4=1"),
    ("runner_enemy_king", "berolina", "7k/8/8/1P6/8/7p/P7/2K5 w", "5/6=1"),
    // a5 can step only to b6.
    ("runner_step", "berolina", "7k/8/1n6/P7/8/8/8/7K w", "none/5=1"),
    ("runner_step", "berolina", "1r5k/8/8/P7/8/8/8/7K w", "attacked/5=1"),
    ("runner_step", "berolina", "1r5k/8/8/P7/8/8/8/1R5K w", "contested/5=1"),
    ("runner_step", "berolina", "2r4k/8/8/P7/8/8/8/7K w", "safe/5=1"),
    // f8 and a5 are dark; b5 and d5 are light.
    ("runner_off_colour", "berolina", "5b1k/8/8/PP1P4/8/8/8/7K w", "=2"),
    // The king on g8 stops e6-e7-e8 by Kf7, but not e6-d7-c8.
    ("unstoppable", "berolina", "6k1/8/4P3/8/8/7p/8/K7 w", "=1"),
    ("unstoppable", "chess", "6k1/8/4P3/8/8/7p/8/K7 w", ""),
    ("unstoppable", "chess", "7k/8/4P3/8/8/7p/8/K7 w", "=1"),
    ("unstoppable", "chess", "7k/8/4P3/8/8/7p/8/K7 b", ""),
    ("unstoppable", "berolina", "6k1/8/4P3/8/8/7n/8/K7 w", ""),
    ("shelter", "berolina", "4k3/7p/8/6P1/8/6P1/3PPP1P/6K1 w", "1/1=2 1/2=1 2/0=1"),
    ("storm", "berolina", "4k3/8/8/6p1/4p3/7p/P7/6K1 w", "2/1=1 3/2=1"),
    ("king_file", "berolina", "4k3/6p1/8/8/8/8/P7/6K1 w", "enemy=1"),
    // The knight attacks f7 and h7, and the rook f7 and f8.
    ("king_zone_attacks", "berolina", "6k1/p7/8/6N1/8/8/8/K4R2 w", "knight=2 rook=2"),
    ("king_attackers", "berolina", "6k1/p7/8/6N1/8/8/8/K1Q2R2 w", "yes/2=1"),
    // Of f7, f8 and h7, the rook on a8 defends f8.
    ("king_weak_squares", "berolina", "r5k1/8/8/6N1/8/8/8/1K3R2 w", "2=1"),
    // Seven empty squares on the eighth rank.
    ("king_open_lines", "berolina", "7k/6pp/8/8/8/8/8/KQ6 w", "3=1"),
    // Re8 is safe. Of the knight's checks, the pawn on f7 guards f6 and nothing guards e7.
    ("checks", "berolina", "6k1/5ppp/8/3N4/8/8/8/K3R3 w", "defended/knight=1 safe/knight=1 safe/rook=1"),
    ("pawn_threats", "berolina", "4k3/8/8/3nr3/4P3/8/8/K7 w", "attacker/rook=1"),
    ("pawn_threats", "chess", "4k3/8/8/3nr3/4P3/8/8/K7 b", "victim/knight=1"),
    ("minor_threats", "berolina", "4k3/8/8/3q4/8/2N5/8/K7 b", "victim/queen=1"),
    ("rook_threats", "berolina", "4k3/8/8/3b4/8/8/8/K2R4 w", "attacker/bishop=1"),
    // The king defends d7, but not a4 or h4.
    ("hanging", "berolina", "4k3/3p4/8/8/p2R3n/8/8/K7 w", "attacker/pawn=1 attacker/piece=1"),
    // e2-d3 attacks d4, and e2-g4 attacks g5; the rook covers g1 to g8, so g4 is not safe.
    ("step_threats", "berolina", "4k3/8/8/6r1/3n4/8/4P3/K7 w", "attacker=1"),
    ("rook_file", "berolina", "4k3/p7/8/8/8/8/P7/R2RK3 w", "none=1 both=1"),
    // The pawn on a7 can attack b5 from b6, but is too far from d6 to attack d5.
    ("outpost", "berolina", "7k/p7/8/1B1N4/3P4/8/8/K7 b", "knight/both=1"),
    ("outpost", "chess", "7k/2p5/8/3N3B/4P3/8/8/K7 b", "knight/defended=1 bishop/out_of_reach=1"),
    ("bishop_pair", "berolina", "4k3/7p/8/8/8/8/8/2B1KB2 w", "=1"),
    ("bishop_pair", "berolina", "4k3/7p/8/8/8/8/8/B1B1K3 w", ""),
    ("tempo", "berolina", "4k3/7p/8/8/8/8/P7/4K3 w", "=1"),
    ("tempo", "berolina", "4k3/7p/8/8/8/8/P7/4K3 b", ""),
];

fn label(term: Term, index: usize) -> String {
    match term.shape() {
        Shape::List(axis) => axis.labels()[index].to_owned(),
        Shape::Table { rows, columns } => {
            let width = columns.labels().len();
            format!("{}/{}", rows.labels()[index / width], columns.labels()[index % width])
        }
        Shape::Board => Square::from_index(index).to_string(),
        _ => String::new(),
    }
}

fn counts(term: Term, name: &str, position: &Position, color: Color) -> String {
    let mut tracer = Tracer::new(&Weights::material(&variant(name)));
    let mut by_index = BTreeMap::new();
    for &(slot, count) in tracer.trace(position).unwrap().side_counts(color) {
        if term.slots().contains(&slot) {
            *by_index.entry(slot - term.slots().start).or_insert(0) += count;
        }
    }
    let entry = |(index, count)| format!("{}={count}", label(term, index).replace(' ', "_"));
    by_index.into_iter().map(entry).collect::<Vec<_>>().join(" ")
}

#[test]
fn terms_count_what_a_hand_count_gives_for_either_colour() {
    let mut wrong = Vec::new();
    for &(name, variant, board, expected) in CASES {
        let (term, white) =
            (Term::by_name(name).unwrap(), position(variant, &format!("{board} - -")));
        for (position, color) in [(white, Color::White), (white.mirrored(), Color::Black)] {
            let found = counts(term, variant, &position, color);
            if found != expected {
                wrong.push(format!("{name} for {color} in {variant} {board}: {found:?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn every_term_has_a_case() {
    for term in Term::all() {
        assert!(CASES.iter().any(|case| case.0 == term.name() && !case.3.is_empty()), "{term:?}");
    }
}

#[test]
fn drawish_endings_are_scaled_down() {
    for (name, board, phase, scale) in [
        ("berolina", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR", 24, 64),
        ("berolina", "4k3/7p/8/8/8/8/8/N3K3", 1, 2),
        ("berolina", "4k2b/8/8/8/8/8/8/1R2K3", 3, 12),
        ("berolina", "4k2r/8/8/8/8/8/8/1Q2K3", 6, 64),
        // Opposite bishops blockade only pawns that must change colour.
        ("chess", "4k2b/8/8/8/8/8/PP6/1B2K3", 2, 28),
        ("berolina", "4k2b/8/8/8/8/8/PP6/1B2K3", 2, 56),
    ] {
        let mut tracer = Tracer::new(&Weights::material(&variant(name)));
        let trace = tracer.trace(&position(name, &format!("{board} w - -"))).unwrap();
        assert_eq!((trace.phase(), trace.scale()), (phase, scale), "{name} {board}");
    }
}
