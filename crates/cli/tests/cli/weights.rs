//! `berolina weights`.

use berolina_engine::{Term, Value, Weights};
use berolina_rules::Variant;
use serde_json::json;

use crate::harness::{Sandbox, assert_contains};

/// Piece values, with one square changed for the second army's knights: b1, which is index 1.
fn with_file(variant: &str) -> Sandbox {
    let mut weights = Weights::material(&Variant::parse(variant, &[]).unwrap());
    let (army, knights) = (weights.armies().len() - 1, Term::by_name("knight_squares").unwrap());
    weights.values_mut(army, knights)[1] = Value { mg: -77, eg: 55 };
    let sandbox = Sandbox::new();
    sandbox.write("a.toml", weights.to_toml());
    sandbox
}

#[test]
fn show_prints_boards_with_the_first_rank_last() {
    let text = with_file("sergeant").run("weights show a.toml").stdout;
    let board: Vec<_> =
        text.lines().skip_while(|line| !line.starts_with("knight_squares")).take(11).collect();
    let words = board[10].split_whitespace().collect::<Vec<_>>().join(" ");
    assert_eq!(words, "1 0 -77 0 0 0 0 0 0 | 0 55 0 0 0 0 0 0");
}

#[test]
fn diff_matches_armies_by_their_pawns() {
    let sandbox = with_file("berolina-vs-chess");
    let change = json!([{ "army": "chess", "term": "knight_squares", "case": "b1", "mg": [0, -77], "eg": [0, 55] }]);
    assert_eq!(sandbox.json("weights diff material a.toml")["changes"], change);

    sandbox.write(
        "b.toml",
        Weights::material(&Variant::parse("chess-vs-berolina", &[]).unwrap()).to_toml(),
    );
    assert_eq!(sandbox.json("weights diff b.toml a.toml")["changes"], change);
    assert_contains(&sandbox.run("weights diff a.toml a.toml").stdout, &["0 of"]);

    sandbox.write("c.toml", Weights::material(&Variant::chess()).to_toml());
    sandbox.fails("weights diff a.toml c.toml", &["c.toml", "--foreign-weights"]);
}

#[test]
fn export_writes_json_c_and_rust_that_compiles() {
    let sandbox = with_file("chess-vs-berolina-plus");
    let export = |format| sandbox.run(&format!("weights export a.toml --format {format}")).stdout;
    let parsed: serde_json::Value = serde_json::from_str(&export("json")).unwrap();
    assert_eq!(parsed["armies"][1]["terms"]["knight_squares"]["mg"][1], -77);
    assert_contains(
        &export("c"),
        &["static const short KNIGHT_SQUARES_BEROLINA_PLUS_EG[64] = {\n       0,   55,"],
    );

    sandbox.write(
        "weights.rs",
        export("rust") + "const _: () = assert!(KNIGHT_SQUARES_BEROLINA_PLUS_MG[1] == -77);",
    );
    let mut rustc = std::process::Command::new("rustc");
    rustc
        .args(["--crate-type=lib", "--emit=metadata", "--out-dir"])
        .args([sandbox.path(""), sandbox.path("weights.rs")]);
    assert!(rustc.status().unwrap().success());
}

#[test]
fn tables_are_shown_and_exported_without_other_terms() {
    let sandbox = Sandbox::new();
    sandbox.write("a.toml", Weights::material(&Variant::berolina()).to_tables().to_toml());
    for line in ["show a.toml", "export a.toml", "export a.toml --format python"] {
        let text = sandbox.run(&format!("weights {line}")).stdout.to_lowercase();
        assert!(text.contains("king_squares") && !text.contains("mobility"), "{line}");
    }
    assert_contains(
        &sandbox.run("weights diff material a.toml").stdout,
        &["0 of", "second is tables"],
    );
}

#[test]
fn a_network_is_described_and_otherwise_refused() {
    let (sandbox, variant) = (Sandbox::new(), Variant::berolina());
    let values = vec![0; berolina_engine::network::Layout::new(&variant, 32).unwrap().rows() * 32];
    sandbox.write(
        "a.net",
        berolina_engine::Network::new(
            &variant,
            None,
            berolina_engine::network::Layout::new(&variant, 32).unwrap(),
            &values,
        )
        .unwrap()
        .to_bytes(),
    );
    assert_contains(&sandbox.run("weights show a.net").stdout, &["A network for berolina"]);
    for line in [
        "weights diff builtin a.net",
        "weights export a.net --format c --evaluator",
        "plot a.net --out a.svg",
    ] {
        sandbox.fails(line, &["a.net", "is a network"]);
    }
}
