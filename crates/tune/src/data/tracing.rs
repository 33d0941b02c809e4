//! The counts of terms in each position of a game.

use std::ops::Range;

use berolina_engine::{Tracer, Weights};
use berolina_job::derive_seed;
use berolina_records::LabelledPosition;
use berolina_rules::{Color, Variant};

use super::{Label, Taper};
use crate::Error;

#[derive(Default)]
pub(super) struct TracedGame {
    /// Depends on the game alone, and not on its place among the data.
    pub(super) fingerprint: u64,
    /// The positions that the weights cannot judge: checks and known endings.
    pub(super) left_out: u64,
    counts: Vec<(usize, i32)>,
    positions: Vec<(Range<usize>, Label, Taper)>,
}

impl TracedGame {
    pub(super) fn len(&self) -> u64 {
        self.positions.len() as u64
    }

    pub(super) fn positions(&self) -> impl Iterator<Item = (&[(usize, i32)], Label, Taper)> {
        self.positions
            .iter()
            .map(|(range, label, taper)| (&self.counts[range.clone()], *label, *taper))
    }
}

pub(super) struct GameTracer {
    tracer: Tracer,
    variant: Variant,
    occurrences: Vec<u64>,
}

impl GameTracer {
    pub(super) fn new(weights: &Weights) -> Self {
        let occurrences = vec![0; weights.all_values().len()];
        Self { tracer: Tracer::new(weights), variant: weights.variant(), occurrences }
    }

    /// For each slot, both sides' counts in all the positions traced.
    pub(super) fn occurrences(&self) -> &[u64] {
        &self.occurrences
    }

    pub(super) fn trace(&mut self, game: &[LabelledPosition]) -> Result<TracedGame, Error> {
        let kinds = self.variant.kinds();
        let mut traced = TracedGame::default();
        for &LabelledPosition { ref position, result, score, .. } in game {
            if ![kinds, kinds.swapped()].contains(&position.kinds()) {
                return Err(Error::OtherPawns { weights: self.variant.to_string() });
            }
            if !(0.0..=1.0).contains(&result) {
                return Err(Error::Label { fen: position.fen(), result });
            }
            traced.fingerprint = derive_seed(traced.fingerprint, position.hash());
            let Some(trace) = self.tracer.trace(position).filter(|_| !position.in_check()) else {
                traced.left_out += 1;
                continue;
            };
            for color in Color::ALL {
                for &(slot, count) in trace.side_counts(color) {
                    self.occurrences[slot] += u64::from(count.unsigned_abs());
                }
            }
            let label = Label {
                result: (result * f64::from(Label::WIN) + 0.5) as u16,
                score: score.map_or(Label::NO_SCORE, |score| score.clamp(-32_000, 32_000) as i16),
                game: 0,
            };
            let first = traced.counts.len();
            traced.counts.extend_from_slice(trace.counts());
            traced.positions.push((first..traced.counts.len(), label, Taper::new(trace.shares())));
        }
        Ok(traced)
    }
}
