//! `berolina-engine`, as tools other than a GUI run it.

use std::process::Command;

use crate::harness::assert_contains;
use crate::tournament::ENGINE;

fn answers(arguments: &[&str]) -> String {
    printed_by(Command::new(ENGINE).args(arguments))
}

fn printed_by(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8_lossy(&output.stdout).into()
}

#[test]
fn bench_prints_the_signature_as_openbench_reads_it() {
    let text = answers(&["bench", "quit", "d"]);
    let [nodes, "nodes", speed, "nps"] = text.split_whitespace().collect::<Vec<_>>()[..] else {
        panic!("{text}")
    };
    assert_eq!(nodes.parse(), Ok(berolina_engine::search_signature()));
    assert!(speed.parse::<u64>().unwrap() > 0);
}

#[test]
fn arguments_are_commands_that_run_to_their_end() {
    assert_contains(&answers(&["--variant", "chess", "go", "perft", "3"]), &["searched: 8902"]);
    let search = answers(&["setoption name EvalFile value material", "go depth 6"]);
    assert_contains(&search, &["info depth 6", "bestmove"]);
    for wrong in ["bnech", "go infinite", "position startpos moves e2e4"] {
        assert_eq!(Command::new(ENGINE).arg(wrong).output().unwrap().status.code(), Some(1));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn threads_beyond_a_cap_on_memory_are_refused() {
    for (threads, refused) in [(1024, true), (4, false)] {
        let commands = format!("setoption name Threads value {threads}\nisready\ngo depth 3");
        let capped = "ulimit -v 1500000 && echo \"$1\" | \"$0\"";
        let text = printed_by(Command::new("sh").args(["-c", capped, ENGINE, &commands]));
        assert_eq!(text.contains("cannot spare so much memory"), refused, "{text}");
        assert_contains(&text, &["readyok", "bestmove"]);
    }
}
