//! The sums of a fit over blocks of [tiles](crate::linear::data::tiles), 64 entries at a time.
//!
//! Each value is cut into three bytes. One instruction looks up a byte for every entry of a tile, and
//! one adds them up, times their counts, row by row. The integers are those of the sums over codes.

use std::sync::Arc;

use super::pair::{Pair, pack, unpack};
use super::prefetch::{prefetch, prefetch_once};
use crate::linear::avx512::{Avx512, DigitSums, Digits};
use crate::linear::data::LANES;
use crate::linear::data::tiles::{Columns, Cursor, ROWS, Stray, Tile, Tiles, WINDOW};

/// Added to every weight, so that its digits are unsigned. No weight is below its negative.
const BIAS: i32 = 1 << 23;

/// With this added, a number's bytes less 128 are its signed digits.
const HALVES: i32 = 0x80_8080;

/// Bytes are fetched this far ahead of their use.
const AHEAD: usize = 1536;

pub(super) struct TileSums {
    columns: Arc<Columns>,
    /// By window.
    weights: Vec<Digits<1>>,
    /// By slice of columns. No batch is large enough for a digit's sum to overflow.
    gradient: Vec<DigitSums>,
    /// By column, for the strays.
    whole_weights: Vec<Pair>,
    stray_gradient: Vec<Pair>,
}

impl TileSums {
    pub(super) fn new(columns: Arc<Columns>) -> Self {
        let weights = vec![Digits([[[[0; WINDOW]]; 3]; 2]); columns.slots.len().div_ceil(WINDOW)];
        let gradient = vec![DigitSums::default(); columns.slots.len().div_ceil(ROWS)];
        let zeros = || vec![0; columns.slots.len()];
        Self { whole_weights: zeros(), stray_gradient: zeros(), columns, weights, gradient }
    }

    #[inline(always)]
    pub(super) fn avx512(&self) -> Avx512 {
        self.columns.avx512
    }

    pub(super) fn set_weights(&mut self, weights: &[Pair]) {
        for (weight, &slot) in self.whole_weights.iter_mut().zip(&self.columns.slots) {
            *weight = weights[slot];
        }
        for (Digits(window), slots) in
            self.weights.iter_mut().zip(self.columns.slots.chunks(WINDOW))
        {
            for (column, &slot) in slots.iter().enumerate() {
                for (digits, half) in window.iter_mut().zip(<[i32; 2]>::from(unpack(weights[slot])))
                {
                    for ([digit], byte) in digits.iter_mut().zip((half + BIAS).to_le_bytes()) {
                        digit[column] = byte;
                    }
                }
            }
        }
    }

    /// The sum of each lane's products.
    #[inline(always)]
    pub(super) fn lane_sums(&self, block: &Tiles) -> [Pair; LANES] {
        let (mut totals, mut lists) = ([0; LANES], block.by_position());
        for first in (0..LANES).step_by(ROWS) {
            let mut sums = DigitSums::default();
            for _ in 0..lists.list() {
                let Tile { mask, number, entries } = next_tile(&mut lists);
                self.avx512().add_weights(mask, entries, &self.weights[number], &mut sums);
            }
            for row in 0..ROWS {
                let bias = BIAS.wrapping_mul(block.totals[first + row].into());
                let [mg, eg] = sums.wrapped(row);
                totals[first + row] = pack(mg.wrapping_sub(bias), eg.wrapping_sub(bias));
            }
        }
        for Stray { column, lane, count } in lists.strays() {
            totals[lane] =
                totals[lane].wrapping_add(self.whole_weights[column].wrapping_mul(count));
        }
        totals
    }

    /// Adds each lane's gradient to the sum of each of its columns. Meanwhile it fetches the
    /// start of the `next`.
    #[inline(always)]
    pub(super) fn spread(&mut self, block: &Tiles, gradients: &[Pair; LANES], next: &Tiles) {
        let start = next.by_position().address();
        (0..AHEAD).step_by(64).for_each(|offset| prefetch(start.wrapping_add(offset)));
        let mut digits = Digits([[[[0; LANES]; 2]; 3]; 2]);
        for half in 0..2 {
            for (table, sign) in [1, -1].into_iter().enumerate() {
                for (lane, &pair) in gradients.iter().enumerate() {
                    let bytes = (sign * <[i32; 2]>::from(unpack(pair))[half] + HALVES) ^ HALVES;
                    for digit in 0..3 {
                        digits.0[half][digit][table][lane] = (bytes >> (8 * digit)) as u8;
                    }
                }
            }
        }
        let highest = |half: usize| digits.0[half][2].as_flattened().iter().fold(0, |a, b| a | b);
        let rest = match highest(0) | highest(1) {
            0 => self.spread_digits::<2>(block, &digits),
            _ => self.spread_digits::<3>(block, &digits),
        };
        let sums = &mut self.stray_gradient[..];
        for Stray { column, lane, count } in rest.strays() {
            sums[column] = sums[column].wrapping_add(gradients[lane].wrapping_mul(count));
        }
    }

    #[inline(always)]
    fn spread_digits<'a, const N: usize>(
        &mut self,
        block: &'a Tiles,
        digits: &Digits<2>,
    ) -> Cursor<'a> {
        let (avx512, gradient, mut list) =
            (self.avx512(), &mut self.gradient[..], block.by_column());
        for _ in 0..list.list() {
            let Tile { mask, number, entries } = next_tile(&mut list);
            avx512.add_gradients::<N>(mask, entries, digits, &mut gradient[number]);
        }
        list
    }

    /// Moves the sums into the gradient of each slot.
    pub(super) fn gather(&mut self, gradient: &mut [[i64; 2]]) {
        for (slots, sums) in self.columns.slots.chunks(ROWS).zip(&mut self.gradient) {
            slots.iter().enumerate().for_each(|(row, &slot)| gradient[slot] = sums.exact(row));
            *sums = DigitSums::default();
        }
        for (&slot, sum) in self.columns.slots.iter().zip(&mut self.stray_gradient) {
            let (mg, eg) = unpack(std::mem::take(sum));
            gradient[slot][0] += i64::from(mg);
            gradient[slot][1] += i64::from(eg);
        }
    }
}

#[inline(always)]
fn next_tile<'a>(list: &mut Cursor<'a>) -> Tile<'a> {
    prefetch_once(list.address().wrapping_add(AHEAD));
    list.tile()
}
