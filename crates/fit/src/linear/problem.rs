//! Everything that a fit holds fixed: the targets, the curve and the pull towards the start.

use berolina_io::Control;

use crate::linear::data::{Dataset, Label};
use crate::linear::descent::{Objective, Sample};
use crate::linear::prior::Prior;
use crate::linear::setup::Setup;
use crate::linear::values::flatten;
use crate::logistic::{Logistic, Outcomes};

/// The curve for data that cannot give its own, near what self-play gives.
const FALLBACK: Logistic = Logistic { k: 1.0 };

/// A K fitted to fewer games is mostly noise, and would rescale the weights with it.
const MIN_GAMES_FOR_K: u64 = 10;

pub(crate) struct Problem<'a> {
    pub(crate) objective: Objective,
    pub(crate) training: Sample<'a>,
    pub(crate) validation: Sample<'a>,
    pub(crate) curve: Logistic,
    pub(crate) prior: Prior,
    /// The validation loss of the [given](Setup::given) weights.
    pub(crate) given_loss: Option<f64>,
}

impl<'a> Problem<'a> {
    pub(crate) fn new(setup: &Setup, data: &'a Dataset, control: &Control) -> Self {
        let given = setup.settings.k.map(|k| Logistic { k });
        let target = blend(data, setup.settings.score_share as f32, given.unwrap_or(FALLBACK));
        let training = Sample::new(&data.training.blocks, &target);
        let validation = Sample::new(&data.validation.blocks, &target);

        let anchor = flatten(&setup.start);
        let mut objective = Objective::new(data, rayon::current_num_threads());
        let curve = given.unwrap_or_else(|| {
            let mut outcomes = Outcomes::new();
            objective
                .each(&training, &anchor, |value, _, target| outcomes.add(value as i32, target));
            outcomes.fit().filter(|_| data.training.size.games >= MIN_GAMES_FOR_K).unwrap_or_else(
                || {
                    control.warn(format!("the data cannot fix K, so it is {}", FALLBACK.k));
                    FALLBACK
                },
            )
        });
        let prior = Prior::new(setup, data, curve, anchor);
        let errors = data.given.iter().map(|&(evaluation, label)| {
            (curve.score(evaluation.into()) - f64::from(target(label))).powi(2)
        });
        let given_loss = (setup.given.is_some() && !data.given.is_empty())
            .then(|| errors.sum::<f64>() / data.given.len() as f64);
        Self { objective, training, validation, curve, prior, given_loss }
    }
}

/// Mixes each result with its search score. The scores get a K of their own, so that those of
/// another engine, on another scale, pull the weights neither up nor down.
fn blend(data: &Dataset, share: f32, fallback: Logistic) -> impl Fn(Label) -> f32 + Sync {
    let mut outcomes = Outcomes::new();
    for label in data.training.blocks.iter().flat_map(|block| block.labels()) {
        if let Some(score) = label.score() {
            outcomes.add(score, label.result());
        }
    }
    let curve = outcomes.fit().filter(|_| data.training.size.games >= MIN_GAMES_FOR_K);
    let expected = curve.unwrap_or(fallback).quick();
    move |label| {
        let result = label.result() as f32;
        label.score().map_or(result, |score| result + share * (expected(score as f32) - result))
    }
}
