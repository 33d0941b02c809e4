//! The logistic curve between expected scores and Elo differences.

use std::f64::consts::LN_10;

/// Elo for each unit of log odds.
pub(crate) const ELO_PER_LOGIT: f64 = 400.0 / LN_10;

/// Normalized Elo for each standard deviation of one game's score.
pub(crate) const NORMALIZED_ELO_SCALE: f64 = 800.0 / LN_10;

/// The Elo difference that gives an expected score between 0 and 1.
///
/// The score is clamped to [0.001, 0.999], so the result is always within ±1,200.
pub fn elo_from_score(score: f64) -> f64 {
    ELO_PER_LOGIT * logit(score.clamp(0.001, 0.999))
}

/// The expected score, between 0 and 1, of a player who is `elo` stronger.
pub fn score_from_elo(elo: f64) -> f64 {
    logistic(elo / ELO_PER_LOGIT)
}

pub(crate) fn logistic(log_odds: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-log_odds))
}

pub(crate) fn logit(chance: f64) -> f64 {
    libm::log(chance / (1.0 - chance))
}
