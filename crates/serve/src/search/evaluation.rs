//! A score as the page shows it: always from White's side.

use berolina_rules::{Color, GameResult, Score};
use serde::Serialize;

/// The lead that multiplies a side's odds by e. One curve serves every engine and variant, so that
/// the bar and the marks of a review keep their meaning.
const SPREAD_CENTIPAWNS: f64 = 270.0;

#[derive(Clone, Debug, Serialize)]
pub(super) struct Evaluation {
    /// Pawns, as in `+0.31`; moves to mate, as in `#−3`; or a result.
    text: String,
    /// White's share of the bar, from 0 to 1.
    white: f64,
}

impl Evaluation {
    pub(super) fn of_score(score: Score, mover: Color) -> Self {
        let sign = mover.pick(1, -1);
        match score.clamped() {
            Score::Centipawns(centipawns) => Self {
                text: match sign * centipawns {
                    0 => "0.00".to_owned(),
                    lead => Score::Centipawns(lead).to_string().replace('-', "−"),
                },
                white: 1.0 / (1.0 + (-f64::from(sign * centipawns) / SPREAD_CENTIPAWNS).exp()),
            },
            Score::Mate(moves) => {
                let winner = if moves > 0 { mover } else { !mover };
                Self {
                    text: format!("#{}", sign * moves).replace('-', "−"),
                    white: winner.pick(1.0, 0.0),
                }
            }
        }
    }

    pub(super) fn of_result(result: GameResult) -> Self {
        Self { text: result.as_str().replace("1/2", "½"), white: result.points(Color::White) }
    }

    /// One side's share of the bar.
    pub(super) fn share(&self, color: Color) -> f64 {
        color.pick(self.white, 1.0 - self.white)
    }
}
