//! The sink for reading millions of positions. It keeps a byte for every slot, so that it needs no
//! branch, and its user can work on many slots at once.

use berolina_rules::{ByColor, Color, Position};

use super::counter::Counter;
use super::sink::{PADDED_SLOTS, Sink};
use crate::Weights;
use crate::terms::SLOTS;
use crate::terms::Slot;

/// Loops over whole vectors need no code for the rest.
const PADDED: usize = SLOTS.next_multiple_of(64);

/// The counts of a [`Trace`](crate::Trace), for every slot of [`Weights::all_values`], and then
/// zeros up to a multiple of 64.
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
        let slots = (weights.all_values().len() - SLOTS + PADDED).next_multiple_of(64);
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
        let (white, black) = (&self.by_side.0[Color::White], &self.by_side.0[Color::Black]);
        if self.net.len() == PADDED {
            let (net, gross) = (&mut self.net[..PADDED], &mut self.gross[..PADDED]);
            for slot in 0..PADDED {
                net[slot] = white[slot].wrapping_sub(black[slot]) as i8;
                gross[slot] = white[slot].wrapping_add(black[slot]);
            }
        } else {
            self.net.fill(0);
            self.gross.fill(0);
            for (color, counts) in [(Color::White, white), (Color::Black, black)] {
                let net = &mut self.net[first_slots[color]..][..PADDED];
                let gross = &mut self.gross[first_slots[color]..][..PADDED];
                for ((net, gross), &count) in net.iter_mut().zip(gross).zip(counts) {
                    *net = net.wrapping_add((count as i8).wrapping_mul(color.pick(1, -1)));
                    *gross = gross.wrapping_add(count);
                }
            }
        }
        Color::ALL.into_iter().for_each(|color| self.by_side.0[color][..PADDED].fill(0));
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
