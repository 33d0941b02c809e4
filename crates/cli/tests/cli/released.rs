//! What the releases stored: whole run folders and files, made by the commands below.

use std::fs;
use std::path::PathBuf;

use berolina_play::job::LiveState;
use berolina_records::{GameRecord, GamesReader};
use berolina_rules::{Move, Position};
use serde_json::Value;

use crate::harness::{Sandbox, assert_keeps_keys};

/// Both called themselves 0.1.0, and had the same search, which is not today's.
const FIRST: &[u8] = include_bytes!("data/runs-0.1.tar.gz");
const SECOND: &[u8] = include_bytes!("data/runs-597a2ef.tar.gz");

struct Run {
    archive: &'static [u8],
    command: &'static str,
    out: &'static str,
    /// Where its result has figures that do not depend on how intervals are made.
    figures: &'static [&'static str],
    /// A file of games within `out` that can be cut short.
    log: Option<&'static str>,
}

const TRAIN: &[&str] = &["/best_generation", "/generations/0/test", "/generations/0/measure"];
const MATCH: &[&str] = &["/games", "/pairings/0/pairs", "/players/1/points"];
const SPSA: &[&str] = &["/games", "/pairs", "/constants"];
const STUDY: &[&str] = &["/samples/0/games", "/samples/0/white_wins", "/samples/0/mean_plies"];
const SELFPLAY: &[&str] = &["/games", "/white_wins", "/draws", "/black_wins"];

const RUNS: [Run; 15] = [
    Run {
        archive: FIRST,
        command: "train --config train.toml",
        out: "train",
        figures: &["/best_generation", "/generations/1/test", "/generations/1/measure"],
        log: Some("train/generation-002/selfplay.games"),
    },
    Run {
        archive: FIRST,
        command: "match own.toml builtin material --games 4 --nodes 50",
        out: "match",
        figures: MATCH,
        log: Some("match/match.games"),
    },
    Run {
        archive: FIRST,
        command: "spsa --weights own.toml --games 8 --nodes 50 --measure-pairs 2",
        out: "spsa",
        figures: SPSA,
        log: Some("spsa/measure.games"),
    },
    Run {
        archive: FIRST,
        command: "study --config study.toml --weights own.toml",
        out: "study",
        figures: &["/samples/1/games", "/samples/1/white_wins", "/samples/1/mean_plies"],
        log: Some("study/games/berolina.30.games"),
    },
    Run {
        archive: FIRST,
        command: "selfplay --weights own.toml --games 6 --nodes 50",
        out: "own.games",
        figures: SELFPLAY,
        log: Some("own.games"),
    },
    Run {
        archive: FIRST,
        command: "selfplay --games 6 --nodes 50",
        out: "builtin.games",
        figures: SELFPLAY,
        log: Some("builtin.games"),
    },
    Run {
        archive: SECOND,
        command: "train --config linear.toml",
        out: "linear",
        figures: TRAIN,
        log: Some("linear/generation-001/measure.games"),
    },
    Run {
        archive: SECOND,
        command: "train --config network.toml --evaluator network",
        out: "network-run",
        figures: TRAIN,
        log: Some("network-run/generation-001/measure.games"),
    },
    Run {
        archive: SECOND,
        command: "match network builtin material --games 2 --nodes 50 --max-imbalance 10000",
        out: "match",
        figures: MATCH,
        log: None,
    },
    Run {
        archive: SECOND,
        command: "spsa --games 8 --nodes 50 --measure-pairs 2",
        out: "spsa",
        figures: SPSA,
        log: None,
    },
    Run {
        archive: SECOND,
        command: "study --config study.toml",
        out: "study",
        figures: STUDY,
        log: Some("study/games/berolina.30.games"),
    },
    Run {
        archive: SECOND,
        command: "handicap --config handicap.toml --weights builtin --games 16",
        out: "handicap",
        figures: &["/handicap", "/games", "/score", "/search_games", "/starts/1/fen"],
        log: Some("handicap/games/fresh-13-white.games"),
    },
    Run {
        archive: SECOND,
        command: "openings --config openings.toml --games 16",
        out: "openings",
        figures: &["/search_games", "/fresh_games", "/moves/0/move", "/moves/1/black_wins"],
        log: Some("openings/fresh.games"),
    },
    Run {
        archive: SECOND,
        command: "selfplay --weights network --games 6 --nodes 50 --max-imbalance 10000",
        out: "network.games",
        figures: SELFPLAY,
        log: None,
    },
    Run {
        archive: SECOND,
        command: "selfplay --variant berolina-vs-chess --games 6 --nodes 50 --max-imbalance 10000",
        out: "armies.games",
        figures: SELFPLAY,
        log: None,
    },
];

