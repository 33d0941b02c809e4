//! What version 0.1 stored: whole run folders and record files, made by the commands below.

use std::fs;

use berolina_records::{GameRecord, GamesReader, GamesWriter};
use serde_json::Value;

use crate::harness::Sandbox;

const SIGNATURE: u64 = 3_405_935;
/// Each command, its output, and one file of games in that.
const RUNS: [(&str, &str, &str); 6] = [
    ("train --config train.toml", "train", "train/generation-002/selfplay.games"),
    ("match own.toml builtin material --games 4 --nodes 50", "match", "match/match.games"),
    ("spsa --weights own.toml --games 8 --nodes 50 --measure-pairs 2", "spsa", "spsa/spsa.games"),
    ("study --config study.toml --weights own.toml", "study", "study/games/berolina.30.games"),
    ("selfplay --weights own.toml --games 6 --nodes 50", "own.games", "own.games"),
    ("selfplay --games 6 --nodes 50", "builtin.games", "builtin.games"),
];

fn stored() -> Sandbox {
    let (sandbox, archive) = (Sandbox::new(), include_bytes!("data/runs-0.1.tar.gz"));
    tar::Archive::new(flate2::read::GzDecoder::new(&archive[..])).unpack(sandbox.path("")).unwrap();
    sandbox
}

/// The games of each record file in an output.
fn games(sandbox: &Sandbox, out: &str) -> Vec<Vec<GameRecord>> {
    let files = sandbox.files(out).into_iter();
    let files = files.filter(|file| file.extension().is_some_and(|kind| kind == "games"));
    files.map(|file| GamesReader::open(file).unwrap().map(Result::unwrap).collect()).collect()
}

/// The figures of a result that do not depend on how intervals are made.
fn figures(summary: &Value) -> Vec<Value> {
    let keys = [
        "/games",
        "/best_generation",
        "/generations/1/test",
        "/constants",
        "/pairings/0/pairs",
        "/samples/1/white_wins",
        "/samples/1/mean_plies",
    ];
    keys.iter().filter_map(|key| summary.pointer(key).cloned()).collect()
}

/// Makes a run look like one that an earlier search played.
fn age(sandbox: &Sandbox, out: &str) {
    if let Ok(text) = fs::read_to_string(sandbox.path(out).join("run.json")) {
        sandbox.write(&format!("{out}/run.json"), text.replace(&SIGNATURE.to_string(), "1"));
    }
    for file in
        sandbox.files(out).iter().filter(|it| it.extension().is_some_and(|it| it == "games"))
    {
        let (reader, mut bytes) = (GamesReader::open(file).unwrap(), Vec::new());
        let header = reader.header().clone().with_signature(1);
        let mut writer = GamesWriter::new(&mut bytes, &header).unwrap();
        reader.for_each(|game| writer.write(&game.unwrap()).unwrap());
        fs::write(file, bytes).unwrap();
    }
}

fn leave_unfinished(sandbox: &Sandbox, out: &str, log: &str) {
    let bytes = sandbox.bytes(log);
    sandbox.write(log, &bytes[..bytes.len() * 3 / 4]);
    for derived in ["summary.json", "generation-002/result.json"] {
        let _ = fs::remove_file(sandbox.path(out).join(derived));
    }
}

#[test]
fn a_finished_run_reports_its_result_under_this_search_and_any_other() {
    for (is_aged, (line, out, _)) in
        [false, true].into_iter().flat_map(|it| RUNS.map(|run| (it, run)))
    {
        let sandbox = stored();
        if is_aged {
            age(&sandbox, out);
        }
        let before = games(&sandbox, out);
        let expected = match fs::read(sandbox.path(out).join("summary.json")) {
            Ok(bytes) => figures(&serde_json::from_slice(&bytes).unwrap()),
            Err(_) => vec![6.into()],
        };
        assert_eq!(figures(&sandbox.json(&format!("{line} --out {out}"))), expected, "{line}");
        assert!(!expected.is_empty() && games(&sandbox, out) == before, "{line}");
    }
}

#[test]
fn an_unfinished_run_resumes_unless_the_search_has_changed() {
    for (line, out, log) in RUNS {
        let (sandbox, line) = (stored(), format!("{line} --out {out}"));
        let whole = games(&sandbox, out);
        if berolina_engine::search_signature() == SIGNATURE {
            leave_unfinished(&sandbox, out, log);
            sandbox.run(&line);
            assert!(games(&sandbox, out) == whole, "{line}");
        }
        age(&sandbox, out);
        leave_unfinished(&sandbox, out, log);
        sandbox.fails(&line, &["`search_signature` was 1"]);
    }
}

#[test]
fn the_same_search_plays_the_same_games() {
    let sandbox = stored();
    let is_same_search = berolina_engine::search_signature() == SIGNATURE;
    for (line, out, _) in RUNS {
        // A new run gets today's `builtin`, so it must name the weights that the release had.
        let line = line
            .replace(" builtin ", " builtin-0.1,name=builtin ")
            .replace("selfplay --games", "selfplay --weights builtin-0.1 --games");
        sandbox.run(&format!("{line} --out new-{out}"));
        let is_same = games(&sandbox, &format!("new-{out}")) == games(&sandbox, out);
        assert!(is_same || !is_same_search, "{line}");
    }
}
