//! The epochs of a fit, for a network of any shape.

use std::path::Path;

use berolina_engine::network::CENTIPAWNS_PER_UNIT;
use berolina_engine::{Network, WdlModel};
use berolina_io::{Cancelled, Control, derive_seed, named_seed};
use berolina_rules::Cpu;

use crate::network::batch::{Batch, Shuffled};
use crate::network::checkpoint::Checkpoint;
use crate::network::dataset::Dataset;
use crate::network::dropout::Dropout;
use crate::network::head::Head;
use crate::network::optimizer::AdamW;
use crate::network::parameters::Parameters;
use crate::network::sample::Sample;
use crate::network::setup::Setup;
use crate::network::wdl::Outcomes;
use crate::{Error, Losses};

/// The most positions that are evaluated for the starting loss, or for the chances of each result.
const SURVEYED: usize = 1 << 19;

/// A network in training, and its passes over the data.
pub(crate) struct Descent<'a, H: Head> {
    setup: &'a Setup,
    data: &'a Dataset,
    control: &'a Control,
    pub(crate) parameters: Parameters,
    batch: Batch<H>,
}

impl<'a, H: Head> Descent<'a, H> {
    pub(crate) fn new(
        setup: &'a Setup,
        start: Option<&Network>,
        data: &'a Dataset,
        control: &'a Control,
    ) -> Self {
        let (layout, cpu) = (setup.blank.layout(), Cpu::detect());
        let parameters =
            Parameters::new::<H>(layout, start, named_seed(setup.seed, "neurons"), cpu);
        let batch = Batch::new(layout, setup.settings.batch, cpu);
        Descent { setup, data, control, parameters, batch }
    }

    /// Runs the epochs, or those that a checkpoint lacks. `begin` gives the state before the first,
    /// and `after_epoch` may keep the weights of each before its losses join the history.
    pub(crate) fn run(
        &mut self,
        (checkpoint, fit): (Option<&Path>, u64),
        begin: impl FnOnce(&mut Self) -> Result<Checkpoint, Cancelled>,
        mut after_epoch: impl FnMut(&mut Checkpoint, &Parameters, Losses),
    ) -> Result<Checkpoint, Error> {
        let mut state =
            match checkpoint.map(|path| Checkpoint::read(path, fit)).transpose()?.flatten() {
                Some(state) => {
                    self.control.note(format!("Resuming after epoch {}", state.history.len() - 1));
                    self.parameters.restore(&state.parameters);
                    state
                }
                None => Checkpoint { fit, ..begin(self)? },
            };
        for epoch in state.history.len() as u32..=self.setup.settings.epochs {
            let losses = Losses { training: self.epoch(epoch)?, validation: self.validate()? };
            after_epoch(&mut state, &self.parameters, losses);
            state.history.push(losses);
            if let Some(path) = checkpoint {
                state.parameters = self.parameters.save();
                state.write(path)?;
            }
        }
        Ok(state)
    }

    /// The losses of the weights as they stand.
    pub(crate) fn survey(&mut self) -> Result<Losses, Cancelled> {
        let training = self.loss(&self.data.training.samples, SURVEYED)?.unwrap_or_default();
        Ok(Losses { training, validation: self.validate()? })
    }

    /// Takes a step for each batch of the training data, and returns the mean loss.
    fn epoch(&mut self, epoch: u32) -> Result<f64, Cancelled> {
        let (settings, samples) = (&self.setup.settings, &self.data.training.samples);
        let seed = derive_seed(named_seed(self.setup.seed, "batches"), epoch.into());
        let (shuffled, starts) = (Shuffled::new(samples, seed), self.batch.starts(samples.len()));
        let steps_by = |epochs: u32| starts.len() as u64 * u64::from(epochs);
        let (earlier, total) = (steps_by(epoch - 1), steps_by(settings.epochs));
        let (dropout, decay) =
            (Dropout::new(settings.dropout, seed), settings.decay_for(samples.len()));
        let mut squared_error = 0.0;
        for (done, first) in (earlier..).zip(starts) {
            self.control.check()?;
            self.control.progress("Fitting", done, total);
            squared_error +=
                self.batch.differentiate(&self.parameters.weights, shuffled, first, &dropout);
            let rate = settings.learning_rate * (1.0 - done as f64 / total as f64);
            let rounds = (total - done) as f64 <= H::ROUNDED_SHARE * total as f64;
            self.parameters.descend(&self.batch, AdamW::step(done + 1, rate, decay), rounds);
        }
        Ok(squared_error / samples.len() as f64)
    }

    fn validate(&mut self) -> Result<Option<f64>, Cancelled> {
        self.loss(&self.data.validation.samples, usize::MAX)
    }

    /// The mean loss over the samples, or over a random choice of about `most` of them.
    fn loss(&mut self, samples: &[Sample], most: usize) -> Result<Option<f64>, Cancelled> {
        let (mut squared_error, mut count) = (0.0, 0);
        for first in self.batch.starts(samples.len().min(most)) {
            self.control.check()?;
            squared_error +=
                self.batch.evaluate(&self.parameters.weights, Shuffled::new(samples, 0), first);
            count += self.batch.evaluations().count();
        }
        Ok((count > 0).then(|| squared_error / count as f64))
    }

    pub(crate) fn chances(&mut self) -> Result<WdlModel, Cancelled> {
        let (samples, mut outcomes) = (&self.data.training.samples, Outcomes::new());
        for first in self.batch.starts(samples.len().min(SURVEYED)) {
            self.control.check()?;
            self.batch.evaluate(&self.parameters.weights, Shuffled::new(samples, 0), first);
            for (position, evaluation) in self.batch.evaluations() {
                let centipawns = evaluation * CENTIPAWNS_PER_UNIT as f32;
                outcomes.add(position.inputs().len(), centipawns, position.half_points);
            }
        }
        Ok(outcomes.fit())
    }
}
