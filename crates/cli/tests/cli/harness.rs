//! Runs the program in an empty folder of its own. Command lines are split at spaces, except
//! within single quotes.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// A config's line that makes the adaptation of a network quick.
pub(crate) const TINY_ADAPTATION: &str =
    "adaptation = { games = [60], nodes = 10, test_nodes = 1 }";

pub(crate) struct Sandbox {
    folder: TempDir,
}

#[derive(Debug)]
pub(crate) struct Output {
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Sandbox {
    pub(crate) fn new() -> Self {
        Self { folder: TempDir::new().unwrap() }
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    #[track_caller]
    pub(crate) fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    #[track_caller]
    pub(crate) fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    /// The file with this name, or all files within the folder, in order.
    pub(crate) fn files(&self, name: &str) -> Vec<PathBuf> {
        let (mut files, mut unvisited) = (Vec::new(), vec![self.path(name)]);
        while let Some(path) = unvisited.pop() {
            match fs::read_dir(&path) {
                Ok(entries) => unvisited.extend(entries.flatten().map(|entry| entry.path())),
                Err(_) => files.push(path),
            }
        }
        files.sort();
        files
    }

    /// Checks that two files, or two folders and all within them, have the same bytes.
    #[track_caller]
    pub(crate) fn assert_same(&self, one: &str, other: &str) {
        let (ones, others) = (self.files(one), self.files(other));
        assert_eq!(ones.len(), others.len(), "{ones:?}\n{others:?}");
        for (a, b) in ones.iter().zip(&others) {
            assert_eq!(a.strip_prefix(self.path(one)), b.strip_prefix(self.path(other)));
            assert!(fs::read(a).unwrap() == fs::read(b).unwrap(), "{a:?} differs from {b:?}");
        }
    }

    /// The command, for a test that starts it itself.
    pub(crate) fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_berolina"));
        command.current_dir(&self.folder);
        for (index, piece) in line.split('\'').enumerate() {
            if index % 2 == 1 {
                command.arg(piece);
            } else {
                command.args(piece.split_whitespace());
            }
        }
        command
    }

    /// Runs a command that must exit with `status`.
    #[track_caller]
    pub(crate) fn exits(&self, status: i32, line: &str) -> Output {
        let raw = self.command(line).output().unwrap();
        let [stdout, stderr] =
            [raw.stdout, raw.stderr].map(|text| String::from_utf8(text).unwrap());
        assert_eq!(raw.status.code(), Some(status), "berolina {line}\n{stdout}{stderr}");
        Output { stdout, stderr }
    }

    /// Runs a command that must succeed.
    #[track_caller]
    pub(crate) fn run(&self, line: &str) -> Output {
        self.exits(0, line)
    }

    /// Runs a command with `--json`, which must print one object and nothing else.
    #[track_caller]
    pub(crate) fn json(&self, line: &str) -> Value {
        let value: Value =
            serde_json::from_str(&self.run(&format!("{line} --json")).stdout).unwrap();
        assert!(value.is_object(), "{value}");
        value
    }

    /// Runs a command that must fail, with each of the `phrases` in its message.
    #[track_caller]
    pub(crate) fn fails(&self, line: &str, phrases: &[&str]) {
        assert_contains(&self.exits(1, line).stderr, phrases);
    }

    /// Runs a command that must be refused as bad usage, with each of the `phrases` in its message.
    #[track_caller]
    pub(crate) fn misused(&self, line: &str, phrases: &[&str]) {
        assert_contains(&self.exits(2, line).stderr, phrases);
    }
}

#[track_caller]
pub(crate) fn assert_contains(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "{phrase:?} is not in:\n{text}");
    }
}

/// Checks that today's JSON has every key of a stored sample, wherever both have values.
#[track_caller]
pub(crate) fn assert_keeps_keys(sample: &str, today: &Value) {
    let sample: Value = serde_json::from_str(sample).unwrap();
    let mut unvisited = vec![(&sample, today)];
    while let Some(pair) = unvisited.pop() {
        match pair {
            (Value::Object(old), Value::Object(new)) => unvisited.extend(
                old.iter()
                    .map(|(key, it)| (it, new.get(key).unwrap_or_else(|| panic!("no {key}")))),
            ),
            (Value::Array(old), Value::Array(new)) => unvisited.extend(old.iter().zip(new)),
            _ => {}
        }
    }
}
