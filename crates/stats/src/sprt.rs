//! The generalized sequential probability ratio test on pairs of games.
//!
//! Wald's test compares two exact distributions. Here each hypothesis fixes only an Elo difference,
//! so it stands for the likeliest distribution of pair scores that has that difference.

use std::f64::consts::SQRT_2;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Error;
use crate::elo::{NORMALIZED_ELO_SCALE, score_from_elo};
use crate::pairs::{PAIR_SCORES, PairCounts, mean_and_variance};

/// The scale on which the hypotheses of an [`Sprt`] are stated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum EloModel {
    /// The lead in score divided by its spread: a test then lasts as long at any draw rate.
    #[default]
    Normalized,
    /// The usual Elo, a function of the mean score alone.
    Logistic,
}

impl EloModel {
    /// The largest size of bound. The normalized solver has no starting point beyond about 232.
    fn limit(self) -> f64 {
        match self {
            Self::Normalized => 200.0,
            Self::Logistic => 1000.0,
        }
    }
}

impl fmt::Display for EloModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Normalized => "normalized",
            Self::Logistic => "logistic",
        })
    }
}

impl FromStr for EloModel {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.trim().to_ascii_lowercase().as_str() {
            "normalized" | "normalised" => Ok(Self::Normalized),
            "logistic" => Ok(Self::Logistic),
            _ => Err(Error::UnknownModel(text.to_owned())),
        }
    }
}

/// What a sequential test has decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    /// The lower Elo is accepted.
    H0,
    /// The higher Elo is accepted.
    H1,
    /// More games are needed.
    #[serde(rename = "open")]
    Open,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::H0 => "H0",
            Self::H1 => "H1",
            Self::Open => "open",
        })
    }
}

/// A sequential test of "the lead is `elo0`" against "the lead is `elo1`".
///
/// Give it whole pairs in the order they were scheduled, since short games finish first, and stop
/// at the first verdict.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Sprt {
    elo0: f64,
    elo1: f64,
    alpha: f64,
    beta: f64,
    model: EloModel,
}

impl Sprt {
    /// A test with both error rates at 5%.
    ///
    /// # Errors
    /// Unless `elo0 < elo1`, both within ±200 normalized or ±1,000 logistic Elo.
    pub fn new(elo0: f64, elo1: f64, model: EloModel) -> Result<Self, Error> {
        if elo0.is_nan() || elo1.is_nan() || elo0 >= elo1 {
            return Err(Error::BoundsOutOfOrder(elo0, elo1));
        }
        let limit = model.limit();
        match [elo0, elo1].into_iter().find(|bound| bound.abs() > limit) {
            Some(bound) => Err(Error::BoundTooWide { bound, limit, model }),
            None => Ok(Self { elo0, elo1, alpha: 0.05, beta: 0.05, model }),
        }
    }

    /// Sets `alpha`, the chance of accepting H1 when H0 holds, and `beta`, the chance of the
    /// reverse.
    ///
    /// # Errors
    /// Unless both are above 0 and below ½.
    pub fn with_error_rates(self, alpha: f64, beta: f64) -> Result<Self, Error> {
        match [alpha, beta].into_iter().find(|&rate| !(rate > 0.0 && rate < 0.5)) {
            Some(rate) => Err(Error::ErrorRate(rate)),
            None => Ok(Self { alpha, beta, ..self }),
        }
    }

    /// The Elo of H0 and of H1.
    pub fn hypotheses(&self) -> (f64, f64) {
        (self.elo0, self.elo1)
    }

    /// The rates `alpha` and `beta`.
    pub fn error_rates(&self) -> (f64, f64) {
        (self.alpha, self.beta)
    }

    /// The scale of the hypotheses.
    pub fn model(&self) -> EloModel {
        self.model
    }

    /// The log-likelihood ratios at which H0 and H1 are accepted.
    pub fn llr_bounds(&self) -> (f64, f64) {
        (libm::log(self.beta / (1.0 - self.alpha)), libm::log((1.0 - self.beta) / self.alpha))
    }

