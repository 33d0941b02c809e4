//! Analysis, levels and reviews, by the built-in engine and by outside ones.

use super::*;

#[test]
fn any_engine_analyses_plays_and_reviews() {
    let sandbox = Sandbox::new();
    let program = env!("CARGO_BIN_EXE_berolina-engine");
    for player in ["builtin".to_owned(), format!("uci:{program}"), format!("xboard:{program}")] {
        let served = Served::start(&sandbox, &format!("--engine '{player}'"));
        let mate_in_one = game("chess", START, "f3 e5 g4");
        let found = served
            .post("analyse", json!({ "game": mate_in_one, "lines": 2, "seconds": 1 }))
            .lines();
        let (first, last) = (&found[0], found.last().unwrap());
        assert!(first["depth"].as_u64() < last["depth"].as_u64(), "{player}: {first} {last}");
        assert_eq!(
            last["lines"][0]["evaluation"],
            json!({ "text": "#−1", "white": 0.0 }),
            "{player}"
        );
        assert_eq!(last["lines"].as_array().unwrap().len(), 2, "{player}");

        let reply =
            served.post("move", json!({ "game": mate_in_one, "level": 3, "seed": 1 })).json();
        assert_eq!(reply["step"]["san"], "Qh4#", "{player}");

        let before_the_blunder = "rnbqkbnr/pppp1ppp/8/4p3/8/5P2/PPPPP1PP/RNBQKBNR w KQkq - 0 2";
        let review = served
            .post("review", json!({ "game": game("chess", before_the_blunder, "g4 Qh4") }))
            .lines();
        assert_eq!(column(&json!(review), "/judgement"), "null blunder null", "{player}");
        assert_eq!(review[2]["evaluation"]["text"], "0-1");
    }
}

#[test]
fn a_beginner_misses_a_free_knight_that_a_steady_player_takes() {
    let served = Served::start(&Sandbox::new(), "--engine material --variant chess");
    let offer = game("chess", START, "Nf3 e6 Ng5");
    let captures = |level: usize| {
        let reply = |seed| {
            served.post("move", json!({ "game": offer, "level": level, "seed": seed })).json()
        };
        (0..8).filter(|&seed| reply(seed)["step"]["san"] == "Qxg5").count()
    };
    assert_eq!(captures(4), 8);
    assert!(captures(1) < 8);
}
