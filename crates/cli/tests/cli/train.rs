use crate::harness::{Sandbox, assert_contains};

/// Too small to be sure of learning anything, and so the tests do not ask that it does.
pub(crate) const TINY: &str = "generations = 2
selfplay = { games = [30, 20], nodes = 40 }
tune = { epochs = 3 }
test = { pairs = 100, nodes = 1 }
measure = { pairs = 10, nodes = 1, resamples = 2 }
";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("tiny.toml", TINY);
    sandbox
}

#[test]
fn a_run_extended_and_sharded_is_a_plain_run() {
    let sandbox = sandbox();
    let train = "train --config tiny.toml --variant berolina-vs-chess";
    let summary = sandbox.json(&format!("{train} --threads 1 --out plain"));
    assert_eq!(
        summary,
        serde_json::from_slice::<serde_json::Value>(&sandbox.bytes("plain/summary.json")).unwrap()
    );
    assert_eq!(summary["generations"][1]["games"], 20);
    assert_contains(
        &sandbox.text("plain/report.html"),
        &["Elo by generation", "Loss in generation 2"],
    );

    sandbox.run(&format!("{train} --threads 2 --generations 1 --out pieced"));
    let shards = "pieced/generation-002/shard";
    for shard in 0..2 {
        sandbox.run(&format!("{train} --until 2 --shard {shard}/2 --out pieced"));
    }
    sandbox.run(&format!(
        "records merge {shards}-0-of-2.games {shards}-1-of-2.games \
         --out pieced/generation-002/selfplay.games"
    ));
    for shard in 0..2 {
        std::fs::remove_file(sandbox.path(&format!("{shards}-{shard}-of-2.games"))).unwrap();
    }
    sandbox.run(&format!("{train} --threads 2 --out pieced"));
    sandbox.assert_same("pieced", "plain");

    sandbox.fails(&format!("{train} --out plain --nodes 41"), &["`selfplay.nodes.0` was 40"]);
    sandbox.fails(&format!("{train} --out plain --generations 1"), &["may only grow"]);
    assert_eq!(sandbox.json(&format!("{train} --out plain")), summary);
    sandbox.assert_same("pieced", "plain");
}

#[test]
fn the_default_folder_follows_the_settings() {
    let sandbox = sandbox();
    let folder = |flags: &str| {
        let stderr = sandbox.run(&format!("train --until 0 {flags}")).stderr;
        stderr.lines().find_map(|line| line.strip_prefix("Writing to ")).unwrap().to_owned()
    };
    let default = folder("");
    assert!(default.starts_with("runs") && sandbox.path(&default).is_dir());
    assert_eq!(folder("--config quick"), default, "the quick preset is the default");
    assert_eq!(folder("--generations 9"), default);
    for flags in ["--seed 2", "--games 7", "--config long", "--variant sergeant"] {
        assert_ne!(folder(flags), default);
    }
    sandbox.write("mine.toml", sandbox.run("preset train-quick").stdout);
    assert_eq!(folder("--config mine.toml --generations 9"), default);
}

#[test]
fn starting_weights_are_checked_by_their_contents() {
    let sandbox = sandbox();
    sandbox.run("train --until 0 --variant sergeant --out first");
    let weights = sandbox.text("first/weights.toml");
    sandbox.write("start.toml", &weights);
    let train = "train --until 0 --weights start.toml";
    assert_eq!(sandbox.json(&format!("{train} --out a"))["variant"], "sergeant");
    sandbox.fails(&format!("{train} --variant chess"), &["start.toml", "--foreign-weights"]);
    sandbox.run(&format!("{train} --variant chess --foreign-weights"));

    sandbox.write("start.toml", weights.replace('\n', "\r\n"));
    sandbox.run(&format!("{train} --out a"));
    sandbox.write("start.toml", weights.replacen("900", "901", 1));
    sandbox.fails(&format!("{train} --out a"), &["`weights` has changed: start.toml"]);
}

#[test]
fn bad_settings_are_named_before_anything_is_written() {
    let sandbox = sandbox();
    for (config, phrases) in [
        ("[test]\npairs = 99", ["line 2", "`test.pairs` must be from 100"]),
        ("[test]\n\nlos = 0.5", ["line 3", "`test.los` must be from 0.9"]),
        ("[selfplay]\ngames = []", ["line 2", "one for each generation"]),
        ("[selfplay]\nnodes = [10, 0]", ["line 2", "`selfplay.nodes`"]),
        ("[tune]\nepocs = 3", ["line 2", "`epochs`"]),
    ] {
        sandbox.write("bad.toml", config);
        sandbox.fails("train --config bad.toml", &[&phrases[..], &["bad.toml"]].concat());
    }
    sandbox.fails("train --config lnog", &["long, ", "quick"]);
    sandbox.misused("train --generations 0", &["`generations`"]);
    assert!(!sandbox.path("runs").exists());
    sandbox.fails("train --out .", &["not the folder of a run"]);
}

