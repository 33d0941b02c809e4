use std::fs;
use std::path::Path;

use berolina_io::Control;
use berolina_play::Error;
use berolina_play::job::{Identity, Job, StoredRun};
use berolina_report::Page;
use serde_json::json;
use tempfile::{TempDir, tempdir};

const VERSION_1: &str = include_str!("samples/run-v1.json");

fn settings() -> Identity {
    Identity::new(
        "match",
        &json!({ "games": 10, "limits": { "nodes": 5000 }, "players": ["a", "b"] }),
    )
    .with("book", "1f")
    .read_from("book", Some(Path::new("openings.epd")))
    .extendable(["games", "players"])
}

fn open(path: impl AsRef<Path>, identity: &Identity) -> Result<Job, Error> {
    Job::open(path.as_ref(), identity.clone(), &Control::default())
}

fn stored_run(text: &str) -> TempDir {
    let scratch = tempdir().unwrap();
    fs::write(scratch.path().join("run.json"), text).unwrap();
    scratch
}

fn refusal(path: impl AsRef<Path>, settings: &Identity) -> String {
    open(path, settings).unwrap_err().to_string()
}

#[test]
fn a_run_stored_at_version_1_resumes() {
    let run = stored_run(VERSION_1);
    open(&run, &settings()).unwrap();
    let stored = StoredRun::read(&run).unwrap().unwrap();
    assert_eq!((&*stored.job, &stored.settings["limits"]["nodes"]), ("match", &5000.into()));
}

#[test]
fn different_settings_are_refused_by_name() {
    let run = stored_run(VERSION_1);
    for (key, value, expected) in [
        ("limits", json!({ "nodes": 100 }), "`limits.nodes` was 5000 and is now 100"),
        ("limits", json!({ "depth": 3 }), "`limits.depth` was not set and is now 3"),
        ("games", json!(8), "`games` was 10 and is now 8; it may only grow"),
        ("players", json!(["a", "c", "b"]), r#"`players.1` was "b" and is now "c""#),
        ("players", json!(["a"]), "it may only grow"),
        ("book", json!("2e"), "`book` has changed: openings.epd"),
    ] {
        let message = refusal(&run, &settings().with(key, value));
        assert!(message.contains(expected), "{message}");
    }
    assert_eq!(fs::read_to_string(run.path().join("run.json")).unwrap(), VERSION_1);
}

#[test]
fn long_lists_that_begin_alike_are_told_apart_by_length() {
    let (run, name) = (tempdir().unwrap(), "n".repeat(100));
    open(&run, &settings().with("players", [&name; 3])).unwrap();
    let message = refusal(&run, &settings().with("players", [&name; 2]));
    assert!(message.contains("was a list of 3 and is now a list of 2"), "{message}");
}

#[test]
fn an_extended_run_equals_a_fresh_longer_one() {
    let longer = settings().with("games", 20).with("players", ["a", "b", "c"]);
    let (extended, fresh) = (stored_run(VERSION_1), tempdir().unwrap());
    let [extended, fresh] = [&extended, &fresh].map(|run| {
        let folder = open(run, &longer).unwrap();
        fs::read_to_string(folder.file("run.json")).unwrap()
    });
    assert_eq!(extended, fresh);
    assert_eq!(longer.fingerprint(), settings().fingerprint());
    assert_ne!(longer.with("book", "2e").fingerprint(), settings().fingerprint());
}

#[test]
fn a_folder_has_one_owner_or_many_shards() {
    let run = tempdir().unwrap();
    let owner = open(&run, &settings()).unwrap();
    let join = || Job::join(run.path(), settings(), &Control::default());
    assert!(refusal(&run, &settings()).contains("in use by another process"));
    assert!(join().unwrap_err().to_string().contains("in use by another process"));
    drop(owner);

    let _shards = [(); 2].map(|()| join().unwrap());
    assert!(refusal(&run, &settings()).contains("in use by another process"));
}

#[test]
fn what_belongs_to_others_is_left_alone() {
    let stranger = tempdir().unwrap();
    let file = stranger.path().join("thesis.txt");
    fs::write(&file, "precious").unwrap();
    assert!(refusal(&stranger, &settings()).contains("not the folder of a run"));
    assert!(refusal(&file, &settings()).contains("not the folder of a run"));
    assert_eq!(fs::read_dir(&stranger).unwrap().count(), 1);

    for (text, expected) in [
        (VERSION_1.replace("match", "train"), "holds a `train` run"),
        (VERSION_1.replace("\"version\": 1", "\"version\": 2"), "needs a newer program"),
        (VERSION_1[..40].to_owned(), "run.json is damaged"),
    ] {
        let message = refusal(stored_run(&text), &settings());
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_run_killed_while_starting_starts_again() {
    let run = tempdir().unwrap();
    let draft = run.path().join(".run.json.7-0.berolina-draft");
    fs::write(&draft, "{").unwrap();
    fs::write(run.path().join(".lock"), "").unwrap();
    open(&run, &settings()).unwrap();
    assert!(!draft.exists());
}

#[test]
fn settings_that_vanish_during_a_run_are_put_back_with_its_result() {
    let scratch = tempfile::tempdir().unwrap();
    let job = open(&scratch, &settings()).unwrap();
    fs::remove_file(job.file("run.json")).unwrap();
    job.publish(&Page::new("report"), &[], &7).unwrap();
    drop(job);
    open(&scratch, &settings()).unwrap();
}
