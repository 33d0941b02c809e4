//! `--engine` in every job, with our own engine as the outside one.

use berolina_records::{GameRecord, GamesReader};
use serde_json::Value;

use crate::harness::{Sandbox, assert_contains};
use crate::tournament::ENGINE;

const STUDY: &str = "variants = ['berolina']\nbudgets = [{ nodes = 60, games = 4 }]\n\
                     odds = { games = 2 }\ndoubling = { games = 2 }\nfirst_moves = { games = 0 }\n\
                     openings = { depth = 1 }";

fn games(sandbox: &Sandbox, file: &str) -> Vec<GameRecord> {
    GamesReader::open(sandbox.path(file)).unwrap().map(Result::unwrap).collect()
}

fn moves(sandbox: &Sandbox, file: &str) -> Vec<Vec<String>> {
    let moves = |game: &GameRecord| game.plies().iter().map(|ply| ply.mv.to_string()).collect();
    games(sandbox, file).iter().map(moves).collect()
}

#[test]
fn self_play_over_uci_is_the_built_in_engines_and_shards_resumes_and_tunes() {
    let sandbox = Sandbox::new();
    let line = format!("selfplay --engine 'uci:{ENGINE},option.Hash=1' --nodes 80");
    sandbox.run("selfplay --weights network --games 4 --nodes 80 --out inside.games");
    sandbox.run(&format!("{line} --games 2 --out whole.games"));
    assert_eq!(sandbox.json(&format!("{line} --games 4 --out whole.games"))["resumed_games"], 2);
    assert_eq!(moves(&sandbox, "whole.games"), moves(&sandbox, "inside.games"));
    assert_contains(&sandbox.run("records info whole.games").stdout, &["engine", "Berolina"]);

    for shard in 0..2 {
        sandbox.run(&format!("{line} --games 4 --shard {shard}/2 --out {shard}.games"));
    }
    sandbox.run("records merge 0.games 1.games --out merged.games");
    assert_eq!(sandbox.bytes("merged.games"), sandbox.bytes("whole.games"));
    assert!(
        sandbox.json("tune whole.games --epochs 1 --out w.toml")["positions"].as_u64() > Some(50)
    );
    sandbox.fails(
        &format!("{} --games 5 --out whole.games", line.replace("=1", "=2")),
        &["`options`"],
    );
}

#[test]
fn self_play_over_xboard_takes_any_limit_and_a_config() {
    let sandbox = Sandbox::new();
    let config = format!("games = 2\n[engine]\ncmd = '{ENGINE}'\nprotocol = 'xboard'\ndepth = 1");
    sandbox.write("play.toml", config + "\noptions = { Hash = 1 }");
    let summary = sandbox.json("selfplay --config play.toml --out a.games");
    assert_eq!((&summary["games"], &summary["forfeits"]), (&2.into(), &0.into()));
    assert_eq!(sandbox.json("records info a.games")["settings"]["limit"], "depth 1");
    sandbox
        .misused("selfplay --games 2 --engine material --weights builtin --out b.games", &["both"]);
}

#[test]
fn a_study_by_an_outside_engine_has_the_same_openings_and_names_it() {
    let sandbox = Sandbox::new();
    sandbox.write("study.toml", STUDY);
    let engine = format!("--engine 'uci:{ENGINE},option.Hash=1,arg=--weights,arg=material'");
    let line = format!("study --config study.toml {engine}");
    sandbox.run("study --config study.toml --out inside");
    let summary = sandbox.json(&format!("{line} --out outside"));
    assert_contains(summary["engine"].as_str().unwrap(), &["Berolina"]);
    assert_contains(&sandbox.text("outside/report.html"), &["Berolina", "drew the openings"]);
    for batch in ["berolina.60", "chess.odds-60", "berolina.doubling-30"] {
        let [inside, outside] =
            ["inside", "outside"].map(|it| moves(&sandbox, &format!("{it}/games/{batch}.games")));
        assert!(inside != outside && inside.iter().zip(&outside).all(|(a, b)| a[..8] == b[..8]));
    }

    sandbox.run(&format!("{line} --until engines --out pieced"));
    for shard in 0..2 {
        sandbox.run(&format!("{line} --shard {shard}/2 --out pieced"));
    }
    sandbox.run(&format!("{line} --out pieced"));
    sandbox.assert_same("pieced", "outside");
    sandbox.fails("study --config study.toml --out outside", &["different settings"]);
}

#[test]
fn spsa_walks_an_outside_engines_options_as_it_does_the_same_constants() {
    let sandbox = Sandbox::new();
    sandbox.write("spsa.toml", "batch = 4\nlearning_rate = 0.5\nsteps = { exchange_noisy = 40 }");
    let line = "spsa --config spsa.toml --games 12 --nodes 150 --measure-pairs 1 \
                --only exchange_noisy --set exchange_noisy=200";
    let engine = format!("--engine 'uci:{ENGINE},option.Hash=1,arg=--weights,arg=builtin'");
    let (inside, outside) = (
        sandbox.json(&format!("{line} --out in")),
        sandbox.json(&format!("{line} {engine} --out out")),
    );
    assert_eq!(outside["constants"], inside["constants"]);
    assert_eq!(moves(&sandbox, "out/spsa.games"), moves(&sandbox, "in/spsa.games"));
    assert_eq!(outside["constants"][0]["start"], 200);
    assert_contains(
        &sandbox.run(&format!("{line} {engine} --out out")).stdout,
        &[",option.Hash=1,option.exchange_noisy="],
    );

    sandbox.misused(&format!("spsa {engine}"), &["`only` must name", "exchange_noisy"]);
    sandbox.misused(&format!("spsa {engine} --only WeightsFile"), &["WeightsFile", "whole number"]);
}

