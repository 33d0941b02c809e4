//! Helpers for seeded simulations.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

pub(crate) fn generator(seed: u64) -> Pcg64 {
    Pcg64::seed_from_u64(seed)
}

/// An index drawn with the given chances.
pub(crate) fn draw(chances: &[f64], rng: &mut Pcg64) -> usize {
    let mut rest: f64 = rng.random();
    let found = chances.iter().position(|chance| {
        rest -= chance;
        rest < 0.0
    });
    found.unwrap_or(chances.len() - 1)
}

/// A game's score with the given mean, drawn as often as 40% when the players are level.
pub(crate) fn game_score(mean: f64, rng: &mut Pcg64) -> f64 {
    let drawn = 1.6 * mean * (1.0 - mean);
    draw(&[1.0 - mean - drawn / 2.0, drawn, mean - drawn / 2.0], rng) as f64 / 2.0
}

/// Fails unless `hits` of `trials` is within three standard errors of the `claimed` rate.
#[track_caller]
pub(crate) fn assert_rate(what: &str, hits: usize, trials: usize, claimed: f64) {
    let rate = hits as f64 / trials as f64;
    let error = (claimed * (1.0 - claimed) / trials as f64).sqrt();
    println!("{what}: {rate:.4} ± {:.4} of {trials}, claimed {claimed}", 1.96 * error);
    assert!((rate - claimed).abs() < 3.0 * error, "{what}: {rate}, not {claimed}");
}

/// Whether there is an interval and the truth lies in it.
pub(crate) fn covers(estimate: Option<berolina_stats::Estimate>, truth: f64) -> bool {
    estimate
        .and_then(|estimate| estimate.interval())
        .is_some_and(|(low, high)| (low..=high).contains(&truth))
}
