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

/// A pair of games from each of these first moves. `more` gives a round's further tags.
fn pairs_from(
    openings: &[&str],
    results: [&str; 2],
    more: impl Fn(usize) -> &'static str,
) -> String {
    let pair = |(round, opening): (usize, &&str)| {
        let game = |[white, black]: [&str; 2], result| {
            format!(
                "[Round \"{round}\"]\n[White \"{white}\"]\n[Black \"{black}\"]\n[Result \"{result}\"]\n\
                 {}\n\n1. {opening} {{book}} Nf6 {result}\n\n",
                more(round)
            )
        };
        game(["a", "b"], results[0]) + &game(["b", "a"], results[1])
    };
    openings.iter().enumerate().map(pair).collect()
}

const OPENINGS: [&str; 10] = ["a3", "b3", "c3", "d3", "e3", "f3", "g3", "h3", "e4", "d4"];
const SWEEP: [&str; 2] = ["1-0", "0-1"];

#[test]
fn repeats_add_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("once.pgn", pairs_from(&OPENINGS[..2], SWEEP, |_| ""));
    sandbox.write("often.pgn", pairs_from(&OPENINGS[..2].repeat(100), SWEEP, |_| ""));
    let [once, often] =
        ["once", "often"].map(|it| sandbox.json(&format!("rate {it}.pgn --sprt 0,10")));
    assert!(["pairs", "llr", "elo_interval", "players"].iter().all(|key| once[key] == often[key]));
    assert_eq!((&often["repeats"], &often["verdict"]), (&json!(396), &json!("open")));
}

#[test]
fn the_first_sentence_says_when_forfeits_decide() {
    const LATE: &str = "[Termination \"time forfeit\"]";
    let sandbox = Sandbox::new();
    sandbox.write("all.pgn", pairs_from(&OPENINGS, SWEEP, |_| LATE));
    let text = sandbox.run("rate all.pgn --out all.html").stdout;
    let first =
        "Forfeits decide this result: 20 of 20 games ended in one (20 by time forfeit of b).";
    assert!(text.starts_with(first) && !text.contains("is stronger than"), "{text}");
    assert_contains(&sandbox.text("all.html"), &[first]);

    sandbox
        .write("few.pgn", pairs_from(&OPENINGS, SWEEP, |round| if round == 3 { LATE } else { "" }));
    let text = sandbox.run("rate few.pgn").stdout;
    assert!(text.starts_with("a won all 20 games"), "{text}");
    assert_contains(&text, &["2 of 20 games ended in one"]);
}

#[test]
fn unlike_games_are_kept_apart_or_refused() {
    let sandbox = Sandbox::new();
    let clock = |round| if round < 5 { "[TimeControl \"60\"]" } else { "[TimeControl \"1\"]" };
    sandbox.write("clocks.pgn", pairs_from(&OPENINGS, ["1-0"; 2], clock));
    assert_eq!(sandbox.json("rate clocks.pgn")["groups"], 2);
    sandbox.fails("rate clocks.pgn --sprt 0,5", &["kept apart", "a (60)", "a (1)"]);
    sandbox.fails("rate clocks.pgn --anchor a=1", &["several players", "a (60)"]);
    assert_eq!(sandbox.json("rate clocks.pgn --sprt 0,5 --pool-unlike")["wins"], 10);

    let variant = |round| if round < 5 { "[Variant \"chess\"]" } else { "[Variant \"atomic\"]" };
    sandbox.write("variants.pgn", pairs_from(&OPENINGS, SWEEP, variant));
    sandbox.fails("rate variants.pgn", &["atomic", "chess", "variants.pgn"]);

    for (out, player) in [("one", "builtin"), ("two", "network")] {
        sandbox.run(&format!("match {player},name=new material --games 2 --nodes 20 --out {out}"));
        sandbox.write(&format!("{out}.games"), sandbox.bytes(&format!("{out}/match.games")));
    }
    for inputs in ["one/games.pgn two/match.games", "one.games two.games"] {
        sandbox.fails(&format!("rate {inputs} --sprt 0,5"), &["new is 2 players"]);
    }
}

#[test]
fn a_part_of_a_match_is_called_one() {
    let sandbox = Sandbox::new();
    let line = "match builtin material --games 12 --nodes 20";
    for shard in 0..3 {
        let text = sandbox.run(&format!("{line} --shard {shard}/3 --out s{shard}")).stdout;
        assert!(text.starts_with("This is only shard"), "{text}");
    }
    let first =
        |inputs| sandbox.json(&format!("rate {inputs} --sprt 0,10"))["answer"][0].to_string();
    assert_contains(&first("s0/match.games"), &["partial", "missing 2 of its 3 shards (1, 2)"]);
    sandbox.write("copy.pgn", sandbox.bytes("s0/games.pgn"));
    assert_contains(&first("copy.pgn"), &["partial", "only 2 of its at least 4 rounds"]);
    let all = "s0/match.games s1/games.pgn s2/match.games";
    assert!(!first(all).contains("partial"));
    std::fs::remove_file(sandbox.path("s2/summary.json")).unwrap();
    assert_contains(&first(all), &["s2 is unfinished"]);
}

#[test]
fn folders_make_a_list_with_several_anchors_and_a_page() {
    let sandbox = Sandbox::new();
    let week = "--games 6 --nodes 20 --out league";
    sandbox.run(&format!("match builtin,name=old material {week}/1"));
    sandbox.run(&format!("match 'builtin,name=<b>' material {week}/1"));
    sandbox.run(&format!("match network material {week}/2"));
    let line =
        "rate league/1 league/2 --anchor material=1500 --anchor network=1900 --out list.html";
    let list = sandbox.json(line);
    assert_eq!(
        (&list["anchors"], &list["partial"]),
        (&json!(["material", "network"]), &json!(false))
    );
    let page = sandbox.text("list.html");
    assert_contains(&page, &["+1500 (anchor)", "+1900 (anchor)", "&lt;b&gt;", "Crosstable"]);
    assert!(!page.contains(">old<"), "a renamed player has its latest name");
    sandbox.fails(line, &["--force"]);
    sandbox.misused("rate league --anchor material --anchor network=1", &["material=ELO"]);
    sandbox.fails("rate league --anchor network=2 --anchor network=1", &["anchor twice"]);
}
