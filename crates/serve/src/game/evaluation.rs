//! A score as the page shows it: always from White's side, and the marks that a loss earns.

use berolina_rules::{Color, GameResult, Score};
use serde::{Deserialize, Serialize};

/// The lead that multiplies a side's odds by e. One curve serves every engine and variant, so that
/// the bar and the marks of a review keep their meaning.
const SPREAD_CENTIPAWNS: f64 = 270.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Evaluation {
    /// Points, as in `+0.31`; moves to mate, as in `#−3`; or a result.
    pub(super) text: String,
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

    /// From the value in Lichess's `[%eval 0.31]` or `[%eval #-3]`, which a depth may follow.
    pub(super) fn from_command(value: &str) -> Option<Self> {
        let value = value.split(',').next()?.trim();
        let score = match value.strip_prefix('#') {
            Some(moves) => Score::Mate(moves.parse().ok().filter(|&moves| moves != 0)?),
            None => {
                let points = value.parse::<f64>().ok().filter(|points| points.is_finite())?;
                Score::Centipawns((100.0 * points).round() as i32)
            }
        };
        Some(Self::of_score(score, Color::White))
    }

    /// The value for that command, which has none for a result.
    pub(super) fn to_command(&self) -> Option<String> {
        let value = self.text.replace('−', "-").replace('+', "");
        Self::from_command(&value).map(|_| value)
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

    pub(super) const ALL: [Self; 3] = [Self::Inaccuracy, Self::Mistake, Self::Blunder];

    /// The numeric annotation glyph of its mark.
    pub(super) fn glyph(self) -> u8 {
        match self {
            Self::Inaccuracy => 6,
            Self::Mistake => 2,
            Self::Blunder => 4,
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Inaccuracy => "Inaccuracy",
            Self::Mistake => "Mistake",
            Self::Blunder => "Blunder",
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
