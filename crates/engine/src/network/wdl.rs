//! From a score to the chances of a win, a draw and a loss.

use std::num::NonZeroU16;

use berolina_rules::{Position, Score};
use serde::{Deserialize, Serialize};

use super::inputs::{BUCKETS, bucket};

/// Two logistic curves: a win has the chance `1 / (1 + e^((margin - score) / spread))`, and a loss
/// the same for `-score`. Both numbers are centipawns, given for 2 to 4 men, 5 to 8, and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct WdlModel {
    /// The score that wins half its games.
    pub margin: [u16; BUCKETS],
    /// The gain in score that multiplies the odds of a win by e.
    pub spread: [NonZeroU16; BUCKETS],
}

/// Fitted to the shipped linear weights' games of Berolina at 500 nodes a move.
impl Default for WdlModel {
    fn default() -> WdlModel {
        WdlModel {
            margin: [615, 182, 69, 48, 36, 29, 25, 21],
            spread: [215, 132, 138, 155, 160, 163, 170, 171]
                .map(|spread| NonZeroU16::new(spread).expect("none is zero")),
        }
    }
}

impl WdlModel {
    /// The chances of a win, a draw and a loss for the side that has `score`, in thousandths.
    pub fn chances(&self, position: &Position, score: Score) -> [u32; 3] {
        let centipawns = match score {
            Score::Centipawns(centipawns) => f64::from(centipawns),
            Score::Mate(moves) => return if moves > 0 { [1000, 0, 0] } else { [0, 0, 1000] },
        };
        let bucket = bucket(position.board().occupied().count());
        let (margin, spread) = (self.margin[bucket], self.spread[bucket].get());
        let chance = |lead: f64| {
            let odds_against = ((f64::from(margin) - lead) / f64::from(spread)).exp();
            (1000.0 / (1.0 + odds_against)).round() as u32
        };
        let win = chance(centipawns);
        let loss = chance(-centipawns).min(1000 - win);
        [win, 1000 - win - loss, loss]
    }
}