#[test]
fn old_files_are_checked_and_made_again_or_refused_by_name() {
    let (sandbox, train) = (sandbox(), "train --config tiny.toml --games 150 --out");
    assert_ne!(sandbox.json(&format!("{train} sound"))["best_generation"], 0);
    sandbox.run(&format!("{train} run"));
    for name in ["candidate.toml", "fit.json", "result.json", "test.games", "../evidence.json"] {
        for generation in ["generation-001", "generation-002"] {
            let name = format!("run/{generation}/{name}");
            let (bytes, text) =
                (sandbox.bytes(&name), std::fs::read_to_string(sandbox.path(&name)));
            // A weights file cut between two terms still reads.
            let end = text.ok().and_then(|text| text.rfind("\n# Pawn")).unwrap_or(bytes.len() / 2);
            sandbox.write(&name, &bytes[..end]);
        }
        sandbox.run(&format!("{train} run"));
        sandbox.assert_same("run", "sound");
    }
    for name in ["evidence.json", "generation-001/fit.json", "generation-001/result.json"] {
        assert_contains(&sandbox.text(&format!("run/{name}")), &["\"version\": 1"]);
    }

    sandbox.run("selfplay --games 2 --nodes 9 --out other.games");
    sandbox.write("run/generation-001/selfplay.games", sandbox.bytes("other.games"));
    sandbox.fails(&format!("{train} run"), &["generation-001", "selfplay.games", "another run"]);
    assert_eq!(sandbox.bytes("run/weights.toml"), sandbox.bytes("sound/weights.toml"));
}

#[test]
fn a_note_in_a_weights_file_is_no_part_of_any_run() {
    let sandbox = sandbox();
    let mut own = berolina_engine::Weights::builtin(&berolina_rules::Variant::berolina());
    for change in [0, 1] {
        own.all_values_mut()[0].mg += change;
        for note in ["one", "another"] {
            own.origin_mut().extend(["made_by", "recipe"].map(|key| (key.into(), note.into())));
            sandbox.write("own.toml", own.to_toml());
            for line in [
                "selfplay --weights own.toml --games 1 --nodes 9",
                "match own.toml material --games 2 --nodes 9",
                "spsa --weights own.toml --games 2 --nodes 9 --measure-pairs 1",
                "train --weights own.toml --until 0",
                "study --weights own.toml --until engines",
            ] {
                sandbox.run(&format!("{line} --out {}{change}", &line[..4]));
            }
        }
    }
}

#[test]
fn figures_from_another_generation_or_run_are_made_again() {
    let sandbox = Sandbox::new();
    let network = "network = { first_generation = 1, fit = { hidden = 32, epochs = 1 } }";
    sandbox.write("tiny.toml", format!("{TINY}{network}"));
    let train = "train --config tiny.toml --games 150 --out";
    for run in ["run", "other --seed 2"] {
        assert_ne!(sandbox.json(&format!("{train} {run}"))["best_generation"], 0);
    }
    let contents = || sandbox.files("run").into_iter().map(|file| std::fs::read(file).unwrap());
    let sound: Vec<_> = contents().collect();
    for name in ["network-fit.json", "fit.json", "result.json", "candidate.net", "../evidence.json"]
    {
        let [own, foreign] = ["run", "other"].map(|run| format!("{run}/generation-001/{name}"));
        sandbox.write(&format!("run/generation-002/{name}"), sandbox.bytes(&own));
        sandbox.write(&own, sandbox.bytes(&foreign));
        sandbox.run(&format!("{train} run"));
        assert!(contents().eq(sound.iter().cloned()), "{name}");
    }
}

#[test]
fn a_timed_run_is_an_ordinary_one_of_the_generations_that_it_chose() {
    let sandbox = sandbox();
    let said = sandbox.run("train --config tiny.toml --time 5s --threads 1 --out timed").stderr;
    assert_contains(&said, &["the time allows about"]);
    let run: serde_json::Value = serde_json::from_str(&sandbox.text("timed/run.json")).unwrap();
    let games = &run["settings"]["selfplay"]["games"];
    sandbox.write("same.toml", TINY.replace("[30, 20]", &games.to_string()));
    let train =
        format!("train --config same.toml --generations {}", run["settings"]["generations"]);
    assert_eq!(
        sandbox.json(&format!("{train} --out timed")),
        sandbox.json(&format!("{train} --out plain"))
    );
    sandbox.misused("train --time 20", &["unit"]);
    sandbox.misused("train --time 20m --games 5", &["--games"]);
}
