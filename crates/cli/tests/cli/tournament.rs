//! `berolina match`, and `berolina-engine` as one of its players.

use std::fs;

use berolina_engine::Weights;
use berolina_rules::Variant;
use serde_json::{Value, json};

use crate::harness::{Sandbox, assert_contains};

pub(crate) const ENGINE: &str = env!("CARGO_BIN_EXE_berolina-engine");
const QUICK: &str = "--games 2 --nodes 100 --out out";

fn names(summary: &Value) -> [&str; 2] {
    ["first", "second"].map(|key| summary[key].as_str().unwrap())
}

#[test]
fn a_match_leaves_its_files_and_reports_again_when_finished() {
    let sandbox = Sandbox::new();
    let line = "match builtin material --games 6 --nodes 100 --sprt -5,5 --out out";
    let summary = sandbox.json(line);
    let count = |key: &str| summary[key].as_u64().unwrap();
    assert_eq!(count("wins") + count("draws") + count("losses"), 6);
    assert_eq!(
        summary["pairs"].as_array().unwrap().iter().filter_map(Value::as_u64).sum::<u64>(),
        3
    );
    assert!(["elo", "elo_ci95", "llr"].iter().all(|key| summary[key].is_f64()));
    assert_eq!(summary["verdict"], "open");
    assert_eq!(serde_json::from_str::<Value>(&sandbox.text("out/summary.json")).unwrap(), summary);
    assert_eq!(sandbox.text("out/games.pgn").matches("[Termination \"normal\"]").count(), 6);
    assert_contains(&sandbox.text("out/report.html"), &["Crosstable", "Ratings", "Forfeits"]);

    assert_contains(&sandbox.run(line).stdout, &["builtin against material", "normalized Elo"]);
    sandbox.fails(&line.replace("100", "101"), &["limit", "100 nodes", "101 nodes"]);
    sandbox.fails(&format!("{line} --seed 2"), &["`seed`"]);
}

#[test]
fn our_engine_plays_the_same_games_through_either_protocol_as_in_process() {
    let sandbox = Sandbox::new();
    for variant in ["berolina", "chess", "berolina-plus-vs-sergeant"] {
        let play = |player: &str, out: &str| {
            let flags =
                format!("--games 2 --nodes 150 --hash 1 --variant {variant} --out {variant}/{out}");
            assert_eq!(
                sandbox.json(&format!("match '{player}' material {flags}"))["forfeits"],
                json!([])
            );
            let pgn = sandbox.text(&format!("{variant}/{out}/games.pgn"));
            pgn.lines().filter(|line| !line.starts_with('[')).collect::<Vec<_>>().join("\n")
        };
        let own = berolina_rules::Variant::parse(variant, &[]).unwrap();
        let has_network = berolina_engine::Network::shipped(&own).is_some();
        let in_process = play(if has_network { "network" } else { "builtin" }, "inside");
        assert_eq!(play(&format!("uci:{ENGINE}"), "uci"), in_process);
        assert_eq!(play(&format!("xboard:{ENGINE}"), "xboard"), in_process);
    }
}

#[test]
fn a_users_pawn_reaches_our_engine() {
    let sandbox = Sandbox::new();
    let pawn = "name = 'crab'\nsteps = ['forward']\ncaptures = ['sideways']\ndouble_steps = []\ntakes_en_passant = false";
    sandbox.write("crab.toml", pawn);
    let summary = sandbox
        .json(&format!("match 'uci:{ENGINE}' 'xboard:{ENGINE}' --pawn crab.toml --hash 1 {QUICK}"));
    assert_eq!((&summary["variant"], &summary["forfeits"]), (&json!("crab"), &json!([])));
    assert_eq!(names(&summary), ["berolina-engine", "berolina-engine (2)"]);
}

