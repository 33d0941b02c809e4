//! A network's weights: their units, their limits and where each lies.

use std::fmt;
use std::sync::Arc;

use berolina_rules::{Square, Variant};

use super::KingBuckets;
use super::error::NetworkError;
use super::inputs::{self, BUCKETS};

/// What a hidden neuron is clipped to, and so the integer for 1.0 in the hidden layer.
pub const ACTIVATION_ONE: i16 = 255;
/// The integer for 1.0 in the output layer, and the largest weight there.
pub const OUTPUT_ONE: i16 = 128;
/// The largest weight in the hidden layer: a bias and 32 men then sum within 16 bits.
pub const MAX_HIDDEN_WEIGHT: i16 = i16::MAX / 33;
/// What an output of 1.0 is worth. It multiplies the odds of winning by e.
pub const CENTIPAWNS_PER_UNIT: i32 = 217;

/// The number of hidden neurons is a multiple of this.
pub const HIDDEN_STEP: usize = 32;
/// The most hidden neurons.
pub const MAX_HIDDEN: usize = 1024;

/// The neurons that are processed together: one cache line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(64))]
pub(super) struct Block(pub(super) [i16; HIDDEN_STEP]);

/// Where a network's weights lie. They form one matrix with a column for each hidden neuron: a row
/// for each input of each king bucket, then the biases, then two rows for each output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// Those of one king bucket.
    inputs: usize,
    king_buckets: KingBuckets,
    bias_row: usize,
    hidden: usize,
}

impl Layout {
    /// The layout for a variant, with one king bucket. `hidden` is a multiple of 32, up to 1,024.
    pub fn new(variant: &Variant, hidden: usize) -> Result<Layout, NetworkError> {
        let (step, most) = (HIDDEN_STEP, MAX_HIDDEN);
        if !(step..=most).contains(&hidden) || !hidden.is_multiple_of(step) {
            let cause = format!("it must be a multiple of {step} up to {most}, not {hidden}");
            return Err(NetworkError::invalid("number of hidden neurons", cause));
        }
        let inputs = inputs::input_count(army_count(variant));
        Ok(Layout { inputs, king_buckets: KingBuckets::default(), bias_row: inputs, hidden })
    }

    /// The same with these king buckets.
    #[must_use]
    pub fn with_king_buckets(self, king_buckets: KingBuckets) -> Layout {
        Layout { king_buckets, bias_row: self.inputs * king_buckets.count(), ..self }
    }

    /// Which set of inputs each square of the king selects.
    pub fn king_buckets(self) -> KingBuckets {
        self.king_buckets
    }

    /// The number of inputs in one king bucket.
    pub fn inputs(self) -> usize {
        self.inputs
    }

    /// The row of input 0 for a viewer whose king is on this square, counted from its first rank.
    #[inline(always)]
    pub fn first_row(&self, king: Square) -> usize {
        self.inputs * self.king_buckets.of(king)
    }

    /// The number of hidden neurons, and so of columns.
    pub fn hidden(self) -> usize {
        self.hidden
    }

    /// The row of biases, which follows those of the inputs.
    #[inline(always)]
    pub fn bias_row(&self) -> usize {
        self.bias_row
    }

    /// The row of an output's weights for the side to move. The next row is for the other side.
    #[inline(always)]
    pub fn output_row(&self, bucket: usize) -> usize {
        self.bias_row + 1 + 2 * bucket
    }

    /// The number of rows.
    pub fn rows(self) -> usize {
        self.output_row(BUCKETS)
    }

    /// The integer that stands for 1.0 in a row, and the largest that the row may hold.
    pub fn one_and_limit(self, row: usize) -> (i16, i16) {
        match row <= self.bias_row() {
            true => (ACTIVATION_ONE, MAX_HIDDEN_WEIGHT),
            false => (OUTPUT_ONE, OUTPUT_ONE),
        }
    }
}

pub(super) fn army_count(variant: &Variant) -> usize {
    if variant.is_symmetric() { 1 } else { 2 }
}

/// The weights, aligned for vector loads and shared by all threads.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Matrix {
    pub(super) layout: Layout,
    pub(super) blocks: Arc<[Block]>,
}

impl Matrix {
    /// The blocks in a row.
    #[inline(always)]
    pub(super) fn width(&self) -> usize {
        self.layout.hidden / HIDDEN_STEP
    }

    #[inline(always)]
    pub(super) fn row(&self, row: usize) -> &[Block] {
        &self.blocks[row * self.width()..][..self.width()]
    }
}

impl fmt::Debug for Matrix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.layout.fmt(f)
    }
}
