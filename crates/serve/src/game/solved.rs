//! The result of best play in a solved ending, for the position and for each move.

use berolina_endings::Verdict;
use berolina_engine::Tables;
use berolina_rules::{Color, Game, Position, Role};
use serde::Serialize;

use super::position::Step;

#[derive(Serialize)]
pub(super) struct SolvedEnding {
    #[serde(flatten)]
    solution: Solution,
    /// The best first.
    moves: Vec<SolvedMove>,
}

#[derive(Serialize)]
struct SolvedMove {
    step: Step,
    #[serde(flatten)]
    solution: Solution,
}

#[derive(Clone, Copy, Serialize)]
struct Solution {
    winner: Option<Color>,
    /// In moves of the winner, from the position on the board.
    mate_in: Option<u32>,
    /// False if the fifty-move rule may come first.
    certain: bool,
    /// The rule that makes a draw of what would have been a win.
    drawn_by: Option<&'static str>,
}

const DRAW: Solution = Solution { winner: None, mate_in: None, certain: true, drawn_by: None };

/// A position is worth its best move, since one move may restart the count and another may repeat.
pub(super) fn solve(given: &Tables, game: &Game) -> Option<SolvedEnding> {
    let position = game.position();
    let tables = match (given.probe(position), Tables::probe_three_men(position)) {
        (_, Some(_)) => &Tables::of_three_men(position.rules()),
        (Some(_), None) => given,
        (None, None) => return None,
    };
    if game.outcome().is_some() {
        return Some(SolvedEnding {
            solution: Solution::of(tables, game, None)?,
            moves: Vec::new(),
        });
    }
    let (mut game, mut moves) = (game.clone(), Vec::new());
    for &mv in position.legal_moves().iter() {
        game.play(mv);
        let solution = Solution::of(tables, &game, Some(position.turn()))?;
        game.undo();
        moves.push(SolvedMove { step: Step::new(position, mv), solution });
    }
    moves.sort_by_key(|it| it.solution.rank_for(position.turn()));
    Some(SolvedEnding { solution: moves.first()?.solution, moves })
}

impl Solution {
    /// The last move counts towards the mate if `mover` made it and wins.
    fn of(tables: &Tables, game: &Game, mover: Option<Color>) -> Option<Self> {
        let position = game.position();
        let verdict = tables.probe(position)?;
        let Some(winner) = verdict.result(position.turn()).winner() else { return Some(DRAW) };
        let is_drawn = game.outcome().is_some_and(|it| it.result().winner().is_none());
        let settled = tables.certain_verdict(position);
        Some(if is_drawn && position.outcome().is_none() {
            Self { drawn_by: Some("repetition"), ..DRAW }
        } else if is_drawn || settled == Some(Verdict::Draw) {
            Self { drawn_by: Some("the fifty-move rule"), ..DRAW }
        } else {
            let mate_in = verdict.mate_in().map(|moves| moves + u32::from(mover == Some(winner)));
            Self { winner: Some(winner), mate_in, certain: settled.is_some(), drawn_by: None }
        })
    }

    /// The least is the best: a sure win, a doubtful win, a draw, a doubtful loss, a sure loss.
    fn rank_for(self, mover: Color) -> (i32, i64) {
        let (weight, moves) = (1 + i32::from(self.certain), self.mate_in.map_or(0, i64::from));
        match self.winner {
            Some(winner) if winner == mover => (-weight, moves),
            Some(_) => (weight, -moves),
            None => (0, i64::from(self.drawn_by.is_none())),
        }
    }
}

/// Why a position is not solved, if so few men are left that it might be expected to be.
pub(super) fn why_unsolved(position: &Position) -> Option<&'static str> {
    let has_returning_pawn = Color::ALL.into_iter().any(|color| {
        position.rules().pawn(color).can_return()
            && !position.board().pieces(color, Role::Pawn).is_empty()
    });
    Some(match position.board().occupied().into_iter().count() {
        6.. => return None,
        5 => "Endings are solved up to four men, and this one has five.",
        _ if has_returning_pawn => "No ending is solved with a pawn that steps sideways or back.",
        _ if position.has_castling_rights() => "Solved endings do not cover the right to castle.",
        _ => {
            "Endings of four men are solved only if the server is given their tables, by --tables."
        }
    })
}
