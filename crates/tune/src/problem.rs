//! Everything that a fit holds fixed: the targets, the curve and the pull towards the start.

use berolina_job::Control;

use crate::Tuner;
use crate::data::{Dataset, Label};
use crate::descent::{Objective, Restraint, Sample};
use crate::logistic::{Logistic, Outcomes};
use crate::settings::Treatment;
use crate::values::{flatten, slots_of};

/// The curve for data that cannot give its own, near what self-play gives.
const FALLBACK: Logistic = Logistic { k: 1.0 };

/// A K fitted to fewer games is mostly noise, and would rescale the weights with it.
const MIN_GAMES_FOR_K: u64 = 10;

pub(crate) struct Problem<'a> {
    pub(crate) objective: Objective<'a>,
    pub(crate) training: Sample<'a>,
    pub(crate) validation: Sample<'a>,
    pub(crate) curve: Logistic,
    pub(crate) restraint: Restraint,
}

impl<'a> Problem<'a> {
    pub(crate) fn new(tuner: &Tuner, data: &'a Dataset, control: &Control) -> Self {
        let given = tuner.settings.k.map(|k| Logistic { k });
        let target = blend(data, tuner.settings.score_share as f32, given.unwrap_or(FALLBACK));
        let training = Sample::new(&data.training.blocks, &target);
        let validation = Sample::new(&data.validation.blocks, &target);

        let anchor = flatten(&tuner.start);
        let mut objective = Objective::new(data, rayon::current_num_threads());
        let curve = given.unwrap_or_else(|| {
            let mut outcomes = Outcomes::new();
            objective
                .each(&training, &anchor, |value, _, target| outcomes.add(value as i32, target));
            outcomes.fit().filter(|_| data.training.games >= MIN_GAMES_FOR_K).unwrap_or_else(|| {
                control.warn(format!("the data cannot fix K, so it is {}", FALLBACK.k));
                FALLBACK
            })
        });
        let restraint = restraint(tuner, data, curve, anchor);
        Self { objective, training, validation, curve, restraint }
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
    let curve = outcomes.fit().filter(|_| data.training.games >= MIN_GAMES_FOR_K);
    let expected = curve.unwrap_or(fallback).quick();
    move |label| {
        let result = label.result() as f32;
        label.score().map_or(result, |score| result + share * (expected(score as f32) - result))
    }
}

fn restraint(tuner: &Tuner, data: &Dataset, curve: Logistic, anchor: Vec<f32>) -> Restraint {
    // The second derivative of one position's squared error, for a count of one, in a level
    // position halfway to the endgame.
    let curvature = 2.0 * (curve.slope() / 8.0).powi(2);
    let (mut freedom, mut stiffness) = (vec![0.0; anchor.len()], vec![0.0; anchor.len()]);
    let fitted = tuner.treatments.iter().filter(|(_, treatment)| *treatment == Treatment::Fitted);
    for slot in fitted.flat_map(|&(term, _)| slots_of(&tuner.start, term)) {
        let usage = data.usage[slot];
        if usage.games > 0 {
            // A game is the unit of evidence: a term that lasts fifty plies is not seen fifty times.
            let per_game = curvature * usage.squares as f64 / usage.games as f64;
            let pull = tuner.settings.prior * per_game / data.training.positions as f64;
            freedom[2 * slot..][..2].fill(1.0);
            stiffness[2 * slot..][..2].fill(pull as f32);
        }
    }
    Restraint { anchor, freedom, stiffness }
}
