//! Means of observations that come in independent units.

use crate::Estimate;
use crate::normal::{Z_95, student_95};

/// A running mean whose intervals allow for observations that belong together, such as the games of
/// one opening. Only the units are taken to be independent.
///
/// ```
/// use berolina_stats::Mean;
///
/// let scores: Mean = [1.0, 0.5, 0.5, 0.0, 1.0].into_iter().collect();
/// let score = scores.share().expect("there are games");
/// assert_eq!(score.value(), 0.6);
/// assert!(score.interval().is_some_and(|(low, high)| low < 0.3 && high > 0.8));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mean {
    units: u64,
    count: f64,
    sum: f64,
    count_squared: f64,
    sum_squared: f64,
    sum_by_count: f64,
}

impl Mean {
    /// Adds the observations of one unit. An empty unit is ignored.
    pub fn add_unit(&mut self, observations: impl IntoIterator<Item = f64>) {
        let (count, sum) = observations.into_iter().fold((0, 0.0), |(n, sum), x| (n + 1, sum + x));
        self.add_total(count, sum);
    }

    /// Adds a unit of so many observations with this sum.
    #[inline]
    pub fn add_total(&mut self, count: u64, sum: f64) {
        self.units += u64::from(count > 0);
        let count = count as f64;
        self.count += count;
        self.sum += sum;
        self.count_squared += count * count;
        self.sum_squared += sum * sum;
        self.sum_by_count += sum * count;
    }

    /// The number of observations.
    pub fn count(&self) -> u64 {
        self.count as u64
    }

    /// The mean of observations between 0 and 1, such as scores, or `None` without any.
    ///
    /// The interval is Wilson's with the measured variance in place of the binomial one. It stays
    /// within 0 to 1, and is honestly wide after one game or nothing but draws. The price is that
    /// it is a little wider than it need be for a hundred or two units that vary little.
    pub fn share(&self) -> Option<Estimate> {
        let (mean, variance) = self.moments()?;
        let (units, z2) = (self.units as f64, Z_95 * Z_95);
        let centre = (units * mean + z2 / 2.0) / (units + z2);
        let reach = Z_95 * (units * units * variance + z2 / 4.0).sqrt() / (units + z2);
        let interval = ((centre - reach).clamp(0.0, mean), (centre + reach).clamp(mean, 1.0));
        Some(Estimate::new(mean, Some(interval)))
    }

    /// The mean of any observations, or `None` without any. It has Student's interval if the units
    /// differ.
    pub fn average(&self) -> Option<Estimate> {
        let (mean, variance) = self.moments()?;
        let interval = (self.units > 1 && variance > 0.0).then(|| {
            let units = self.units as f64;
            let reach = student_95(self.units - 1) * (variance * units / (units - 1.0)).sqrt();
            (mean - reach, mean + reach)
        });
        Some(Estimate::new(mean, interval))
    }

    /// The mean, and the variance of that estimate.
    fn moments(&self) -> Option<(f64, f64)> {
        let mean = (self.units > 0).then(|| self.sum / self.count)?;
        let residuals =
            self.sum_squared - 2.0 * mean * self.sum_by_count + mean * mean * self.count_squared;
        // Equal observations leave only rounding error.
        let residuals = if residuals > 1e-12 * self.sum_squared { residuals } else { 0.0 };
        Some((mean, residuals / (self.count * self.count)))
    }
}

/// Each observation is a unit of its own.
impl FromIterator<f64> for Mean {
    fn from_iter<I: IntoIterator<Item = f64>>(observations: I) -> Self {
        let mut mean = Self::default();
        observations.into_iter().for_each(|observation| mean.add_unit([observation]));
        mean
    }
}
