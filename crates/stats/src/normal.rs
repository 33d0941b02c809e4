//! The standard normal distribution, and Student's correction to it.

/// The 97.5th percentile: a 95% interval reaches this many standard errors each way.
pub(crate) const Z_95: f64 = 1.959_963_984_540_054;

/// The chance that a standard normal variable is below `z`.
pub(crate) fn cdf(z: f64) -> f64 {
    0.5 * libm::erfc(-z / std::f64::consts::SQRT_2)
}

/// The 97.5th percentile of Student's t: tabulated for few degrees of freedom, and from there on
/// Fisher's expansion about the normal, good to 0.001.
pub(crate) fn student_95(freedom: u64) -> f64 {
    match freedom {
        0 => f64::INFINITY,
        1..=5 => [12.706, 4.303, 3.182, 2.776, 2.571][freedom as usize - 1],
        _ => {
            let inverse = 1.0 / freedom as f64;
            let terms = [1.589_534, 2.555_850, 2.822_499, 2.372_271, Z_95];
            terms.iter().fold(0.0, |sum, term| sum * inverse + term)
        }
    }
}
