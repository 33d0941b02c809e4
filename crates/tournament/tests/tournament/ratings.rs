//! Rating the players of a PGN.

use berolina_tournament::{Error, Ratings};

use crate::arena::{Arena, assert_contains, builtin, tournament};

/// Rates games written as `WHITE BLACK RESULT`.
fn rate(arena: &Arena, games: &[&str], anchor: Option<(&str, f64)>) -> Result<Ratings, Error> {
    let game = |text: &&str| {
        let [white, black, result] = *text.split(' ').collect::<Vec<_>>() else { panic!() };
        format!("[White \"{white}\"]\n[Black \"{black}\"]\n[Result \"{result}\"]\n\n{result}\n\n")
    };
    let pgn: String = games.iter().map(game).collect();
    Ratings::from_files(&[arena.write("games.pgn", &pgn)], anchor, &arena.control())
}

#[test]
fn three_points_in_four_are_worth_191_elo() {
    let arena = Arena::new();
    let games = ["a b 1-0", "a b 1/2-1/2", "b a 0-1", "b a 1/2-1/2", "a b *"];
    let ratings = rate(&arena, &games, Some(("b", 2000.0))).unwrap();
    let a = &ratings.players[0];
    assert_eq!((&*a.name, a.games, a.points, a.draws), ("a", 4, 3.0, 2));
    assert!((a.elo.unwrap() - 2000.0 - 400.0 * 3f64.log10()).abs() < 1e-3);
    assert_contains(
        &ratings.to_string(),
        &["+2191 ±", "+2000 (anchor)", "White's advantage: +0 ±"],
    );
    assert_contains(&arena.warnings(), &["no result"]);
}

#[test]
fn perfect_scores_and_unconnected_groups_are_said_to_be_so() {
    let games = ["a b 1/2-1/2", "c d 1/2-1/2", "e a 1-0", "f c 0-1"];
    let ratings = rate(&Arena::new(), &games, None).unwrap();
    assert_eq!((ratings.groups, ratings.players[0].elo), (2, None));
    assert_contains(
        &ratings.to_string(),
        &["perfect score", "no points", "2 unconnected groups", "in group 2"],
    );
}

#[test]
fn nothing_to_rate_and_a_wrong_anchor_are_errors() {
    assert!(matches!(rate(&Arena::new(), &["a b *"], None), Err(Error::NoGames(_))));
    let error = rate(&Arena::new(), &["alpha beta 1-0"], Some(("bta", 0.0))).unwrap_err();
    assert_contains(&error.to_string(), &["nearest is \"beta\""]);
}

#[test]
fn a_tournaments_pgn_gives_the_ratings_of_its_report() {
    let arena = Arena::new();
    let summary =
        arena.run(&tournament([builtin("a", 100), builtin("b", 120), builtin("c", 140)], 6));
    let ratings = Ratings::from_files(&[arena.path("out/games.pgn")], None, &arena.control());
    assert_eq!(ratings.unwrap().to_string(), summary.ratings.to_string());
}
