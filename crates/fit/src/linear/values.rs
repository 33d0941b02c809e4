//! Weights as one list of numbers: for each slot in turn, its middlegame and its endgame value.

use berolina_engine::{Family, Term, Value, Weights};
use berolina_rules::Role;

use crate::linear::data::Dataset;
use crate::linear::settings::Treatment;
use crate::linear::setup::Setup;

pub(crate) fn flatten(weights: &Weights) -> Vec<f32> {
    weights.all_values().iter().flat_map(|value| [value.mg, value.eg]).map(f32::from).collect()
}

/// A copy of `model` with these values, rounded to whole centipawns.
pub(crate) fn unflatten(model: &Weights, values: &[f32]) -> Weights {
    let mut weights = model.clone();
    for (value, &[mg, eg]) in weights.all_values_mut().iter_mut().zip(values.as_chunks().0) {
        *value = Value { mg: mg.round() as i16, eg: eg.round() as i16 };
    }
    weights
}

/// A term's slots in every army.
pub(crate) fn slots_of(weights: &Weights, term: Term) -> impl Iterator<Item = usize> + use<> {
    (0..weights.armies().len()).flat_map(move |army| slots_in(army, term))
}

fn slots_in(army: usize, term: Term) -> impl Iterator<Item = usize> {
    term.slots().map(move |slot| army * Term::slot_count() + slot)
}

pub(crate) fn material() -> Term {
    let term = Term::all().find(|term| term.family() == Family::Material);
    term.expect("the evaluation has piece values")
}

/// Moves the mean of each table that counts once for every piece into that piece's value, which is
/// then what such a piece is worth on average. The evaluation of the data does not change.
///
/// Nothing moves into or out of a term that is not being fitted, or a slot that was never seen.
pub(crate) fn centre(setup: &Setup, data: &Dataset, values: &[f32]) -> Vec<f32> {
    let mut values = values.to_vec();
    let fits_material = setup.terms(Treatment::Fitted).any(|term| term == material());
    for term in setup.terms(Treatment::Fitted) {
        match term.once_for_each() {
            // Each side has one king, so a constant taken from both armies cancels.
            Some(Role::King) => {
                take_mean(&mut values, data, slots_of(&setup.start, term));
            }
            Some(role) if fits_material => {
                for army in 0..setup.start.armies().len() {
                    let piece =
                        army * Term::slot_count() + material().slots().start + role as usize;
                    let [mg, eg] = take_mean(&mut values, data, slots_in(army, term));
                    values[2 * piece] += mg;
                    values[2 * piece + 1] += eg;
                }
            }
            _ => {}
        }
    }
    values
}

/// Subtracts from the slots that were seen their mean, weighted by occurrence, and returns it.
fn take_mean(values: &mut [f32], data: &Dataset, slots: impl Iterator<Item = usize>) -> [f32; 2] {
    let seen: Vec<usize> = slots.filter(|&slot| data.usage[slot].games > 0).collect();
    let weight = |slot: usize| data.usage[slot].occurrences as f64;
    let total: f64 = seen.iter().map(|&slot| weight(slot)).sum();
    [0, 1].map(|half| {
        let shares =
            seen.iter().map(|&slot| weight(slot) / total * f64::from(values[2 * slot + half]));
        // Whole centipawns, so that rounding treats the table alike before and after.
        let mean = shares.sum::<f64>().round() as f32;
        seen.iter().for_each(|&slot| values[2 * slot + half] -= mean);
        mean
    })
}
