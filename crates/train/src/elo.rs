//! A measured gain in strength.

use std::fmt;

use berolina_stats::{Interval, PairCounts};
use serde::{Deserialize, Serialize};

/// A gain in logistic Elo, with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Elo {
    /// The estimate.
    pub elo: f64,
    /// The low end, unless the games were too one-sided to give one.
    pub elo_low: Option<f64>,
    /// The high end, likewise.
    pub elo_high: Option<f64>,
}

impl Elo {
    /// Whether it is a loss. A level score can come out a rounding error below zero.
    pub(crate) fn is_a_loss(self) -> bool {
        self.elo < -1e-6
    }

    /// The gain of some weights over themselves.
    pub(crate) const ZERO: Self = Self { elo: 0.0, elo_low: Some(0.0), elo_high: Some(0.0) };

    pub(crate) fn of(pairs: &PairCounts) -> Self {
        let Some(estimate) = pairs.estimate() else {
            return Self { elo: 0.0, elo_low: None, elo_high: None };
        };
        let Interval { low, high } = estimate.interval();
        Self { elo: estimate.elo(), elo_low: low, elo_high: high }
    }

    /// The 95% interval.
    pub fn interval(&self) -> Interval {
        Interval::new(self.elo_low, self.elo_high)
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

    /// The ends of the interval, of which an open one is infinite.
    pub(crate) fn ends(self) -> (f64, f64) {
        (self.elo_low.unwrap_or(f64::NEG_INFINITY), self.elo_high.unwrap_or(f64::INFINITY))
    }
}

impl fmt::Display for Elo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.interval().describe(self.elo))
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
        assert!(text([0, 0, 0, 0, 10]).starts_with("at least +277 Elo"));
        assert!(text([0, 0, 100, 0, 0]).contains("-6.4 to +6.4"));
    }
}
