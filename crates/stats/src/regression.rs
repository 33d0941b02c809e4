//! Logistic regression of scores on features, in Elo.

use std::borrow::Borrow;

use foldhash::HashMap;
use nalgebra::{DMatrix, DVector};

use crate::elo::{ELO_PER_LOGIT, logistic};
use crate::newton::{add_outer, factor, maximize};
use crate::normal::{chi_squared_tail, student_95};
use crate::{Error, Estimate};

/// Scores between 0 and 1 to be explained by features, each worth so many Elo a unit.
///
/// The model fixes only the expected score, so a draw counts as it does in a match, and the Elo is
/// that of a rating list. Observations come in independent units, such as the positions of one
/// game.
///
/// ```
/// use berolina_stats::Regression;
///
/// let mut regression = Regression::new(1);
/// for score in [1.0, 0.5, 1.0, 0.5] {
///     regression.add_unit([([1.0], score)]);
/// }
/// assert_eq!(regression.fit()?.elo(0).value().round(), 191.0);
/// # Ok::<(), berolina_stats::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Regression {
    width: usize,
    /// The distinct sets of features, in the order first met. Counts of men take few values, so
    /// these are far fewer than the observations.
    patterns: Vec<Pattern>,
    /// Each pattern's place, by the bits of its features.
    places: HashMap<Box<[u64]>, usize>,
    /// For each observation, the place of its pattern and its score.
    observations: Vec<(usize, f64)>,
    unit_ends: Vec<usize>,
    /// The bits of the features that are being added, kept to save allocations.
    bits: Vec<u64>,
}

/// The observations that have equal features.
#[derive(Clone, Debug)]
struct Pattern {
    /// The features that are not zero, by their indices.
    present: Vec<(usize, f64)>,
    count: f64,
    points: f64,
}

impl Pattern {
    fn expected_score(&self, values: &DVector<f64>) -> f64 {
        logistic(self.present.iter().map(|&(index, amount)| amount * values[index]).sum())
    }

    fn add_to(&self, vector: &mut DVector<f64>, weight: f64) {
        self.present.iter().for_each(|&(index, amount)| vector[index] += weight * amount);
    }
}

impl Regression {
    /// No observations yet, of this many features. For an intercept, give a feature that is always
    /// 1.
    pub fn new(features: usize) -> Self {
        let (patterns, places, observations, bits) = Default::default();
        Self { width: features, patterns, places, observations, unit_ends: vec![0], bits }
    }

    /// Adds the (features, score) of each observation of one unit. An empty unit is ignored.
    ///
    /// # Panics
    /// If an observation has the wrong number of features.
    pub fn add_unit<F>(&mut self, observations: impl IntoIterator<Item = (F, f64)>)
    where
        F: IntoIterator<Item: Borrow<f64>>,
    {
        for (features, score) in observations {
            self.bits.clear();
            self.bits.extend(features.into_iter().map(|amount| amount.borrow().to_bits()));
            self.add_observation(score);
        }
        if self.unit_ends.last() != Some(&self.observations.len()) {
            self.unit_ends.push(self.observations.len());
        }
    }

    fn add_observation(&mut self, score: f64) {
        assert_eq!(self.bits.len(), self.width, "the number of features");
        let place = self.places.get(&self.bits[..]).copied().unwrap_or_else(|| {
            let amounts = self.bits.iter().copied().map(f64::from_bits).enumerate();
            let present = amounts.filter(|&(_, amount)| amount != 0.0).collect();
            self.patterns.push(Pattern { present, count: 0.0, points: 0.0 });
            self.places.insert(self.bits[..].into(), self.patterns.len() - 1);
            self.patterns.len() - 1
        });
        self.patterns[place].count += 1.0;
        self.patterns[place].points += score;
        self.observations.push((place, score));
    }

    /// Fits the model. The errors are the jackknife's, leaving out one unit at a time, since the
    /// usual sandwich is too narrow for a feature that few units inform.
    ///
    /// # Errors
    /// If some feature's worth is infinite, confounded with another's, or rests on a single unit.
    pub fn fit(&self) -> Result<RegressionFit, Error> {
        let values = maximize(DVector::zeros(self.width), |values| {
            let (gradient, information) = self.slopes(values);
            Ok(factor(information)?.solve(&gradient))
        })?;
        let covariance = self.jackknife(&values)?;
        let freedom = self.unit_ends.len().saturating_sub(2) as u64;
        Ok(RegressionFit { values, covariance, critical: student_95(freedom) })
    }

