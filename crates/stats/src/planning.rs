//! Deciding how much evidence is enough.

use crate::normal::Z_95;

/// The 80th percentile of the standard normal distribution.
const Z_POWER_80: f64 = 0.841_621_233_572_914;

/// Holm's adjusted p-values, in the order given. Calling those below 0.05 findings keeps the chance
/// of any false finding in the whole family under 5%, however the tests depend on each other.
pub fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let mut adjusted = vec![0.0; p_values.len()];
    let mut highest = 0.0_f64;
    for (rank, index) in order.into_iter().enumerate() {
        highest = highest.max(p_values[index] * (p_values.len() - rank) as f64);
        adjusted[index] = highest.min(1.0);
    }
    adjusted
}

/// How many observations of this standard deviation it takes for a 95% interval to exclude, four
/// times in five, a value that lies `distance` from the true mean. It is `u64::MAX` at no distance.
pub fn observations_needed(deviation: f64, distance: f64) -> u64 {
    if distance == 0.0 {
        return u64::MAX;
    }
    let root = (Z_95 + Z_POWER_80) * deviation / distance;
    (root * root).ceil() as u64
}
