//! Results counted by pairs of games: one opening, played with both colours.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::elo::{NORMALIZED_ELO_SCALE, elo_from_score};
use crate::normal::{self, Z_95};
use crate::{Interval, Lead};

/// The mean score of a game in each kind of pair.
pub(crate) const PAIR_SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// Stands in for a count of zero, so that every variance and likelihood is finite.
const EMPTY_CELL: f64 = 0.001;

/// How many pairs gave the first player 0, ½, 1, 1½ and 2 points.
///
/// The two games of a pair share an opening, so the pair is the independent unit, not the game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct PairCounts([u64; 5]);

impl PairCounts {
    /// From the counts in the order LL, LD, DD or WL, WD, WW.
    pub const fn new(counts: [u64; 5]) -> Self {
        Self(counts)
    }

    /// Counts one pair from the first player's two scores, each 0, ½ or 1.
    ///
    /// # Panics
    /// If the scores add up to more than 2.
    pub fn record(&mut self, first_game: f64, second_game: f64) {
        self.0[(2.0 * (first_game + second_game)).round() as usize] += 1;
    }

    /// The counts in the order LL, LD, DD or WL, WD, WW.
    pub const fn counts(&self) -> [u64; 5] {
        self.0
    }

    /// The number of pairs.
    pub fn pairs(&self) -> u64 {
        self.0.iter().fold(0, |sum, &count| sum.saturating_add(count))
    }

    /// The first player's lead in strength, or `None` without any pair.
    pub fn estimate(&self) -> Option<EloEstimate> {
        if self.pairs() == 0 {
            return None;
        }
        let (shares, pairs) = self.shares();
        let (score, variance) = mean_and_variance(&shares);
        let varied = self.0.iter().filter(|&&count| count > 0).count() > 1;
        let counted = self.pairs() as f64;
        Some(EloEstimate { score, variance, pairs, varied, counted })
    }

    /// The counts with no cell empty.
    pub(crate) fn regularized(&self) -> [f64; 5] {
        self.0.map(|count| if count == 0 { EMPTY_CELL } else { count as f64 })
    }

    /// Each cell's share of the regularized counts, and their total.
    pub(crate) fn shares(&self) -> ([f64; 5], f64) {
        let counts = self.regularized();
        let total: f64 = counts.iter().sum();
        (counts.map(|count| count / total), total)
    }
}

/// The moments of a distribution over [`PAIR_SCORES`].
pub(crate) fn mean_and_variance(shares: &[f64; 5]) -> (f64, f64) {
    let cells = || shares.iter().zip(PAIR_SCORES);
    let mean: f64 = cells().map(|(share, score)| share * score).sum();
    let variance = cells().map(|(share, score)| share * (score - mean) * (score - mean)).sum();
    (mean, variance)
}

/// One player's lead over another, estimated from [`PairCounts`]. Every figure is finite.
///
/// It displays as its [`lead`](Self::lead). The other figures follow fishtest's definitions, which
/// assume many pairs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EloEstimate {
    score: f64,
    variance: f64,
    pairs: f64,
    varied: bool,
    /// The pairs that were played, without those that stand in for empty cells.
    counted: f64,
}

impl EloEstimate {
    /// The same lead from less evidence: each pair is [worth](crate::Clusters::weight) only `weight`
    /// of an independent one.
    #[must_use]
    pub fn discounted(self, weight: f64) -> Self {
        let weight = weight.max(1.0 / self.counted);
        Self { pairs: weight * self.pairs, counted: weight * self.counted, ..self }
    }

    /// The lead in logistic Elo.
    pub fn elo(&self) -> f64 {
        elo_from_score(self.score)
    }

    /// The lead with an interval that holds for few or one-sided pairs too.
    pub fn lead(&self) -> Lead {
        Lead::new(self.score, self.standard_error(), self.counted, 2.0 * self.counted)
    }

    /// The 95% interval of the [`lead`](Self::lead).
    pub fn interval(&self) -> Interval {
        self.lead().interval()
    }

    /// Half the width of fishtest's 95% interval for [`elo`](Self::elo).
    pub fn elo_ci95(&self) -> f64 {
        let reach = Z_95 * self.standard_error();
        (elo_from_score(self.score + reach) - elo_from_score(self.score - reach)) / 2.0
    }

    /// The likelihood of superiority, between 0 and 1.
    pub fn los(&self) -> f64 {
        normal::cdf((self.score - 0.5) / self.standard_error())
    }

    /// The lead in normalized Elo, which sets how many games it takes to detect, whatever the draw
    /// rate.
    pub fn nelo(&self) -> f64 {
        NORMALIZED_ELO_SCALE * (self.score - 0.5) / (2.0 * self.variance).sqrt()
    }

    /// Half the width of the 95% interval for [`nelo`](Self::nelo).
    pub fn nelo_ci95(&self) -> f64 {
        NORMALIZED_ELO_SCALE * Z_95 / (2.0 * self.pairs).sqrt()
    }

    /// Words to show in place of the interval when that is an artefact: `"unbounded"` if it reaches
    /// a score of 0 or 1, and otherwise `"too little variation"` if every pair ended alike.
    pub fn caveat(&self) -> Option<&'static str> {
        let reach = Z_95 * self.standard_error();
        if self.score + reach >= 0.999 || self.score - reach <= 0.001 {
            Some("unbounded")
        } else if !self.varied {
            Some("too little variation")
        } else {
            None
        }
    }

    fn standard_error(&self) -> f64 {
        (self.variance / self.pairs).sqrt()
    }
}

impl fmt::Display for EloEstimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lead().fmt(f)
    }
}
