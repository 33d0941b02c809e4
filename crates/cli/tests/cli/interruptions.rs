//! Long jobs that are killed, interrupted or refused disk space, and then run again.

#![cfg(unix)]

use std::io::Read;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use berolina_io::Random;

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
    start_with(sandbox, line, libc::SIG_DFL)
}

/// Starts a job with this way of handling Ctrl-C and a hang-up, whatever the tests inherited.
pub(crate) fn start_with(sandbox: &Sandbox, line: &str, handling: libc::sighandler_t) -> Child {
    let mut command = sandbox.command(line);
    let prepare = move || {
        // SAFETY: neither way of handling a signal runs any code.
        let _ =
            [libc::SIGINT, libc::SIGHUP].map(|signal| unsafe { libc::signal(signal, handling) });
        Ok(())
    };
    // SAFETY: `signal` may be called between `fork` and `exec`.
    unsafe { command.pre_exec(prepare) };
    command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
}

fn send(signal: &str, job: &Child) {
    Command::new("sh").args(["-c", &format!("kill -{signal} {}", job.id())]).status().unwrap();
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
    let logged = |out: &str| -> u64 {
        let is_log = |file: &PathBuf| {
            let is_games = file.extension().is_some_and(|kind| kind == "games");
            *file == sandbox.path(out) || is_games && !file.ends_with("unsorted.games")
        };
        sandbox
            .files(out)
            .into_iter()
            .filter(is_log)
            .filter_map(|it| Some(it.metadata().ok()?.len()))
            .sum()
    };
    let game_bytes = logged("unbroken");
    let whole = size(sandbox, "unbroken");

    // Reports are large and appear all at once, so half of the points lie among the games' bytes.
    let mut random = Random::new(1, 0);
    let spans = [game_bytes, whole].repeat(10).into_iter();
    let mut points: Vec<_> = spans.map(|span| random.below(span as usize) as u64).collect();
    points.sort_unstable();
    let mut mid_run = 0;
    for point in points {
        let mut job = start(sandbox, &format!("{line} killed"));
        wait_for_size(sandbox, &mut job, "killed", point);
        sleep(Duration::from_micros(random.below(20_000) as u64));
        job.kill().unwrap();
        let output = job.wait_with_output().unwrap();
        assert!(matches!(output.status.code(), None | Some(0)), "{output:?}");
        mid_run += u32::from(output.status.code().is_none() && logged("killed") < game_bytes);
    }
    assert!(mid_run > 0, "no kill landed while games were still to be played");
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
    for (command, signal) in [("selfplay", "INT"), ("train", "TERM"), ("spsa", "HUP")] {
        let line = format!("{command} --games 2 --nodes 1000000000 --threads 1 --out {command}");
        let mut job = start(&sandbox, &line);
        wait_for_size(&sandbox, &mut job, command, 1);
        let second = sandbox.command(&line).output().unwrap();
        send(signal, &job);
        assert_eq!(job.wait().unwrap().code(), Some(130));
        assert_eq!(second.status.code(), Some(1));
        assert_contains(&String::from_utf8_lossy(&second.stderr), &["another process"]);
    }
}

#[test]
fn only_a_command_that_keeps_its_work_offers_to_continue() {
    let sandbox = sandbox();
    let last_words = |job: Child| {
        send("INT", &job);
        let errors = String::from_utf8(job.wait_with_output().unwrap().stderr).unwrap();
        errors.lines().last().unwrap().to_owned()
    };
    let mut job = start(&sandbox, "selfplay --games 100000 --nodes 9 --out a");
    wait_for_size(&sandbox, &mut job, "a", 1);
    assert_eq!(last_words(job), "Interrupted. Run the same command to continue.");

    let mut server = start(&sandbox, "serve --port 0");
    // Its first words show that it is ready for a signal.
    server.stderr.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    assert_eq!(last_words(server), "Interrupted.");
}

#[test]
fn a_signal_that_the_parent_ignored_stays_ignored() {
    let sandbox = sandbox();
    let mut job = start_with(&sandbox, "selfplay --games 100000 --nodes 9 --out a", libc::SIG_IGN);
    wait_for_size(&sandbox, &mut job, "a", 1);
    ["HUP", "INT"].into_iter().for_each(|signal| send(signal, &job));
    wait_for_size(&sandbox, &mut job, "a", size(&sandbox, "a") + 20_000);
    assert!(job.try_wait().unwrap().is_none());
    send("TERM", &job);
    assert_eq!(job.wait().unwrap().code(), Some(130));
}

#[test]
fn an_output_that_vanishes_is_an_error() {
    let sandbox = sandbox();
    let mut job = start(&sandbox, "selfplay --games 100000 --nodes 9 --out a");
    wait_for_size(&sandbox, &mut job, "a", 1000);
    std::fs::remove_file(sandbox.path("a")).unwrap();
    assert_eq!(job.wait().unwrap().code(), Some(1));
}

#[test]
fn a_game_in_which_the_referee_was_suspended_is_played_again() {
    let sandbox = sandbox();
    let line =
        "match builtin material --games 2 --move-time 0.2 --margin 2 --max-plies 16 --threads 1";
    let mut job = start(&sandbox, &format!("{line} --out m"));
    wait_for_size(&sandbox, &mut job, "m/unsorted.games", 1);
    sleep(Duration::from_millis(300));
    send("STOP", &job);
    sleep(Duration::from_millis(2500));
    send("CONT", &job);
    assert_contains(
        &String::from_utf8_lossy(&job.wait_with_output().unwrap().stderr),
        &["played again"],
    );
    assert_eq!(sandbox.json(&format!("{line} --out m"))["forfeits"], serde_json::json!([]));
}

#[test]
fn a_running_study_can_be_reported_on_and_its_opening_searches_stopped() {
    let sandbox = sandbox();
    sandbox.write("deep.toml", "openings = { depth = 12 }");
    let fen = "qqqqkqqq/qqqqqqqq/8/8/8/8/QQQQQQQQ/QQQQKQQQ w - - 0 1";
    let mut job =
        start(&sandbox, &format!("study --config deep.toml --fen '{fen}' --threads 1 --out s"));
    wait_for_size(&sandbox, &mut job, "s/games", 1);
    assert!(sandbox.json("study --report --out s")["missing_games"].as_u64() > Some(0));
    send("INT", &job);
    assert_eq!(job.wait().unwrap().code(), Some(130));
}
