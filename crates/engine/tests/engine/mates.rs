//! Mates, each solved here by trying every move.

use std::sync::atomic::{AtomicBool, Ordering};

use berolina_engine::{Limits, Model, Score, SearchResult, Searcher, Weights, mate_keys};
use berolina_io::Random;
use berolina_rules::{Board, Color, Game, Move, Pawn, Piece, Position, Role, Square, Variant};

use crate::position;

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
        let (moves, position): (i32, Position) =
            (moves.parse().unwrap(), position("berolina", fen));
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

fn keys(game: &Game, moves: u32) -> Vec<String> {
    let lines = mate_keys(game, moves, &AtomicBool::new(false)).unwrap();
    let mut keys: Vec<_> = lines.iter().map(|line| line[0].to_string()).collect();
    keys.sort();
    keys
}

fn search(name: &str, fen: &str, limits: &Limits) -> SearchResult {
    let mut searcher = Searcher::new(Model::default_for(&crate::variant(name)), 16);
    searcher.search(&Game::new(position(name, fen)), limits, &AtomicBool::new(false), &mut |_| {})
}

/// A few men against a king near a corner, where about one position in three has a short mate.
fn problem(variant: &Variant, random: &mut Random) -> Position {
    use Role::{Bishop, King, Knight, Pawn, Queen, Rook};
    loop {
        let mut board = Board::EMPTY;
        let mut put = |color, role, reach: usize, random: &mut Random| {
            let square = Square::new(random.below(reach) as u8, 7 - random.below(reach) as u8);
            board.set(square, Some(Piece { color, role }));
        };
        for (color, men) in [(Color::White, 3), (Color::Black, 2)] {
            for _ in 0..men {
                let role =
                    *random.choose(&[Pawn, Pawn, Pawn, Knight, Bishop, Rook, Rook, Queen]).unwrap();
                put(
                    color,
                    if color == Color::Black && role == Queen { Pawn } else { role },
                    7,
                    random,
                );
            }
        }
        put(Color::White, King, 4, random);
        put(Color::Black, King, 2, random);
        match Position::from_board(variant, &board, Color::White) {
            Ok(position) if position.outcome().is_none() => return position,
            _ => {}
        }
    }
}

/// Compares the keys and their lines with those of brute force, and counts the positions with a mate.
fn compare_with_brute_force(count: usize, moves: i32, seed: u64) {
    for (stream, pawn) in (0..).zip(Pawn::builtin()) {
        let (variant, mut random) = (Variant::symmetric(pawn), Random::new(seed, stream));
        let mut with_mate = 0;
        for _ in 0..count {
            let root = problem(&variant, &mut random);
            let length = |mv: Move| (1..=moves).find(|n| is_mated_within(&root.play(mv), n - 1));
            let mut expected: Vec<_> = root
                .legal_moves()
                .iter()
                .filter_map(|&mv| Some((length(mv)?, mv.to_bits())))
                .collect();
            let lines = mate_keys(&Game::new(root), moves as u32, &AtomicBool::new(false)).unwrap();
            let mut found: Vec<_> = lines
                .iter()
                .map(|line| (line.len().div_ceil(2) as i32, line[0].to_bits()))
                .collect();
            expected.sort();
            found.sort();
            assert_eq!(found, expected, "{root:?}");
            let end = |line: &Vec<Move>| line.iter().fold(root, |now, &mv| now.play(mv));
            assert!(lines.iter().all(|line| end(line).is_lost()), "{root:?}");
            with_mate += usize::from(!lines.is_empty());
        }
        assert!((count / 20..count).contains(&with_mate), "{variant}: {with_mate}");
    }
}

#[test]
fn the_mate_search_agrees_with_brute_force() {
    compare_with_brute_force(500, 2, 1);
    compare_with_brute_force(40, 3, 1);
}

#[test]
#[ignore = "takes a minute"]
fn it_also_agrees_on_many_mates_in_three() {
    (2..5).for_each(|seed| compare_with_brute_force(500, 3, seed));
}

