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
    /// The lead shown by games that are not in pairs, or `None` without any. It takes the losses,
    /// draws and wins with each colour, and what one game is [worth](crate::Clusters::weight).
    ///
    /// The two colours count alike, however many games each has, so that having White is no lead.
    pub fn from_games(by_color: [[u64; 3]; 2], weight: f64) -> Option<Lead> {
        let played = by_color.into_iter().filter(|counts| *counts != [0; 3]);
        let played: Vec<_> = played.map(|counts| counts.map(|count| count as f64)).collect();
        let share = (!played.is_empty()).then(|| 1.0 / played.len() as f64)?;
        let (mut won, mut drawn, mut inverse_games) = (0.0, 0.0, 0.0);
        for [losses, draws, wins] in played {
            let each = share / (losses + draws + wins);
            (won, drawn) = (won + wins * each, drawn + draws * each);
            inverse_games += share * each;
        }
        let (score, games) = (won + drawn / 2.0, (weight / inverse_games).max(1.0));
        let variance = (won + drawn / 4.0 - score * score).max(0.0);
        Some(Lead::new(score, (variance / games).sqrt(), games, games))
    }

    /// From the mean score of some independent units, which hold `games` in all.
    pub(crate) fn new(score: f64, standard_error: f64, units: f64, games: f64) -> Lead {
        // Student's allowance for a measured variance, as far as there is room for it: near a score
        // of 0 or 1 it would only turn a bound into none. A single unit measures no variance.
        let student = match units.round() {
            ..2.0 => 0.9 * score.min(1.0 - score),
            units => student_95(units as u64 - 1) * (units / (units - 1.0)).sqrt() * standard_error,
        };
        // Results with this share would still be missing from one such match in forty, so the
        // variance knows nothing of them. They may all be losses, or all wins.
        let unseen = 1.0 - libm::pow(0.025, 1.0 / games);
        let reach =
            |room: f64| student.min(0.9 * room).max(Z_95 * standard_error).max(unseen * room);
        Lead { score, down: reach(score), up: reach(1.0 - score) }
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
