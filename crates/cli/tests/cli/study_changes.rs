//! A study that ranks changes against a baseline.

use berolina_records::{GameRecord, GamesReader};

use crate::harness::{Sandbox, assert_contains};

const QUEEN_ODDS: &str = "rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
const NO_QUEENS: &str = "rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNB1KBNR w KQkq - 0 1";

fn white_score(sandbox: &Sandbox, batch: &str) -> f64 {
    let games = GamesReader::open(sandbox.path(&format!("s/games/{batch}.games"))).unwrap();
    let points: Vec<_> = games.map(|game| GameRecord::label(&game.unwrap()).unwrap()).collect();
    points.iter().sum::<f64>() / points.len() as f64
}

#[test]
fn giving_back_the_queen_is_found_and_confirmed_in_fresh_games() {
    let sandbox = Sandbox::new();
    let settings = "margin = 0.3\nopenings = { plies = 4, depth = 1 }\nbaseline = 'berolina'";
    sandbox
        .write("c.toml", format!("{settings}\nfen = '{QUEEN_ODDS}'\nstarts.even = '{NO_QUEENS}'"));
    let line = "study --config c.toml --variant berolina+no-castling --weights builtin --nodes 100 \
                --games 60 --out s";
    let summary = sandbox.json(line);
    let [best, other] = &summary["changes"].as_array().unwrap()[..] else { panic!("{summary}") };
    assert_eq!(
        (&best["start"], &other["variant"]),
        (&"even".into(), &"berolina+no-castling".into())
    );

    for (change, stage) in [(best, ""), (&summary["confirmation"], "confirmation-")] {
        let scores = ["berolina.from-even", "berolina"]
            .map(|entry| white_score(&sandbox, &format!("{entry}.{stage}100")));
        let found = change["white_score_change"]["value"].as_f64().unwrap();
        assert!((found - (scores[0] - scores[1])).abs() < 1e-9, "{change}");
    }
    assert_eq!((&summary["confirmation"]["evens"], &other["evens"]), (&true.into(), &false.into()));
    for text in [sandbox.run(line).stdout, sandbox.text("s/report.html")] {
        assert_contains(
            &text,
            &["that best evens berolina", "is berolina from even", "berolina+no-castling"],
        );
    }

    let files = "s/games/berolina.100.games s/games/berolina+no-castling.100.games";
    let review = sandbox.json(&format!("study --from {files} --baseline berolina --out r"));
    assert_eq!(review["changes"][0]["variant"], other["variant"]);
    assert_eq!(review["changes"][0]["white_score"], other["white_score"]);
}

#[test]
fn every_change_is_ranked_by_default_and_the_baseline_is_adapted_like_them() {
    let sandbox = Sandbox::new();
    sandbox.json("study --baseline berolina --until plan --out s");
    let run: serde_json::Value = serde_json::from_str(&sandbox.text("s/run.json")).unwrap();
    let engines = run["settings"]["engines"].as_object().unwrap();
    assert_eq!(engines.len(), 9);
    assert!(engines.values().all(|it| it["source"] == "adapted by this study"), "{engines:?}");
}
