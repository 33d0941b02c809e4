//! Which weights a study takes, and that it keeps them.

use std::fs;
use std::path::Path;

use berolina_engine::{Model, Network, Weights};
use berolina_io::Control;
use berolina_rules::Variant;
use berolina_study::balance::{EngineSource, Plan, Study};
use serde_json::Value;
use tempfile::tempdir;

use crate::running::{games, tiny};

fn plan(engines: EngineSource) -> Plan {
    let mut plan = tiny(2);
    plan.set_nodes(&[30]);
    plan.engines = engines;
    plan
}

fn study(names: &[&str], engines: EngineSource) -> Study {
    let variants: Vec<_> = names.iter().map(|name| Variant::parse(name, &[]).unwrap()).collect();
    Study::new(&variants, &plan(engines), 1).unwrap()
}

fn stored(folder: &Path) -> Value {
    serde_json::from_slice(&fs::read(folder.join("run.json")).unwrap()).unwrap()
}

/// The sources of the engines, in the order of their variants' names.
fn sources(study: &Study, folder: &Path) -> Vec<String> {
    study.set_up(folder, &Control::default()).unwrap();
    let engines = stored(folder)["settings"]["engines"].as_object().unwrap().clone();
    let mut engines: Vec<_> = engines.into_iter().collect();
    engines.sort_by(|a, b| a.0.cmp(&b.0));
    engines
        .iter()
        .map(|(_, it)| it["source"].as_str().unwrap().split(':').next().unwrap().into())
        .collect()
}

#[test]
fn networks_play_by_default_and_no_variant_borrows() {
    let scratch = tempdir().unwrap();
    let folder = |name| scratch.path().join(name);
    assert_eq!(
        sources(&study(&["berolina"], EngineSource::Auto), &folder("a")),
        ["shipped network"]
    );

    let one_lacks = ["berolina", "sergeant-vs-berolina"];
    for (engines, name) in [(EngineSource::Auto, "b"), (EngineSource::Network, "c")] {
        let sources = sources(&study(&one_lacks, engines), &folder(name));
        assert_eq!(sources, ["shipped network", "adapted by this study"]);
    }
    let cautions = Study::report_stored(folder("c"), &Control::default()).unwrap().cautions;
    assert!(cautions.iter().any(|it| it.contains("did not get the same training")), "{cautions:?}");

    // A study that began with borrowed weights, as the release's default did, keeps them.
    for engines in [EngineSource::Builtin, EngineSource::Auto] {
        assert_eq!(sources(&study(&one_lacks, engines), &folder("e")), ["shipped", "shipped"]);
    }
    let mut linear = study(&one_lacks, EngineSource::Auto);
    linear.add_weights(Weights::material(&Variant::berolina()));
    assert_eq!(sources(&linear, &folder("f")), ["given", "trained by this study"]);

    let mut given = study(&["berolina", "chess"], EngineSource::Auto);
    given.add_weights(Weights::material(&Variant::chess()));
    assert_eq!(sources(&given, &folder("d")), ["shipped", "given"]);
}

#[test]
fn a_study_that_began_with_linear_weights_keeps_them_unless_networks_are_asked_for() {
    let scratch = tempdir().unwrap();
    let sources = |engines| sources(&study(&["berolina"], engines), scratch.path());
    assert_eq!([EngineSource::Builtin, EngineSource::Auto].map(sources), [["shipped"]; 2]);
    let refusal =
        study(&["berolina"], EngineSource::Network).set_up(scratch.path(), &Control::default());
    assert!(refusal.unwrap_err().to_string().contains("`engines.berolina.source`"));
}

#[test]
fn a_study_keeps_a_network_that_is_no_longer_shipped() {
    let (quiet, scratch, variant) = (Control::default(), tempdir().unwrap(), Variant::berolina());
    let [given, begun] = ["given", "begun"].map(|name| scratch.path().join(name));
    let earlier =
        Model::from(Network::zero(&variant, Some(&Weights::material(&variant)), 32).unwrap());
    let mut reference = study(&["berolina"], EngineSource::Auto);
    reference.add_weights(&earlier);
    reference.run(&given, &quiet).unwrap();

    // The folder as a program that shipped that network would have set it up.
    let today = study(&["berolina"], EngineSource::Auto);
    today.set_up(&begun, &quiet).unwrap();
    let mut settings = stored(&begun);
    *settings.pointer_mut("/settings/engines/berolina/hash").unwrap() =
        stored(&given)["settings"]["engines"]["berolina"]["hash"].clone();
    fs::write(begun.join("run.json"), settings.to_string()).unwrap();
    let refusal = today.run(&begun, &quiet).unwrap_err().to_string();
    assert!(refusal.contains("berolina.net is not what the run used"), "{refusal}");
    fs::write(begun.join("weights/berolina.net"), earlier.to_bytes()).unwrap();

    today.run(&begun, &quiet).unwrap();
    assert_eq!(games(&begun, "berolina.30"), games(&given, "berolina.30"));
    assert_eq!(fs::read(begun.join("weights/berolina.net")).unwrap(), earlier.to_bytes());
}
