//! The way in and the way out, for every command and flag that takes a file.

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;

use berolina_engine::Weights;
use berolina_rules::Variant;
use serde_json::Value;

use crate::harness::{Sandbox, assert_contains};

/// A use of every argument that names a file. `<NAME` is an input, `>NAME` an output that `--force`
/// replaces, `>>NAME` one that grows, and `NAME/` a folder.
const USES: &[&str] = &[
    "train --until 0 --config <train.toml --pawn <pawn.toml --weights <weights.toml --book <book.epd --out run/",
    "selfplay --games 2 --nodes 9 --config <empty.toml --pawn <pawn.toml --weights <weights.toml --book <book.epd --out >>new.games --log >>new.log",
    "selfplay --games 2 --nodes 9 --engine <weights.toml --tables tables/ --out >>new.games",
    "match <weights.toml material --games 2 --nodes 9 --config <empty.toml --pawn <pawn.toml --book <book.epd --tables tables/ --log >>new.log --out run/",
    "rate <match.pgn",
    "rate <match.games --out >new.html",
    "study --until plan --no-control --config <empty.toml --pawn <pawn.toml --variant berolina --weights <weights.toml --book <book.epd --log >>new.log --out run/",
    "study --until plan --no-control --variant berolina --engine <weights.toml --second-engine <other.toml --opener <third.toml --tables tables/ --out run/",
    "study --from <one.games <match.pgn --out run/",
    "handicap --games 2 --nodes 9 --config <empty.toml --pawn <pawn.toml --variant berolina --weights <weights.toml --handicaps <handicaps.txt --log >>new.log --out run/",
    "handicap --games 2 --nodes 9 --engine <weights.toml --handicaps <handicaps.txt --out run/",
    "openings --games 1 --nodes 9 --config <openings.toml --pawn <pawn.toml --weights <weights.toml --log >>new.log --out run/",
    "openings --games 1 --nodes 9 --config <openings.toml --engine <weights.toml --out run/",
    "endgame KPvK --pawn <pawn.toml --out >new.svg",
    "endgame --men 3 --pawn <pawn.toml --tables run/ --atlas >new.html",
    "book --count 2 --pawn <pawn.toml --out >new.epd",
    "spsa --games 2 --nodes 9 --measure-pairs 0 --config <empty.toml --pawn <pawn.toml --weights <weights.toml --log >>new.log --out run/",
    "spsa --games 2 --nodes 9 --measure-pairs 0 --engine <weights.toml --out run/",
    "tune <one.games <match.pgn <labels.epd --epochs 1 --config <empty.toml --pawn <pawn.toml --variant berolina --weights <weights.toml --out >new.toml --report >new.html",
    "weights show <weights.toml --pawn <pawn.toml",
    "weights diff <weights.toml <other.toml --pawn <pawn.toml",
    "weights export <weights.toml --pawn <pawn.toml",
    "records info <one.games <match.pgn --pawn <pawn.toml",
    "records convert <one.games >new.pgn --pawn <pawn.toml",
    "records export <one.games <match.pgn --rows games --format csv --pawn <pawn.toml --out >new.csv",
    "records merge <one.games --out >new.games",
    "records recover <one.games --out >new.games",
    "plot <weights.toml --chart knight --pawn <pawn.toml --out >new.svg",
    "view <one.games --pawn <pawn.toml --out >new.html",
    "board --nodes 9 --pawn <pawn.toml --weights <weights.toml --engine <other.toml --tables tables/ --log >>new.log",
    "bench --depth 1 --pawn <pawn.toml --weights <weights.toml",
    "perft --depth 1 --pawn <pawn.toml",
    "rules --pawn <pawn.toml",
    "distill --games 2 --nodes 9 --epochs 1 --config <empty.toml --pawn <pawn.toml --weights <weights.toml --out run/",
    "distill --epochs 1 --from <one.games --out run/",
];

/// A pawn that moves as the Berolina does, so that one set of samples serves with it and without.
const PAWN: &str = "name = 'slant'\nsteps = ['diagonal']\ncaptures = ['forward']\n\
                    double_steps = ['diagonal']\ntakes_en_passant = true";

fn samples() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("pawn.toml", PAWN);
    sandbox.write("empty.toml", "threads = 1");
    sandbox.write("train.toml", "generations = 1");
    sandbox.write("openings.toml", "replies = { nodes = 9 }");
    sandbox.write("handicaps.txt", "white gives its f-pawn");
    sandbox.write("book.epd", "e2c4 e7c5\nd2f4 d7f5\n");
    sandbox.write("weights.toml", Weights::material(&Variant::berolina()).to_toml());
    for name in ["other.toml", "third.toml"] {
        sandbox.write(name, Weights::builtin(&Variant::berolina()).to_toml());
    }
    sandbox.run("endgame --men 3 --tables tables");
    sandbox.run("selfplay --games 3 --nodes 20 --out one.games");
    sandbox.run("selfplay --games 1 --nodes 20 --seed 2 --out two.games");
    sandbox.run("records convert two.games labels.epd");
    sandbox.run("match builtin material --games 4 --nodes 20 --out match");
    sandbox.write("match.games", sandbox.bytes("match/match.games"));
    sandbox.write("match.pgn", sandbox.bytes("match/games.pgn"));
    sandbox
}