impl Run {
    fn line(&self) -> String {
        format!("{} --out {}", self.command, self.out)
    }
}

fn unpack(archive: &[u8]) -> Sandbox {
    let sandbox = Sandbox::new();
    tar::Archive::new(flate2::read::GzDecoder::new(archive)).unpack(sandbox.path("")).unwrap();
    sandbox
}

fn logs(sandbox: &Sandbox, out: &str) -> Vec<PathBuf> {
    let mut files = sandbox.files(out);
    files.retain(|file| file.extension().is_some_and(|kind| kind == "games"));
    assert!(!files.is_empty(), "{out} has no games");
    files
}

/// The games of each record file in an output, in turn.
fn games(sandbox: &Sandbox, out: &str) -> Vec<GameRecord> {
    let open = |file| GamesReader::open(file).unwrap().map(Result::unwrap);
    logs(sandbox, out).into_iter().flat_map(open).collect()
}

/// What a job decides of each game before it is played: its index, its start and its opening.
fn schedule(games: &[GameRecord]) -> Vec<(u64, Position, Vec<Move>)> {
    let opening =
        |game: &GameRecord| game.plies()[..game.opening_plies()].iter().map(|it| it.mv).collect();
    games.iter().map(|game| (game.index(), *game.start(), opening(game))).collect()
}

fn stored_json(sandbox: &Sandbox, name: &str) -> Value {
    serde_json::from_str(&sandbox.text(name)).unwrap()
}

#[track_caller]
fn assert_same_at(pointers: &[&str], stored: &Value, today: &Value, line: &str) {
    for pointer in pointers {
        let expected = stored.pointer(pointer).unwrap_or_else(|| panic!("no {pointer}: {line}"));
        assert_eq!(today.pointer(pointer), Some(expected), "{pointer} of {line}");
    }
}

/// Cuts a log off in the middle of a game, and removes what says that its step was finished.
fn leave_unfinished(sandbox: &Sandbox, out: &str, log: &str) {
    let bytes = sandbox.bytes(log);
    sandbox.write(log, &bytes[..bytes.len() * 3 / 4]);
    let _ = fs::remove_file(sandbox.path(log).with_file_name("result.json"));
    let _ = fs::remove_file(sandbox.path(out).join("summary.json"));
}

#[test]
fn a_finished_run_reports_its_result() {
    for run in RUNS {
        let (sandbox, line) = (unpack(run.archive), run.line());
        let before = games(&sandbox, run.out);
        let expected = match sandbox.path(run.out).is_dir() {
            true => stored_json(&sandbox, &format!("{}/summary.json", run.out)),
            false => sandbox.json(&format!("records info {}", run.out)),
        };
        assert_same_at(run.figures, &expected, &sandbox.json(&line), &line);
        assert!(before.len() >= 6 && games(&sandbox, run.out) == before, "{line}");
    }
}

