//! The fit of one of our networks, and what it leaves.

use std::path::Path;

use berolina_engine::{Model, Network};
use berolina_io::{Cancelled, ContentHash, Control};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::corpus::Size;
use crate::course::{Course, Facts, Losses};
use crate::network::checkpoint::Checkpoint;
use crate::network::dataset::{Dataset, EVALUATED_AT_A_TIME, evaluations};
use crate::network::head::SquaredOutput;
use crate::network::setup::Setup;

type Descent<'a> = super::descent::Descent<'a, SquaredOutput>;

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
    pub(crate) fn new(setup: &Setup, data: &Dataset, state: &Checkpoint) -> Summary {
        Summary {
            positions: data.training.size.positions,
            games: data.training.size.games,
            validation_positions: data.validation.size.positions,
            validation_games: data.validation.size.games,
            hidden: setup.blank.layout().hidden(),
            best_epoch: state.best_epoch,
            history: state.history.clone(),
            loss_with_base: None,
        }
    }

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
    let begin = |descent: &mut Descent<'_>| {
        let best_values = without_new_neurons(setup, descent.parameters.quantized());
        let start = with_values(setup, &best_values);
        let history = vec![Descent::new(setup, Some(&start), data, control).survey()?];
        Ok(Checkpoint { history, best_values, ..Checkpoint::default() })
    };
    let state = Descent::new(setup, setup.neurons(), data, control).run(
        (checkpoint, identity(setup, &setup.start, data)),
        begin,
        |state, parameters, losses| {
            // With no game held out both are none, so the last epoch is kept.
            let is_best = losses.validation <= state.history[state.best_epoch as usize].validation;
            let epoch = state.history.len() as u32;
            if is_best || epoch == 1 && !setup.falls_back {
                (state.best_epoch, state.best_values) = (epoch, parameters.quantized());
            }
        },
    )?;

    let loss_with_base = setup.drops_base().then(|| engines_loss(&setup.start, data)).flatten();
    let summary = Summary { loss_with_base, ..Summary::new(setup, data, &state) };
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
    Network::new(blank.variant(), blank.base(), blank.layout(), values)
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
        for (index, centipawns) in evaluations(model, samples, &data.variant) {
            squared_error += samples[index].squared_error(centipawns);
            count += 1;
        }
    }
    (count > 0).then(|| squared_error / f64::from(count))
}

/// A hash of all that decides the result of a fit.
pub(crate) fn identity(setup: &Setup, start: &Model, data: &Dataset) -> u64 {
    let digests = (data.training.digest, data.validation.digest);
    let parts = (start.fingerprint(), &setup.settings, setup.seed, digests);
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
