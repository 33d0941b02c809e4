use berolina_engine::{SearchConstant, Weights};
use berolina_rules::Variant;

use crate::harness::{Sandbox, assert_contains};

pub(crate) const TINY: &str = "weights = 'material'
nodes = 150
batch = 4
learning_rate = 0.5
measure_pairs = 2
";

#[test]
fn an_extended_run_is_a_longer_one_and_changes_only_constants() {
    let sandbox = Sandbox::new();
    sandbox.write("tiny.toml", TINY);
    let summary = sandbox.json("spsa --config tiny.toml --games 16 --threads 1 --out long");
    sandbox.run("spsa --config tiny.toml --games 6 --threads 2 --out extended");
    sandbox.run("spsa --config tiny.toml --games 16 --threads 3 --out extended");
    sandbox.assert_same("extended", "long");

    let tuned = Weights::from_toml(&sandbox.text("long/weights.toml")).unwrap();
    assert_eq!(tuned.all_values(), Weights::material(&Variant::berolina()).all_values());
    for (constant, entry) in SearchConstant::all().zip(summary["constants"].as_array().unwrap()) {
        assert_eq!(
            entry[if summary["kept"] == true { "tuned" } else { "start" }],
            tuned.constant(constant)
        );
        assert_contains(&sandbox.text("long/report.html"), &[constant.name()]);
    }
}

#[test]
fn constants_that_measure_worse_are_not_the_result() {
    let sandbox = Sandbox::new();
    sandbox.write("tiny.toml", TINY);
    let line = |seed| format!("spsa --config tiny.toml --games 4 --seed {seed} --out run{seed}");
    let is_worse = |&seed: &u32| {
        let summary = sandbox.json(&line(seed));
        let is_worse = summary["elo"].as_f64().unwrap() < -0.01;
        assert_eq!(summary["kept"], !is_worse);
        is_worse
    };
    let seed = (1..30).find(is_worse).expect("four games are often lost by chance");
    let result = Weights::from_toml(&sandbox.text(&format!("run{seed}/weights.toml"))).unwrap();
    assert_eq!(result, Weights::material(&Variant::berolina()));
    for said in [sandbox.run(&line(seed)).stdout, sandbox.text(&format!("run{seed}/report.html"))] {
        assert_contains(&said, &["did worse, so the starting ones are kept"]);
    }
}

#[test]
fn a_level_score_is_not_called_worse() {
    // At one node no constant has any effect.
    let said = Sandbox::new().run("spsa --games 2 --nodes 1 --measure-pairs 30").stdout;
    assert_contains(&said, &["not shown to be stronger", "+0.0 Elo"]);
}

#[test]
fn the_preset_is_the_default() {
    let sandbox = Sandbox::new();
    let line = "spsa --games 2 --nodes 20 --measure-pairs 0";
    sandbox.run(&format!("{line} --out run"));
    sandbox.run(&format!("{line} --out run --config default"));
}

#[test]
fn bad_settings_are_named() {
    let sandbox = Sandbox::new();
    let name = SearchConstant::all().next().unwrap().name();
    sandbox.misused("spsa --games 3", &["`games` must be even"]);
    sandbox.misused(&format!("spsa --only {name}x"), &[&format!("did you mean `{name}`")]);
    sandbox.misused(&format!("spsa --set {name}=99999999"), &[name]);
    assert!(!sandbox.path("runs").exists());
}
