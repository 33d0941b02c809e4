use serde_json::json;

use crate::harness::{Sandbox, assert_contains};

#[test]
fn the_counts_are_those_of_an_independent_solver() {
    let sandbox = Sandbox::new();
    let berolina = sandbox.json("endgame KPvK");
    assert_eq!(berolina["white_to_move"], json!({ "legal": 165_326, "white_wins": 147_184 }));
    assert_eq!(berolina["black_to_move"], json!({ "legal": 168_024, "white_wins": 118_352 }));
    assert_eq!(berolina["longest_mate"], 27);
    assert_contains(
        &sandbox.run("endgame kpvk --variant chess").stdout,
        &["124960 of 163328", "28 moves"],
    );
}

#[test]
fn a_position_is_solved_for_either_colour() {
    let sandbox = Sandbox::new();
    let white = sandbox.json("endgame KPvK --variant chess --fen '8/k1P5/2K5/8/8/8/8/8 w - - 0 1'");
    assert_eq!((&white["result"], &white["mate_in"]), (&json!("1-0"), &json!(2)));
    assert_eq!(white["line"], json!(["c7c8r", "a7a6", "c8a8"]));

    let rooks_pawn = "--fen '8/8/8/8/p7/1k6/8/K7 b - - 0 1'";
    assert_eq!(
        sandbox.json(&format!("endgame KPvK --variant chess-vs-berolina {rooks_pawn}"))["result"],
        "0-1"
    );
    assert_contains(
        &sandbox.run(&format!("endgame KPvK --variant chess {rooks_pawn}")).stdout,
        &["Draw", "1   =   ="],
    );
}

#[test]
fn the_map_is_drawn_and_not_overwritten() {
    let sandbox = Sandbox::new();
    sandbox.run("endgame KPvK --out map.svg");
    assert_contains(&sandbox.text("map.svg"), &["<svg", "berolina, Black to move"]);
    sandbox.fails("endgame KPvK --out map.svg", &["--force"]);
    sandbox.misused("endgame KPvK --out map.txt", &[".svg or .png"]);
}

#[test]
fn other_endings_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.misused("endgame KQvKR", &["KPvK"]);
    sandbox.fails(
        "endgame KPvK --fen '4k3/4p3/8/8/8/8/4P3/4K3 w - - 0 1'",
        &["at most one other man"],
    );
}
