//! A measured gain in strength.

use std::fmt;

use berolina_stats::{PairCounts, elo_from_score};
use serde::{Deserialize, Serialize};

/// A gain in logistic Elo, with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Elo {
    /// The estimate.
    pub elo: f64,
    /// The low end, unless the games were too one-sided or too alike to give one.
    pub elo_low: Option<f64>,
    /// The high end, likewise.
    pub elo_high: Option<f64>,
}

impl Elo {
    /// The gain of some weights over themselves.
    pub(crate) const ZERO: Self = Self { elo: 0.0, elo_low: Some(0.0), elo_high: Some(0.0) };

    pub(crate) fn of(pairs: &PairCounts) -> Self {
        let Some(estimate) = pairs.estimate() else {
            return Self { elo: 0.0, elo_low: None, elo_high: None };
        };
        let varied = pairs.counts().iter().filter(|&&count| count > 0).count() > 1;
        let (low, high) = estimate.elo_interval();
        Self {
            elo: estimate.elo(),
            elo_low: (varied && low > elo_from_score(0.0)).then_some(low),
            elo_high: (varied && high < elo_from_score(1.0)).then_some(high),
        }
    }

    /// The sum of two gains measured by independent games, whose errors add in quadrature.
    pub(crate) fn plus(self, other: Self) -> Self {
        let elo = self.elo + other.elo;
        let reach = |(a, b): (f64, f64)| libm::hypot(a - self.elo, b - other.elo);
        Self {
            elo,
            elo_low: self.elo_low.zip(other.elo_low).map(|ends| elo - reach(ends)),
            elo_high: self.elo_high.zip(other.elo_high).map(|ends| elo + reach(ends)),
        }
    }
}

impl fmt::Display for Elo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:+.0} Elo ", self.elo)?;
        match (self.elo_low, self.elo_high) {
            (Some(low), Some(high)) => write!(f, "(95% interval {low:+.0} to {high:+.0})"),
            (Some(low), None) => write!(f, "(95% interval from {low:+.0}, unbounded above)"),
            (None, Some(high)) => write!(f, "(95% interval up to {high:+.0}, unbounded below)"),
            (None, None) => write!(f, "(too little variation for an interval)"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gains_add_and_their_errors_grow_by_the_square_root() {
        // A score of 3/4 is 400·log10(3) Elo.
        let once = Elo::of(&PairCounts::new([0, 0, 200, 0, 200]));
        let twice = Elo::ZERO.plus(once).plus(once);
        assert!((twice.elo - 2.0 * 190.85).abs() < 0.1);
        let reach = |gain: Elo| gain.elo_high.unwrap() - gain.elo;
        assert!((reach(twice) / reach(once) - 2f64.sqrt()).abs() < 1e-9);
    }

    #[test]
    fn a_rout_claims_no_bound_that_it_lacks() {
        let text = |counts| Elo::of(&PairCounts::new(counts)).to_string();
        assert!(text([0, 0, 1, 0, 99]).contains("unbounded above"));
        assert!(text([0, 0, 0, 0, 100]).contains("too little variation"));
        assert!(text([0, 0, 100, 0, 0]).contains("too little variation"));
    }
}
