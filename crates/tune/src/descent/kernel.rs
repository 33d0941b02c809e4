//! The inner loops: evaluations, loss and gradient over blocks of positions.
//!
//! Sums are kept in fixed point, with a middlegame and an endgame half in one 64-bit integer. One
//! addition then serves both halves, and since integer addition is associative, the result does
//! not depend on how the blocks are shared among threads.

use std::hint::select_unpredictable;

use super::prefetch::{prefetch, prefetch_all};
use crate::data::{Block, COUNTS, Code, LANES, Label, Taper};
use crate::logistic::Logistic;

/// The fixed-point value of one centipawn.
const CENTIPAWN: f32 = 256.0;
/// The fixed-point value of 1 in a position's gradient, which is below 0.15 times its copies.
const GRADIENT_UNIT: f32 = 32_768.0;
/// The fixed-point value of 1 in a position's squared error.
const LOSS_UNIT: f32 = (1u64 << 32) as f32;
/// A half of a code's sum then stays below 2³¹: a position's gradient counts at most once for each
/// earlier position of its chain, 8.5 times on average, and resampled games average one copy.
pub(crate) const MAX_BATCH_BLOCKS: usize = 512;

/// What each position of a block should predict, and how many times it counts.
#[derive(Clone)]
pub(crate) struct Targets {
    /// In units of [`Label::WIN`].
    pub(crate) scores: [u16; LANES],
    pub(crate) copies: [u8; LANES],
}

/// A sum of squared errors.
#[derive(Clone, Copy, Default)]
pub(crate) struct Loss {
    sum: u128,
    pub(crate) positions: u64,
}

impl Loss {
    pub(crate) fn mean(self) -> Option<f64> {
        (self.positions > 0).then(|| self.sum as f64 / f64::from(LOSS_UNIT) / self.positions as f64)
    }
}

impl std::ops::Add for Loss {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { sum: self.sum + other.sum, positions: self.positions + other.positions }
    }
}

/// An entry for every possible code, so that indexing needs no check. Only those in use are touched.
type Table = [i64; 1 << Code::BITS];

fn zeroed_table() -> Box<Table> {
    vec![0; 1 << Code::BITS].try_into().expect("the length is the table's")
}

fn pack(mg: i32, eg: i32) -> i64 {
    (i64::from(eg) << 32).wrapping_add(i64::from(mg))
}

fn unpack(packed: i64) -> (i32, i32) {
    (packed as i32, (packed.wrapping_add(1 << 31) >> 32) as i32)
}

/// The nearest whole number to a value below 2²², without a call or a branch.
#[inline(always)]
fn nearest(value: f32) -> i32 {
    const ROUNDER: f32 = (3 << 22) as f32;
    (value + ROUNDER).to_bits() as i32 - ROUNDER.to_bits() as i32
}

/// Weights in fixed point, a middlegame and an endgame value to each slot.
pub(crate) struct Packed(Vec<i64>);

impl Packed {
    pub(crate) fn new(values: &[f32]) -> Self {
        let fixed = |value: f32| (value * CENTIPAWN + 0.5f32.copysign(value)) as i32;
        Self(values.as_chunks().0.iter().map(|&[mg, eg]| pack(fixed(mg), fixed(eg))).collect())
    }
}

/// One thread's tables.
pub(crate) struct Kernel {
    /// For each code, its slot's weight times its count.
    products: Box<Table>,
    /// For each code, the summed gradients of the positions that hold it.
    sums: Box<Table>,
    /// The same sums gathered by slot, middlegame then endgame.
    gradient: Vec<[i64; 2]>,
}

impl Kernel {
    pub(crate) fn new(slots: usize) -> Self {
        Self { products: zeroed_table(), sums: zeroed_table(), gradient: vec![[0; 2]; slots] }
    }

    pub(crate) fn set_weights(&mut self, weights: &Packed) {
        for (products, count) in self.products[1..].chunks_mut(weights.0.len()).zip(COUNTS) {
            for (product, weight) in products.iter_mut().zip(&weights.0) {
                *product = weight.wrapping_mul(i64::from(count));
            }
        }
    }

    /// Each position's evaluation for White, in centipawns.
    #[inline(always)]
    pub(crate) fn evaluate(&self, block: &Block) -> [f32; LANES] {
        let sums = sum_products(&self.products, block);
        let mut evaluations = [0.0; LANES];
        for lane in 0..LANES {
            let (mg, eg) = unpack(sums[lane]);
            let tapered = mg as f32 * f32::from(block.mg_share[lane])
                + eg as f32 * f32::from(block.eg_share[lane]);
            evaluations[lane] = tapered * (1.0 / (CENTIPAWN * f32::from(Taper::WHOLE)));
        }
        evaluations
    }

