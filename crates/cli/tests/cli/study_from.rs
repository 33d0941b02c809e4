//! `study --from`, and what it may pool.

use serde_json::{Value, json};

use crate::harness::{Sandbox, assert_contains};
use crate::study::{TINY, sandbox};

const NO_F_PAWN: &str = "rnbqkbnr/ppppp1pp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
const NO_KNIGHT: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/R1BQKBNR w KQkq - 0 1";

/// The games of each sample, and the summary.
fn review(sandbox: &Sandbox, files: &str) -> (Vec<u64>, Value) {
    let summary = sandbox.json(&format!("study --from {files}"));
    let samples = summary["samples"].as_array().unwrap().iter();
    (samples.map(|it| it["games"].as_u64().unwrap()).collect(), summary)
}

/// So many games with no moves, which are never taken for each other's copies within a file.
fn results(tags: &str, result: &str, games: usize) -> String {
    format!("{tags}\n[Result \"{result}\"]\n\n{result}\n\n").repeat(games)
}

#[test]
fn unlike_games_from_files_are_not_pooled() {
    let sandbox = sandbox();
    sandbox.run("match builtin material --games 4 --nodes 20 --out low");
    sandbox.run("match builtin material --games 2 --nodes 40 --seed 2 --out high");
    sandbox.run("match builtin material --games 2 --depth 1 --seed 3 --out deep");
    let sizes = |summary: &Value| -> Vec<Value> {
        let samples = summary["samples"].as_array().unwrap().iter();
        samples.map(|it| json!([it["nodes"], it["games"], it["primary"]])).collect()
    };
    let summary =
        sandbox.json("study --from low/games.pgn high/match.games deep/games.pgn --out a");
    assert_eq!(sizes(&summary), [json!([20, 4, true]), json!([40, 2, false])]);
    assert_contains(&summary["cautions"].to_string(), &["not pooled: 2 games", "depth 1"]);

    sandbox.run(TINY);
    let files = ["30", "odds-30", "doubling-15"].map(|it| format!("s/games/berolina.{it}.games"));
    let summary = sandbox.json(&format!("study --from {} --out b", files.join(" ")));
    assert_eq!(sizes(&summary), [json!([30, 2, true])]);
    assert_contains(&summary["cautions"].to_string(), &["only for piece values: 2 games"]);
}

#[test]
fn runs_are_pooled_only_if_nothing_but_their_seeds_differ() {
    let sandbox = sandbox();
    sandbox.write("book.epd", NO_F_PAWN);
    for (command, out, file, other_player) in [
        ("selfplay", ".games", ".games", "selfplay --weights material"),
        ("match builtin material", "", "/games.pgn", "match network material"),
    ] {
        let play = |command: &str, name: &str, flags: &str| {
            sandbox.run(&format!("{command} --nodes 20 {flags} --out {name}{out}"));
            format!("{name}{file}")
        };
        let first = play(command, "first", "--games 4");
        let again = play(command, "again", "--games 2 --seed 2");
        assert_eq!(review(&sandbox, &format!("{first} {again}")).0, [6]);
        for (command, flags, difference) in [
            (command, "--max-imbalance 9000", "opening rule"),
            (command, "--book book.epd", "start and opening rule"),
            (command, "--resign 100,1", "adjudication"),
            (other_player, "", "players"),
        ] {
            let other = play(command, &difference[..3], &format!("--games 2 --seed 3 {flags}"));
            let (games, summary) = review(&sandbox, &format!("{first} {other}"));
            assert_eq!(games, [4], "{command} {flags}");
            let caution = format!("They differ in their {difference},");
            assert_contains(&summary["cautions"].to_string(), &[&caution]);
        }
    }
}

#[test]
fn starts_that_favour_either_side_do_not_add_up_to_a_balanced_game() {
    let sandbox = sandbox();
    let from = |fen| format!("[FEN \"{fen}\"]");
    let [white, black] =
        [results(&from(NO_F_PAWN), "1-0", 401), results(&from(NO_KNIGHT), "0-1", 400)];
    sandbox.write("white.pgn", &white);
    sandbox.write("black.pgn", &black);
    sandbox.write("both.pgn", white + &black);
    for files in ["white.pgn black.pgn", "both.pgn"] {
        let (games, summary) = review(&sandbox, files);
        assert_eq!(games, [401]);
        let verdict = format!("From {NO_F_PAWN}, chess favours White for these players.");
        assert_eq!(summary["verdict"][0], verdict);
    }
}

#[test]
fn a_control_from_another_start_is_no_control() {
    let sandbox = sandbox();
    let chess = results(&format!("[FEN \"{NO_KNIGHT}\"]"), "0-1", 50);
    sandbox.write("a.pgn", chess + &results("[Variant \"berolina\"]", "1-0", 50));
    let summary = review(&sandbox, "a.pgn").1;
    assert!(!summary["findings"].to_string().contains("than in chess"), "{summary}");
    assert_contains(&summary["cautions"].to_string(), &["serve as a control"]);
}

#[test]
fn the_first_sentence_names_what_is_missing_or_may_have_decided() {
    let sandbox = sandbox();
    let verdict = |files| review(&sandbox, files).1["verdict"][0].as_str().unwrap().to_owned();
    for shard in 0..3 {
        sandbox
            .run(&format!("selfplay --games 6 --nodes 20 --shard {shard}/3 --out {shard}.games"));
    }
    assert!(verdict("0.games").starts_with("With 2 of 3 shards missing, "));
    assert!(verdict("0.games 1.games 2.games").starts_with("The games cannot tell"));
    sandbox.run("match builtin material --games 4 --nodes 20 --shard 1/2 --out part");
    assert!(verdict("part/match.games").starts_with("With 1 of 2 shards missing, "));

    let on_time = results("[Termination \"time forfeit\"]", "1-0", 20);
    sandbox.write("time.pgn", on_time + &results("", "1/2-1/2", 2));
    assert!(verdict("time.pgn").starts_with("Leaving out 20 forfeited games, the games cannot"));
    sandbox.write("odds.pgn", results("[White \"strong\"]\n[Black \"weak\"]", "1-0", 99));
    assert!(verdict("odds.pgn").starts_with("With the colours shared unevenly"));

    sandbox.run(&format!("{TINY} --variant chess"));
    sandbox.run(&format!("{TINY} --variant chess --until plan --games 10"));
    let stopped = sandbox.json("study --report --out s");
    assert_contains(
        &stopped["verdict"][0].to_string(),
        &["With 8 games of the study still to play"],
    );
    assert!(verdict("s").starts_with("From a run that is unfinished, "));
    sandbox.write("gaps.pgn", results("", "1-0", 2) + &results("", "*", 3) + "1. Ke2 1-0\n");
    let gaps = "Without 1 game that could not be read and without 3 unfinished games, ";
    assert!(verdict("gaps.pgn --skip-bad").starts_with(gaps));
}