fn marked(line: &str, mark: char) -> impl Iterator<Item = &str> {
    line.split(' ')
        .filter(move |word| word.starts_with(mark))
        .map(|word| word.trim_start_matches(['<', '>']))
}

fn plain(line: &str) -> String {
    line.replace(['<', '>'], "")
}

/// A sandbox with only the endgame tables, which are a folder and so neither piped nor compressed.
fn with_tables(samples: &Sandbox) -> Sandbox {
    let sandbox = Sandbox::new();
    for file in samples.files("tables") {
        let name = format!("tables/{}", file.file_name().unwrap().display());
        sandbox.write(&name, samples.bytes(&name));
    }
    sandbox
}

/// A sandbox with the line's inputs, as `change` leaves them.
fn set_up(line: &str, samples: &Sandbox, change: impl Fn(Vec<u8>) -> Vec<u8>) -> Sandbox {
    let sandbox = with_tables(samples);
    marked(line, '<').for_each(|name| sandbox.write(name, change(samples.bytes(name))));
    sandbox
}

/// What the command prints and writes, apart from figures that depend on the moment or the file.
fn outcome(line: &str, sandbox: &Sandbox) -> (Value, Vec<Vec<u8>>) {
    let mut json = sandbox.json(&plain(line));
    json.as_object_mut()
        .unwrap()
        .retain(|key, _| !key.contains("seconds") && key != "bytes" && key != "nps");
    let stored = sandbox.files("run").into_iter().filter(|file| file.ends_with("summary.json"));
    let files = marked(line, '>').map(|name| sandbox.path(name)).chain(stored);
    (json, files.map(|file| fs::read(file).unwrap()).collect())
}

#[test]
fn the_table_has_every_argument_that_names_a_file() {
    let sandbox = Sandbox::new();
    let section = |help: &str, title: &str| -> Vec<String> {
        let lines = help.lines().skip_while(|line| *line != title).skip(1);
        let lines = lines.take_while(|line| line.is_empty() || line.starts_with(' '));
        lines
            .filter(|line| !line.starts_with("        "))
            .map(|line| line.trim().to_owned())
            .collect()
    };
    let (mut commands, mut missing, mut found) = (vec![String::new()], BTreeSet::new(), 0);
    while let Some(command) = commands.pop() {
        let help = sandbox.run(&format!("{command} -h")).stdout;
        let inner = section(&help, "Commands:");
        let inner = inner.iter().filter_map(|line| line.split(' ').next());
        // `serve` never ends, so these tests cannot run it. Its flags are those of `board`.
        let inner = inner.filter(|name| !["", "help", "serve"].contains(name));
        commands.extend(inner.map(|name| format!("{command}{name} ")));

        for line in [section(&help, "Arguments:"), section(&help, "Options:")].concat() {
            let head = line.split("  ").next().unwrap();
            let value = head.rsplit(['<', '[']).next().unwrap().trim_end_matches(['>', ']', '.']);
            let kinds = ["FILE", "PATH", "DIR", "DATA", "PAGE", "PLAYER", "IN", "OUT", "A", "B"];
            if kinds.contains(&value.split('.').next().unwrap()) {
                let wanted = match head.split(' ').find(|word| word.starts_with("--")) {
                    Some(flag) => format!("{flag} "),
                    None => format!("{command}<"),
                };
                found += 1;
                if !USES.iter().any(|it| it.starts_with(&command) && it.contains(&wanted)) {
                    missing.insert(format!("{command}{head}"));
                }
            }
        }
    }
    assert!(found > 60 && missing.is_empty(), "of {found}, the table lacks {missing:?}");
}

#[test]
fn compressed_inputs_and_pipes_give_what_the_files_give() {
    let samples = samples();
    for (number, line) in USES.iter().enumerate() {
        let expected = outcome(line, &set_up(line, &samples, |bytes| bytes));
        // Each format has tests of its own, so each line takes two in turn.
        for pack in [PACKERS[number % 4], PACKERS[(number + 1) % 4]] {
            assert!(outcome(line, &set_up(line, &samples, pack)) == expected, "{line}");
        }
        #[cfg(unix)]
        assert!(outcome(line, &with_pipes(line, &samples)) == expected, "pipes in {line}");
    }
}

