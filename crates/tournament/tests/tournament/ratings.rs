//! Rating the players of a PGN.

use berolina_stats::{EloModel, Sprt};
use berolina_tournament::{Error, Pool, Ratings};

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
        &["+2191 (+", "+2000 (anchor)", "White's advantage: +0 Elo (95% interval -"],
    );
    let results = Pool::new([arena.path("games.pgn")]).rate(&arena.control()).unwrap();
    assert_contains(&results.to_string(), &["Left out: 1 game with no result."]);
}

#[test]
fn perfect_scores_and_unconnected_groups_are_said_to_be_so() {
    let games = ["a b 1/2-1/2", "c d 1/2-1/2", "e a 1-0", "f c 0-1"];
    let ratings = rate(&Arena::new(), &games, None).unwrap();
    assert_eq!((ratings.groups, ratings.players[5].elo), (2, None));
    assert_contains(
        &ratings.to_string(),
        &["perfect score", "no points", "2 unconnected groups", "in group 2"],
    );
}

#[test]
fn a_perfect_score_stands_first_only_if_it_was_made_against_the_best() {
    let arena = Arena::new();
    let order = |more: &[&str]| -> String {
        let games = [&["a b 1-0", "b a 0-1", "a b 1/2-1/2", "b a 1/2-1/2"], more].concat();
        rate(&arena, &games, None).unwrap().players.iter().map(|it| &*it.name).collect()
    };
    assert_eq!(order(&["c a 1-0"]), "cab");
    assert_eq!(order(&["a c 0-1", "d c 1-0"]), "dcab");
    assert_eq!(order(&["c b 1-0"]), "abc");
    let results = Pool::new([arena.path("games.pgn")]).rate(&arena.control()).unwrap();
    assert_contains(&results.to_string(), &["a stands first", "but not met the best: c."]);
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

/// A pool of files, each of games written as `ROUND WHITE BLACK RESULT`, and perhaps a FEN.
fn pool(arena: &Arena, files: &[&[&str]]) -> Pool {
    let game = |text: &&str| {
        let mut words = text.splitn(5, ' ');
        let tags = ["Round", "White", "Black", "Result", "FEN"].into_iter().zip(&mut words);
        let tags: String = tags.map(|(name, value)| format!("[{name} \"{value}\"]\n")).collect();
        // Only a game of some length can be known for a copy.
        let last = if text.starts_with('1') { "a5" } else { "a6" };
        let moves = format!("e4 e5 d4 d5 c4 c5 b4 b5 a4 {last}");
        let moves = if text.contains('.') { &moves } else { "" };
        format!("{tags}\n{moves} {}\n\n", text.split(' ').nth(3).unwrap())
    };
    let write = |(number, games): (usize, &&[&str])| {
        arena.write(&format!("{number}.pgn"), &games.iter().map(game).collect::<String>())
    };
    Pool::new(files.iter().enumerate().map(write))
}

#[test]
fn pairs_are_found_wherever_their_games_stand() {
    let arena = Arena::new();
    let rate = |files: &[&[&str]]| pool(&arena, files).rate(&arena.control()).unwrap();
    let games = ["1 a b 1-0", "1 b a 1-0", "2 a b 1-0", "2 b a 1/2-1/2", "3 a b 1-0", "3 b a 0-1"];
    let tidy = rate(&[&games]);
    assert_eq!(tidy.duel.as_ref().unwrap().statistics.pairs.counts(), [0, 0, 1, 1, 1]);
    let [a1, b1, a2, b2, a3, b3] = games;
    assert_eq!(rate(&[&[a1, b2, a3, a2, b3, b1]]).to_string(), tidy.to_string());
    assert_eq!(rate(&[&[a1, a2, a3], &[b3, b2, b1]]).to_string(), tidy.to_string());
    assert_eq!(arena.warnings(), "");

    let by_start =
        ["1 a b 1-0 k7/8/8/8/8/8/8/KQ6 w - - 0 1", "2 b a 1-0 k7/8/8/8/8/8/8/KQ6 w - - 0 1"];
    let duel = rate(&[&[by_start[0], "3 b a 0-1", by_start[1]]]).duel.unwrap();
    assert_eq!((duel.statistics.pairs.counts(), duel.wins), ([0, 0, 1, 0, 0], 2));
    let answer = rate(&[&[a1, b1, a2, a3]]).answer.join(" ");
    assert_contains(&answer, &["leaves out the 2 of 4 games that are in no pair"]);
}

#[test]
fn a_test_pools_files_from_the_side_of_the_matchs_first_player() {
    let arena = Arena::new();
    let mut shards = pool(
        &arena,
        &[&["1.2 old new 0-1", "1.1 new old 1-0"], &["2.1 new old 1-0", "2.2 old new 1-0"]],
    );
    shards.sprt = Some(Sprt::new(0.0, 5.0, EloModel::Logistic).unwrap());
    // A file that is named twice counts once.
    shards.files.push(shards.files[0].clone());
    let duel = shards.rate(&arena.control()).unwrap().duel.unwrap();
    assert_eq!((&*duel.first, duel.statistics.pairs.counts()), ("new", [0, 0, 1, 0, 1]));
    assert!(duel.statistics.sprt.unwrap().llr > 0.0);
    shards.anchors = vec![("new".into(), 0.0)];
    let duel = shards.rate(&arena.control()).unwrap().duel.unwrap();
    assert_eq!((&*duel.first, duel.statistics.pairs.counts()), ("old", [1, 0, 1, 0, 0]));

    for (games, cause) in
        [(["1 a b 1-0", "1 c a 1-0"], "have 3"), (["1 a b 1-0", "2 b a 1-0"], "needs pairs")]
    {
        let mut unfit = pool(&arena, &[&games]);
        unfit.sprt = shards.sprt;
        assert_contains(&unfit.rate(&arena.control()).unwrap_err().to_string(), &[cause]);
    }
}

#[test]
fn the_answer_comes_first_and_names_the_leader() {
    let arena = Arena::new();
    let answer =
        |games: &[&str]| pool(&arena, &[games]).rate(&arena.control()).unwrap().to_string();
    let sweep = answer(&["? weak strong 0-1"; 20]);
    let expected = "strong won all 20 games.\n\
        strong is stronger than weak: at least +277 Elo (95% interval, unbounded above).\n\
        The likelihood that strong is the stronger (LOS) is over 99.9%.\n\
        weak had White in every game, so the lead includes whatever White is worth.\n\n\
        weak against strong: 0 wins, 0 draws and 20 losses for weak (0.0%)\n";
    assert!(sweep.starts_with(expected), "{sweep}");
    let two = answer(&["1 a b 1-0", "1 b a 0-1"]);
    assert!(two.starts_with("a is not clearly stronger than b: at least -29"), "{two}");
}

#[test]
fn a_lead_has_one_interval_with_or_without_an_anchor() {
    let arena = Arena::new();
    let ends =
        [["1-0", "1-0"], ["1-0", "1/2-1/2"], ["1-0", "0-1"], ["1/2-1/2", "1-0"], ["1-0", "1-0"]];
    let pair = |round: usize| {
        let [one, other] = ends[round % 5];
        [format!("{round} a b {one}"), format!("{round} b a {other}")]
    };
    let games: Vec<_> = (0..20).flat_map(pair).collect();
    let mut pool = pool(&arena, &[&games.iter().map(String::as_str).collect::<Vec<_>>()]);
    for (anchor, scale, origin) in
        [(None, 0.5, 0.0), (Some("b"), 1.0, 2000.0), (Some("a"), 1.0, 7.0)]
    {
        pool.anchors = Vec::from_iter(anchor.map(|name| (name.to_owned(), origin)));
        let results = pool.rate(&arena.control()).unwrap();
        let duel = results.duel.unwrap();
        let player = results.ratings.players.iter().find(|it| it.name == duel.first).unwrap();
        let (low, high) = duel.statistics.elo_interval.unwrap().ends();
        assert_eq!(player.elo, duel.statistics.elo.map(|lead| origin + scale * lead));
        assert_eq!(
            player.elo_interval.unwrap().ends(),
            (origin + scale * low, origin + scale * high)
        );
    }
}

#[test]
fn the_top_two_of_a_list_are_compared_by_their_ratings() {
    let arena = Arena::new();
    // a loses to b, but gains far more against c.
    let games = [
        ["? a b 0-1", "? b a 1/2-1/2"].repeat(2),
        ["? a c 1-0", "? c a 0-1", "? a c 1/2-1/2", "? c a 0-1", "? b c 1-0", "? c b 1-0"]
            .repeat(20),
    ];
    let mut pool = pool(&arena, &[&games.concat()]);
    pool.anchors = vec![("c".into(), 0.0)];
    let second = pool.rate(&arena.control()).unwrap().ratings.players[1].name.clone();
    pool.anchors = vec![(second.clone(), 0.0)];
    let results = pool.rate(&arena.control()).unwrap();
    let best = &results.ratings.players[0];
    let lead = best.elo_interval.unwrap().describe(best.elo.unwrap());
    assert_eq!(results.answer[1], format!("a is stronger than {second}: {lead}."));
}

#[test]
fn players_without_names_are_not_one_player_and_an_idle_anchor_is_named() {
    let arena = Arena::new();
    let mut pool = pool(&arena, &[&["? a ? 1-0", "? ? b 1-0", "? a b 1/2-1/2", "? c a 1-0"]]);
    pool.anchors = vec![("c".into(), 3000.0)];
    let results = pool.rate(&arena.control()).unwrap();
    assert_eq!(results.ratings.players.len(), 3);
    assert_contains(
        &results.to_string(),
        &["2 games with a player who has no name", "anchors nobody"],
    );
}
