//! `--tables` in the commands that play. Tables of three men keep these quick.

use serde_json::json;

use crate::harness::{Sandbox, assert_contains};

/// White takes the knight, which leaves a won king and rook against king.
const NEARLY_SOLVED: &str = "7k/8/8/8/8/8/n7/R3K3 w - - 0 1";
/// Drawn with the orthodox pawn, and won with the Berolina pawn.
const ROOKS_PAWN: &str = "k7/8/1K6/P7/8/8/8/8 w - - 0 1";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run("endgame --men 3 --tables t");
    sandbox.write("book.epd", NEARLY_SOLVED);
    sandbox
}

#[test]
fn self_play_ends_in_the_tables_and_remembers_them() {
    let sandbox = sandbox();
    let play = "selfplay --games 1 --nodes 100 --book book.epd --out";
    let summary = sandbox.json(&format!("{play} a.games --tables t"));
    assert_eq!((&summary["positions"], &summary["white_wins"]), (&json!(1), &json!(1)));
    sandbox.run("records convert a.games a.pgn");
    assert_contains(&sandbox.text("a.pgn"), &["[EndReason \"tablebase\"]", "Rxa2"]);

    sandbox.fails(&format!("{play} a.games"), &["tables"]);
    assert!(sandbox.json(&format!("{play} b.games"))["positions"].as_u64() > Some(1));
    sandbox.fails(&format!("{play} b.games --tables t"), &["tables"]);

    // The run knows the tables by their values, not by their folder.
    sandbox.run("endgame --men 3 --tables elsewhere");
    sandbox.write("play.toml", "tables = 'elsewhere'");
    sandbox.run(&format!("{play} a.games --config play.toml"));
}

#[test]
fn a_match_ends_in_the_tables_and_remembers_them() {
    let sandbox = sandbox();
    let play = "match builtin material --games 2 --nodes 100 --book book.epd --out m";
    sandbox.fails(
        &format!("{play} --variant chess --tables t"),
        &["KPvK.chess.table is missing", "endgame --men 3 --variant chess --tables t"],
    );
    sandbox.run(&format!("{play} --tables t"));
    assert_eq!(sandbox.text("m/games.pgn").matches("[EndReason \"tablebase\"]").count(), 2);
    sandbox.fails(play, &["tables"]);
}

#[test]
fn a_study_of_a_solved_position_gets_its_true_result() {
    let sandbox = sandbox();
    let study = format!(
        "study --variant berolina --no-control --fen '{ROOKS_PAWN}' --games 4 --nodes 10 --out s"
    );
    sandbox.run(&format!("{study} --tables t"));
    assert_contains(&sandbox.text("s/report.html"), &["Endgame tables ended", "100.0%"]);
    sandbox.fails(&study, &["tables"]);
}

#[test]
fn the_board_shows_what_the_tables_say() {
    let sandbox = sandbox();
    let shown = sandbox.json("board --fen '8/8/8/8/8/1k6/7r/K7 b - - 0 1' --tables t");
    let mate = json!({ "result": "0-1", "mate_in": 1, "move": "h2h1", "certain": true });
    assert_eq!(shown["tables"], mate);
    assert_eq!(sandbox.json("board --tables t")["tables"], json!(null));
}
