use serde_json::Value;

use crate::harness::{Sandbox, assert_contains};

const TUNE: &str = "tune a.games --evaluator network --hidden 32 --epochs 2";

fn with_games() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run("selfplay --games 30 --nodes 30 --out a.games");
    sandbox
}

#[test]
fn a_fitted_network_plays_wherever_weights_do() {
    let sandbox = with_games();
    let fit = sandbox.json(&format!("{TUNE} --threads 1 --out one.net --report one.html"));
    assert_eq!((&fit["hidden"], &fit["epochs"]), (&32.into(), &2.into()));
    assert_contains(&sandbox.text("one.html"), &["Worth of a knight: network"]);
    assert!(!sandbox.path("one.net.checkpoint").exists());
    sandbox.run(&format!("{TUNE} --threads 3 --out three.net"));
    sandbox.assert_same("one.net", "three.net");

    sandbox.run(&format!("{TUNE} --weights one.net --out more.net"));
    sandbox.run("match one.net builtin --games 2 --nodes 30 --out match");
    let chess = "selfplay --weights one.net --variant chess --games 1 --nodes 9 --out b.games";
    sandbox.fails(chess, &["one.net", "--foreign-weights"]);
    sandbox.run(&format!("{chess} --foreign-weights"));

    sandbox.write("cut.net", &sandbox.bytes("one.net")[..5000]);
    sandbox.fails("bench --weights cut.net", &["cut.net", "damaged"]);
}

#[test]
fn a_setting_that_would_not_take_effect_is_refused() {
    let sandbox = with_games();
    sandbox.misused(&format!("{TUNE} --prior 3 --out a.net"), &["--prior", "linear"]);
    sandbox.misused("tune a.games --hidden 64 --out a.toml", &["--hidden", "network"]);
    sandbox.misused(&format!("{TUNE} --out a.toml"), &["NAME.net"]);
    sandbox.misused("bench --simd portable", &["only a network"]);
    sandbox.write("bad.toml", "evaluator = 'network'\n[tune]\nhidden = 50");
    sandbox.fails("tune a.games --config bad.toml --out a.net", &["line 3", "multiple of 32"]);
    sandbox.misused("train --evaluator linear --config network-quick", &["[network]"]);
    sandbox.fails("bench --weights network --variant sergeant-vs-chess", &["no network is built"]);
}

#[test]
fn a_run_that_ends_in_a_network_is_the_same_in_shards() {
    let sandbox = Sandbox::new();
    let network = "network = { first_generation = 2, fit = { hidden = 32, epochs = 2 } }";
    sandbox.write("tiny.toml", format!("{}{network}", crate::train::TINY));
    let train =
        "train --evaluator network --config tiny.toml --variant berolina-vs-chess --games 150";
    let summary = sandbox.json(&format!("{train} --threads 1 --out plain"));
    assert!(summary["generations"][0].get("network").is_none());
    assert_eq!(summary["generations"][1]["network"]["hidden"], 32);
    let phrases = ["Elo by games played", "Loss in generation 2: network"];
    assert_contains(&sandbox.text("plain/report.html"), &phrases);

    sandbox.run(&format!("{train} --until 1 --out pieced"));
    for shard in 0..2 {
        sandbox.run(&format!("{train} --until 2 --shard {shard}/2 --out pieced"));
    }
    sandbox.run(&format!("{train} --threads 2 --out pieced"));
    sandbox.write("pieced/generation-002/candidate.net", "damaged");
    sandbox.run(&format!("{train} --out pieced"));
    for file in ["weights.net", "weights.toml", "generation-002/candidate.net", "report.html"] {
        sandbox.assert_same(&format!("pieced/{file}"), &format!("plain/{file}"));
    }

    // Each further fit has three epochs, and reads the games that its parent has played.
    let further = format!("{train} --weights plain/weights.net --generations 2 --out further");
    for generation in sandbox.json(&further)["generations"].as_array().unwrap() {
        let (fit, count) = (&generation["network"], |value: &Value| value.as_u64().unwrap());
        assert_eq!((count(&fit["hidden"]), fit["history"].as_array().unwrap().len()), (32, 1 + 3));
        let read = count(&fit["games"]) + count(&fit["validation_games"]);
        assert_eq!(
            read.div_ceil(150),
            count(&generation["generation"]) - count(&generation["parent"])
        );
    }
    sandbox.fails("train --weights plain/weights.net", &["--evaluator network"]);
}

#[test]
fn a_variant_with_no_network_borrows_the_nearest_to_train_or_when_told_to() {
    let sandbox = Sandbox::new();
    let start = "--weights network --variant sergeant-vs-chess";
    sandbox.fails(&format!("board {start}"), &["--foreign-weights", "train --weights network"]);
    let said = sandbox.run(&format!("board {start} --foreign-weights")).stderr;
    assert_contains(&said, &["borrows the network"]);
    sandbox.run(&format!("train {start} --until 0 --out default"));
    sandbox.assert_same("default/weights.net", "default/shipped.net");

    // The plan's network is narrower than the shipped one, which keeps its own width.
    let network = "network = { fit = { hidden = 32 }, further = { epochs = 1 } }";
    sandbox.write("tiny.toml", format!("{}{network}", crate::train::TINY));
    let summary = sandbox.json(&format!("train {start} --config tiny.toml --generations 1"));
    let shipped = berolina_engine::Network::nearest(&berolina_rules::Variant::chess());
    assert_eq!(summary["generations"][0]["network"]["hidden"], shipped.layout().hidden());
}

#[test]
#[cfg(target_os = "linux")]
fn a_fit_that_the_memory_cannot_hold_is_refused() {
    let sandbox = with_games();
    for flags in ["--evaluator network --hidden 1024 --batch 131072", "--threads 200"] {
        let line = format!("ulimit -v 500000; \"$0\" tune a.games {flags} --out result");
        let mut shell = std::process::Command::new("sh");
        let output = shell
            .args(["-c", &line, env!("CARGO_BIN_EXE_berolina")])
            .current_dir(sandbox.path(""))
            .output()
            .unwrap();
        assert_contains(&String::from_utf8_lossy(&output.stderr), &["not enough memory"]);
        assert_eq!(output.status.code(), Some(1));
    }
}
