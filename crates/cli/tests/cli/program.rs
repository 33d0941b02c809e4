//! What holds for every command.

use std::path::Path;
use std::{fs, io};

use crate::harness::{Sandbox, assert_contains};

#[test]
fn every_command_has_an_example_in_its_help() {
    let sandbox = Sandbox::new();
    let help = sandbox.run("--help").stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: Vec<_> = listed.map_while(|line| line.split_whitespace().next()).collect();
    assert!(commands.contains(&"completions"));
    for command in commands.into_iter().filter(|&command| command != "help") {
        let help = sandbox.run(&format!("{command} --help")).stdout;
        assert_contains(&help, &["Example", &format!("  berolina {command}")]);
    }
}

#[test]
fn the_version_is_the_changelogs_and_every_package_holds_the_licence() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let changelog = fs::read_to_string(root.join("CHANGELOG.md")).unwrap();
    let newest = changelog.lines().find_map(|line| line.strip_prefix("## ")).unwrap();
    assert_eq!(Sandbox::new().run("--version").stdout.trim(), format!("berolina {newest}"));
    for package in fs::read_dir(root.join("crates")).unwrap() {
        assert!(package.unwrap().path().join("LICENSE").is_file());
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_slurm_scripts_keep_words_whole_under_the_quoting_rules_of_bash_4_2() {
    let common = concat!(env!("CARGO_MANIFEST_DIR"), "/../../scripts/slurm-common.sh");
    let script = r#"set -eu; source "$0"; sh -c "printf '%s|' $(quoted "$@")""#;
    let output = std::process::Command::new("bash")
        .args(["-c", script, common, "Event=Bob's cup", "''", "a\\b $c"])
        .envs([("BASH_COMPAT", "4.2"), ("BEROLINA", env!("CARGO_BIN_EXE_berolina"))])
        .output()
        .unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), "Event=Bob's cup|''|a\\b $c|");
}

#[test]
fn a_mistyped_command_is_bad_usage() {
    Sandbox::new().misused("completoins", &["completions"]);
}

#[test]
fn completions_know_the_flags() {
    assert_contains(&Sandbox::new().run("completions bash").stdout, &["--json"]);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (reader, writer) = io::pipe().unwrap();
    drop(reader);
    let sandbox = Sandbox::new();
    let output = sandbox.command("completions bash").stdout(writer).output().unwrap();
    assert!(output.status.success());
    assert_eq!(output.stderr, b"");
}

#[test]
#[cfg(target_os = "linux")]
fn a_hash_table_past_a_memory_cap_is_refused() {
    let sandbox = Sandbox::new();
    let line =
        "ulimit -v 1048576; exec \"$0\" match material builtin --games 2 --nodes 1 --hash 4096";
    let mut shell = std::process::Command::new("sh");
    shell.current_dir(sandbox.path("")).args(["-c", line, env!("CARGO_BIN_EXE_berolina")]);
    let output = shell.output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot spare so much memory"));
}

#[test]
fn an_empty_config_does_not_start_a_run_with_the_defaults() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.toml", "\r\n");
    for command in ["train", "spsa", "study", "selfplay"] {
        sandbox
            .fails(&format!("{command} --config mine.toml --out run"), &["mine.toml", "is empty"]);
    }
}
