//! Gradient descent over mini-batches, the same to the bit on any number of threads.

mod adam;
mod code_sums;
mod kernel;
mod objective;
mod pair;
mod prefetch;
#[cfg(test)]
mod tests;
mod tile_sums;

use berolina_io::{Cancelled, Control, Random};

use self::adam::Adam;
use self::kernel::{Loss, MAX_BATCH_BLOCKS};
use self::objective::RUN;
pub(crate) use self::objective::{Objective, Sample};
use crate::linear::prior::Prior;
use crate::logistic::Logistic;

/// An epoch has about this many steps, or more once batches have reached their largest size.
const STEPS_PER_EPOCH: usize = 32;

/// Weights on their way downhill.
pub(crate) struct Descent<'a> {
    values: Vec<f32>,
    prior: &'a Prior,
    curve: Logistic,
    adam: Adam,
    random: Random,
}

impl<'a> Descent<'a> {
    pub(crate) fn new(values: Vec<f32>, prior: &'a Prior, curve: Logistic, random: Random) -> Self {
        Self { adam: Adam::new(values.len()), values, prior, curve, random }
    }

    /// Takes the gradient of every position once, in a new order.
    ///
    /// Returns the mean of the weights over the steps, in which most of the batches' noise cancels,
    /// and the mean loss met on the way.
    pub(crate) fn epoch(
        &mut self,
        objective: &mut Objective,
        sample: &Sample,
        rate: f64,
        control: &Control,
    ) -> Result<(Vec<f32>, f64), Cancelled> {
        let mut order = sample.runs();
        self.random.shuffle(&mut order);
        let steps =
            STEPS_PER_EPOCH.max(order.len().div_ceil(MAX_BATCH_BLOCKS / RUN)).min(order.len());

        let mut total = Loss::default();
        let mut sums = vec![0.0; self.values.len()];
        for step in 0..steps {
            control.check()?;
            let batch = &order[step * order.len() / steps..(step + 1) * order.len() / steps];
            let (pull, (loss, mut gradient)) = rayon::join(
                || self.prior.gradient(&self.values),
                || objective.gradient(sample, batch, &self.values, self.curve),
            );
            gradient.iter_mut().zip(pull).for_each(|(sum, pull)| *sum += pull);
            self.adam.step(&mut self.values, &gradient, self.prior, rate as f32);
            sums.iter_mut().zip(&self.values).for_each(|(sum, &value)| *sum += f64::from(value));
            total = total + loss;
        }
        let means = sums.into_iter().map(|sum| (sum / steps as f64) as f32).collect();
        Ok((means, total.mean().unwrap_or(0.0)))
    }
}
