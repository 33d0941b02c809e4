//! The epochs of a fit, and what they leave.

use berolina_engine::Weights;
use berolina_io::{Cancelled, Control, Random, named_seed};
use serde::{Deserialize, Serialize};

use crate::corpus::Size;
use crate::course::{Course, Facts, Losses};
use crate::linear::data::Dataset;
use crate::linear::descent::Descent;
use crate::linear::problem::Problem;
use crate::linear::setup::Setup;
use crate::linear::values::{centre, flatten, unflatten};

/// An epoch that lowers the loss by less than this share of it has brought no gain.
const LEAST_GAIN: f64 = 1e-5;

/// A later epoch is nearer the optimum, so it is kept unless its loss is worse by more than this
/// share, which a few hundred held-out games cannot tell from chance.
const TOLERATED_RISE: f64 = 3e-3;

/// Fitted weights, and how the fit went.
#[derive(Clone, Debug)]
pub struct Fit {
    weights: Weights,
    summary: Summary,
    /// The values before they were centred and rounded.
    pub(crate) values: Vec<f32>,
}

impl Fit {
    /// The weights of the epoch that was kept, with their tables centred, or the starting ones if
    /// those do better on the held-out games.
    pub fn weights(&self) -> &Weights {
        &self.weights
    }

    /// The sizes and losses.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }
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
    /// The epochs run.
    pub epochs: u32,
    /// The epoch whose weights were kept; 0 is the start.
    pub best_epoch: u32,
    /// The steepness of the curve from centipawns to expected score.
    pub k: f64,
    /// The loss of the starting weights as they were given, on the held-out games if there are any.
    pub start_loss: Option<f64>,
    /// The fitted weights' loss on the held-out games.
    pub validation_loss: Option<f64>,
    /// The losses of the starting weights, and then of each epoch.
    pub history: Vec<Losses>,
}

impl Summary {
    /// Whether the result is better than the start, in a sentence or two.
    pub fn answer(&self) -> String {
        self.course().answer()
    }

    /// The main figures, each with its name.
    pub fn facts(&self) -> Facts {
        self.course().facts()
    }

    pub(crate) fn course(&self) -> Course<'_> {
        Course {
            fitted: Size { positions: self.positions, games: self.games },
            held_out: Size { positions: self.validation_positions, games: self.validation_games },
            subject: "The tuned weights",
            own_fact: ("K", format!("{:.3}", self.k)),
            history: &self.history,
            best_epoch: self.best_epoch,
            losses: self.start_loss.zip(self.validation_loss),
            first_drawn: 0,
        }
    }
}

pub(crate) fn run(setup: &Setup, data: &Dataset, control: &Control) -> Result<Fit, Cancelled> {
    let Problem { mut objective, training, validation, curve, prior, given_loss } =
        Problem::new(setup, data, control);
    let (settings, start) = (&setup.settings, &prior.anchor);
    let start_loss = objective.loss(&validation, start, curve);
    let training_loss = objective.loss(&training, start, curve).unwrap_or(0.0);
    let mut history = vec![Losses { training: training_loss, validation: start_loss }];

    let random = Random::new(named_seed(setup.seed, "batches"), 0);
    let mut descent = Descent::new(start.clone(), &prior, curve, random);
    let (mut values, mut best_loss, mut best_epoch) = (start.clone(), f64::INFINITY, 0);
    let (mut rate, mut stalls) = (settings.learning_rate, 0);
    for epoch in 1..=settings.epochs {
        control.progress("Fitting", u64::from(epoch - 1), u64::from(settings.epochs));
        let (candidate, training) = descent.epoch(&mut objective, &training, rate, control)?;
        let validation = objective.loss(&validation, &candidate, curve);
        history.push(Losses { training, validation });

        let loss = validation.unwrap_or(training);
        if loss < best_loss * (1.0 - LEAST_GAIN) {
            stalls = 0;
        } else {
            stalls += 1;
            rate = (rate / 2.0).max(settings.learning_rate / 64.0);
        }
        best_loss = best_loss.min(loss);
        if loss <= best_loss * (1.0 + TOLERATED_RISE) {
            (values, best_epoch) = (candidate, epoch);
        }
        if stalls > 0 && stalls == settings.patience {
            break;
        }
    }

    let mut weights = unflatten(&setup.start, &centre(setup, data, &values));
    let mut validation_loss = objective.loss(&validation, &flatten(&weights), curve);
    if let Some((before, after)) = start_loss.zip(validation_loss)
        && after > before
        && setup.falls_back
    {
        control.warn(format!(
            "validation loss rose from {before:.6} to {after:.6}, so the starting values are \
             kept; more games would help"
        ));
        (weights, values) = (setup.start.clone(), start.clone());
        (validation_loss, best_epoch) = (start_loss, 0);
    }
    let summary = Summary {
        positions: data.training.size.positions,
        games: data.training.size.games,
        validation_positions: data.validation.size.positions,
        validation_games: data.validation.size.games,
        epochs: history.len() as u32 - 1,
        best_epoch,
        k: curve.k,
        start_loss: given_loss.or(start_loss),
        validation_loss,
        history,
    };
    let origin = [
        ("games", summary.games.to_string()),
        ("k", summary.k.to_string()),
        ("positions", summary.positions.to_string()),
        ("seed", setup.seed.to_string()),
    ];
    if best_epoch > 0 {
        *weights.origin_mut() = origin.map(|(key, value)| (key.to_owned(), value)).into();
    }
    Ok(Fit { weights, summary, values })
}
