//! What users of fastchess and Cute Chess expect of `match`.

use serde_json::{Value, json};

use crate::harness::{Sandbox, assert_contains};
use crate::tournament::ENGINE;

const QUICK: &str = "--games 2 --nodes 60 --hash 1 --out out";

#[test]
fn a_players_settings_follow_it_after_commas() {
    let sandbox = Sandbox::new();
    let [one, two] = [1, 2].map(|value| format!("'uci:{ENGINE},option.exchange_quiet={value}'"));
    let summary = sandbox.json(&format!("match {one} {two} --log traffic --concurrency 1 {QUICK}"));
    assert_eq!(summary["first"], "berolina-engine exchange_quiet=1");
    assert_contains(
        &sandbox.text("traffic"),
        &["exchange_quiet value 1", "exchange_quiet value 2"],
    );
    assert_contains(
        summary["engines"]["berolina-engine exchange_quiet=2"].as_str().unwrap(),
        &["Berolina"],
    );
    assert_contains(
        &sandbox.text("out/games.pgn"),
        &["[WhiteEngine \"Berolina", "[Date \"????.??.??\"]"],
    );

    sandbox.run("train --until 0 --out a,nodes=b");
    let summary = sandbox.json(
        "match a,nodes=b/weights.toml,name=7,depth=1 material --games 2 --nodes 9 --out commas",
    );
    assert_eq!(summary["first"], "7");
    assert_contains(
        &sandbox.text("commas/games.pgn"),
        &["[WhiteLimit \"depth 1\"]", "[BlackLimit \"9 nodes\"]"],
    );

    let misused = |player: &str, phrases: &[&str]| {
        sandbox.misused(&format!("match {player} material {QUICK}"), phrases)
    };
    misused("builtin,nmae=x", &["nmae", "did you mean `name`"]);
    misused("builtin,nodes=many", &["nodes=many"]);
    misused("builtin,arg=x", &["only with `cmd`"]);
    misused("builtin,ponder=true", &["only with a clock"]);
}

#[cfg(unix)]
#[test]
fn an_engine_without_the_variant_can_be_taken_at_its_word() {
    let sandbox = Sandbox::new();
    sandbox.write("plain", format!("'{ENGINE}' | while read -r line; do case $line in *UCI_Variant*) ;; *) echo \"$line\";; esac; done"));
    sandbox.fails(
        &format!("match uci:/bin/sh,arg=plain material {QUICK}"),
        &["variant", "assume_variant"],
    );
    let summary =
        sandbox.json(&format!("match uci:/bin/sh,arg=plain,assume_variant=true material {QUICK}"));
    assert_eq!((&summary["games"], &summary["forfeits"]), (&2.into(), &json!([])));
}

