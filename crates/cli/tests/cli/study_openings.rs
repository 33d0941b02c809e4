//! A study's opening rules, and who plays their own plies.

use berolina_engine::{Limits, Searcher, Weights};
use berolina_records::{GameRecord, GamesReader};
use berolina_rules::{Game, Move, Variant};
use serde_json::Value;

use crate::harness::{Sandbox, assert_contains};
use crate::tournament::ENGINE;

const STUDY: &str = "study --variant berolina --no-control --nodes 30 --config small.toml";

fn sandbox(settings: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let none = "odds.games = 0\ndoubling.games = 0\nfirst_moves.games = 0";
    sandbox.write("small.toml", format!("{none}\n{settings}"));
    sandbox
}

fn games(sandbox: &Sandbox, folder: &str) -> Vec<GameRecord> {
    let file = sandbox.path(&format!("{folder}/games/berolina.30.games"));
    GamesReader::open(file).unwrap().map(Result::unwrap).collect()
}

fn opening(game: &GameRecord) -> Vec<Move> {
    game.plies()[..game.opening_plies()].iter().map(|ply| ply.mv).collect()
}

fn rules(summary: &Value) -> &[Value] {
    summary["samples"][0]["by_opening_rule"].as_array().unwrap()
}

#[test]
fn three_rules_take_turns_by_default_and_a_review_tells_them_apart() {
    let sandbox = sandbox("");
    let line = format!("{STUDY} --weights material --games 7 --out s");
    let (summary, games) = (sandbox.json(&line), games(&sandbox, "s"));
    let lengths: Vec<_> = games.iter().map(GameRecord::opening_plies).collect();
    assert_eq!(lengths, [8, 4, 20, 8, 4, 20, 8]);
    for (rule, plies) in rules(&summary).iter().zip([8, 4, 20]) {
        let own = games.iter().filter(|game| game.opening_plies() == plies);
        let points: Vec<_> = own.map(|game| game.label().unwrap()).collect();
        assert_eq!(rule["games"], points.len());
        assert_eq!(rule["white_score"], points.iter().sum::<f64>() / points.len() as f64);
    }
    for text in [sandbox.run(&line).stdout, sandbox.text("s/report.html")] {
        assert_contains(&text, &["4 plies within 60 cp", "16 own plies and 4 within 30 cp"]);
    }

    sandbox.write("one.toml", sandbox.text("small.toml") + "openings = { plies = 8 }");
    let alone =
        sandbox.json(&line.replace("small", "one").replace("7 --out s", "2 --seed 2 --out t"));
    assert_eq!(rules(&alone).len(), 1);
    let both = sandbox.json("study --from s t");
    assert_eq!(both["samples"], summary["samples"]);
    assert_contains(&both["cautions"].to_string(), &["They differ in their opening rule"]);
}

#[test]
fn a_book_takes_the_place_of_the_usual_rules_but_not_of_those_that_are_listed() {
    let book = "4k3/pppppppp/8/8/8/8/PPPPPPPP/4K3 w - - 0 1\n4k3/ppp5/8/8/8/8/PPP5/4K3 w - - 0 1";
    let play = |settings| {
        let sandbox = sandbox(settings);
        sandbox.write("book.epd", book);
        let summary =
            sandbox.json(&format!("{STUDY} --weights material --book book.epd --games 4 --out s"));
        (rules(&summary).len(), games(&sandbox, "s"))
    };
    assert_eq!(play("").0, 1);
    let (count, games) = play("opening_rules = [{ plies = 1 }, { plies = 2 }]");
    let starts: Vec<_> = games.iter().map(|game| game.start().fen()).collect();
    assert!(count == 2 && starts[0] == starts[1] && starts[1] != starts[2], "{starts:?}");
}

#[test]
fn own_plies_are_the_players_choice_at_its_budget() {
    let sandbox = sandbox("opening_rules = [{ plies = 1, own = 1, margin = 900, depth = 1 }]");
    sandbox.run(&format!("{STUDY} --weights builtin --games 12 --out s"));
    let is_own = |record: &GameRecord, ply: usize| {
        let (mut game, moves) = (Game::new(*record.start()), opening(record));
        moves[..ply].iter().for_each(|&mv| game.play(mv));
        let mut searcher = Searcher::new(Weights::builtin(&Variant::berolina()), 1);
        searcher.search(&game, &Limits::nodes(30), &false.into(), &mut |_| {}).best_move
            == Some(moves[ply])
    };
    let own: Vec<_> =
        games(&sandbox, "s").iter().map(|it| [0, 1].map(|ply| is_own(it, ply))).collect();
    assert!(own.contains(&[true, false]) && own.contains(&[false, true]), "{own:?}");
    assert!(!own.contains(&[false, false]), "{own:?}");
}

#[test]
fn one_players_openings_can_be_played_by_another() {
    let sandbox = sandbox("opening_rules = [{ plies = 2, own = 8, depth = 1 }]");
    let outside = format!("'uci:{ENGINE},option.Hash=1'");
    let play = |flags: &str, out: &str| {
        sandbox.run(&format!("{STUDY} --weights material --games 2 {flags} --out {out}"));
        let games = games(&sandbox, out);
        (
            Vec::from_iter(games.iter().map(opening)),
            Vec::from_iter(games.iter().map(GameRecord::id)),
        )
    };
    let (ours, theirs) = (play("", "ours"), play(&format!("--engine {outside}"), "theirs"));
    let crossed = play(&format!("--opener {outside}"), "crossed");
    assert!(ours.0 != theirs.0 && crossed.0 == theirs.0 && crossed.1 != theirs.1);
    assert_eq!(play(&format!("--engine {outside} --opener material"), "back").0, ours.0);

    let apart = sandbox.json("study --from ours crossed");
    assert_contains(&apart["cautions"].to_string(), &["They differ in their opening rule"]);
    sandbox.fails(&format!("{STUDY} --weights material --games 2 --out crossed"), &["opener"]);
}

#[test]
fn wrong_rules_are_named() {
    for (settings, phrase) in [
        ("opening_rules = [{ plies = 0, own = 8 }]", "has a wrong rule"),
        ("opening_rules = [{ plies = 8 }, { margin = 30 }]", "twice"),
    ] {
        sandbox(settings).fails(STUDY, &["line 4", "`opening_rules`", phrase]);
    }
    sandbox("openings.plies = 6").misused(&format!("{STUDY} --opener material"), &["`own` plies"]);
}
