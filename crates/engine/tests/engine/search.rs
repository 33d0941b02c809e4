use std::sync::atomic::AtomicBool;
use std::time::Duration;

use berolina_engine::{Clock, Limits, Score, SearchResult, Searcher, Weights};
use berolina_rules::{Board, Color, Game, Move, Outcome, Piece, Position, Role, Square, Variant};

use crate::position;

fn searcher() -> Searcher {
    Searcher::new(Weights::builtin(&Variant::berolina()), 2)
}

fn search(searcher: &mut Searcher, game: &Game, limits: &Limits) -> SearchResult {
    searcher.search(game, limits, &AtomicBool::new(false), &mut |_| {})
}

fn game(fen: &str, moves: &str) -> Game {
    let mut game = Game::new(position("berolina", fen));
    moves.split_whitespace().for_each(|text| game.play(game.position().parse_move(text).unwrap()));
    game
}

#[test]
fn mate_on_the_hundredth_half_move_is_found() {
    let found =
        search(&mut searcher(), &game("7k/8/6K1/8/8/8/8/R7 w - - 99 90", ""), &Limits::depth(4));
    assert_eq!(
        (found.best_move.unwrap().to_string(), found.score),
        ("a1a8".into(), Score::Mate(1))
    );
}

#[test]
fn the_losing_side_takes_a_threefold_repetition() {
    let game = game("1n2k3/7p/8/8/8/8/8/R2QK3 w - - 0 1", "Ra2 Nc6 Ra1 Nb8 Ra2 Nc6 Ra1");
    let found = search(&mut searcher(), &game, &Limits::depth(5));
    assert_eq!(
        (found.best_move.unwrap().to_string(), found.score),
        ("c6b8".into(), Score::Centipawns(0))
    );
}

#[test]
fn a_finished_game_has_no_best_move() {
    for (fen, score) in [
        ("R6k/8/6K1/8/8/8/8/8 b - -", Score::Mate(0)),
        ("7k/5Q2/6K1/8/8/8/8/8 b - -", Score::Centipawns(0)),
    ] {
        let found = search(&mut searcher(), &game(fen, ""), &Limits::depth(3));
        assert_eq!((found.best_move, found.score), (None, score));
    }
}

#[test]
fn the_tightest_limits_still_give_a_legal_move() {
    let mut no_clock = Limits::default();
    no_clock.clock = Some(Clock::new(Duration::ZERO, Duration::ZERO, None));
    let crowded = game("k7/qqqqqqqq/qqqqqqq1/8/8/1QQQQQQQ/QQQQQQQQ/7K w - -", "");
    for game in [game(Position::START_FEN, ""), crowded] {
        for limits in [Limits::nodes(0), Limits::move_time(Duration::ZERO), no_clock.clone()] {
            assert!(
                game.position()
                    .is_legal(search(&mut searcher(), &game, &limits).best_move.unwrap())
            );
        }
        let stopped =
            searcher().search(&game, &Limits::default(), &AtomicBool::new(true), &mut |_| {});
        assert!(game.position().is_legal(stopped.best_move.unwrap()));
    }
}

#[test]
fn a_cleared_searcher_repeats_itself_to_the_node() {
    let (mut searcher, start) = (searcher(), game(Position::START_FEN, "e2c4"));
    let summary = |found: SearchResult| (found.lines[0].line.clone(), found.score, found.nodes);
    let first = summary(search(&mut searcher, &start, &Limits::nodes(20_000)));
    search(&mut searcher, &game(Position::START_FEN, "Nf3"), &Limits::nodes(20_000));
    searcher.clear();
    assert_eq!(summary(search(&mut searcher, &start, &Limits::nodes(20_000))), first);
    assert_eq!(first.2, 20_000);
}

#[test]
fn several_lines_are_distinct_legal_and_in_order_on_any_thread_count() {
    for threads in [1, 3] {
        let (mut searcher, start) = (searcher(), game(Position::START_FEN, ""));
        searcher.set_threads(threads);
        searcher.set_multi_pv(4);
        let lines = search(&mut searcher, &start, &Limits::depth(6)).lines;
        let firsts: std::collections::HashSet<Move> =
            lines.iter().map(|info| info.line[0]).collect();
        assert_eq!(firsts.len(), 4);
        assert!(lines.is_sorted_by_key(|info| -info.score.to_centipawns()));
        for info in lines {
            let mut game = start.clone();
            info.line.into_iter().for_each(|mv| game.play(mv));
        }
    }
}

#[test]
fn root_moves_restrict_the_choice() {
    let (start, mut limits) = (game(Position::START_FEN, ""), Limits::depth(3));
    limits.root_moves = vec![start.position().parse_move("Na3").unwrap()];
    assert_eq!(search(&mut searcher(), &start, &limits).best_move, Some(limits.root_moves[0]));
}

/// A seeded placement of the kings and White's `roles`, from which White, to move, can mate.
fn bare_king_start(roles: &[Role], random: &mut u64) -> Position {
    loop {
        let mut board = Board::EMPTY;
        let white =
            roles.iter().chain(&[Role::King]).map(|&role| Piece { color: Color::White, role });
        for piece in white.chain([Piece { color: Color::Black, role: Role::King }]) {
            *random = random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            board.set(Square::from_index((*random >> 58) as usize), Some(piece));
        }
        let Ok(position) = Position::from_board(&Variant::berolina(), &board, Color::White) else {
            continue;
        };
        // If the king attacks a piece, that may be lost whatever White does.
        let in_reach =
            berolina_rules::attacks::king(position.king(Color::Black)).meets(board.occupied());
        if board.occupied().count() == roles.len() + 2 && position.outcome().is_none() && !in_reach
        {
            return position;
        }
    }
}

#[test]
fn a_bare_king_is_mated_within_fifty_moves() {
    let (mut searcher, mut random) = (searcher(), 1);
    for roles in [&[Role::Queen][..], &[Role::Rook], &[Role::Bishop, Role::Bishop]] {
        for _ in 0..100 {
            let mut game = Game::new(bare_king_start(roles, &mut random));
            searcher.clear();
            while game.outcome().is_none() {
                game.play(search(&mut searcher, &game, &Limits::nodes(20_000)).best_move.unwrap());
            }
            let mate = Outcome::Checkmate { winner: Color::White };
            assert_eq!(game.outcome(), Some(mate), "{}", game.start().fen());
        }
    }
}