const PACKERS: [fn(Vec<u8>) -> Vec<u8>; 4] = [
    |bytes| {
        let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        packer.write_all(&bytes).unwrap();
        packer.finish().unwrap()
    },
    |bytes| {
        ruzstd::encoding::compress_to_vec(&bytes[..], ruzstd::encoding::CompressionLevel::Fastest)
    },
    |bytes| {
        let mut packer = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
        packer.write_all(&bytes).unwrap();
        packer.finish().unwrap()
    },
    |bytes| {
        let options = lzma_rust2::XzOptions::with_preset(0);
        let mut packer = lzma_rust2::XzWriter::new(Vec::new(), options).unwrap();
        packer.write_all(&bytes).unwrap();
        packer.finish().unwrap()
    },
];

/// Each input is a named pipe that is filled once. Opening it again finds no such file.
#[cfg(unix)]
fn with_pipes(line: &str, samples: &Sandbox) -> Sandbox {
    let sandbox = with_tables(samples);
    for name in marked(line, '<') {
        let (path, bytes) = (sandbox.path(name), samples.bytes(name));
        assert!(std::process::Command::new("mkfifo").arg(&path).status().unwrap().success());
        std::thread::spawn(move || {
            let mut pipe = fs::File::options().write(true).open(&path).unwrap();
            fs::remove_file(path).unwrap();
            pipe.write_all(&bytes).unwrap();
        });
    }
    sandbox
}

#[test]
fn no_output_may_be_an_input_under_any_name() {
    let samples = samples();
    for line in USES {
        let force = if line.replace(">>", "").contains('>') { " --force" } else { "" };
        for (output, input) in
            marked(line, '>').flat_map(|it| marked(line, '<').map(move |input| (it, input)))
        {
            let sandbox = set_up(line, &samples, |bytes| bytes);
            fs::hard_link(sandbox.path(input), sandbox.path(output)).unwrap();
            sandbox.misused(&(plain(line) + force), &[output, input, "would be lost"]);
            assert!(sandbox.bytes(input) == samples.bytes(input), "{line}");
        }
    }
}

#[test]
fn outputs_are_checked_before_the_work() {
    let samples = samples();
    for line in USES {
        for output in marked(line, '>') {
            let sandbox = set_up(line, &samples, |bytes| bytes);
            sandbox.write("file", "");
            let with = |name: &str| plain(&line.replace(output, name));
            sandbox.misused(&with("new.zip"), &["new.zip"]);
            let stderr = sandbox.exits(1, &with(&format!("file/{output}"))).stderr;
            assert_contains(&stderr, &["file"]);
            assert!(
                stderr.lines().all(|it| !it.contains(" 0/")),
                "{line} began its work: {stderr}"
            );
            assert!(
                marked(line, '>').all(|name| name.ends_with("log") || !sandbox.path(name).exists())
            );
        }
    }
}

#[test]
fn an_output_that_another_process_writes_is_refused() {
    let samples = samples();
    for line in USES {
        for output in marked(line, '>') {
            let sandbox = set_up(line, &samples, |bytes| bytes);
            let _rival = berolina_io::Claim::new(&sandbox.path(output)).unwrap();
            sandbox.fails(&plain(line), &[output, "in use by another process"]);
        }
    }
    for (locked, output) in [("match/.lock", "match/games.pgn"), ("two.games", "two.games")] {
        let run = fs::File::open(samples.path(locked)).unwrap();
        run.lock().unwrap();
        samples.fails(&format!("records convert one.games {output} --force"), &["another process"]);
    }
}

#[test]
fn a_file_named_by_a_config_or_standard_input_is_an_input_too() {
    let sandbox = samples();
    sandbox.write("lab/tune.toml", "weights = '../weights.toml'");
    sandbox.misused(
        "tune one.games --config lab/tune.toml --out weights.toml --force",
        &["would be lost"],
    );
    sandbox.misused("tune one.games --out twice --report ./twice", &["named twice"]);
    sandbox.misused("records info - -", &["standard input"]);

    let line = "match builtin material --games 4 --nodes 20 --book match/games.pgn --book-plies 8 --out match";
    sandbox.misused(line, &["games.pgn", "would be lost"]);

    let games = || fs::File::open(sandbox.path("one.games")).unwrap();
    let mut command = sandbox.command("records recover - --out one.games --force");
    assert_eq!(command.stdin(games()).output().unwrap().status.code(), Some(2));
    let piped = sandbox.command("records info - --json").stdin(games()).output().unwrap();
    assert_eq!(serde_json::from_slice::<Value>(&piped.stdout).unwrap()["games"], 3);
}

#[cfg(unix)]
#[test]
fn a_log_of_games_must_be_a_file() {
    Sandbox::new().misused("selfplay --games 1 --out /dev/stdout", &["/dev/stdout", "pipe"]);
}
