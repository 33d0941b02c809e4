//! The inner loops: evaluations, loss and gradient over blocks of positions.
//!
//! Sums are kept in fixed point. Since integer addition is associative, the result depends neither
//! on how the blocks are shared among threads nor on how their counts are laid out.

use std::hint::select_unpredictable;

use berolina_rules::Cpu;

use super::code_sums::CodeSums;
use super::pair::{Pair, pack, unpack};
use super::tile_sums::TileSums;
use crate::linear::data::{Block, Counts, Dataset, LANES, Label, Taper};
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

/// The nearest whole number to a value below 2²², without a call or a branch.
#[inline(always)]
fn nearest(value: f32) -> i32 {
    const ROUNDER: f32 = (3 << 22) as f32;
    (value + ROUNDER).to_bits() as i32 - ROUNDER.to_bits() as i32
}

/// Weights in fixed point, a middlegame and an endgame value to each slot.
pub(crate) struct Packed(Vec<Pair>);

impl Packed {
    pub(crate) fn new(values: &[f32]) -> Self {
        let fixed = |value: f32| (value * CENTIPAWN + 0.5f32.copysign(value)) as i32;
        Self(values.as_chunks().0.iter().map(|&[mg, eg]| pack(fixed(mg), fixed(eg))).collect())
    }
}

enum Sums {
    Codes(CodeSums),
    Tiles(TileSums),
}

/// One thread's tables.
pub(crate) struct Kernel {
    sums: Sums,
    cpu: Cpu,
    /// The sums gathered by slot, middlegame then endgame.
    gradient: Vec<[i64; 2]>,
}

impl Kernel {
    pub(crate) fn new(data: &Dataset) -> Self {
        let sums = match &data.columns {
            Some(columns) => Sums::Tiles(TileSums::new(columns.clone())),
            None => Sums::Codes(CodeSums::new()),
        };
        let gradient = vec![[0; 2]; data.usage.len()];
        Self { sums, cpu: Cpu::detect(), gradient }
    }

    pub(crate) fn set_weights(&mut self, weights: &Packed) {
        match &mut self.sums {
            Sums::Codes(sums) => sums.set_weights(&weights.0),
            Sums::Tiles(sums) => sums.set_weights(&weights.0),
        }
    }

    /// Runs `work`, compiled for the instructions that suit the data.
    #[inline(always)]
    pub(crate) fn run<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> R {
        match &self.sums {
            Sums::Codes(_) => self.cpu.run(
                #[inline(always)]
                || work(self),
            ),
            Sums::Tiles(sums) => sums.avx512().run(
                #[inline(always)]
                || work(self),
            ),
        }
    }

    /// Each position's evaluation for White, in centipawns.
    #[inline(always)]
    pub(crate) fn evaluate(&self, block: &Block) -> [f32; LANES] {
        let mut sums = match (&self.sums, &block.counts) {
            (Sums::Codes(sums), Counts::Codes(block)) => sums.lane_sums(block),
            (Sums::Tiles(sums), Counts::Tiles(block)) => sums.lane_sums(block),
            _ => unreachable!("a dataset has one layout"),
        };
        // A position is the sum of the lanes since the last whole one.
        if block.has_changes() {
            let mut before: Pair = 0;
            for (sum, &whole) in sums.iter_mut().zip(&block.whole) {
                *sum = sum.wrapping_add(select_unpredictable(whole, 0, before));
                before = *sum;
            }
        }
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
        // A change also counts in the positions that build on it.
        if block.has_changes() {
            let mut later = 0;
            for (gradient, &whole) in gradients.iter_mut().zip(&block.whole).rev() {
                *gradient += later;
                later = select_unpredictable(whole, 0, *gradient);
            }
        }
        match (&mut self.sums, &block.counts, &next.counts) {
            (Sums::Codes(sums), Counts::Codes(block), Counts::Codes(next)) => {
                sums.spread(block, &gradients, next);
            }
            (Sums::Tiles(sums), Counts::Tiles(block), Counts::Tiles(next)) => {
                sums.spread(block, &gradients, next);
            }
            _ => unreachable!("a dataset has one layout"),
        }
        loss
    }

    /// Moves the sums to their slots, ready for [`Kernel::mean_gradient`].
    pub(crate) fn gather(&mut self) {
        self.gradient.fill([0; 2]);
        match &mut self.sums {
            Sums::Codes(sums) => sums.gather(&mut self.gradient),
            Sums::Tiles(sums) => sums.gather(&mut self.gradient),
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
