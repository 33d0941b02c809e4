use std::fs;
use std::path::PathBuf;

use berolina::handicap::{Summary, Verdict};
use berolina_records::{Ending, GamesReader};
use berolina_rules::Color;

use crate::harness::{Sandbox, TINY_ADAPTATION, assert_contains, assert_keeps_keys};
use crate::tournament::ENGINE;

const TINY: &str = "handicap --config tiny.toml";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        "tiny.toml",
        format!("{TINY_ADAPTATION}\nnodes = 40\nbatch = 8\nopenings = {{ depth = 1 }}"),
    );
    sandbox
}

#[test]
fn the_score_is_army_as_in_fresh_games_from_both_starts() {
    let sandbox = sandbox();
    sandbox.write("mine.txt", "\u{feff}# mine\r\n<b>Odds</b>: chess gives its queen\r\n");
    let json =
        sandbox.json(&format!("{TINY} --handicaps mine.txt --games 4 --fresh-games 20 --out run"));
    assert_keeps_keys(include_str!("data/handicap-summary-v1.json"), &json);
    let summary: Summary = serde_json::from_str(&sandbox.text("run/summary.json")).unwrap();
    let expected = [
        ("berolina-vs-chess", "rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", "white"),
        ("chess-vs-berolina", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNB1KBNR w KQkq - 0 1", "black"),
    ];
    let mut points = 0.0;
    for ((variant, fen, name), color) in expected.into_iter().zip(Color::ALL) {
        let start = &summary.starts[color as usize];
        assert_eq!((&*start.variant, &*start.fen, start.games), (variant, fen, 10));
        let games = GamesReader::open(sandbox.path(&format!("run/games/fresh-1-{name}.games")));
        for game in games.unwrap().map(Result::unwrap) {
            assert_eq!(
                (game.variant().to_string(), game.start().fen()),
                (variant.into(), fen.into())
            );
            assert_ne!(game.ending(), Ending::Adjudication, "a queen is no sure win");
            points += game.result().unwrap().points(color);
        }
        let book = format!("--variant {variant} --book run/book-{name}.pgn --out {name}");
        sandbox.run(&format!("match builtin material --games 2 --nodes 9 {book}"));
    }
    assert_eq!((summary.games, summary.score), (20, points / 20.0));
    assert_eq!(summary.verdict, Verdict::Uneven, "a queen is too much");
    assert!(summary.score > 0.5 && summary.rejected.is_none());
    assert_contains(
        &sandbox.text("run/report.html"),
        &["not even", "a nearer one", "&lt;b&gt;Odds"],
    );
}

#[test]
fn a_summary_of_version_1_is_read() {
    let stored = include_str!("data/handicap-summary-v1.json");
    let summary: Summary = serde_json::from_str(stored).unwrap();
    assert_eq!((summary.version, summary.starts.len()), (1, 2));
}

#[test]
fn an_extended_run_is_a_longer_one_on_any_threads() {
    let sandbox = sandbox();
    sandbox.run(&format!("{TINY} --games 100 --fresh-games 8 --threads 1 --out long"));
    sandbox.run(&format!("{TINY} --games 10 --fresh-games 4 --threads 2 --out extended"));
    let earlier = sandbox.files("extended/games");
    sandbox.run(&format!("{TINY} --games 100 --fresh-games 8 --threads 3 --out extended"));
    let in_long =
        |file: &&PathBuf| sandbox.path("long/games").join(file.file_name().unwrap()).exists();
    let former_choices: Vec<_> = earlier.iter().filter(|file| !in_long(file)).collect();
    assert!(!former_choices.is_empty());
    for file in former_choices {
        assert_eq!(GamesReader::open(file).unwrap().count(), 2, "their fresh games stay");
        fs::remove_file(file).unwrap();
    }
    sandbox.assert_same("extended", "long");
    sandbox.fails(&format!("{TINY} --games 98 --fresh-games 8 --out long"), &["may only grow"]);
    let other = format!("{TINY} --games 100 --fresh-games 8 --weights material --out long");
    sandbox.fails(&other, &["`weights`"]);
}

#[cfg(unix)]
#[test]
fn it_survives_kills() {
    let sandbox = sandbox();
    sandbox.write("mine.txt", "none\nchess gives f7\nchess gives c7");
    let line = format!("{TINY} --handicaps mine.txt --games 24 --out");
    crate::interruptions::survives_kills(&sandbox, &line);
}

#[test]
fn an_outside_engine_plays_and_a_pawn_of_your_own_faces_chess() {
    let sandbox = sandbox();
    sandbox.write("graz.toml", sandbox.run("preset pawn-graz").stdout);
    let summary =
        sandbox.json(&format!("{TINY} --pawn graz.toml --engine 'uci:{ENGINE}' --games 2"));
    assert_eq!(summary["starts"][1]["variant"], "chess-vs-graz");
    assert_contains(summary["engine"].as_str().unwrap(), &["Berolina"]);
}

fn with_a_pawn() -> Sandbox {
    let sandbox = sandbox();
    sandbox.write("graz.toml", sandbox.run("preset pawn-graz").stdout);
    sandbox.write("mine.txt", "none");
    sandbox
}

const GRAZ: &str = "handicap --config tiny.toml --pawn graz.toml --handicaps mine.txt --games 2";

#[test]
fn a_variant_with_no_network_has_one_adapted_and_the_reports_advice_runs() {
    let sandbox = with_a_pawn();
    let stdout = sandbox.run(&format!("{GRAZ} --threads 1 --out run")).stdout;
    let page = sandbox.text("run/report.html");
    for text in [&stdout, &page] {
        assert_contains(text, &["graz-vs-chess, so the nearest one was first adapted to it in 60"]);
    }
    assert_contains(
        &page,
        &["the adapted network", "--pawn pawns/graz.toml --weights weights.net"],
    );
    sandbox.assert_same("run/weights.net", "run/training/graz-vs-chess/weights.net");

    // It is paused in the middle of its training.
    sandbox.run(&format!("{GRAZ} --threads 2 --out again"));
    fs::remove_dir_all(sandbox.path("again/games")).unwrap();
    fs::remove_file(sandbox.path("again/training/graz-vs-chess/generation-001/result.json"))
        .unwrap();
    fs::remove_file(sandbox.path("again/training/graz-vs-chess/generation-001/test.games"))
        .unwrap();
    sandbox.run(&format!("{GRAZ} --threads 2 --out again"));
    sandbox.assert_same("again", "run");

    let flags = "--pawn run/pawns/graz.toml --weights run/weights.net";
    sandbox.run(&format!("study --variant chess-vs-graz {flags} --until engines --out study"));
    assert!(!sandbox.path("study/training").exists());
}

#[test]
fn named_weights_play_as_they_are_and_the_answer_says_if_they_are_borrowed() {
    let sandbox = with_a_pawn();
    let borrowed = sandbox.json(&format!("{GRAZ} --weights builtin --out borrowed"));
    let proviso = "With weights borrowed from another variant, the ";
    assert!(borrowed["answer"].as_str().unwrap().starts_with(proviso), "{borrowed}");
    assert!(!sandbox.text("borrowed/report.html").contains("shipped weights"));
    // That is how the release ran by default, and its runs go on as they began.
    assert_eq!(sandbox.json(&format!("{GRAZ} --out borrowed")), borrowed);

    let graz = berolina::Pawn::from_toml(&sandbox.text("graz.toml")).unwrap();
    for armies in ["graz-vs-chess", "berolina-vs-graz"] {
        let variant = berolina::Variant::parse(armies, std::slice::from_ref(&graz)).unwrap();
        sandbox.write("own.toml", berolina::Weights::material(&variant).to_toml());
        let summary = sandbox.json(&format!("{GRAZ} --weights own.toml --out {armies}"));
        assert_eq!(summary["variant"], armies);
        assert!(summary["answer"].as_str().unwrap().starts_with("The "), "{summary}");
    }
}

#[test]
fn the_preset_is_the_default() {
    let sandbox = Sandbox::new();
    sandbox.run("handicap --games 2 --out run");
    sandbox.run("handicap --games 2 --out run --config default");
    let preset: toml::Table = sandbox.run("preset handicap-default").stdout.parse().unwrap();
    assert_eq!(
        preset["games"].as_integer(),
        Some(berolina::handicap::Plan::default().games as i64)
    );
}

#[test]
fn bad_settings_are_named_before_any_game() {
    let sandbox = sandbox();
    sandbox.misused("handicap --games 3", &["`games` must be even"]);
    sandbox.misused("handicap --variant berolina", &["alike", "berolina-vs-chess"]);
    sandbox.misused("handicap --fen '8/8/8/8/8/8/8/K7 w - -'", &["`fen`", "Black has no king"]);
    sandbox.write("lab/mine.txt", "none\nchess gives its bishpo");
    sandbox.write("lab/mine.toml", "handicaps = 'mine.txt'");
    sandbox.fails("handicap --config lab/mine.toml", &["mine.txt: line 2", "`bishop`"]);
    assert!(!sandbox.path("runs").exists());

    sandbox.write("mine.txt", "none\nnone");
    let line = format!("{TINY} --handicaps mine.txt --games 2 --out run");
    assert_contains(&sandbox.run(&line).stderr, &["mine.txt: line 2 repeats"]);
    sandbox.write("mine.txt", "chess gives f7");
    sandbox.fails(&line, &["mine.txt is not what the run used"]);
}
