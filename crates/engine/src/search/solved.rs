//! What endgame tables change at the root. Inside the tree they are probed in `scoring.rs`.

use std::cmp::Reverse;

use berolina_endings::{Tables, Verdict};
use berolina_rules::{Game, GameResult, Outcome, Position, Score};

use super::deepening::RootMove;
use super::limits::Limits;
use super::result::SearchInfo;
use crate::mate::MateSolver;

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

/// Says whether a line is a certain draw, and continues a mating line to its end. The `earlier`
/// iteration has often done that already.
pub(super) fn complete(
    tables: &Tables,
    game: &Game,
    info: &mut SearchInfo,
    earlier: Option<&SearchInfo>,
) {
    /// The search leaves a line's last captures and checks out. So few cost little to find again.
    const MOST_MISSING_PLIES: u32 = 4;

    let is_known = |it: &&SearchInfo| it.score == info.score && it.line.starts_with(&info.line);
    if let Some(earlier) = earlier.filter(is_known).filter(|it| matches!(it.score, Score::Mate(_)))
    {
        return info.line.clone_from(&earlier.line);
    }
    let root = game.position();
    match info.score {
        Score::Centipawns(0) => {
            let after = root.play(info.line[0]);
            let result = after.outcome().map(Outcome::result).or(tables.adjudicate(&after));
            let repeats = game.positions().iter().filter(|it| it.hash() == after.hash()).count();
            info.is_certain_draw = result == Some(GameResult::Draw) || repeats >= 2;
        }
        Score::Centipawns(_) => {}
        Score::Mate(moves) => {
            let end = info.line.iter().fold(*root, |position, &mv| position.play(mv));
            let plies = 2 * moves.unsigned_abs() - u32::from(moves > 0);
            let missing = plies.saturating_sub(info.line.len() as u32);
            if tables.adjudicate(&end).is_some_and(|result| result.winner().is_some()) {
                info.line.extend(tables.best_line(&end));
            } else if (1..=MOST_MISSING_PLIES).contains(&missing) {
                let mut solver = MateSolver::new(game, 1, &|_| false);
                info.line.extend(solver.line(&end, missing).unwrap_or_default());
            }
        }
    }
}
