//! What endgame tables change at the root. Inside the tree they are probed in `scoring.rs`.

use std::cmp::Reverse;

use berolina_endings::{Tables, Verdict};
use berolina_rules::{Position, Score};

use super::deepening::RootMove;
use super::limits::Limits;
use super::result::SearchInfo;

/// Drops the moves that turn a win into a draw, or a draw into a loss. Near the fifty-move limit
/// the tree trusts no long mate, and a shallow search might otherwise choose one of them.
pub(super) fn keep_best_results(tables: &Tables, root: &Position, moves: &mut Vec<RootMove>) {
    if tables.probe(root).is_none() {
        return;
    }
    let result =
        |it: &RootMove| tables.probe(&root.play(it.mv)).map(|it| Reverse(it.cmp(&Verdict::Draw)));
    let best = moves.iter().map(result).max();
    moves.retain(|it| Some(result(it)) == best);
}

/// The limits to search under: in a solved position the first iteration is already exact.
pub(super) fn limits(tables: &Tables, root: &Position, limits: &Limits) -> Limits {
    let depth = tables.adjudicate(root).map(|_| 1).or(limits.depth);
    Limits { depth, ..limits.clone() }
}

/// Continues a mating line from where it enters the tables.
pub(super) fn extend(tables: &Tables, root: &Position, info: &mut SearchInfo) {
    if matches!(info.score, Score::Mate(_)) {
        let end = info.line.iter().fold(*root, |position, &mv| position.play(mv));
        if tables.adjudicate(&end).is_some_and(|result| result.winner().is_some()) {
            info.line.extend(tables.best_line(&end));
        }
    }
}