    /// The gradient and information of the log-likelihood.
    fn slopes(&self, values: &DVector<f64>) -> (DVector<f64>, DMatrix<f64>) {
        let mut gradient = DVector::zeros(self.width);
        let mut information = DMatrix::zeros(self.width, self.width);
        for pattern @ Pattern { present, count, points } in &self.patterns {
            let expected = pattern.expected_score(values);
            pattern.add_to(&mut gradient, points - count * expected);
            add_outer(&mut information, present, count * expected * (1.0 - expected));
        }
        (gradient, information)
    }

    /// The covariance of the fitted values, from Newton's step without each unit in turn.
    fn jackknife(&self, values: &DVector<f64>) -> Result<DMatrix<f64>, Error> {
        let (_, information) = self.slopes(values);
        let expected: Vec<_> = self.patterns.iter().map(|it| it.expected_score(values)).collect();
        let mut covariance = DMatrix::zeros(self.width, self.width);
        let (mut shift, mut rest) = (values.clone(), information.clone());
        for ends in self.unit_ends.windows(2) {
            shift.fill(0.0);
            rest.as_mut_slice().copy_from_slice(information.as_slice());
            for &(place, score) in &self.observations[ends[0]..ends[1]] {
                let (pattern, expected) = (&self.patterns[place], expected[place]);
                pattern.add_to(&mut shift, score - expected);
                add_outer(&mut rest, &pattern.present, -expected * (1.0 - expected));
            }
            let factors = factor(rest)?;
            factors.solve_mut(&mut shift);
            covariance.ger(1.0, &shift, &shift, 1.0);
            rest = factors.unpack_dirty();
        }
        Ok(covariance)
    }
}

/// What each feature of a [`Regression`] is worth. Its methods panic on a feature that is out of
/// range.
#[derive(Clone, Debug)]
pub struct RegressionFit {
    values: DVector<f64>,
    covariance: DMatrix<f64>,
    critical: f64,
}

impl RegressionFit {
    /// The Elo for one unit of a feature. There is no interval if the model fits every score
    /// exactly.
    pub fn elo(&self, feature: usize) -> Estimate {
        let value = self.values[feature];
        let reach = self.critical * self.covariance[(feature, feature)].sqrt();
        let interval = (reach > 1e-7).then_some((value - reach, value + reach));
        Estimate::new(value, interval).map(|log_odds| ELO_PER_LOGIT * log_odds)
    }

    /// A feature's worth in units of another, with Fieller's interval. It is `None` unless the
    /// other feature is clearly worth something, for then the ratio could be anything.
    pub fn ratio(&self, feature: usize, unit: usize) -> Option<Estimate> {
        self.elo(unit).interval().filter(|&(low, high)| low > 0.0 || high < 0.0)?;
        // The ratios r for which value(feature) − r·value(unit) could be zero solve a quadratic.
        let term = |i: usize, j: usize| {
            self.values[i] * self.values[j]
                - self.critical * self.critical * self.covariance[(i, j)]
        };
        let (square, cross, constant) =
            (term(unit, unit), term(feature, unit), term(feature, feature));
        let root = (cross * cross - square * constant).max(0.0).sqrt();
        let interval = ((cross - root) / square, (cross + root) / square);
        Some(Estimate::new(self.values[feature] / self.values[unit], Some(interval)))
    }

    /// Wald's p-value for the claim that all these features are worth the same. It is `None` for
    /// fewer than two, or if their differences have no measurable error.
    pub fn p_value_of_equality(&self, features: &[usize]) -> Option<f64> {
        let (&base, others) = features.split_first().filter(|(_, others)| !others.is_empty())?;
        let (size, shared) = (others.len(), &self.covariance);
        let gaps = DVector::from_fn(size, |row, _| self.values[others[row]] - self.values[base]);
        let covariance = DMatrix::from_fn(size, size, |row, column| {
            let (i, j) = (others[row], others[column]);
            shared[(i, j)] - shared[(i, base)] - shared[(base, j)] + shared[(base, base)]
        });
        let scaled = factor(covariance).ok()?.solve(&gaps);
        Some(chi_squared_tail(gaps.iter().zip(&scaled).map(|(a, b)| a * b).sum(), size))
    }
}
