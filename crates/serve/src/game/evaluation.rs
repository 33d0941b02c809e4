//! A score as the page shows it: always from White's side, and the marks that a loss earns.

use berolina_rules::{Color, GameResult, Score};
use serde::{Deserialize, Serialize};

/// The lead that multiplies a side's odds by e. One curve serves every engine and variant, so that
/// the bar and the marks of a review keep their meaning.
const SPREAD_CENTIPAWNS: f64 = 270.0;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Evaluation {
    /// Pawns, as in `+0.31`; moves to mate, as in `#−3`; or a result.
    text: String,
    /// White's share of the bar, from 0 to 1.
    white: f64,
}

impl Evaluation {
    pub(crate) fn of_score(score: Score, mover: Color) -> Self {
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

    pub(crate) fn of_result(result: GameResult) -> Self {
        Self { text: result.as_str().replace("1/2", "½"), white: result.points(Color::White) }
    }

    /// One side's share of the bar.
    pub(crate) fn share(&self, color: Color) -> f64 {
        color.pick(self.white, 1.0 - self.white)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Judgement {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Judgement {
    /// For a move that lost its player this share of the evaluation bar.
    pub(crate) fn of(loss: f64) -> Option<Self> {
        match loss {
            0.15.. => Some(Self::Blunder),
            0.10.. => Some(Self::Mistake),
            0.05.. => Some(Self::Inaccuracy),
            _ => None,
        }
    }

    pub(super) fn mark(self) -> &'static str {
        match self {
            Self::Inaccuracy => "?!",
            Self::Mistake => "?",
            Self::Blunder => "??",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Judgement::{self, *};

    #[test]
    fn marks_begin_at_five_ten_and_fifteen_hundredths_of_the_bar() {
        let marks = [-0.3, 0.049, 0.05, 0.099, 0.10, 0.15, 1.0].map(Judgement::of);
        let [slight, bad, worst] = [Inaccuracy, Mistake, Blunder].map(Some);
        assert_eq!(marks, [None, None, slight, slight, bad, worst, worst]);
    }
}
