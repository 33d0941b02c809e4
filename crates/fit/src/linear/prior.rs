//! What the fit believes before it sees the data: that the weights are near their start, and that
//! similar cases of a term, such as neighbouring squares, change alike.
//!
//! The belief is a sum of squares added to the loss. It is fixed while the data grows, so it steadies
//! a fit to a few hundred games and hardly touches one to a million.

use berolina_engine::{Axis, Shape, Term};

use crate::linear::data::Dataset;
use crate::linear::data::Usage;
use crate::linear::settings::Treatment;
use crate::linear::setup::Setup;
use crate::logistic::Logistic;

/// A kind of [`Contrast`]: its factors, and its strength against the pull of a value's own start.
/// Held-out loss changes little when any one strength is made four times larger or smaller.
type Pattern = ([f32; 3], f32);
const STEP: Pattern = ([1.0, -1.0, 0.0], 5.0);
const BEND: Pattern = ([1.0, -2.0, 1.0], 10.0);
const MIRROR: Pattern = ([1.0, -1.0, 0.0], 10.0);

/// A weighted sum of the changes in three slots, which should be near zero.
struct Contrast {
    slots: [usize; 3],
    factors: [f32; 3],
}

/// Each list has an entry for each value.
pub(crate) struct Prior {
    /// The starting values.
    pub(crate) anchor: Vec<f32>,
    /// 1 for a value that may move, and 0 for one that is frozen or was never seen.
    pub(crate) freedom: Vec<f32>,
    /// The gradient that a value gains for each centipawn that it alone moves.
    pub(crate) stiffness: Vec<f32>,
    /// The part of the stiffness that is not owed to contrasts.
    pull: Vec<f32>,
    contrasts: Vec<Contrast>,
}

impl Prior {
    pub(crate) fn new(setup: &Setup, data: &Dataset, curve: Logistic, anchor: Vec<f32>) -> Self {
        let zeros = || vec![0.0; anchor.len()];
        let (freedom, stiffness, pull) = (zeros(), zeros(), zeros());
        let mut prior = Self { anchor, freedom, stiffness, pull, contrasts: Vec::new() };

        // The second derivative of one position's squared error, for a count of one, in a level
        // position halfway to the endgame.
        let curvature = 2.0 * (curve.slope() / 8.0).powi(2);
        let strength = setup.settings.prior * curvature / data.training.size.positions as f64;
        for term in setup.terms(Treatment::Fitted) {
            for army in 0..setup.start.armies().len() {
                let first = army * Term::slot_count() + term.slots().start;
                prior.add_term(
                    term.shape(),
                    first,
                    &data.usage[first..][..term.slots().len()],
                    strength,
                );
            }
        }
        prior
    }

    fn add_term(&mut self, shape: Shape, first: usize, usage: &[Usage], strength: f64) {
        // A game is the unit of evidence: a term that lasts fifty plies is not seen fifty times.
        let squares: u64 = usage.iter().map(|usage| usage.squares).sum();
        let games: u64 = usage.iter().map(|usage| usage.games).sum();
        let pull = (strength * squares as f64 / games.max(1) as f64) as f32;

        let seen = |case: &usize| usage[*case].games > 0;
        for at in (0..usage.len())
            .filter(seen)
            .flat_map(|case| [0, 1].map(|half| 2 * (first + case) + half))
        {
            (self.freedom[at], self.stiffness[at], self.pull[at]) = (1.0, pull, pull);
        }
        for (cases, (factors, strength)) in similar_cases(shape) {
            if cases.iter().all(seen) {
                let factors = factors.map(|factor| factor * (pull * strength).sqrt());
                let slots = cases.map(|case| first + case);
                for (slot, factor) in slots.into_iter().zip(factors) {
                    self.stiffness[2 * slot..][..2]
                        .iter_mut()
                        .for_each(|sum| *sum += factor * factor);
                }
                self.contrasts.push(Contrast { slots, factors });
            }
        }
    }

    pub(crate) fn gradient(&self, values: &[f32]) -> Vec<f32> {
        let changes: Vec<f32> =
            values.iter().zip(&self.anchor).map(|(now, start)| now - start).collect();
        let mut gradient: Vec<f32> =
            changes.iter().zip(&self.pull).map(|(x, pull)| x * pull).collect();
        let (changes, by_slot) = (changes.as_chunks::<2>().0, gradient.as_chunks_mut::<2>().0);
        let add = |[mg, eg]: [f32; 2], factor: f32, by: [f32; 2]| {
            [mg + factor * by[0], eg + factor * by[1]]
        };
        for Contrast { slots, factors } in &self.contrasts {
            let sum = (0..3).fold([0.0; 2], |sum, at| add(sum, factors[at], changes[slots[at]]));
            for (&slot, &factor) in slots.iter().zip(factors) {
                by_slot[slot] = add(by_slot[slot], factor, sum);
            }
        }
        gradient
    }
}

/// Neighbours along each numeric axis of a term, and squares that mirror each other.
fn similar_cases(shape: Shape) -> Vec<([usize; 3], Pattern)> {
    let numeric =
        |axis: Axis| axis.labels().iter().all(|label| label.starts_with(char::is_numeric));
    let (across, down) = match shape {
        Shape::Board => (true, true),
        Shape::List(axis) => (numeric(axis), false),
        Shape::Table { rows, columns } => (numeric(columns), numeric(rows)),
        _ => (false, false),
    };
    let (size, width) = (shape.size(), shape.width());
    let rows =
        (0..size).step_by(width).filter(|_| across).map(|first| (first..first + width).step_by(1));
    let columns = (0..width).filter(|_| down).map(|first| (first..size).step_by(width));

    let mut similar = Vec::new();
    for line in rows.chain(columns).map(Vec::from_iter) {
        similar.extend(line.windows(2).map(|pair| ([pair[0], pair[1], pair[1]], STEP)));
        similar.extend(line.windows(3).map(|three| ([three[0], three[1], three[2]], BEND)));
    }
    let queenside = (0..size).filter(|square| shape == Shape::Board && square % 8 < 4);
    similar.extend(queenside.map(|square| ([square, square ^ 7, square ^ 7], MIRROR)));
    similar
}
