//! The epochs of a fit, and what they leave.

use std::path::Path;

use berolina_engine::network::CENTIPAWNS_PER_UNIT;
use berolina_engine::{Model, Network, WdlModel};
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
const EVALUATED_AT_A_TIME: usize = 4096;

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
    /// The validation loss of the starting model, where the fit had to begin without its linear base.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    loss_with_base: Option<f64>,
}

impl Summary {
    /// The epochs run.
    pub fn epochs(&self) -> usize {
        self.history.len().saturating_sub(1)
    }

    /// The starting model's loss on the held-out games, if there are any.
    pub fn start_loss(&self) -> Option<f64> {
        self.loss_with_base.or(self.history.first()?.validation)
    }

    /// The kept network's loss on the held-out games.
    pub fn validation_loss(&self) -> Option<f64> {
        self.history.get(self.best_epoch as usize)?.validation
    }

    /// Whether the result is better than the start, in a sentence or two.
    pub fn answer(&self) -> String {
        self.course().answer()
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
            subject: "The network",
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
    let mut descent = Descent::new(setup, setup.neurons(), data, control);
    let fit = identity(setup, data);
    let mut state = match checkpoint.map(|path| Checkpoint::read(path, fit)).transpose()?.flatten()
    {
        Some(state) => {
            control.note(format!("Resuming after epoch {}", state.history.len() - 1));
            descent.parameters.restore(&state.parameters);
            state
        }
        None => {
            let best_values = without_new_neurons(setup, descent.parameters.quantized());
            let mut start =
                Descent::new(setup, Some(&with_values(setup, &best_values)), data, control);
            let training = start.loss(&data.training.samples, SURVEYED)?.unwrap_or_default();
            let history = vec![Losses { training, validation: start.validate()? }];
            Checkpoint { fit, history, best_values, ..Checkpoint::default() }
        }
    };

    for epoch in state.history.len() as u32..=setup.settings.epochs {
        let losses = Losses { training: descent.epoch(epoch)?, validation: descent.validate()? };
        // With no game held out both are none, so the last epoch is kept.
        let is_best = losses.validation <= state.history[state.best_epoch as usize].validation;
        if is_best || epoch == 1 && !setup.falls_back {
            (state.best_epoch, state.best_values) = (epoch, descent.parameters.quantized());
        }
        state.history.push(losses);
        if let Some(path) = checkpoint {
            state.parameters = descent.parameters.save();
            state.write(path)?;
        }
    }

    drop(descent);

    let summary = Summary {
        positions: data.training.size.positions,
        games: data.training.size.games,
        validation_positions: data.validation.size.positions,
        validation_games: data.validation.size.games,
        hidden: setup.blank.layout().hidden(),
        best_epoch: state.best_epoch,
        history: state.history,
        loss_with_base: setup.drops_base().then(|| engines_loss(&setup.start, data)).flatten(),
    };
    if summary.best_epoch == 0 {
        control.warn("validation loss rose in every epoch, so the starting values are kept; more games would help");
    }
    let mut network = with_values(setup, &state.best_values);
    match setup.neurons().filter(|_| summary.best_epoch == 0 && !setup.drops_base()) {
        Some(start) => {
            (*network.wdl_mut(), *network.origin_mut()) = (*start.wdl(), start.origin().clone());
        }
        None => annotate(&mut network, setup, data, control)?,
    }
    let mut network = Model::from(network);
    for (constant, value) in setup.constants() {
        network.set_constant(constant, value).expect("a model's constants are within their ranges");
    }
    Ok(Fit { network, summary })
}

fn with_values(setup: &Setup, values: &[i16]) -> Network {
    let blank = &setup.blank;
    Network::new(blank.variant(), blank.base(), blank.layout().hidden(), values)
        .expect("each step keeps the weights within their limits")
}

/// Silences the outputs of the random neurons, which leaves the evaluation of the start.
fn without_new_neurons(setup: &Setup, mut values: Vec<i16>) -> Vec<i16> {
    let (layout, known) =
        (setup.blank.layout(), setup.neurons().map_or(0, |it| it.layout().hidden()));
    for outputs in values.chunks_mut(layout.hidden()).skip(layout.output_row(0)) {
        outputs[known..].fill(0);
    }
    values
}

/// The validation loss of any model, as the engine evaluates it.
fn engines_loss(model: &Model, data: &Dataset) -> Option<f64> {
    let (mut squared_error, mut count) = (0.0, 0);
    for samples in data.validation.samples.chunks(EVALUATED_AT_A_TIME) {
        let (samples, positions): (Vec<&Sample>, Vec<_>) =
            samples.iter().filter_map(|it| Some((it, it.position(&data.variant)?))).unzip();
        let evaluations = model.evaluate_all(&positions).into_iter().zip(&positions);
        for (sample, (for_white, position)) in samples.into_iter().zip(evaluations) {
            squared_error += sample.squared_error(for_white * position.turn().pick(1, -1));
            count += 1;
        }
    }
    (count > 0).then(|| squared_error / f64::from(count))
}

/// A hash of all that decides the result of a fit.
fn identity(setup: &Setup, data: &Dataset) -> u64 {
    let digests = (data.training.digest, data.validation.digest);
    let parts = (setup.start.fingerprint(), &setup.settings, setup.seed, digests);
    ContentHash::of(format!("{parts:?}")).to_u64()
}

/// Gives the network its chances of each result and its origin.
fn annotate(
    network: &mut Network,
    setup: &Setup,
    data: &Dataset,
    control: &Control,
) -> Result<(), Cancelled> {
    *network.wdl_mut() = Descent::new(setup, Some(network), data, control).chances()?;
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
    Ok(())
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