#[test]
fn a_search_for_mate_finds_every_key_or_proves_that_there_is_none() {
    let mate_in = |moves, fen| {
        let mut limits = Limits::default();
        limits.mate = Some(moves);
        search("chess", fen, &limits)
    };
    let found = mate_in(3, "7k/5K1p/8/p7/P5N1/8/8/3n4 w - -");
    assert_eq!(
        (found.score, found.best_move.unwrap().to_string()),
        (Score::Mate(3), "g4h6".into())
    );
    assert_eq!(mate_in(3, "1K3R1Q/8/6k1/8/8/8/8/8 w - -").keys.unwrap().len(), 17);
    let none = mate_in(3, Position::START_FEN);
    assert!(none.keys.unwrap().is_empty() && none.best_move.is_some());
}

#[test]
fn no_mate_counts_that_a_draw_forestalls() {
    let at_clock =
        |clock| Game::new(position("chess", &format!("k7/8/2K5/8/8/8/8/7R w - - {clock} 90")));
    assert_eq!(keys(&at_clock(97), 2), ["c6b6", "c6c7"]);
    assert!(keys(&at_clock(98), 2).is_empty());

    let mut game = Game::new(position("chess", "k7/8/1K6/8/8/8/8/7R b - -"));
    for text in "Kb8 Kc6 Ka8 Kb6 Kb8 Kc6 Ka8".split(' ') {
        game.play(game.position().parse_move(text).unwrap());
    }
    assert_eq!(keys(&game, 2), ["c6c7"]);
}

#[test]
fn the_usual_search_sees_zugzwang() {
    let found = search("chess", "kbK5/pp6/1P6/8/8/8/8/R7 w - -", &Limits::nodes(100_000));
    assert_eq!(
        (found.score, found.best_move.unwrap().to_string()),
        (Score::Mate(2), "a1a6".into())
    );

    let found = search("chess", "7k/5K1p/8/p7/P5N1/8/8/3n4 w - -", &Limits::nodes(300_000));
    assert_eq!(found.score, Score::Mate(3));

    let mut searcher = Searcher::new(Model::default_for(&Variant::berolina()), 1);
    let mut random = Random::new(1, 0);
    let problems = std::iter::repeat_with(|| problem(&Variant::berolina(), &mut random));
    let is_zugzwang = |root: &Position| {
        let threatens = |mv| root.play(mv).pass().is_none_or(|passed| mates_within(&passed, 1));
        let mut keys = root.legal_moves().to_vec();
        keys.retain(|&mv| is_mated_within(&root.play(mv), 1));
        !keys.is_empty() && !keys.into_iter().any(threatens)
    };
    for root in problems.filter(is_zugzwang).take(30) {
        searcher.clear();
        let solved = AtomicBool::new(false);
        let mut report = |info: &berolina_engine::SearchInfo| {
            solved.store(info.score == Score::Mate(2), Ordering::Relaxed);
        };
        let found =
            searcher.search(&Game::new(root), &Limits::nodes(1_000_000), &solved, &mut report);
        assert_eq!(found.score, Score::Mate(2), "{root:?}");
    }
}

#[test]
fn a_win_that_the_fifty_move_rule_forestalls_is_a_draw() {
    for fen in [
        "8/8/4k3/8/8/3K4/8/R7 w - - 90 100",
        "8/8/4k3/8/8/3K4/8/BN6 w - - 88 100",
        "8/8/4k3/8/8/3K4/8/1BBN4 w - - 92 100",
        "8/8/4k3/p7/P7/3K4/8/B6B w - - 93 100",
    ] {
        let found = search("chess", fen, &Limits::depth(16));
        let is_capture_in_reach = fen.contains('p');
        assert_eq!(found.score == Score::Centipawns(0), !is_capture_in_reach, "{fen}");
        assert!(found.nodes < 4_000_000, "{fen}: {}", found.nodes);
    }
}

#[test]
fn a_solved_position_has_its_whole_line() {
    let fen = "8/8/4k3/8/8/3K4/8/R7 w - - 0 1";
    let SearchResult { score: Score::Mate(moves), lines, .. } =
        search("chess", fen, &Limits::depth(3))
    else {
        panic!("a rook mates");
    };
    assert_eq!(lines[0].line.len() as i32, 2 * moves - 1);
    assert!(lines[0].line.iter().fold(position("chess", fen), |now, &mv| now.play(mv)).is_lost());
}
