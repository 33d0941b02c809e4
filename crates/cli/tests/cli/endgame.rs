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
fn a_position_is_solved_under_the_fifty_move_rule_and_its_changes() {
    let sandbox = Sandbox::new();
    // No rook mates a king in the centre within five moves.
    let late = sandbox.json("endgame --fen '8/8/4k3/8/8/3K4/8/R7 w - - 90 100'");
    assert_eq!([&late["result"], &late["mate_in"]], [&json!("1/2-1/2"), &json!(null)]);
    let pawn = sandbox.json("endgame --fen '8/8/4k3/8/8/3K4/4P3/8 w - - 90 100'");
    assert_eq!([&pawn["result"], &pawn["certain"]], [&json!("1-0"), &json!(false)]);

    let stalemate = "endgame --variant chess+stalemate-wins --fen 'k7/P7/1K6/8/8/8/8/8 b - - 0 1'";
    assert_contains(&sandbox.run(stalemate).stdout, &["White has won"]);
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
fn four_men_need_tables() {
    let sandbox = Sandbox::new();
    sandbox.misused("endgame KQvKR", &["KPvK", "--men 4"]);
    sandbox.fails(
        "endgame KPvK --fen '4k3/4p3/8/8/8/8/4P3/4K3 w - - 0 1'",
        &["at most one other man"],
    );
    sandbox.fails(
        "endgame KQvKR --variant chess --tables none",
        &["is missing", "`berolina endgame --men 4 --variant chess --tables none`"],
    );
}

#[test]
fn what_cannot_be_solved_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.misused("endgame KRPvKR --tables t", &["3 to 4 men"]);
    sandbox.misused("endgame rook", &["KRvKP"]);
    sandbox.misused("endgame --men 5 --tables t", &["--men"]);
    sandbox.misused("endgame --men 4", &["--tables"]);
    sandbox.fails("endgame KRvK --fen '4k3/8/8/8/8/8/8/4K2R w K - 0 1'", &["castling"]);
    sandbox.fails("endgame KQvK --fen '4k3/8/8/8/8/8/8/4K2R w - - 0 1'", &["KRvK", "KQvK"]);
}

#[test]
fn a_folder_is_filled_once_and_then_read() {
    let sandbox = Sandbox::new();
    let first = sandbox.json("endgame --men 3 --variant chess --tables t");
    assert_eq!((&first["tables"], &first["solved"]), (&json!(5), &json!(5)));
    assert_eq!(sandbox.json("endgame --men 3 --tables t")["solved"], 1);

    let turned = sandbox.json("endgame KvKP --variant chess --tables t --verify");
    let counts = json!({ "legal": 163_328, "white_wins": 0, "black_wins": 124_960 });
    assert_eq!((&turned["black_to_move"], &turned["longest_mate"]), (&counts, &json!(28)));
    assert_eq!(turned["verified"], (163_328 + 168_024) / 2);

    sandbox.write("t/KRvK.table", "scribble");
    sandbox.fails("endgame KPvK --tables t", &["KRvK.table is damaged", "--men 3"]);
}

#[test]
fn the_atlas_sets_the_pawns_side_by_side() {
    let sandbox = Sandbox::new();
    sandbox.run("endgame --atlas atlas.html --men 3 --tables t");
    // 124,960 of 163,328 with the orthodox pawn, and 147,184 of 165,326 with the Berolina pawn.
    assert_contains(&sandbox.text("atlas.html"), &["76.5%", "89.0%", "sergeant", "in the corner"]);
    sandbox.fails("endgame --atlas atlas.html --tables t", &["--force"]);
}

#[test]
#[cfg(target_os = "linux")]
fn solving_is_refused_before_the_memory_runs_out() {
    let sandbox = Sandbox::new();
    let line = "ulimit -v 200000; exec \"$0\" endgame --men 4 --tables tables --threads 1";
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", line, env!("CARGO_BIN_EXE_berolina")]).current_dir(sandbox.path(""));
    let output = shell.output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot spare"), "{output:?}");
}
