use serde_json::json;

use crate::harness::{Sandbox, assert_contains};

#[test]
fn pairs_give_the_figures_of_a_hand_calculation() {
    // Three quarters of the points, with a variance of 1/16: the empty cells move each figure a little.
    let figures = Sandbox::new().json("rate --pairs 0,0,5000,0,5000 --sprt -5,5");
    let near = |key: &str, value: f64| (figures[key].as_f64().unwrap() - value).abs() < 0.01;
    assert!(
        near("elo", 190.85) && near("nelo", 245.67) && near("elo_ci95", 4.54) && near("los", 1.0),
        "{figures}"
    );
    assert_eq!((&figures["verdict"], &figures["elo_model"]), (&json!("H1"), &json!("normalized")));
}

#[test]
fn twenty_double_wins_are_weak_evidence_and_unbounded() {
    let text = Sandbox::new().run("rate --pairs 0,0,0,0,20 --sprt 0,5 --elo-model logistic").stdout;
    assert_contains(&text, &["unbounded", "logistic Elo: LLR 0.29", "open"]);
}

#[test]
fn senseless_counts_and_bounds_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.misused("rate", &["FILE"]);
    sandbox.misused("rate --pairs 1,2,3", &["5 numbers"]);
    sandbox.misused("rate --pairs 0,0,0,0,0", &["no pair"]);
    sandbox.misused("rate --pairs 1,2,3,4,5 --sprt 0,300", &["300", "limit"]);
    sandbox.misused("rate --pairs 1,2,3,4,5 --sprt 0,5 --alpha 0.7", &["0.7"]);
    sandbox.fails("rate missing.pgn", &["missing.pgn"]);
}

#[test]
fn any_pgn_is_rated_from_its_tags() {
    let sandbox = Sandbox::new();
    let game = |white: &str, black: &str, result: &str| {
        format!(
            "[White \"{white}\"]\n[Black \"{black}\"]\n[Variant \"atomic\"]\n[Result \"{result}\"]\n\n1. e4 {result}\n\n"
        )
    };
    sandbox.write("a.pgn", game("x=y", "z", "1-0") + &game("x=y", "z", "1/2-1/2"));
    sandbox.write("b.pgn", game("z", "x=y", "0-1") + &game("z", "x=y", "1/2-1/2"));
    let players = &sandbox.json("rate a.pgn b.pgn --anchor x=y=2000")["players"];
    assert_eq!((&players[0]["name"], &players[0]["elo"]), (&json!("x=y"), &json!(2000.0)));
    assert_eq!((&players[1]["games"], &players[1]["points"]), (&json!(4), &json!(1.0)));
    assert_eq!(players[1]["elo"].as_f64().unwrap().round(), 1809.0);
}

#[test]
fn self_play_rates_nobody() {
    let sandbox = Sandbox::new();
    sandbox.run("selfplay --games 2 --nodes 1 --out self.games");
    sandbox.fails("rate self.games", &["2 games whose players have the same name", "self.games"]);
}
