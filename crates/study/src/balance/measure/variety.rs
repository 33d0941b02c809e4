//! How many different openings a variant gives.

use std::collections::HashMap;

use berolina_rules::Move;
use berolina_stats::{Estimate, Mean};

use super::Sample;

/// The lengths of the lines that are counted. Longer ones hardly ever recur in a sample.
pub(crate) const LINE_PLIES: [usize; 3] = [1, 2, 4];

/// With fewer games that share their line, the count is a guess.
const FEWEST_REPEATS: usize = 10;

/// The effective number of opening lines of this length: one over the chance that two games begin
/// alike. Unlike a count of distinct lines, it does not grow with the sample.
pub(crate) fn effective_lines(sample: &Sample, plies: usize) -> Option<Estimate> {
    sample.common_start()?;
    let lines: Vec<&[Move]> =
        sample.units().filter_map(|mut games| games.next()?.line.get(..plies)).collect();
    let mut counts = HashMap::new();
    lines.iter().for_each(|&line| *counts.entry(line).or_insert(0_u32) += 1);
    if lines.iter().filter(|&line| counts[line] > 1).count() < FEWEST_REPEATS {
        return None;
    }
    let others = (lines.len() - 1) as f64;
    let alike = lines
        .iter()
        .map(|line| f64::from(counts[line] - 1) / others)
        .collect::<Mean>()
        .average()?;
    // Each game is one half of every pair it is in, so the jackknife doubles the error of a plain
    // mean.
    let factor = alike.interval().map(|(low, high)| libm::exp((high - low) / alike.value()));
    let effective = 1.0 / alike.value();
    Some(Estimate::new(
        effective,
        factor.map(|factor| ((effective / factor).max(1.0), effective * factor)),
    ))
}
