//! The standard normal distribution.

/// The 97.5th percentile: a 95% interval reaches this many standard errors each way.
pub(crate) const Z_95: f64 = 1.959_963_984_540_054;

/// The chance that a standard normal variable is below `z`.
pub(crate) fn cdf(z: f64) -> f64 {
    0.5 * libm::erfc(-z / std::f64::consts::SQRT_2)
}
