//! Mates from Berolina self-play, each solved here by trying every move.

use std::sync::atomic::{AtomicBool, Ordering};

use berolina_engine::{Limits, Score, Searcher, Weights};
use berolina_rules::{Game, Position, Variant};

/// Whether the side to move mates within `moves`, by trying everything.
fn mates_within(position: &Position, moves: i32) -> bool {
    moves > 0
        && position.legal_moves().iter().any(|&mv| is_mated_within(&position.play(mv), moves - 1))
}

fn is_mated_within(position: &Position, moves: i32) -> bool {
    if position.count_moves() == 0 {
        return position.in_check();
    }
    moves > 0 && position.legal_moves().iter().all(|&mv| mates_within(&position.play(mv), moves))
}

#[test]
fn thirty_mates_in_two_to_four_are_found() {
    let mut searcher = Searcher::new(Weights::builtin(&Variant::berolina()), 2);
    let rows: Vec<&str> = include_str!("data/mates.tsv").lines().skip(1).collect();
    assert_eq!(rows.len(), 30);
    for (moves, fen) in rows.iter().map(|row| row.split_once('\t').unwrap()) {
        let (moves, position): (i32, _) =
            (moves.parse().unwrap(), crate::position("berolina", fen));
        assert!(!mates_within(&position, moves - 1), "{fen}");

        searcher.clear();
        let solved = AtomicBool::new(false);
        let found = searcher.search(
            &Game::new(position),
            &Limits::nodes(1_000_000),
            &solved,
            &mut |info| {
                solved.store(info.score == Score::Mate(moves), Ordering::Relaxed);
            },
        );
        assert_eq!(found.score, Score::Mate(moves), "{fen}");
        assert!(is_mated_within(&position.play(found.best_move.unwrap()), moves - 1), "{fen}");
    }
}