#[test]
fn an_unfinished_run_of_another_search_is_refused_and_left_as_it_is() {
    for (run, log) in RUNS.iter().filter_map(|run| Some((run, run.log?))) {
        let sandbox = unpack(run.archive);
        leave_unfinished(&sandbox, run.out, log);
        let whole_games = || {
            GamesReader::open(sandbox.path(log)).unwrap().map_while(Result::ok).collect::<Vec<_>>()
        };
        let before = whole_games();
        sandbox.fails(&run.line(), &["`search_signature` was 3405935"]);
        assert!(whole_games() == before, "{}", run.line());
    }
}

/// No search chose these openings, since any imbalance was allowed.
#[test]
fn the_same_seed_gives_the_same_schedule_and_openings() {
    let sandbox = unpack(SECOND);
    for run in RUNS.iter().filter(|run| run.command.contains("--max-imbalance 10000")) {
        let out = format!("new-{}", run.out);
        sandbox.run(&format!("{} --out {out}", run.command));
        assert_eq!(schedule(&games(&sandbox, &out)), schedule(&games(&sandbox, run.out)), "{out}");
    }
}

#[test]
#[cfg(unix)]
fn players_that_have_not_changed_play_the_same_games() {
    let sandbox = unpack(SECOND);
    // The script asks our engine for the legal moves, and plays the first or the last of them.
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_berolina-engine"), sandbox.path("engine"))
        .unwrap();
    let player = "uci:./sorted.sh,assume_variant=true";
    let line = format!(
        "match {player},name=first {player},name=last,arg=-r --games 4 --nodes 1 --max-plies 14 \
         --max-imbalance 10000"
    );
    sandbox.run(&format!("{line} --out again"));
    let moves = |out| {
        let of_game = |game: &GameRecord| game.plies().iter().map(|it| it.mv).collect::<Vec<_>>();
        games(&sandbox, out).iter().map(of_game).collect::<Vec<_>>()
    };
    assert_eq!(moves("sorted").concat().len(), 4 * 14);
    assert_eq!(moves("again"), moves("sorted"));
}

/// `answers/` holds what the release printed for each command.
#[test]
fn stored_files_give_the_answers_that_they_gave() {
    let sandbox = unpack(SECOND);
    let fen = "r3k2r/pp1n1ppp/2p1b3/4P3/1b2Q3/2N2N2/PPq2PPP/R3KB1R w KQkq - 0 1";
    let board = |weights| format!("board --weights {weights} --fen '{fen}'");
    let counts = ["/white_to_move", "/black_to_move", "/longest_mate"];
    for (answer, line, figures) in [
        ("linear", board("linear/weights.toml"), &["/evaluation"][..]),
        ("tables", board("tables.toml"), &["/evaluation"]),
        ("network", board("own.net"), &["/evaluation"]),
        ("endings", "endgame KPvK --tables endings".into(), &counts),
    ] {
        let stored = stored_json(&sandbox, &format!("answers/{answer}.json"));
        assert_same_at(figures, &stored, &sandbox.json(&line), &line);
    }

    // Only a table that is read whole and found sound is not solved again.
    let verified = sandbox.json("endgame --men 3 --tables endings --verify");
    assert_eq!((&verified["tables"], &verified["solved"]), (&5.into(), &0.into()));

    let names = |answer: Value| -> Vec<_> {
        let files = answer["files"].as_array().unwrap().iter();
        files.map(|file| PathBuf::from(file.as_str().unwrap())).collect()
    };
    let charts = names(sandbox.json("plot spsa/report.html --out charts"));
    assert_eq!(charts, names(stored_json(&sandbox, "answers/charts.json")));
}

#[test]
fn a_stored_live_file_is_read_whole() {
    let text = unpack(SECOND).text("live.json");
    let state: LiveState = serde_json::from_str(&text).unwrap();
    let mut read = serde_json::to_value(state).unwrap();
    read["version"] = 1.into();
    assert_keeps_keys(&text, &read);
    assert_eq!(read["details"]["boards"][0]["clocks_ms"][1], 3_600_000);
    assert_eq!(read["progress"]["total"], 2);
}
