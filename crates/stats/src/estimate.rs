//! A figure with its 95% interval.

use serde::Serialize;

use crate::normal::{self, Z_95};

/// A finite figure and, where the data allow one, its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    value: f64,
    interval: Option<(f64, f64)>,
}

impl Estimate {
    /// A figure with an interval found by other means, or none.
    pub fn new(value: f64, interval: Option<(f64, f64)>) -> Self {
        Self { value, interval }
    }

    /// The figure itself.
    pub fn value(&self) -> f64 {
        self.value
    }

    /// The low and high ends, or `None` if the interval is unbounded or would be an artefact.
    pub fn interval(&self) -> Option<(f64, f64)> {
        self.interval
    }

    /// The same estimate on another scale. The function must not change direction within the
    /// interval.
    #[must_use]
    pub fn map(&self, scale: impl Fn(f64) -> f64) -> Self {
        let ends = self.interval.map(|(low, high)| (scale(low), scale(high)));
        Self::new(scale(self.value), ends.map(|(a, b)| (a.min(b), a.max(b))))
    }

    /// The sum of two independent estimates. Their reaches on each side add in quadrature, which
    /// for two Wilson intervals is Newcombe's method.
    #[must_use]
    pub fn plus(&self, other: &Self) -> Self {
        let value = self.value + other.value;
        let interval = self.reach().zip(other.reach()).map(|(ours, theirs)| {
            (value - libm::hypot(ours.0, theirs.0), value + libm::hypot(ours.1, theirs.1))
        });
        Self::new(value, interval)
    }

    /// The difference of two independent estimates.
    #[must_use]
    pub fn minus(&self, other: &Self) -> Self {
        self.plus(&other.map(|value| -value))
    }

    /// The estimate as one of `count`, whose intervals all hold together 95% of the time. This is
    /// Bonferroni's correction.
    #[must_use]
    pub fn among(&self, count: usize) -> Self {
        let wider = normal::upper_quantile(0.025 / count.max(1) as f64) / Z_95;
        let ends =
            self.reach().map(|(down, up)| (self.value - wider * down, self.value + wider * up));
        Self::new(self.value, ends)
    }

    /// The two-sided p-value for a true value of zero: below 0.05 exactly when the interval
    /// excludes zero.
    pub fn p_value(&self) -> Option<f64> {
        let (down, up) = self.reach()?;
        let towards_zero = if self.value > 0.0 { down } else { up };
        let z = if self.value == 0.0 { 0.0 } else { Z_95 * self.value.abs() / towards_zero };
        Some(2.0 * normal::cdf(-z))
    }

    fn reach(&self) -> Option<(f64, f64)> {
        self.interval.map(|(low, high)| (self.value - low, high - self.value))
    }
}
