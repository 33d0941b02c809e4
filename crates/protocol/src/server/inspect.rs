//! The commands that engine authors and their tools expect beside the protocol.

use std::sync::atomic::{AtomicBool, Ordering};

use berolina_engine::{Bench, Model};
use berolina_rules::{Position, Variant, perft};

use super::Output;

/// The greatest depth of `go perft`.
pub(super) const MAX_PERFT_DEPTH: u32 = 32;
/// A count this deep takes seconds at most.
pub(super) const SHORT_PERFT_DEPTH: u32 = 6;
/// A count this deep takes too little time to look for `stop` within it.
const UNBROKEN_DEPTH: u32 = 4;

/// The answer to `d`.
pub(super) fn diagram(variant: &Variant, position: &Position) -> String {
    let checkers: String = position.checkers().into_iter().map(|it| format!(" {it}")).collect();
    let (board, fen, key) = (position.board(), position.fen(), position.hash());
    format!("{board}\n\nVariant: {variant}\nFen: {fen}\nKey: {key:016X}\nCheckers:{checkers}")
}

/// The answer to `eval`.
pub(super) fn evaluation(model: &Model, position: &Position) -> String {
    let kind = if model.linear().is_some() { "linear" } else { "network" };
    format!("Evaluation: {:+} centipawns for White ({kind})", model.evaluate(position))
}

/// The answer to `bench`, in the form that OpenBench looks for.
pub(super) fn signature(Bench { nodes, elapsed, .. }: Bench) -> String {
    format!("{nodes} nodes {:.0} nps", nodes as f64 / elapsed.as_secs_f64())
}

/// Writes the count of paths after each move, and their total. Returns `None` if it was stopped.
pub(super) fn divide(
    position: &Position,
    depth: u32,
    stop: &AtomicBool,
    output: &Output<'_>,
) -> Option<()> {
    let mut total = u64::from(depth == 0);
    for &mv in position.legal_moves().iter().filter(|_| depth > 0) {
        let paths = count(&position.play(mv), depth - 1, stop)?;
        output.say(format_args!("{mv}: {paths}"));
        total += paths;
    }
    output.say(format_args!("\nNodes searched: {total}\n"));
    Some(())
}

fn count(position: &Position, depth: u32, stop: &AtomicBool) -> Option<u64> {
    if stop.load(Ordering::Relaxed) {
        return None;
    }
    if depth <= UNBROKEN_DEPTH {
        return Some(perft(position, depth));
    }
    position.legal_moves().iter().map(|&mv| count(&position.play(mv), depth - 1, stop)).sum()
}
