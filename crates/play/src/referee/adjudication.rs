//! Ending a game early on the players' scores.

use std::ops::Not;

use berolina_rules::{ByColor, Color, GameResult, Position, Score};
use serde::{Deserialize, Serialize};

/// A game is won once both players have long enough agreed that one side is far ahead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ResignRule {
    /// The least lead, in centipawns.
    pub score: u32,
    /// For how many moves in a row by each side.
    pub moves: u32,
    /// Whether the loser's own scores are enough.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub one_sided: bool,
}

impl ResignRule {
    /// A lead of `score` centipawns for `moves` moves.
    pub fn new(score: u32, moves: u32) -> Self {
        Self { score, moves, one_sided: false }
    }
}

/// A game is drawn once both players have long enough agreed that it is level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct DrawRule {
    /// The greatest lead, in centipawns.
    pub score: u32,
    /// For how many moves in a row by each side.
    pub moves: u32,
    /// The number of the move that both sides must have made first, as the FEN or PGN counts.
    #[serde(default)]
    pub from_move: u32,
    /// Whether a capture or a pawn move starts the count again.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub restart: bool,
}

impl DrawRule {
    /// Within `score` centipawns for `moves` moves, once `from_move` moves have been made.
    pub fn new(score: u32, moves: u32, from_move: u32) -> Self {
        Self { score, moves, from_move, restart: false }
    }
}

/// Counts the plies in a row that have met each rule.
#[derive(Default)]
pub(crate) struct Adjudicator {
    resign: Option<ResignRule>,
    draw: Option<DrawRule>,
    /// For each side, those in which it was far behind.
    behind: ByColor<u64>,
    level: u64,
}

impl Adjudicator {
    pub(crate) fn new(resign: Option<ResignRule>, draw: Option<DrawRule>) -> Self {
        Self { resign, draw, ..Self::default() }
    }

    /// Takes in the score of the move that led to `position`. No score breaks every run.
    pub(crate) fn judge(
        &mut self,
        position: &Position,
        score: Option<Score>,
    ) -> Option<GameResult> {
        let mover = !position.turn();
        let lead = score.map(|score| whites_lead(mover, score));
        let extend = |run: &mut u64, met: bool, moves: u32, judges: u64| {
            *run = if met { *run + 1 } else { 0 };
            *run >= judges * u64::from(moves.max(1))
        };
        if let Some(ResignRule { score, moves, one_sided }) = self.resign {
            let (least, judges) = (i64::from(score.max(1)), if one_sided { 1 } else { 2 });
            for side in Color::ALL.into_iter().filter(|&side| side == mover || !one_sided) {
                let is_lost = lead.is_some_and(|lead| side.pick(-lead, lead) >= least);
                if extend(&mut self.behind[side], is_lost, moves, judges) {
                    return Some(side.pick(GameResult::BlackWins, GameResult::WhiteWins));
                }
            }
        }
        let DrawRule { score, moves, from_move, restart } = self.draw?;
        if restart && position.halfmove_clock() == 0 {
            self.level = 0;
        }
        let level = lead.is_some_and(|lead| lead.abs() <= i64::from(score));
        (extend(&mut self.level, level, moves, 2) && position.fullmove_number() > from_move)
            .then_some(GameResult::Draw)
    }
}

fn whites_lead(mover: Color, score: Score) -> i64 {
    let lead = match score {
        Score::Centipawns(centipawns) => centipawns.into(),
        Score::Mate(1..) => i64::MAX,
        Score::Mate(_) => -i64::MAX,
    };
    mover.pick(lead, -lead)
}
