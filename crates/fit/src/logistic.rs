//! The curve from centipawns to expected score, and the fitting of its steepness K.

use std::f64::consts::{LN_2, LN_10};

/// Any real engine's K lies well inside this range; a fit that leaves it had too little to go on.
pub(crate) const K_RANGE: std::ops::RangeInclusive<f64> = 0.1..=10.0;

/// Texel's curve: a score of `1 / (1 + 10^(-K·centipawns/400))`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Logistic {
    pub(crate) k: f64,
}

impl Logistic {
    /// The log odds that one centipawn is worth.
    pub(crate) fn slope(self) -> f64 {
        self.k * LN_10 / 400.0
    }

    pub(crate) fn score(self, centipawns: f64) -> f64 {
        1.0 / (1.0 + libm::exp(-self.slope() * centipawns))
    }

    /// [`Logistic::score`] to six decimals, in a form that vectorises. It uses only the basic
    /// operations, which give the same bits on every platform.
    #[inline(always)]
    pub(crate) fn quick(self) -> impl Fn(f32) -> f32 {
        // Adding this leaves the nearest whole number in a float's low bits.
        const ROUNDER: f32 = (3 << 22) as f32;
        let doublings = (-self.slope() / LN_2) as f32;
        move |centipawns| {
            let power = (centipawns * doublings).clamp(-30.0, 30.0);
            let shifted = power + ROUNDER;
            let x = (power - (shifted - ROUNDER)) * LN_2 as f32;
            let series = [1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0];
            let fraction = series.into_iter().fold(1.0 / 120.0, |sum, term| sum * x + term);
            let odds = f32::from_bits(fraction.to_bits().wrapping_add(shifted.to_bits() << 23));
            1.0 / (1.0 + odds)
        }
    }
}

/// Outcomes gathered by whole centipawns, which is all that fitting K needs.
pub(crate) struct Outcomes {
    /// The count and the sum of outcomes at each value from `-REACH` to `REACH`.
    bins: Vec<(f64, f64)>,
}

impl Outcomes {
    const REACH: i32 = 4000;

    pub(crate) fn new() -> Self {
        Self { bins: vec![(0.0, 0.0); 2 * Self::REACH as usize + 1] }
    }

    pub(crate) fn add(&mut self, centipawns: i32, outcome: f64) {
        let bin = centipawns.clamp(-Self::REACH, Self::REACH) + Self::REACH;
        let (count, sum) = &mut self.bins[bin as usize];
        *count += 1.0;
        *sum += outcome;
    }

    /// The curve with the least squared error, unless that lies outside [`K_RANGE`].
    pub(crate) fn fit(&self) -> Option<Logistic> {
        let error_falls = |k: f64| {
            let filled = (-Self::REACH..).zip(&self.bins).filter(|(_, bin)| bin.0 > 0.0);
            let terms = filled.map(|(centipawns, &(count, sum))| {
                let score = Logistic { k }.score(f64::from(centipawns));
                (count * score - sum) * score * (1.0 - score) * f64::from(centipawns)
            });
            terms.sum::<f64>() < 0.0
        };
        let (mut low, mut high) = K_RANGE.into_inner();
        if !error_falls(low) {
            return None;
        }
        for _ in 0..24 {
            let middle = (low * high).sqrt();
            if error_falls(middle) { low = middle } else { high = middle }
        }
        (high < *K_RANGE.end()).then_some(Logistic { k: (low * 1e4).round() / 1e4 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn four_hundred_centipawns_are_ten_to_one_when_k_is_one() {
        assert!((Logistic { k: 1.0 }.score(400.0) - 10.0 / 11.0).abs() < 1e-12);
    }

    #[test]
    fn the_quick_curve_matches_the_exact_one() {
        for curve in [0.1, 1.3, 10.0].map(|k| Logistic { k }) {
            for centipawns in (-40_000..40_000).step_by(7) {
                let quick = f64::from(curve.quick()(centipawns as f32));
                assert!((quick - curve.score(f64::from(centipawns))).abs() < 1e-6, "{centipawns}");
            }
        }
    }

    #[test]
    fn k_is_recovered_unless_the_outcomes_cannot_tell() {
        let fit = |outcome: fn(f64) -> f64| {
            let mut outcomes = Outcomes::new();
            (-300..300).for_each(|value| outcomes.add(value, outcome(f64::from(value))));
            outcomes.fit().map(|curve| curve.k)
        };
        assert_eq!(fit(|value| Logistic { k: 1.37 }.score(value)), Some(1.37));
        assert_eq!(fit(|_| 0.5), None);
        assert_eq!(fit(|value| f64::from(value > 0.0)), None);
    }
}
