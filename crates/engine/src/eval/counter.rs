//! Counts all the terms of a position afresh, where the search counts changes and keeps caches.

use berolina_rules::{ByColor, Position, Rules};

use super::geometry::PawnGeometry;
use super::scale::{self, FULL_SCALE, Taper};
use super::sink::Sink;
use super::{Pawns, count_activity, count_play, count_structure, known, material};
use crate::Weights;
use crate::terms::{SLOTS, TEMPO};

pub(super) struct Counter {
    weights: Weights,
    /// The pawns of the last position, from which the next two fields follow.
    rules: Rules,
    geometry: Box<ByColor<PawnGeometry>>,
    first_slots: ByColor<usize>,
}

impl Counter {
    pub(super) fn new(weights: &Weights) -> Counter {
        Counter::for_pawns(weights.clone(), weights.variant().rules())
    }

    fn for_pawns(weights: Weights, rules: Rules) -> Counter {
        let first_slots = weights.armies_for(rules).map(|army| army * SLOTS);
        Counter { weights, rules, geometry: Box::new(PawnGeometry::of_both(rules)), first_slots }
    }

    /// Whether the weights play a part in the evaluation of the position.
    #[inline(always)]
    pub(super) fn judges(&self, position: &Position) -> bool {
        self.weights.is_tables() || known::evaluate(position).is_none()
    }

    /// Where each colour's army starts in [`Weights::all_values`].
    #[inline(always)]
    pub(super) fn first_slots(&mut self, position: &Position) -> ByColor<usize> {
        self.follow(position);
        self.first_slots
    }

    #[inline(always)]
    pub(super) fn count(&mut self, position: &Position, sink: &mut impl Sink) -> Taper {
        let phase = scale::phase(position.board());
        material::count(position, sink);
        if self.weights.is_tables() {
            sink.one(position.turn(), TEMPO.at(0));
            return Taper { phase, scale: FULL_SCALE };
        }
        self.follow(position);
        let pawns = Pawns::of(position, &self.rules, &self.geometry);
        let runners = count_structure(position, &pawns, sink);
        let attacks = count_activity(position, &pawns, sink);
        count_play(position, &pawns, runners, &attacks, sink);
        Taper { phase, scale: scale::endgame_scale(position) }
    }

    #[inline(always)]
    fn follow(&mut self, position: &Position) {
        if self.rules != position.rules() {
            *self = Counter::for_pawns(self.weights.clone(), position.rules());
        }
    }
}
