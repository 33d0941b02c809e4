//! Each term is written once, as counts reported to a sink. Playing adds up their weights, and
//! tuning records the counts.

use std::hint::select_unpredictable;
use std::ops::{Add, AddAssign};

use berolina_rules::{Bitboard, ByColor, Color, Square};

use super::scale::{FULL_PHASE, FULL_SCALE};
use crate::terms::SLOTS;
use crate::terms::Slot;
use crate::{Value, Weights};

pub(super) trait Sink {
    /// Reports that `slot` applies `count` times to the army of `color`.
    fn add(&mut self, color: Color, slot: Slot, count: i32);

    /// Names the man who earns the next counts. Only a picture of a term needs to know.
    #[inline(always)]
    fn about(&mut self, _man: Square) {}

    #[inline(always)]
    fn one(&mut self, color: Color, slot: Slot) {
        self.add(color, slot, 1);
    }

    #[inline(always)]
    fn when(&mut self, color: Color, slot: Slot, condition: bool) {
        self.add(color, slot, condition.into());
    }

    #[inline(always)]
    fn each(&mut self, color: Color, slot: Slot, squares: Bitboard) {
        self.add(color, slot, squares.count() as i32);
    }
}

/// A middlegame and an endgame sum in one integer, so that one addition serves both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Packed(i64);

impl Packed {
    fn new(value: Value) -> Packed {
        Packed((i64::from(value.eg) << 32) + i64::from(value.mg))
    }

    /// Blends the two sums, as `scale.rs` describes.
    #[inline(always)]
    pub(super) fn taper(self, phase: i32, scale: i32) -> i32 {
        let (mg, eg) = (i64::from(self.0 as i32), (self.0 + (1 << 31)) >> 32);
        let mg_share = i64::from(phase * FULL_SCALE);
        let eg_share = i64::from((FULL_PHASE - phase) * scale);
        ((mg * mg_share + eg * eg_share) / i64::from(FULL_PHASE * FULL_SCALE)) as i32
    }
}

impl Add for Packed {
    type Output = Packed;

    #[inline(always)]
    fn add(self, other: Packed) -> Packed {
        Packed(self.0 + other.0)
    }
}

impl AddAssign for Packed {
    #[inline(always)]
    fn add_assign(&mut self, other: Packed) {
        *self = *self + other;
    }
}

/// A power of two, so that a mask replaces the bounds check.
pub(super) const PADDED_SLOTS: usize = SLOTS.next_power_of_two();

/// Each colour's weights from White's side: Black's are negated.
#[derive(Clone)]
pub(super) struct PackedWeights(ByColor<[Packed; PADDED_SLOTS]>);

impl PackedWeights {
    pub(super) fn new(weights: &Weights, armies: ByColor<usize>) -> PackedWeights {
        PackedWeights(ByColor::from_fn(|color| {
            let values = weights.army_values(armies[color]);
            std::array::from_fn(|slot| {
                let packed = Packed::new(values.get(slot).copied().unwrap_or_default());
                Packed(packed.0 * color.pick(1, -1))
            })
        }))
    }

    /// A sink that adds these weights to `total`.
    #[inline(always)]
    pub(super) fn sum_from(&self, total: Packed) -> Sum<'_> {
        Sum { weights: self, total }
    }
}

/// The sink for playing.
pub(super) struct Sum<'a> {
    weights: &'a PackedWeights,
    pub(super) total: Packed,
}

impl Sink for Sum<'_> {
    #[inline(always)]
    fn add(&mut self, color: Color, slot: Slot, count: i32) {
        self.total += Packed(self.weights.0[color][slot.0 % PADDED_SLOTS].0 * i64::from(count));
    }

    #[inline(always)]
    fn when(&mut self, color: Color, slot: Slot, condition: bool) {
        let weight = self.weights.0[color][slot.0 % PADDED_SLOTS];
        self.total += select_unpredictable(condition, weight, Packed::default());
    }
}
