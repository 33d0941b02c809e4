use berolina::openings::{Plan, Summary};
use berolina_records::{Book, GamesReader};
use berolina_rules::{Color, Variant};

use crate::harness::{Sandbox, TINY_ADAPTATION, assert_contains, assert_keeps_keys};
use crate::tournament::ENGINE;

const TINY: &str = "openings --config tiny.toml";
/// Black has two moves, so a few games are enough for the tree to grow.
const IN_CHECK: &str = "--fen 'k7/1p5r/8/8/8/8/6PP/R6K b - - 0 20'";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    let config = "nodes = 30\nbatch = 8\nreplies = { nodes = 100 }\nopenings = { depth = 1 }";
    sandbox.write("tiny.toml", format!("{config}\n{TINY_ADAPTATION}"));
    sandbox
}

#[test]
fn the_figures_are_those_of_the_fresh_games_and_the_tree_is_a_book() {
    let sandbox = sandbox();
    let json = sandbox.json(&format!("{TINY} --games 10 --fresh-games 50 --out run"));
    assert_keeps_keys(include_str!("data/openings-summary-v1.json"), &json);
    let summary = Summary::read(sandbox.path("run")).unwrap();
    assert_eq!(summary.moves.len(), 30);
    let games = GamesReader::open(sandbox.path("run/fresh.games")).unwrap();
    let games: Vec<_> = games.map(Result::unwrap).collect();
    for first in &summary.moves {
        let own = games.iter().filter(|game| game.plies()[0].mv.to_string() == first.mv);
        let points: Vec<f64> =
            own.map(|game| game.result().unwrap().points(Color::White)).collect();
        assert_eq!(first.games, points.len() as u64);
        assert_eq!(first.white_score, points.iter().sum::<f64>() / points.len() as f64);
    }
    assert!(summary.moves[0].games > summary.moves[1].games);
    assert!(summary.moves_from(&Variant::chess().start()).is_empty());

    let book = Book::read(sandbox.path("run/book.pgn"), &Variant::berolina()).unwrap();
    assert_eq!((book.len(), book.duplicates()), (30, 0));
    sandbox.run("match builtin material --games 2 --nodes 9 --book run/book.pgn --out match");
    assert!(Summary::read(sandbox.path("match")).unwrap_err().to_string().contains("`match` run"));
}

#[test]
fn a_summary_of_version_1_is_read() {
    let summary: Summary =
        serde_json::from_str(include_str!("data/openings-summary-v1.json")).unwrap();
    let start = berolina::Position::from_fen(&summary.pawns, &summary.fen).unwrap();
    let after = |first| summary.moves_from(&start.play(start.parse_move(first).unwrap()));
    assert_eq!((&*after("Kb8")[0].san, after("Kb8")[0].games), ("g2e4", 3));
    assert!(after("b7a6").is_empty());
}

#[test]
fn an_extended_run_is_a_longer_one_on_any_threads() {
    let sandbox = sandbox();
    let line = format!("{TINY} {IN_CHECK}");
    let summary =
        sandbox.json(&format!("{line} --games 90 --fresh-games 20 --threads 1 --out long"));
    assert!(summary["positions"].as_array().unwrap().len() > 1);
    assert_contains(summary["answer"].as_str().unwrap(), &["found is 20... "]);
    for (games, fresh, threads) in [(11, 5, 2), (90, 9, 3), (90, 20, 2)] {
        sandbox.run(&format!(
            "{line} --games {games} --fresh-games {fresh} --threads {threads} --out more"
        ));
    }
    let earlier = sandbox.path("more/earlier-fresh-11.games");
    assert_eq!(GamesReader::open(&earlier).unwrap().count(), 5, "the first fresh games stay");
    std::fs::remove_file(earlier).unwrap();
    sandbox.assert_same("more", "long");

    sandbox.run(&format!("{line} --games 90 --fresh-games 20 --seed 2 --out other"));
    sandbox.write("long/fresh.games", sandbox.bytes("other/fresh.games"));
    sandbox.fails(&format!("{line} --games 90 --fresh-games 20 --out long"), &["fresh.games"]);
}

#[cfg(unix)]
#[test]
fn it_survives_kills() {
    let line = format!("{TINY} {IN_CHECK} --games 80 --fresh-games 20 --out");
    crate::interruptions::survives_kills(&sandbox(), &line);
}

#[test]
fn a_mate_in_one_is_the_best_move_and_stays_out_of_the_book() {
    let sandbox = sandbox();
    let line = "--variant chess --fen '6k1/5ppp/8/8/8/8/q7/4R2K w - - 0 1' --games 40";
    let summary = sandbox.json(&format!("{TINY} {line} --engine 'uci:{ENGINE}' --out run"));
    assert_eq!(
        (&summary["moves"][0]["san"], &summary["moves"][0]["white_score"]),
        (&"Re8#".into(), &1.0.into())
    );
    assert_eq!(summary["moves"][0]["white_score_interval"], serde_json::json!([1.0, 1.0]));
    assert_contains(summary["engine"].as_str().unwrap(), &["Berolina"]);
    Book::read(sandbox.path("run/book.pgn"), &Variant::chess()).unwrap();
}

#[test]
fn built_in_pawns_that_have_no_network_together_get_one() {
    let summary = sandbox().json(&format!("{TINY} --variant sergeant-vs-chess --games 2"));
    assert_contains(summary["adaptation"].as_str().unwrap(), &["sergeant-vs-chess", "adapted"]);
}

#[test]
fn the_preset_is_the_default() {
    let sandbox = Sandbox::new();
    sandbox.run("openings --games 1 --out run");
    sandbox.run("openings --games 1 --out run --config default");
    let preset: toml::Table = sandbox.run("preset openings-default").stdout.parse().unwrap();
    assert_eq!(preset["games"].as_integer(), Some(Plan::default().games as i64));
}

#[test]
fn bad_settings_are_named_before_any_game() {
    let sandbox = sandbox();
    sandbox.misused("openings --plies 0", &["`plies` must be from 1 to 40"]);
    sandbox.misused("openings --fen 'k7/8/8/8/8/8/8/K7 w - -'", &["`fen`", "the game is over"]);
    sandbox.write("bad.toml", "\nopenings = { plies = 0 }");
    sandbox.fails("openings --config bad.toml", &["bad.toml", "line 2", "`openings.plies`"]);
    assert!(!sandbox.path("runs").exists());
}