    /// A block's loss, and for each position its error times the curve's steepness there.
    #[inline(always)]
    pub(crate) fn errors(
        &self,
        block: &Block,
        targets: &Targets,
        curve: Logistic,
    ) -> (Loss, [f32; LANES]) {
        let (evaluations, score) = (self.evaluate(block), curve.quick());
        let (mut squares, mut pulls) = ([0.0; LANES], [0.0; LANES]);
        for lane in 0..LANES {
            let predicted = score(evaluations[lane]);
            let error = predicted - f32::from(targets.scores[lane]) * (1.0 / f32::from(Label::WIN));
            let counted = error * f32::from(targets.copies[lane]);
            squares[lane] = counted * error;
            pulls[lane] = counted * predicted * (1.0 - predicted);
        }
        let mut columns = [0.0; 8];
        for row in squares.as_chunks::<8>().0 {
            columns = std::array::from_fn(|column| columns[column] + row[column]);
        }
        let loss = Loss {
            sum: u128::from((columns.iter().sum::<f32>() * LOSS_UNIT) as u64),
            positions: targets.copies.iter().map(|&copies| u64::from(copies)).sum(),
        };
        (loss, pulls)
    }

    /// Adds a block's gradient to the sums, and returns its loss. Meanwhile it fetches the `next`.
    #[inline(always)]
    pub(crate) fn accumulate(
        &mut self,
        block: &Block,
        targets: &Targets,
        curve: Logistic,
        next: &Block,
    ) -> Loss {
        let (loss, pulls) = self.errors(block, targets, curve);
        let mut gradients = [0; LANES];
        for lane in 0..LANES {
            let pull = pulls[lane] * (GRADIENT_UNIT / f32::from(Taper::WHOLE));
            let share = |shares: &[u16; LANES]| nearest(pull * f32::from(shares[lane]));
            gradients[lane] = pack(share(&block.mg_share), share(&block.eg_share));
        }
        spread_gradients(&mut self.sums, block, gradients, next);
        loss
    }

    /// Moves the sums from codes to slots, ready for [`Kernel::mean_gradient`].
    pub(crate) fn gather(&mut self) {
        self.gradient.fill([0; 2]);
        for (sums, count) in self.sums[1..].chunks_mut(self.gradient.len()).zip(COUNTS) {
            for (gradient, sum) in self.gradient.iter_mut().zip(sums) {
                let (mg, eg) = unpack(std::mem::take(sum));
                gradient[0] += i64::from(mg) * i64::from(count);
                gradient[1] += i64::from(eg) * i64::from(count);
            }
        }
    }

    /// The gradient of the squared errors that the kernels gathered, divided by `positions`.
    pub(crate) fn mean_gradient(kernels: &mut [Self], curve: Logistic, positions: f64) -> Vec<f32> {
        let (first, others) = kernels.split_first_mut().expect("there is a kernel");
        let totals = first.gradient.as_flattened_mut();
        for other in others {
            totals.iter_mut().zip(other.gradient.as_flattened()).for_each(|(sum, x)| *sum += x);
        }
        let factor = (2.0 * curve.slope() / positions) as f32 / GRADIENT_UNIT;
        totals.iter().map(|&total| total as f32 * factor).collect()
    }
}

/// Each position's sum of products.
#[inline(always)]
fn sum_products(products: &Table, block: &Block) -> [i64; LANES] {
    let (mut sums, mut running) = ([0; LANES], 0i64);
    for (&group, &lane) in block.groups.iter().zip(&block.owners) {
        running = group
            .into_iter()
            .fold(running, |sum, code| sum.wrapping_add(products[usize::from(code)]));
        sums[usize::from(lane) % LANES] = running;
    }
    let (mut base, mut before) = (0, 0);
    for (sum, &whole) in sums.iter_mut().zip(&block.whole) {
        base = select_unpredictable(whole, before, base);
        (before, *sum) = (*sum, sum.wrapping_sub(base));
    }
    sums
}

/// Adds each position's gradient to the sum of every code that it is made of.
#[inline(always)]
fn spread_gradients(sums: &mut Table, block: &Block, mut gradients: [i64; LANES], next: &Block) {
    let mut later = 0;
    for (gradient, &whole) in gradients.iter_mut().zip(&block.whole).rev() {
        *gradient += later;
        later = select_unpredictable(whole, 0, *gradient);
    }
    let next_groups = next.groups.as_ptr();
    prefetch_all(&*next.owners);
    for (at, (&group, &lane)) in block.groups.iter().zip(&block.owners).enumerate() {
        prefetch(next_groups.wrapping_add(at));
        let gradient = gradients[usize::from(lane) % LANES];
        for code in group {
            let sum = &mut sums[usize::from(code)];
            *sum = sum.wrapping_add(gradient);
        }
    }
}
