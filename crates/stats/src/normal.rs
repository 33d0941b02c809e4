//! The standard normal distribution, Student's correction to it, and sums of its squares.

/// The 97.5th percentile: a 95% interval reaches this many standard errors each way.
pub(crate) const Z_95: f64 = 1.959_963_984_540_054;

/// The chance that a standard normal variable is below `z`.
pub(crate) fn cdf(z: f64) -> f64 {
    0.5 * libm::erfc(-z / std::f64::consts::SQRT_2)
}

/// The value that a share `tail` of the distribution exceeds, for a tail of at most one half.
pub(crate) fn upper_quantile(tail: f64) -> f64 {
    let (mut low, mut high) = (0.0, 40.0);
    for _ in 0..60 {
        let middle = f64::midpoint(low, high);
        *if cdf(-middle) > tail { &mut low } else { &mut high } = middle;
    }
    low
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

/// The chance that the squares of `freedom` standard normal variables add up to more than `sum`.
pub(crate) fn chi_squared_tail(sum: f64, freedom: usize) -> f64 {
    let half = sum / 2.0;
    let odd = if freedom % 2 == 1 { 2.0 * cdf(-sum.sqrt()) } else { 0.0 };
    // Every two further degrees of freedom add one term of a Poisson series.
    let terms = (freedom % 2..freedom).step_by(2).map(|lower| {
        let order = lower as f64 / 2.0;
        libm::pow(half, order) * libm::exp(-half) / libm::tgamma(order + 1.0)
    });
    (odd + terms.sum::<f64>()).min(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tabulated_five_percent_points_of_chi_squared_have_that_tail() {
        for (freedom, point) in [(1, 3.841), (2, 5.991), (3, 7.815), (6, 12.592), (7, 14.067)] {
            assert!((chi_squared_tail(point, freedom) - 0.05).abs() < 1e-4, "{freedom}");
        }
    }

    #[test]
    fn quantiles_are_those_of_the_printed_tables() {
        for (tail, z) in [(0.5, 0.0), (0.025, 1.960), (0.005, 2.576), (0.0005, 3.291)] {
            assert!((upper_quantile(tail) - z).abs() < 0.001, "{tail}");
        }
    }
}
