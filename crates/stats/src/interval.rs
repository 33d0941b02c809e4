//! The 95% interval of a figure in Elo, and how it is written.

use std::fmt;

use serde::{Deserialize, Serialize};

/// An estimate beyond this, with an open interval, tells only how the arithmetic was kept finite.
const SWEEP: f64 = 1000.0;

/// A 95% interval in Elo. An end is `None` where the games set no bound.
///
/// It displays from low to high, since the two ends seldom lie equally far from the estimate. In
/// JSON it is `[low, high]`.
///
/// ```
/// use berolina_stats::Interval;
///
/// assert_eq!(Interval::new(Some(154.2), Some(836.9)).to_string(), "+154 to +837");
/// assert_eq!(Interval::new(Some(277.0), None).to_string(), "from +277, unbounded above");
/// assert_eq!(Interval::around(2.5, 3.0).describe(2.5), "+2.5 Elo (95% interval -0.5 to +5.5)");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "[Option<f64>; 2]", into = "[Option<f64>; 2]")]
pub struct Interval {
    /// The low end.
    pub low: Option<f64>,
    /// The high end.
    pub high: Option<f64>,
}

impl Interval {
    /// The interval with these ends.
    pub const fn new(low: Option<f64>, high: Option<f64>) -> Self {
        Self { low, high }
    }

    /// The interval that reaches equally far each way from `centre`.
    pub fn around(centre: f64, reach: f64) -> Self {
        Self::new(Some(centre - reach), Some(centre + reach))
    }

    /// Both ends, with infinity for an open one.
    pub fn ends(&self) -> (f64, f64) {
        (self.low.unwrap_or(f64::NEG_INFINITY), self.high.unwrap_or(f64::INFINITY))
    }

    /// The same interval, seen from the other player.
    #[must_use]
    pub fn reversed(&self) -> Self {
        Self::new(self.high.map(|high| -high), self.low.map(|low| -low))
    }

    /// An estimate followed by this interval. After a clean sweep there is no estimate, only a bound.
    pub fn describe(&self, elo: f64) -> String {
        match (self.low, self.high) {
            (Some(low), None) if elo > SWEEP => {
                format!("at least {} Elo (95% interval, unbounded above)", self.figure(low))
            }
            (None, Some(high)) if elo < -SWEEP => {
                format!("at most {} Elo (95% interval, unbounded below)", self.figure(high))
            }
            _ => format!("{} Elo (95% interval {self})", self.figure(elo)),
        }
    }

    /// A signed figure, with a decimal only if the interval is narrow enough to give that a meaning.
    pub fn figure(&self, elo: f64) -> String {
        let (low, high) = self.ends();
        let (decimals, scale) = if high - low < 50.0 { (1, 10.0) } else { (0, 1.0) };
        // Adding zero turns −0 into +0.
        format!("{:+.decimals$}", (elo * scale).round() / scale + 0.0)
    }
}

impl fmt::Display for Interval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match [self.low, self.high].map(|end| end.map(|elo| self.figure(elo))) {
            [Some(low), Some(high)] => write!(f, "{low} to {high}"),
            [Some(low), None] => write!(f, "from {low}, unbounded above"),
            [None, Some(high)] => write!(f, "up to {high}, unbounded below"),
            [None, None] => f.write_str("unbounded both ways"),
        }
    }
}

impl From<[Option<f64>; 2]> for Interval {
    fn from([low, high]: [Option<f64>; 2]) -> Self {
        Self { low, high }
    }
}

impl From<Interval> for [Option<f64>; 2] {
    fn from(interval: Interval) -> Self {
        [interval.low, interval.high]
    }
}
