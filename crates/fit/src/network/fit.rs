//! The epochs of a fit, and what they leave.

use std::path::Path;

use berolina_engine::network::CENTIPAWNS_PER_UNIT;
use berolina_engine::{Model, Network, SearchConstant, WdlModel};
use berolina_io::{Cancelled, ContentHash, Control, derive_seed, named_seed};
use berolina_rules::Cpu;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::corpus::Size;
use crate::course::{Course, Facts, Losses};
use crate::network::batch::{Batch, Shuffled};
use crate::network::checkpoint::Checkpoint;
use crate::network::dataset::Dataset;
use crate::network::dropout::Dropout;
use crate::network::optimizer::AdamW;
use crate::network::parameters::Parameters;
use crate::network::sample::Sample;
use crate::network::setup::Setup;
use crate::network::wdl::Outcomes;

/// The most positions that are evaluated for the starting loss, or for the chances of each result.
const SURVEYED: usize = 1 << 19;

/// A fitted network, and how the fit went.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fit {
    /// The network of the epoch with the lowest validation loss.
    pub network: Model,
    /// The sizes and losses.
    pub summary: Summary,
}

/// The sizes and losses of a fit. A loss is a mean squared error in expected score.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// The positions fitted. Each epoch takes the gradient of each of them once.
    pub positions: u64,
    /// The games that they came from.
    pub games: u64,
    /// The positions held out.
    pub validation_positions: u64,
    /// The games held out.
    pub validation_games: u64,
    /// The number of hidden neurons.
    pub hidden: usize,
    /// The epoch whose network was kept; 0 is the start.
    pub best_epoch: u32,
    /// The losses of the start, and then of each epoch.
    pub history: Vec<Losses>,
}

impl Summary {
    /// The epochs run.
    pub fn epochs(&self) -> usize {
        self.history.len().saturating_sub(1)
    }

    /// The loss on the held-out games before the fit, if there are any.
    pub fn start_loss(&self) -> Option<f64> {
        self.history.first()?.validation
    }

    /// The kept network's loss on the held-out games.
    pub fn validation_loss(&self) -> Option<f64> {
        self.history.get(self.best_epoch as usize)?.validation
    }

    /// The main figures, each with its name.
    pub fn facts(&self) -> Facts {
        self.course().facts()
    }

    pub(crate) fn course(&self) -> Course<'_> {
        // An untrained network's loss is so high that it would flatten the others in a chart.
        let untrained = matches!(&self.history[..], [start, first, ..]
            if start.training > 2.0 * first.training);
        Course {
            fitted: Size { positions: self.positions, games: self.games },
            held_out: Size { positions: self.validation_positions, games: self.validation_games },
            own_fact: ("Hidden neurons", self.hidden.to_string()),
            history: &self.history,
            best_epoch: self.best_epoch,
            losses: self.start_loss().zip(self.validation_loss()),
            first_drawn: untrained.into(),
        }
    }
}

pub(crate) fn run(
    setup: &Setup,
    data: &Dataset,
    checkpoint: Option<&Path>,
    control: &Control,
) -> Result<Fit, Error> {
    let mut descent = Descent::new(setup, setup.start.network(), data, control);
    let fit = identity(setup, data);
    let mut state = match checkpoint.map(|path| Checkpoint::read(path, fit)).transpose()?.flatten()
    {
        Some(state) => {
            control.note(format!("Resuming after epoch {}", state.history.len() - 1));
            descent.parameters.restore(&state.parameters);
            state
        }
        None => {
            let training = descent.loss(&data.training.samples, SURVEYED)?.unwrap_or_default();
            let history = vec![Losses { training, validation: descent.validate()? }];
            let best_values = descent.parameters.quantized();
            Checkpoint { fit, history, best_values, ..Checkpoint::default() }
        }
    };

    for epoch in state.history.len() as u32..=setup.settings.epochs {
        let losses = Losses { training: descent.epoch(epoch)?, validation: descent.validate()? };
        // With no game held out both are none, so the last epoch is kept.
        if losses.validation <= state.history[state.best_epoch as usize].validation {
            (state.best_epoch, state.best_values) = (epoch, descent.parameters.quantized());
        }
        state.history.push(losses);
        if let Some(path) = checkpoint {
            state.parameters = descent.parameters.save();
            state.write(path)?;
        }
    }

    let summary = Summary {
        positions: data.training.size.positions,
        games: data.training.size.games,
        validation_positions: data.validation.size.positions,
        validation_games: data.validation.size.games,
        hidden: setup.blank.layout().hidden(),
        best_epoch: state.best_epoch,
        history: state.history,
    };
    if summary.best_epoch == 0 {
        control.warn("no epoch lowered the validation loss, so the network has learnt nothing; more games would help");
    }
    Ok(Fit { network: finish(setup, data, &state.best_values, control)?, summary })
}

/// A hash of all that decides the result of a fit.
fn identity(setup: &Setup, data: &Dataset) -> u64 {
    let digests = (data.training.digest, data.validation.digest);
    let parts = (setup.start.fingerprint(), &setup.settings, setup.seed, digests);
    ContentHash::of(format!("{parts:?}")).to_u64()
}

/// The network with these values, its chances of each result, its origin and its search constants.
fn finish(
    setup: &Setup,
    data: &Dataset,
    values: &[i16],
    control: &Control,
) -> Result<Model, Cancelled> {
    let blank = &setup.blank;
    let mut network = Network::new(blank.variant(), blank.base(), blank.layout().hidden(), values)
        .expect("each step keeps the weights within their limits");
    *network.wdl_mut() = Descent::new(setup, Some(&network), data, control).chances()?;
    // A network that is trained further keeps what it learnt from the earlier games.
    let earlier = |key: &str| setup.start.network()?.origin().get(key)?.parse::<u64>().ok();
    let in_all = |key, count: u64| (key, count.saturating_add(earlier(key).unwrap_or(0)));
    let origin = [
        ("epochs", setup.settings.epochs.into()),
        in_all("games", data.training.size.games),
        in_all("positions", data.training.size.positions),
        ("seed", setup.seed),
    ];
    network.origin_mut().extend(origin.map(|(key, value)| (key.to_owned(), value.to_string())));

    let mut model = Model::from(network);
    for constant in SearchConstant::all() {
        let value = setup.start.constant(constant);
        model.set_constant(constant, value).expect("a model's constants are within their ranges");
    }
    Ok(model)
}

/// A network in training, and its passes over the data.
struct Descent<'a> {
    setup: &'a Setup,
    data: &'a Dataset,
    control: &'a Control,
    parameters: Parameters,
    batch: Batch,
}

impl<'a> Descent<'a> {
    fn new(
        setup: &'a Setup,
        start: Option<&Network>,
        data: &'a Dataset,
        control: &'a Control,
    ) -> Self {
        let (layout, cpu) = (setup.blank.layout(), Cpu::detect());
        let parameters = Parameters::new(layout, start, named_seed(setup.seed, "neurons"), cpu);
        let batch = Batch::new(layout, setup.settings.batch, cpu);
        Descent { setup, data, control, parameters, batch }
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
            self.parameters.descend(&self.batch, AdamW::step(done + 1, rate, decay));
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

    fn chances(&mut self) -> Result<WdlModel, Cancelled> {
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