#[test]
fn weights_files_give_the_variant_and_are_told_apart_and_watched() {
    let sandbox = Sandbox::new();
    let sergeant = Variant::parse("sergeant", &[]).unwrap();
    let mut weights = Weights::material(&sergeant);
    sandbox.write("new/weights.toml", weights.to_toml());
    sandbox.write("old/weights.toml", weights.to_toml());
    let line = format!("match new/weights.toml old/weights.toml {QUICK}");
    sandbox.fails(&format!("{line} --variant chess"), &["new/weights.toml", "--foreign-weights"]);
    let summary = sandbox.json(&line);
    assert_eq!(
        (names(&summary), &summary["variant"]),
        (["new/weights", "old/weights"], &json!("sergeant"))
    );

    weights.all_values_mut()[0].mg += 1;
    sandbox.write("old/weights.toml", weights.to_toml());
    sandbox.fails(&line, &["old/weights.toml", "changed"]);
}

#[test]
fn a_config_gives_each_player_its_own_name_limit_arguments_folder_and_options() {
    let sandbox = Sandbox::new();
    sandbox.write("setup/home/w.toml", Weights::material(&Variant::berolina()).to_toml());
    let config = format!(
        "games = 2\nnodes = 80\nlog = 'traffic.log'\nconcurrency = 1\n\
         [[players]]\nname = 'inside'\nweights = 'home/w.toml'\noptions = {{ Hash = 2 }}\n\
         [[players]]\nname = 'outside'\ncmd = '{ENGINE}'\nprotocol = 'uci'\nfolder = 'home'\n\
         args = ['--weights', 'w.toml']\ndepth = 1\noptions = {{ Hash = 3, ForeignWeights = true }}"
    );
    sandbox.write("setup/match.toml", config);
    assert_eq!(
        names(&sandbox.json("match --config setup/match.toml --out out")),
        ["inside", "outside"]
    );
    assert_contains(
        &sandbox.text("out/games.pgn"),
        &["[WhiteLimit \"80 nodes\"]", "[BlackLimit \"depth 1\"]"],
    );
    let traffic = sandbox.text("setup/traffic.log");
    assert_contains(
        &traffic,
        &[
            "default w.toml",
            "Hash value 3",
            "ForeignWeights value true",
            "< go depth 1",
            "outside[",
        ],
    );

    let line = "match outside material --config setup/match.toml --out picked";
    assert_eq!(names(&sandbox.json(line)), ["outside", "material"]);
    sandbox.write("setup/home/w.toml", sandbox.text("setup/home/w.toml") + "\n# changed");
    sandbox.fails(line, &["w.toml", "changed"]);
}

#[test]
fn the_log_may_lie_in_the_runs_own_folder() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("match material 'uci:{ENGINE}' --hash 1 --log out/traffic.log {QUICK}"));
    assert_contains(&sandbox.text("out/traffic.log"), &["< uci\n", "> bestmove"]);
}

#[test]
fn a_changed_engine_is_refused_by_name() {
    let sandbox = Sandbox::new();
    fs::copy(ENGINE, sandbox.path("rival.exe")).unwrap();
    let line = format!("match material uci:rival.exe --hash 1 {QUICK}");
    sandbox.run(&line);
    sandbox.write("rival.exe", [sandbox.bytes("rival.exe"), vec![0]].concat());
    sandbox.fails(&line, &["rival.exe", "changed"]);
}

