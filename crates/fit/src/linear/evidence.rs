//! How firmly the games support each weight, found by resampling them.

use std::collections::BTreeMap;

use berolina_engine::Term;
use berolina_io::{Cancelled, Control, Random, named_seed};
use serde::{Deserialize, Serialize};

use crate::linear::data::Dataset;
use crate::linear::descent::Descent;
use crate::linear::fit::Fit;
use crate::linear::problem::Problem;
use crate::linear::setup::Setup;
use crate::linear::values::{centre, flatten, slots_of};

/// Enough resamples to know an interval's width to about a seventh.
pub const DEFAULT_RESAMPLES: u32 = 24;

/// A term seen in fewer games gets no interval: resampling so few would promise too much.
const MIN_GAMES: u64 = 20;

/// The step sizes of the epochs that take the fitted weights to those of a resample.
const REFIT_RATES: [f64; 8] = [8.0, 8.0, 4.0, 4.0, 2.0, 2.0, 1.0, 0.5];

const CALIBRATION_BINS: usize = 10;

/// What the games say about fitted weights, beyond their values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    /// The games fitted.
    pub(crate) games: u64,
    /// All positions, those held out among them.
    pub(crate) positions: u64,
    pub(crate) resamples: u32,
    /// By the term's name, so that it outlives changes to the table of terms; army by army.
    terms: BTreeMap<String, Vec<Support>>,
    /// Whether the calibration is of held-out games.
    pub(crate) held_out: bool,
    pub(crate) calibration: Vec<Bin>,
}

/// The evidence for one value of the weights.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Support {
    /// How many times it applied, to either side, in all the positions.
    pub occurrences: u64,
    /// The fitted games in which it ever applied more to one side than to the other.
    pub games: u64,
    /// The half widths of the 95% intervals of its middlegame and endgame values, in centipawns,
    /// unless it was rare or not fitted.
    pub margins: Option<(f32, f32)>,
}

/// The positions whose predicted scores fall in one range.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Bin {
    pub(crate) predicted: f64,
    pub(crate) actual: f64,
    pub(crate) margin: Option<f64>,
}

impl Evidence {
    /// The evidence for the value at `index` in `Weights::values(army, term)`.
    pub fn support(&self, army: usize, term: Term, index: usize) -> Option<Support> {
        self.terms.get(term.name())?.get(army * term.slots().len() + index).copied()
    }
}

pub(crate) fn gather(
    setup: &Setup,
    data: &Dataset,
    fit: &Fit,
    resamples: u32,
    control: &Control,
) -> Result<Evidence, Cancelled> {
    // The fit has already given this problem's warnings.
    let mut problem = Problem::new(setup, data, &Control::default());
    let held_out = data.validation.size.positions > 0;
    let calibration = calibrate(&mut problem, held_out, &flatten(fit.weights()));

    let mut spreads = vec![Spread::default(); fit.values.len()];
    for resample in 0..resamples {
        control.progress("Resampling games", u64::from(resample), u64::from(resamples));
        let mut random = Random::new(named_seed(setup.seed, "resamples"), u64::from(resample));
        let copies: Vec<u8> = (0..=u16::MAX).map(|_| poisson(&mut random)).collect();
        problem.training.resample(&copies);
        let mut descent = Descent::new(fit.values.clone(), &problem.prior, problem.curve, random);
        let mut values = Vec::new();
        for rate in REFIT_RATES {
            (values, _) =
                descent.epoch(&mut problem.objective, &problem.training, rate, control)?;
        }
        let centred = centre(setup, data, &values);
        spreads.iter_mut().zip(centred).for_each(|(spread, value)| spread.add(f64::from(value)));
    }

    let support = |slot: usize| {
        let usage = data.usage[slot];
        let measured = usage.games >= MIN_GAMES && problem.prior.freedom[2 * slot] > 0.0;
        let margins = spreads[2 * slot].margin().zip(spreads[2 * slot + 1].margin());
        Support {
            occurrences: usage.occurrences,
            games: usage.games,
            margins: margins.filter(|_| measured),
        }
    };
    let terms = Term::all()
        .map(|term| (term.name().to_owned(), slots_of(&setup.start, term).map(support).collect()))
        .collect();
    let (games, positions) =
        (data.training.size.games, data.training.size.positions + data.validation.size.positions);
    Ok(Evidence { games, positions, resamples, terms, held_out, calibration })
}

/// How many times a game is drawn when as many games are drawn, with replacement, as there are.
fn poisson(random: &mut Random) -> u8 {
    let (mut copies, mut product) = (0, random.unit());
    while product > 1.0 / std::f64::consts::E {
        copies += 1;
        product *= random.unit();
    }
    copies
}

#[derive(Clone, Copy, Default)]
struct Spread {
    count: f64,
    sum: f64,
    squares: f64,
}

impl Spread {
    fn add(&mut self, value: f64) {
        self.count += 1.0;
        self.sum += value;
        self.squares += value * value;
    }

    /// The standard deviation times Student's 97.5% point, by the first terms of its expansion.
    fn margin(self) -> Option<f32> {
        let freedom = self.count - 1.0;
        let variance = ((self.squares - self.sum * self.sum / self.count) / freedom).max(0.0);
        let t = 1.96 + 2.372 / freedom + 2.823 / (freedom * freedom);
        (freedom >= 1.0).then(|| (t * variance.sqrt() * 10.0).round() as f32 / 10.0)
    }
}

/// Predicted against actual score. The margins treat each game as one observation.
fn calibrate(problem: &mut Problem, held_out: bool, values: &[f32]) -> Vec<Bin> {
    // For each bin and game: the positions, and the sums of their predictions and results.
    let mut bins = vec![BTreeMap::<u16, [f64; 3]>::new(); CALIBRATION_BINS];
    let sample = if held_out { &problem.validation } else { &problem.training };
    problem.objective.each(sample, values, |evaluation, label, _| {
        let predicted = problem.curve.score(f64::from(evaluation));
        let bin = ((predicted * CALIBRATION_BINS as f64) as usize).min(CALIBRATION_BINS - 1);
        let sums = bins[bin].entry(label.game).or_default();
        *sums = [sums[0] + 1.0, sums[1] + predicted, sums[2] + label.result()];
    });
    let summarise = |games: &BTreeMap<u16, [f64; 3]>| {
        let [count, predicted, points] =
            [0, 1, 2].map(|at| games.values().map(|s| s[at]).sum::<f64>());
        let actual = points / count;
        let scatter: f64 = games.values().map(|sums| (sums[2] - actual * sums[0]).powi(2)).sum();
        let margin = (games.len() as u64 >= MIN_GAMES).then(|| 1.96 * scatter.sqrt() / count);
        Bin { predicted: predicted / count, actual, margin }
    };
    bins.iter().filter(|games| !games.is_empty()).map(summarise).collect()
}