#[test]
fn games_get_tags_and_timed_ones_a_date() {
    let sandbox = Sandbox::new();
    let line =
        "match builtin material --games 2 --move-time 0.002 --margin 60 --max-plies 12 --out out";
    sandbox.run(&format!("{line} --tag 'Event=The \"big\" one' --tag Site=here"));
    let pgn = sandbox.text("out/games.pgn");
    assert_contains(&pgn, &[r#"[Event "The \"big\" one"]"#, "[Site \"here\"]", "[Date \"2"]);
    sandbox.run(&format!("{line} --tag Event=renamed"));
    assert_contains(&sandbox.text("out/games.pgn"), &["[Event \"renamed\"]"]);
    sandbox.misused(&format!("{line} --tag White=me"), &["`White`", "writes itself"]);
    sandbox.misused(&format!("{line} --tag 'a b=c'"), &["`a b`"]);
}

#[test]
fn book_lines_can_be_cut_and_games_capped() {
    let sandbox = Sandbox::new();
    sandbox.write("book.txt", "e2c4 e7c5 Nf3 Nf6");
    let line =
        format!("match builtin material --book book.txt --book-plies 2 --max-plies 10 {QUICK}");
    let summary = sandbox.json(&line);
    assert_eq!(sandbox.text("out/games.pgn").matches("{book}").count(), 4);
    assert_eq!(
        (&summary["endings"], &summary["draws"]),
        (&json!({ "length limit": 2 }), &0.into())
    );
    assert_eq!(summary["pairs"], json!([0, 0, 0, 0, 0]));
    assert_contains(&sandbox.run(&line).stdout, &["2 games were stopped by the limit on length"]);
    sandbox.fails(&line.replace("10", "12"), &["`max_plies` was 10"]);
    sandbox
        .fails("match material material --nodes 1 --max-plies 10 --sprt 0,5", &["cannot advance"]);
}

#[test]
fn a_test_pooled_from_three_shards_has_the_pairs_of_the_whole_match() {
    let sandbox = Sandbox::new();
    let line = "match builtin material,nodes=150 --games 14 --nodes 40";
    let whole = sandbox.json(&format!("{line} --sprt 0,1 --out whole"));
    let shard = |number| sandbox.json(&format!("{line} --shard {number}/3 --out {number}"));
    assert_eq!([0, 1, 2].map(shard).map(|it| it["games"].clone()), [6, 4, 4].map(Value::from));
    for file in ["games.pgn", "match.games"] {
        let pooled = sandbox.json(&format!("rate 0/{file} 1/{file} 2/{file} --sprt 0,1"));
        assert!(
            ["pairs", "llr", "verdict"].iter().all(|key| pooled[key] == whole[key]),
            "{pooled}"
        );
    }
    sandbox.fails(&format!("{line} --shard 1/3 --out 0"), &["`shard`"]);
    sandbox.misused(&format!("{line} --shard 1/3 --sprt 0,5"), &["rate --sprt"]);
}

#[test]
fn players_can_ponder() {
    let sandbox = Sandbox::new();
    let line =
        format!("match 'uci:{ENGINE}' builtin --ponder --games 2 --tc 0.2+0.002 --margin 60");
    let summary =
        sandbox.json(&format!("{line} --max-plies 30 --threads 1 --log traffic --out out"));
    assert_eq!(summary["forfeits"], json!([]));
    assert_contains(&sandbox.text("traffic"), &["Ponder value true", "go ponder"]);
}

#[test]
fn their_flags_get_a_message_that_gives_ours() {
    let sandbox = Sandbox::new();
    for (line, ours) in [
        ("match -engine cmd=./a -engine cmd=./b", "uci:./new"),
        ("-each tc=10+0.1", "--tc"),
        ("match builtin material --rounds 5", "--games"),
        ("match builtin material -openings file=a.epd", "--book"),
        ("match builtin material -concurrency 2", "--concurrency"),
        ("match builtin material -sprt elo0=0 elo1=5", "--elo-model logistic"),
        ("match builtin material -resign movecount=3 score=600", "one-sided"),
        ("match builtin,st=1 material --games 2", "move_time"),
        ("match cmd=./a material --games 2", "after commas"),
    ] {
        sandbox.misused(line, &[ours]);
    }
}

#[test]
fn a_setting_that_does_nothing_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("book.txt", "e2c4\nd2f4");
    for (flags, named) in [
        ("--book book.txt --plies 2", "--plies or --max-imbalance has no effect"),
        ("--book book.txt --seed 2", "--seed has no effect"),
        ("--shuffle", "--shuffle has no effect"),
        ("--book-plies 2", "--book-plies has no effect"),
        ("--margin 1", "--margin has no effect"),
        ("--silence-limit 1", "--silence-limit has no effect"),
        ("--elo-model logistic", "--elo-model has no effect"),
    ] {
        assert_contains(
            &sandbox.run(&format!("match material material --games 2 --nodes 9 {flags}")).stderr,
            &[named],
        );
    }
    assert!(!sandbox.run("match builtin material --games 2 --nodes 9").stderr.contains("warning"));
}

#[test]
fn twins_play_each_game_twice_and_are_told_so() {
    let sandbox = Sandbox::new();
    let line = "match builtin builtin --games 8 --nodes 40 --out out";
    assert_eq!(sandbox.json(line)["pairs"], json!([0, 0, 4, 0, 0]));
    assert_contains(&sandbox.run(line).stdout, &["8 games of berolina, 4 distinct"]);
}

#[test]
fn a_test_stops_without_a_verdict_when_its_book_runs_out() {
    let sandbox = Sandbox::new();
    sandbox.write("book.txt", "e2c4\nd2f4\ne2c4");
    let line = "match builtin material --book book.txt --nodes 20 --sprt 0,10 --out out";
    let summary = sandbox.json(line);
    let figures = ["games", "repeats", "verdict", "finished"].map(|key| summary[key].clone());
    assert_eq!(figures, [json!(4), json!(0), json!("open"), json!(true)]);
    assert!(sandbox.run(line).stdout.starts_with("The match stopped early"));
    let rated = sandbox.json("rate out/games.pgn --sprt 0,10");
    assert!(
        ["pairs", "llr", "elo_interval", "players"].iter().all(|key| rated[key] == summary[key])
    );
}

#[test]
fn their_adjudication_has_equivalents() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!(
        "match builtin material --resign 600,3,one-sided --draw 10,8,40,restart {QUICK}"
    ));
    assert_contains(
        &sandbox.text("out/report.html"),
        &["the loser sees", "no capture or pawn move"],
    );
}