#[test]
fn mistakes_are_named_before_anything_is_written() {
    let sandbox = Sandbox::new();
    let pair = "match builtin material --out out";
    sandbox.misused(&format!("{pair} --games 3 --nodes 9"), &["even"]);
    sandbox.misused(&format!("{pair} --games 2"), &["no limit"]);
    sandbox.misused(&format!("{pair} --nodes 9"), &["--games"]);
    sandbox.misused(&format!("{pair} --games 2 --tc fast"), &["time control"]);
    sandbox.misused(&format!("{pair} builtin --sprt 0,5 --nodes 9"), &["two players"]);
    sandbox.misused(&format!("match builtin {QUICK}"), &["2 to 256 players"]);
    sandbox.fails(&format!("match builtin nobody {QUICK}"), &["nobody", "uci:PATH"]);
    sandbox.fails(&format!("match builtin uci:nobody {QUICK}"), &["nobody", "no such program"]);
    sandbox.fails(&format!("match builtin material --hash 9999999 {QUICK}"), &["65536"]);
    sandbox
        .fails(&format!("match builtin 'uci:{ENGINE}' --option Hsh=1 {QUICK}"), &["Hsh", "Hash"]);

    let refused = |name: &str, text: &[u8], flag: &str, phrases: &[&str]| {
        sandbox.write(name, text);
        sandbox.fails(
            &format!("match builtin material {flag} {name} {QUICK}"),
            &[&[name], phrases].concat(),
        );
    };
    refused(
        "typo.toml",
        b"concurency = 4",
        "--config",
        &["line 1", "concurency", "did you mean `concurrency`"],
    );
    refused(
        "path.toml",
        br#"[[players]]
cmd = "C:\tools\new.exe""#,
        "--config",
        &["line 2", "single quotes"],
    );
    refused("bare.toml", b"[[players]]\ncmd = 'x'", "--config", &["player 1", "protocol"]);
    refused("empty.epd", b"", "--book", &[]);
    refused("packed.epd", b"\x1f\x8b\x08\0\0\0\0\0", "--book", &["gzip"]);
    refused("chess.pgn", b"[Variant \"chess\"]\n\n1. e4 *", "--book", &["chess"]);
    assert!(!sandbox.path("out").exists());
}

#[test]
fn the_presets_play() {
    let sandbox = Sandbox::new();
    let summary =
        sandbox.json("match material material --config sprt --games 2 --nodes 50 --out sprt");
    assert_eq!(summary["sprt"]["elo1"], 10.0);
    for (preset, player) in [("odds", "short clock"), ("round-robin", "Berolina")] {
        let line = format!(
            "match '{player}' material --config {preset} --games 2 --nodes 50 --out {preset}"
        );
        assert_eq!(names(&sandbox.json(&line))[0], player);
    }
}

#[cfg(unix)]
mod interrupted {
    use std::process::{Command, Stdio};
    use std::time::Duration;

    use super::*;
    use crate::interruptions::{start_with, survives_a_full_disk, survives_kills};

    #[test]
    fn a_match_loses_nothing() {
        let (sandbox, line) =
            (Sandbox::new(), "match builtin material material --games 8 --nodes 60 --out");
        survives_kills(&sandbox, line);
        survives_a_full_disk(&sandbox, line);
    }

    fn signal(name: &str, process: &str) -> bool {
        let kill = format!("kill -{name} {process}");
        Command::new("sh").args(["-c", &kill]).stderr(Stdio::null()).status().unwrap().success()
    }

    #[test]
    fn a_signal_drops_unfinished_games_and_leaves_no_engine() {
        for name in ["INT", "TERM"] {
            let sandbox = Sandbox::new();
            sandbox.write("traffic", "");
            let line = format!(
                "match 'uci:{ENGINE}' 'xboard:{ENGINE}' --games 2 --move-time 900 --hash 1 --log traffic --out out"
            );
            let mut job = start_with(&sandbox, &line, libc::SIG_DFL);
            while !sandbox.text("traffic").contains("> info") && job.try_wait().unwrap().is_none() {
                std::thread::sleep(Duration::from_millis(5));
            }
            signal(name, &job.id().to_string());
            assert_eq!(job.wait().unwrap().code(), Some(130));
            assert_eq!(sandbox.text("out/games.pgn"), "");

            let traffic = sandbox.text("traffic");
            let greetings = traffic
                .lines()
                .filter(|line| line.ends_with("< uci") || line.ends_with("< xboard"));
            let engines: Vec<_> =
                greetings.map(|line| line.split(['[', ']']).nth(1).unwrap()).collect();
            assert!(
                engines.len() >= 2 && engines.iter().all(|engine| !signal("0", engine)),
                "{engines:?}"
            );
        }
    }
}
