use std::sync::LazyLock;
use std::sync::atomic::AtomicBool;

use berolina_endings::{Material, Verdict};
use berolina_engine::{Limits, Score, SearchResult, Searcher, Tables, Weights};
use berolina_io::Control;
use berolina_rules::{Color, Game, Outcome, Position, Variant};

use crate::position;

fn solve(name: &str, variant: &Variant) -> (Material, Tables) {
    let material = Material::parse(name, variant).unwrap();
    (material, Tables::solve(material, &Control::default()).unwrap())
}

static ROOK_AND_KNIGHT: LazyLock<(Material, Tables)> =
    LazyLock::new(|| solve("KRvKN", &Variant::chess()));

fn search(game: &Game, limits: &Limits) -> SearchResult {
    let mut searcher = Searcher::new(Weights::builtin(&Variant::chess()), 1);
    searcher.set_tables(&ROOK_AND_KNIGHT.1);
    searcher.search(game, limits, &AtomicBool::new(false), &mut |_| {})
}

#[test]
fn the_longest_mate_of_rook_against_knight_is_played_at_one_node() {
    let (material, tables) = &*ROOK_AND_KNIGHT;
    let (board, turn, _) = tables.census(*material).unwrap().longest[Color::White].unwrap();
    let mut game = Game::new(Position::from_board(&Variant::chess(), &board, turn).unwrap());
    let first = search(&game, &Limits::default());
    assert_eq!((first.score, first.lines[0].line.len()), (Score::Mate(40), 79));

    while game.outcome().is_none() {
        game.play(search(&game, &Limits::nodes(1)).best_move.unwrap());
    }
    assert_eq!(game.outcome(), Some(Outcome::Checkmate { winner: Color::White }));
    assert_eq!(game.moves().len(), 79);
}

#[test]
fn a_capture_into_the_tables_is_scored_by_them() {
    // White must take the checking queen, and the knight beside its king then holds.
    let game = Game::new(position("chess", "8/8/3nk3/8/8/8/6q1/R6K w - - 0 1"));
    assert_eq!(search(&game, &Limits::depth(1)).score, Score::Centipawns(0));
}

#[test]
fn a_mate_that_comes_too_late_is_not_announced_and_not_thrown_away() {
    let (material, tables) = &*ROOK_AND_KNIGHT;
    let (board, ..) = tables.census(*material).unwrap().longest[Color::White].unwrap();
    let late = position("chess", &format!("{} w - - 60 80", board.placement()));
    let found = search(&Game::new(late), &Limits::depth(2));
    assert!(matches!(found.score, Score::Centipawns(_)));
    let next = tables.probe(&late.play(found.best_move.unwrap()));
    assert!(matches!(next, Some(Verdict::Loss { .. })));
}
