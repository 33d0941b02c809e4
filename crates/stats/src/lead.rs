//! One player's lead over another, with an interval that holds in short and one-sided matches too.

use std::fmt;

use crate::normal::{self, Z_95, student_95};
use crate::{Interval, elo_from_score};

/// The first player's lead in logistic Elo, as the product prints it.
///
/// ```
/// use berolina_stats::PairCounts;
///
/// let lead = PairCounts::new([0, 0, 0, 0, 10]).estimate().expect("there are pairs").lead();
/// assert_eq!(lead.interval().low.map(f64::round), Some(277.0));
/// assert_eq!(lead.interval().high, None);
/// assert!(lead.superiority() > 0.999);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lead {
    score: f64,
    /// How far the interval for the score reaches below it, and above it.
    down: f64,
    up: f64,
}

impl Lead {
    /// The lead shown by games that are not in pairs, or `None` without any.
    pub fn from_games(wins: u64, draws: u64, losses: u64) -> Option<Lead> {
        let games = Some(wins + draws + losses).filter(|&games| games > 0)?;
        let (won, drawn) = (wins as f64 / games as f64, draws as f64 / games as f64);
        let score = won + drawn / 2.0;
        let variance = (won + drawn / 4.0 - score * score).max(0.0);
        Some(Lead::new(score, (variance / games as f64).sqrt(), games, games as f64))
    }

    /// From the mean score of some independent units, which hold `games` in all.
    pub(crate) fn new(score: f64, standard_error: f64, units: u64, games: f64) -> Lead {
        // Student's allowance for a measured variance, as far as there is room for it: near a score
        // of 0 or 1 it would only turn a bound into none.
        let freedom = units.saturating_sub(1);
        let student = student_95(freedom) * (units as f64 / freedom as f64).sqrt();
        let room = 0.9 * score.min(1.0 - score);
        let reach = room.min(student * standard_error).max(Z_95 * standard_error);
        // Results with this share would still be missing from one such match in forty, so the
        // variance knows nothing of them. They may all be losses, or all wins.
        let unseen = 1.0 - libm::pow(0.025, 1.0 / games);
        Lead { score, down: reach.max(unseen * score), up: reach.max(unseen * (1.0 - score)) }
    }

    /// The estimate.
    pub fn elo(&self) -> f64 {
        elo_from_score(self.score)
    }

    /// Its 95% interval.
    pub fn interval(&self) -> Interval {
        let low = Some(self.score - self.down).filter(|&score| score > 0.001);
        let high = Some(self.score + self.up).filter(|&score| score < 0.999);
        Interval::new(low.map(elo_from_score), high.map(elo_from_score))
    }

    /// The likelihood of superiority, which is above 97.5% exactly when the interval is above zero.
    pub fn superiority(&self) -> f64 {
        let towards_level = if self.score > 0.5 { self.down } else { self.up };
        normal::cdf(Z_95 * (self.score - 0.5) / towards_level)
    }
}

impl fmt::Display for Lead {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.interval().describe(self.elo()))
    }
}