#[test]
fn board_shows_several_lines_of_any_engine_from_whites_side() {
    let sandbox = Sandbox::new();
    let line = "board --fen 'rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR b KQkq - 0 1' --depth 3 --multipv 3";
    let inside = sandbox.json(line);
    let lines = inside["lines"].as_array().unwrap();
    let scores: Vec<_> = lines.iter().map(|line| line["centipawns"].as_i64().unwrap()).collect();
    assert!(scores.len() == 3 && scores.is_sorted() && scores[0] > 300, "{scores:?}");
    assert_eq!(inside["search"], lines[0]);
    assert!(!sandbox.run(line).stdout.contains("for Black"));
    for protocol in ["uci", "xboard"] {
        let engine = format!("'{protocol}:{ENGINE},arg=--weights,arg=builtin'");
        let outside = sandbox.json(&format!("{line} --engine {engine}"));
        assert_eq!(outside["search"]["line"], lines[0]["line"]);
        assert_eq!(outside["lines"].as_array().unwrap().len(), 3);
    }
    assert_ne!(sandbox.json("board --move-time 0.01")["search"], Value::Null);
    sandbox.misused("board --multipv 2", &["--nodes"]);
}

#[cfg(unix)]
mod faults {
    use super::*;

    /// Our engine, which exits when it is asked for a move and the shell's `test` passes.
    fn flaky(test: &str) -> Sandbox {
        let sandbox = Sandbox::new();
        let script = format!(
            "while read -r line; do\n\
             case $line in go*) if {test}; then exit; fi;; esac; echo \"$line\"\ndone | '{ENGINE}'"
        );
        sandbox.write("flaky", script);
        sandbox.write("study.toml", STUDY);
        sandbox
    }

    const FLAKY: &str = "--engine uci:/bin/sh,arg=flaky,option.Hash=1 --threads 1";
    const ONCE: &str = "[ ! -e failed ] && touch failed";

    #[test]
    fn a_forfeit_is_counted_apart_and_is_no_label_or_result() {
        let sandbox = flaky(ONCE);
        let summary = sandbox.json(&format!("selfplay {FLAKY} --games 3 --nodes 30 --out a.games"));
        let count = |key: &str| summary[key].as_u64().unwrap();
        assert_eq!(
            (count("forfeits"), count("white_wins") + count("draws") + count("black_wins")),
            (1, 2)
        );
        assert!(games(&sandbox, "a.games")[0].is_forfeit());
        assert_eq!(games(&sandbox, "a.games")[0].result(), None);

        let summary = flaky(ONCE).json(&format!("study --config study.toml {FLAKY} --out s"));
        assert_eq!(
            (&summary["samples"][0]["games"], &summary["samples"][0]["forfeits"]),
            (&3.into(), &1.into())
        );
        assert_contains(&summary["cautions"].to_string(), &["1 forfeited game"]);
        for job in ["handicap", "openings"] {
            let summary = flaky(ONCE).json(&format!("{job} {FLAKY} --games 6 --nodes 30"));
            assert!(
                summary["answer"].as_str().unwrap().starts_with("Leaving out 1 forfeited game, ")
            );
        }

        let line =
            format!("spsa {FLAKY} --games 2 --nodes 30 --only exchange_noisy --measure-pairs 0");
        let summary = flaky(ONCE).json(&line);
        assert_eq!(summary["forfeits"], 1);
        assert_eq!(summary["constants"][0]["tuned"], summary["constants"][0]["start"]);
    }

    #[test]
    fn repeated_forfeits_stop_any_job() {
        let sandbox = flaky("true");
        for line in [
            "selfplay --games 50 --out a.games",
            "study --config study.toml",
            "spsa --only exchange_noisy",
        ] {
            sandbox.fails(
                &format!("{line} {FLAKY}"),
                &["forfeited 3 of the last 3 games", "engine exit"],
            );
        }
    }

    #[test]
    fn running_a_stopped_job_again_and_again_does_not_make_it_succeed() {
        let sandbox = flaky("true");
        for _ in 0..4 {
            sandbox.fails(&format!("selfplay --games 4 --out a.games {FLAKY}"), &["forfeited"]);
        }
    }

    #[test]
    fn the_default_study_leaves_out_armies_that_the_engine_lacks() {
        let sandbox = Sandbox::new();
        let filter = r#"while read -r line; do case $line in *UCI_Variant*) line="option name UCI_Variant type combo default chess var chess var berolina";; esac; echo "$line"; done"#;
        sandbox.write("plain", format!("'{ENGINE}' | {filter}"));
        let line = "study --engine uci:/bin/sh,arg=plain --until plan";
        assert_contains(&sandbox.run(line).stderr, &["berolina-vs-chess is left out"]);
        sandbox.fails(&format!("{line} --variant berolina-vs-chess"), &["does not offer"]);
    }

    #[test]
    fn a_changed_engine_is_refused_by_name() {
        let (sandbox, line) =
            (flaky("false"), format!("selfplay {FLAKY} --nodes 9 --out a.games --games"));
        sandbox.run(&format!("{line} 1"));
        sandbox.write("flaky", sandbox.text("flaky") + "\n# changed");
        sandbox.fails(&format!("{line} 2"), &["a.games", "flaky is not what the run used"]);
    }
}
