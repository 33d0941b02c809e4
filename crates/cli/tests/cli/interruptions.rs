//! Long jobs that are killed, interrupted or refused disk space, and then run again.

#![cfg(unix)]

use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use berolina_job::Random;

use crate::harness::{Sandbox, assert_contains};
use crate::{spsa, train};

const SELFPLAY: &str = "selfplay --games 60 --nodes 60 --out";
const TRAIN: &str = "train --config train.toml --out";
const SPSA: &str = "spsa --config spsa.toml --games 40 --out";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("train.toml", train::TINY);
    sandbox.write("spsa.toml", spsa::TINY);
    sandbox
}

fn start(sandbox: &Sandbox, line: &str) -> Child {
    sandbox.command(line).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
}

/// The bytes written to `out` so far, which measure a job's progress on a machine of any speed.
fn size(sandbox: &Sandbox, out: &str) -> u64 {
    let files = sandbox.files(out).into_iter();
    files.filter_map(|file| Some(file.metadata().ok()?.len())).sum()
}

fn wait_for_size(sandbox: &Sandbox, job: &mut Child, out: &str, bytes: u64) {
    while size(sandbox, out) < bytes && job.try_wait().unwrap().is_none() {
        sleep(Duration::from_micros(500));
    }
}

/// Kills the job at twenty seeded points of its progress, and compares it with an unbroken run.
pub(crate) fn survives_kills(sandbox: &Sandbox, line: &str) {
    sandbox.run(&format!("{line} unbroken"));
    let files = sandbox.files("unbroken").into_iter();
    let games = files.filter(|file| file.extension().is_none_or(|kind| kind == "games"));
    let game_bytes: u64 = games.map(|file| file.metadata().unwrap().len()).sum();
    let whole = size(sandbox, "unbroken");

    // Reports are large and appear all at once, so half of the points lie among the games' bytes.
    let mut random = Random::new(1, 0);
    let spans = [game_bytes, whole].repeat(10).into_iter();
    let mut points: Vec<_> = spans.map(|span| random.below(span as usize) as u64).collect();
    points.sort_unstable();
    for point in points {
        let mut job = start(sandbox, &format!("{line} killed"));
        wait_for_size(sandbox, &mut job, "killed", point);
        sleep(Duration::from_micros(random.below(20_000) as u64));
        job.kill().unwrap();
        let output = job.wait_with_output().unwrap();
        assert!(matches!(output.status.code(), None | Some(0)), "{output:?}");
    }
    sandbox.run(&format!("{line} killed"));
    sandbox.assert_same("killed", "unbroken");
}

/// Runs the job with a limit on the size of files, whose writes fail part-way as on a full disk.
pub(crate) fn survives_a_full_disk(sandbox: &Sandbox, line: &str) {
    for blocks in [0, 1, 4] {
        let job = sandbox.command(&format!("{line} starved"));
        let output = Command::new("sh")
            .args(["-c", &format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" \"$@\"")])
            .arg(job.get_program())
            .args(job.get_args())
            .current_dir(sandbox.path(""))
            .output()
            .unwrap();
        assert_eq!(output.status.code(), Some(1), "{output:?}");
        assert_contains(&String::from_utf8_lossy(&output.stderr), &["error: ", "starved"]);
    }
    sandbox.run(&format!("{line} starved"));
    sandbox.assert_same("starved", "unbroken");
}

fn loses_nothing(line: &str) {
    let sandbox = sandbox();
    survives_kills(&sandbox, line);
    survives_a_full_disk(&sandbox, line);
}

#[test]
fn selfplay_loses_nothing() {
    loses_nothing(SELFPLAY);
}

#[test]
fn train_loses_nothing() {
    loses_nothing(TRAIN);
}

#[test]
fn spsa_loses_nothing() {
    loses_nothing(SPSA);
}

#[test]
fn a_second_process_is_refused_and_a_signal_ends_the_first_in_mid_search() {
    let sandbox = sandbox();
    for (command, signal) in [("selfplay", "-INT"), ("train", "-TERM"), ("spsa", "-INT")] {
        let line = format!("{command} --games 2 --nodes 1000000000 --threads 1 --out {command}");
        let mut job = start(&sandbox, &line);
        wait_for_size(&sandbox, &mut job, command, 1);
        let second = sandbox.command(&line).output().unwrap();
        let kill = format!("kill {signal} {}", job.id());
        Command::new("sh").args(["-c", &kill]).status().unwrap();
        assert_eq!(job.wait().unwrap().code(), Some(130));
        assert_eq!(second.status.code(), Some(1));
        assert_contains(&String::from_utf8_lossy(&second.stderr), &["another process"]);
    }
}
