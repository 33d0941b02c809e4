//! The arithmetic of SPSA, which knows nothing of games but their results.

use berolina_io::Random;

use super::Plan;

/// The exponent of the learning rate's decay that Spall recommends.
const DECAY: f64 = 0.602;

/// One whole-number constant.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub(super) start: i32,
    pub(super) least: i32,
    pub(super) most: i32,
    pub(super) step: f64,
}

/// The constants around which the players of one batch are made.
#[derive(Clone)]
pub(super) struct Batch {
    axes: Vec<Axis>,
    centre: Vec<f64>,
    perturbation: f64,
    seed: u64,
}

impl Batch {
    /// The constants of the two players in a pair.
    pub(super) fn players(&self, pair: u64) -> [Vec<i32>; 2] {
        [1.0, -1.0].map(|side| {
            // Rounding at random lets a value between two whole numbers act as one.
            let value = |((axis, centre), (push, dither)): ((&Axis, &f64), (f64, f64))| {
                ((centre + side * push + dither).floor() as i32).clamp(axis.least, axis.most)
            };
            self.axes.iter().zip(&self.centre).zip(self.pushes(pair)).map(value).collect()
        })
    }

    /// For each constant, the first player's push and a number in [0, 1) to round by.
    fn pushes(&self, pair: u64) -> impl Iterator<Item = (f64, f64)> {
        let mut random = Random::new(self.seed, pair);
        self.axes.iter().map(move |axis| {
            let sign = [1.0, -1.0][random.below(2)];
            (sign * self.perturbation * axis.step, random.unit())
        })
    }
}

/// The constants' way so far. It depends only on the seed and on the pairs' results, in order.
pub(super) struct Walk<'a> {
    plan: &'a Plan,
    batch: Batch,
    pairs: u64,
    values: Vec<f64>,
    /// The games played and the values, at the start of each batch.
    path: Vec<(u64, Vec<f64>)>,
}

impl<'a> Walk<'a> {
    pub(super) fn new(plan: &'a Plan, axes: Vec<Axis>, seed: u64) -> Self {
        let values: Vec<f64> = axes.iter().map(|axis| axis.start.into()).collect();
        let batch = Batch { axes, centre: values.clone(), perturbation: plan.perturbation, seed };
        Self { plan, batch, pairs: 0, path: vec![(0, values.clone())], values }
    }

    /// The batch to which the next pair belongs.
    pub(super) fn batch(&self) -> Batch {
        self.batch.clone()
    }

    /// Learns from the next pair, in which the first player won `lead` games more than it lost.
    pub(super) fn learn(&mut self, lead: f64) {
        let age = (2 * self.pairs) as f64 / self.plan.half_life as f64;
        let slowing = libm::pow(1.0 + age * (libm::pow(2.0, 1.0 / DECAY) - 1.0), DECAY);
        let rate = self.plan.learning_rate / slowing;
        let pushes = self.batch.axes.iter().zip(self.batch.pushes(self.pairs));
        for (value, (axis, (push, _))) in self.values.iter_mut().zip(pushes) {
            *value = (*value + rate * lead * push).clamp(axis.least.into(), axis.most.into());
        }
        self.pairs += 1;
        if (2 * self.pairs).is_multiple_of(self.plan.batch) {
            self.batch.centre.clone_from(&self.values);
            self.path.push((2 * self.pairs, self.values.clone()));
        }
    }

    /// The constants now.
    pub(super) fn values(&self) -> impl Iterator<Item = i32> {
        self.values.iter().map(|value| value.round() as i32)
    }

    /// How far one constant is pushed each way.
    pub(super) fn push_of(&self, axis: usize) -> f64 {
        self.plan.perturbation * self.batch.axes[axis].step
    }

    /// Up to about `most` points of one constant's path, as games played and value.
    pub(super) fn path_of(&self, axis: usize, most: usize) -> Vec<(f64, f64)> {
        let earlier = self.path.iter().step_by(self.path.len().div_ceil(most));
        let points = earlier.map(|(games, values)| (*games as f64, values[axis]));
        points.chain([((2 * self.pairs) as f64, self.values[axis])]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_planted_optima_from_noisy_games() {
        // Each player loses 2 Elo for each squared step that it is from the best values.
        let (best, step) = ([100, 40, 0], 10.0);
        let elo = |values: &[i32]| -> f64 {
            let steps = values.iter().zip(best).map(|(value, best)| f64::from(value - best) / step);
            steps.map(|steps| -2.0 * steps * steps).sum()
        };
        let axes = [30, 110, 60].map(|start| Axis { start, least: 0, most: 200, step });
        let plan = Plan::default();
        let mut walk = Walk::new(&plan, axes.to_vec(), 1);
        let mut luck = Random::new(2, 0);
        for pair in 0..4000 {
            let [first, second] = walk.batch().players(pair);
            assert!(first.iter().chain(&second).all(|value| (0..=200).contains(value)));
            let chance = berolina_stats::score_from_elo(elo(&first) - elo(&second));
            let mut game = || if luck.unit() < chance { 1.0 } else { -1.0 };
            walk.learn(game() + game());
        }
        let found: Vec<_> = walk.values().collect();
        assert!(elo(&[30, 110, 60]) < -250.0);
        assert!(elo(&found) > -15.0, "{found:?}");
    }
}
