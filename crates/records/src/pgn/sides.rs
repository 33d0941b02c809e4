//! Scores that look like the mover's, and are White's. Arena, Scid and others write them on request,
//! and some engines always do.
//!
//! As a game swings, the two players' own scores move against each other. If they move together,
//! both are from one side. Levels would not tell, since two engines may each think itself ahead.

use berolina_rules::Score;

use crate::{GameRecord, Ply};

const FEWEST_PAIRS: f64 = 6.0;
/// Smaller swings, as a standard deviation in centipawns, are noise.
const LEAST_SWING: f64 = 15.0;
/// A mate, or anything larger, counts as this many centipawns.
const LARGEST_SCORE: i32 = 1000;
/// A correlation that shows the side, if nothing else is known.
const CLEAR: f64 = 0.7;
/// The correlation above which a game is turned, by the lead of White's side in the games before it.
/// One file may hold games of both kinds, so a clear game still speaks for itself.
const THRESHOLDS: [f64; 5] = [0.85, 0.8, CLEAR, -0.1, -CLEAR];

/// What the games of one file have shown so far.
pub(crate) struct Sides {
    /// A place in [`THRESHOLDS`].
    lead: usize,
}

impl Sides {
    pub(crate) fn new() -> Self {
        Self { lead: THRESHOLDS.len() / 2 }
    }

    /// Makes Black's scores its own, if they are White's.
    pub(crate) fn correct(&mut self, game: &mut GameRecord) {
        let first_mover = game.start().turn();
        let plies = game.plies_mut();
        let size = |ply: Ply| Some(ply.score?.to_centipawns().clamp(-LARGEST_SCORE, LARGEST_SCORE));
        let moves = plies.get(first_mover.pick(0, 1)..).unwrap_or_default().as_chunks().0.iter();
        let pairs = moves.filter_map(|&[white, black]| Some([size(white)?, size(black)?]));
        let correlation = correlation(pairs).unwrap_or(0.0);
        if correlation > THRESHOLDS[self.lead] {
            let blacks = plies.iter_mut().skip(first_mover.pick(1, 0)).step_by(2);
            blacks.for_each(|ply| ply.score = ply.score.map(negated));
        }
        if correlation > CLEAR {
            self.lead = (self.lead + 1).min(THRESHOLDS.len() - 1);
        } else if correlation < -CLEAR {
            self.lead = self.lead.saturating_sub(1);
        }
    }
}

fn correlation(pairs: impl Iterator<Item = [i32; 2]>) -> Option<f64> {
    let mut sums = [0.0; 6];
    for [a, b] in pairs.map(|pair| pair.map(f64::from)) {
        sums.iter_mut().zip([1.0, a, b, a * a, b * b, a * b]).for_each(|(sum, it)| *sum += it);
    }
    let [_, a, b, aa, bb, ab] = sums.map(|sum| sum / sums[0]);
    let swings = [aa - a * a, bb - b * b].map(f64::sqrt);
    let is_telling = sums[0] >= FEWEST_PAIRS && swings.iter().all(|&swing| swing >= LEAST_SWING);
    is_telling.then(|| (ab - a * b) / (swings[0] * swings[1]))
}

pub(super) fn negated(score: Score) -> Score {
    match score {
        Score::Centipawns(centipawns) => Score::Centipawns(-centipawns),
        Score::Mate(moves) => Score::Mate(-moves),
    }
}
