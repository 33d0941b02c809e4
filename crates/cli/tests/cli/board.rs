use serde_json::json;

use crate::harness::{Sandbox, assert_contains};

#[test]
fn board_plays_moves_in_either_notation() {
    let json = Sandbox::new().json("board --fen '4k3/4p3/8/3PP3/8/8/8/4K3 b - - 0 1' ec5");
    assert_eq!(json["fen"], "4k3/8/8/2pPP3/8/8/8/4K3 w - d6c5 0 2");
    assert_eq!(json["result"], "*");
    let legal = ["d5c6", "d5d6", "d5e6", "e1d1", "e1d2", "e1e2", "e1f1", "e1f2", "e5d6", "e5f6"];
    assert_eq!(json["legal"], serde_json::json!(legal));
}

#[test]
fn board_gives_the_result_and_the_best_line() {
    let (sandbox, board) = (Sandbox::new(), "board --fen '7k/8/6K1/8/8/8/8/R7 w - - 99 90'");
    assert_eq!(sandbox.json(&format!("{board} Ra8"))["result"], "1-0");
    assert_eq!(sandbox.json(&format!("{board} Ra7"))["result"], "1/2-1/2");
    assert_contains(&sandbox.run(&format!("{board} --nodes 500")).stdout, &["+M1", "Ra8#"]);
}

#[test]
fn the_search_scores_for_white_as_the_evaluation_does() {
    let search =
        |fen| Sandbox::new().json(&format!("board --fen '{fen}' --nodes 500"))["search"].take();
    let mating = search("r7/8/8/8/8/6k1/8/7K b - - 0 1");
    assert_eq!((mating["mate_in"].as_i64(), mating["centipawns"].as_i64()), (Some(-1), None));
    let text = Sandbox::new().run("board --fen 'r7/8/8/8/8/6k1/8/7K b - - 0 1' --nodes 500").stdout;
    assert_contains(&text, &["-M1 for White"]);
    let without_queen = search("rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR b KQkq - 0 1");
    assert!(without_queen["centipawns"].as_i64().unwrap() > 300);
}

#[test]
fn the_terms_add_up_to_the_evaluation() {
    let sandbox = Sandbox::new();
    let json = sandbox.json("board --variant chess-vs-berolina e4 d7b5 Bxb5");
    let terms = json["terms"].as_object().unwrap().values();
    let sum: f64 = terms.map(|term| term["blended"].as_f64().unwrap()).sum();
    assert!((sum - json["evaluation"].as_f64().unwrap()).abs() < 1.0);
    assert_eq!(sandbox.json("board --weights material d2b4 d7c6 Qxd8")["evaluation"], 900);
}

#[test]
fn bad_positions_and_moves_are_named() {
    let sandbox = Sandbox::new();
    sandbox.fails("board --fen '8/8/8/8/8/8/8/4K3 w - -'", &["--fen", "Black has no king"]);
    sandbox.fails("board Nf3 Nf6 c4", &["move 3", "a2c4 or e2c4"]);
}

#[test]
fn perft_counts_alike_on_any_number_of_threads() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json("perft --depth 0")["nodes"], 1);
    assert_eq!(sandbox.json("perft --depth 4 --threads 1")["nodes"], 882_717);
    let divided = sandbox.json("perft --depth 2 --divide --variant berolina-vs-chess --threads 2");
    assert_eq!((&divided["nodes"], &divided["divide"]["e2c4"]), (&600.into(), &20.into()));
    sandbox.misused("perft --depth 33", &["32"]);
}

#[test]
fn bench_prints_the_signature() {
    assert_eq!(Sandbox::new().json("bench")["nodes"], berolina_engine::search_signature());
}

#[test]
fn every_key_of_a_mate_is_listed() {
    let sandbox = Sandbox::new();
    let morphy = "board --variant chess --fen 'kbK5/pp6/1P6/8/8/8/8/R7 w - -' --mate";
    assert_eq!(sandbox.json(&format!("{morphy} 2"))["keys"], json!(["a1a6"]));
    assert_eq!(sandbox.json(&format!("{morphy} 1"))["keys"], json!([]));
    assert!(sandbox.run(&format!("{morphy} 2")).stdout.contains("Mate in 2  Ra6 "));
    sandbox.misused(&format!("{morphy} 0"), &["--mate"]);
}
