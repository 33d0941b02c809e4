//! Fits the chances of a win, a draw and a loss to how games ended.

use std::num::NonZeroU16;

use berolina_engine::WdlModel;
use berolina_engine::network::inputs::{BUCKETS, bucket};

/// Evaluations are gathered in bins this many centipawns wide, to either side of zero.
const BIN: i32 = 10;
const REACH: i32 = 100;
/// A bucket with fewer positions keeps the default curves.
const ENOUGH: u64 = 1000;

/// The losses, draws and wins that followed each evaluation, by bucket.
pub(crate) struct Outcomes([Vec<[u64; 3]>; BUCKETS]);

impl Outcomes {
    pub(crate) fn new() -> Outcomes {
        Outcomes(std::array::from_fn(|_| vec![[0; 3]; 2 * REACH as usize + 1]))
    }

    pub(crate) fn add(&mut self, men: usize, centipawns: f32, half_points: u8) {
        let bin = (centipawns / BIN as f32).round() as i32;
        if bin.abs() <= REACH {
            self.0[bucket(men)][(bin + REACH) as usize][usize::from(half_points)] += 1;
        }
    }

    /// The whole numbers under which the outcomes are likeliest, found by steps that halve.
    pub(crate) fn fit(&self) -> WdlModel {
        let mut model = WdlModel::default();
        for (bucket, bins) in self.0.iter().enumerate() {
            if bins.iter().flatten().sum::<u64>() < ENOUGH {
                continue;
            }
            let mut best = [model.margin[bucket], model.spread[bucket].get()];
            for step in [64, 32, 16, 8, 4, 2, 1] {
                let better = |from: [u16; 2]| {
                    let near = |value: u16| {
                        [value.saturating_sub(step).max(1), value, (value + step).min(2000)]
                    };
                    let mut neighbours = near(from[0])
                        .into_iter()
                        .flat_map(|margin| near(from[1]).map(|spread| [margin, spread]));
                    let current = log_likelihood(bins, from);
                    neighbours.find(|&to| log_likelihood(bins, to) > current)
                };
                while let Some(next) = better(best) {
                    best = next;
                }
            }
            model.margin[bucket] = best[0];
            model.spread[bucket] = NonZeroU16::new(best[1]).unwrap_or(NonZeroU16::MIN);
        }
        model
    }
}

fn log_likelihood(bins: &[[u64; 3]], [margin, spread]: [u16; 2]) -> f64 {
    let chance = |lead: i32| {
        1.0 / (1.0 + libm::exp(f64::from(i32::from(margin) - lead) / f64::from(spread)))
    };
    let terms = (-REACH..).zip(bins).flat_map(|(bin, counts)| {
        let (loss, win) = (chance(-bin * BIN), chance(bin * BIN));
        let chances = [loss, 1.0 - loss - win, win];
        chances.into_iter().zip(counts).map(|(p, &count)| count as f64 * libm::log(p.max(1e-9)))
    });
    terms.sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_curves_that_made_the_outcomes_are_found_again() {
        let mut outcomes = Outcomes::new();
        for centipawns in (-600..=600).step_by(10).map(|value| value as f32) {
            let of_1000 =
                |lead: f32| (1000.0 / (1.0 + ((170.0 - lead) / 90.0).exp())).round() as u32;
            let (losses, wins) = (of_1000(-centipawns), of_1000(centipawns));
            for (half_points, count) in (0..).zip([losses, 1000 - losses - wins, wins]) {
                (0..count).for_each(|_| outcomes.add(10, centipawns, half_points));
            }
        }
        let model = outcomes.fit();
        assert_eq!((model.margin[2], model.spread[2].get()), (170, 90));
        assert_eq!(model.margin[3], WdlModel::default().margin[3]);
    }
}
