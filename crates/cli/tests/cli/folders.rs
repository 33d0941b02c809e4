//! A folder as the input of the commands that read games.

use crate::harness::Sandbox;

const MATCH: &str = "match builtin material --games 12 --nodes 20";

#[test]
fn every_reader_of_games_takes_a_runs_folder() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{MATCH} --out m"));
    for line in [
        "rate IN",
        "records info IN",
        "records convert IN OUT.pgn",
        "records export IN --out OUT.csv",
        "records merge IN --out OUT.games",
        "records recover IN --out OUT-sound.games",
        "view IN --out OUT.html",
        "study --from IN --out OUT",
    ] {
        let with = |input, out| sandbox.json(&line.replace("IN", input).replace("OUT", out));
        assert_eq!(with("m", "a"), with("m/match.games", "b"), "{line}");
    }
    sandbox.run("tune m --epochs 1 --out tuned.toml");
    sandbox.misused("records convert m m/match.games --force", &["would be lost"]);
}

#[test]
fn a_run_gives_its_main_games_and_a_plain_folder_its_files_and_runs() {
    let sandbox = Sandbox::new();
    let files = [
        (1, "all/t/generation-001/selfplay.games"),
        (2, "all/t/generation-002/selfplay.games"),
        (4, "all/t/generation-002/test.games"),
        (8, "all/s/games/berolina.30.games"),
        (16, "all/s/games/berolina.odds-30.games"),
        (32, "all/loose.games"),
    ];
    for (games, name) in files {
        sandbox.run(&format!("selfplay --games {games} --seed {games} --nodes 9 --out {games}"));
        sandbox.write(name, sandbox.bytes(&games.to_string()));
    }
    sandbox.write("all/t/run.json", r#"{"job": "train"}"#);
    sandbox.write("all/s/run.json", r#"{"job": "study"}"#);
    for (folder, games) in [("all/t", 1 + 2), ("all/s/", 8), ("all", 1 + 2 + 8 + 32)] {
        assert_eq!(sandbox.json(&format!("records info {folder}"))["games"], games);
    }
    sandbox.write("none/notes.txt", "");
    sandbox.fails("rate none", &["none", "holds no games"]);
}

#[test]
fn the_shards_of_a_match_merge_into_its_games() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{MATCH} --out whole"));
    for shard in 0..3 {
        sandbox.run(&format!("{MATCH} --shard {shard}/3 --out s{shard}"));
    }
    assert_eq!(sandbox.json("records merge s2 s0/match.games s1 --out all.games")["games"], 12);
    let rows = |input| sandbox.run(&format!("records export {input} --rows games")).stdout;
    assert_eq!(rows("all.games"), rows("whole"));
    assert_eq!(sandbox.json("rate all.games")["pairs"], sandbox.json("rate whole")["pairs"]);

    sandbox.run(&format!("{MATCH} --seed 2 --shard 2/3 --out other"));
    sandbox.fails("records merge s0 s1 --out x.games", &["a gap", "round 3"]);
    sandbox.fails("records merge s0 s1 s2 s1 --out x.games", &["a duplicate", "s1"]);
    sandbox.fails("records merge s0 s1 other --out x.games", &["other", "another match"]);
}
