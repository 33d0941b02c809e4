//! The sink for reading millions of positions. It keeps a byte for every slot, so that it needs no
//! branch, and its user can work on many slots at once.

use berolina_rules::{ByColor, Color, Position};

use super::counter::Counter;
use super::sink::{PADDED_SLOTS, Sink};
use super::term::Slot;
use super::terms::SLOTS;
use crate::Weights;

/// The counts of a [`Trace`](crate::Trace), for every slot of [`Weights::all_values`].
///
/// No term counts 64 times for one side, so a byte holds any sum or difference of two counts.
pub struct Tally {
    counter: Counter,
    by_side: Box<BySide>,
    net: Vec<i8>,
    gross: Vec<u8>,
}

impl Tally {
    /// A tally for the slots of `weights`, whose values play no part.
    pub fn new(weights: &Weights) -> Tally {
        let slots = weights.all_values().len();
        Tally {
            counter: Counter::new(weights),
            by_side: Box::new(BySide(ByColor::from_fn(|_| [0; PADDED_SLOTS]))),
            net: vec![0; slots],
            gross: vec![0; slots],
        }
    }

    /// Whether the weights play a part in the evaluation, which they do not in a known ending.
    #[inline]
    pub fn judges(&self, position: &Position) -> bool {
        self.counter.judges(position)
    }

    /// Counts a position, and returns its [shares](crate::Trace::shares). Call it within `Cpu::run`.
    #[inline(always)]
    pub fn count(&mut self, position: &Position) -> (f64, f64) {
        let taper = self.counter.count(position, &mut *self.by_side);
        let first_slots = self.counter.first_slots(position);
        self.net.fill(0);
        self.gross.fill(0);
        for color in Color::ALL {
            let counts = &mut self.by_side.0[color][..SLOTS];
            let net = &mut self.net[first_slots[color]..][..SLOTS];
            let gross = &mut self.gross[first_slots[color]..][..SLOTS];
            for ((net, gross), count) in net.iter_mut().zip(gross).zip(counts) {
                let count = std::mem::take(count);
                *net = net.wrapping_add((count as i8).wrapping_mul(color.pick(1, -1)));
                *gross = gross.wrapping_add(count);
            }
        }
        taper.shares()
    }

    /// White's counts less Black's.
    #[inline(always)]
    pub fn net(&self) -> &[i8] {
        &self.net
    }

    /// White's counts plus Black's.
    #[inline(always)]
    pub fn gross(&self) -> &[u8] {
        &self.gross
    }
}

/// All zero between positions.
#[repr(align(64))]
struct BySide(ByColor<[u8; PADDED_SLOTS]>);

impl Sink for BySide {
    #[inline(always)]
    fn add(&mut self, color: Color, slot: Slot, count: i32) {
        self.0[color][slot.0 % PADDED_SLOTS] += count as u8;
    }
}