    /// The log-likelihood ratio of H1 to H0; zero without any pair.
    pub fn llr(&self, pairs: &PairCounts) -> f64 {
        if pairs.pairs() == 0 {
            return 0.0;
        }
        let (shares, _) = pairs.shares();
        let [under_h0, under_h1] = [self.elo0, self.elo1].map(|elo| match self.model {
            EloModel::Normalized => likeliest_with_normalized_elo(&shares, elo),
            EloModel::Logistic => likeliest_with_score(&shares, score_from_elo(elo)),
        });
        let counts = pairs.regularized();
        (0..5).map(|cell| counts[cell] * libm::log(under_h1[cell] / under_h0[cell])).sum()
    }

    /// What a log-likelihood ratio from [`llr`](Self::llr) decides.
    pub fn verdict(&self, llr: f64) -> Verdict {
        let (lower, upper) = self.llr_bounds();
        if llr >= upper {
            Verdict::H1
        } else if llr <= lower {
            Verdict::H0
        } else {
            Verdict::Open
        }
    }
}

fn likeliest_with_score(shares: &[f64; 5], score: f64) -> [f64; 5] {
    likeliest_with_zero_mean(shares, &PAIR_SCORES.map(|pair| pair - score))
}

/// The constraint involves the answer's own mean and spread, so it is iterated to a fixed point.
fn likeliest_with_normalized_elo(shares: &[f64; 5], elo: f64) -> [f64; 5] {
    let t = SQRT_2 * elo / NORMALIZED_ELO_SCALE;
    let mut likeliest = [0.2; 5];
    for _ in 0..100 {
        let (mean, variance) = mean_and_variance(&likeliest);
        let constraint = PAIR_SCORES.map(|pair| {
            pair - 0.5
                - t * variance.sqrt() * (1.0 + (pair - mean) * (pair - mean) / variance) / 2.0
        });
        let next = likeliest_with_zero_mean(shares, &constraint);
        let settled = next.iter().zip(likeliest).all(|(new, old)| (new - old).abs() < 1e-11);
        likeliest = next;
        if settled {
            break;
        }
    }
    likeliest
}

/// The distribution that makes `shares` likeliest among those under which `values` average zero.
///
/// By Lagrange's method it is `share / (1 + θ·value)`, where θ is the one root of a falling
/// function between two poles. Newton's method finds it, with bisection wherever a step would leave
/// the bracket.
fn likeliest_with_zero_mean(shares: &[f64; 5], values: &[f64; 5]) -> [f64; 5] {
    let mut low = -1.0 / values.iter().copied().fold(f64::MIN, f64::max);
    let mut high = -1.0 / values.iter().copied().fold(f64::MAX, f64::min);
    let mut theta = 0.0;
    for _ in 0..200 {
        let (mut mean, mut slope) = (0.0, 0.0);
        for (share, value) in shares.iter().zip(values) {
            let term = value / (1.0 + theta * value);
            mean += share * term;
            slope -= share * term * term;
        }
        if mean > 0.0 {
            low = theta
        } else {
            high = theta
        }
        let newton = theta - mean / slope;
        if (newton - theta).abs() <= f64::EPSILON * theta.abs().max(1.0) {
            break;
        }
        let next = if low < newton && newton < high { newton } else { low.midpoint(high) };
        if next <= low || next >= high {
            break;
        }
        theta = next;
    }
    let mut likeliest = std::array::from_fn(|cell| shares[cell] / (1.0 + theta * values[cell]));
    // Next to a pole one cell is a ratio of two tiny numbers; the total of 1 gives it more exactly.
    let nearest = (0..5).min_by(|&a, &b| (theta * values[a]).total_cmp(&(theta * values[b])));
    if let Some(cell) = nearest.filter(|&cell| 1.0 + theta * values[cell] < 1e-6) {
        likeliest[cell] = 0.0;
        likeliest[cell] = (1.0 - likeliest.iter().sum::<f64>()).max(f64::MIN_POSITIVE);
    }
    likeliest
}
