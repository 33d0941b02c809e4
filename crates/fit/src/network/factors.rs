//! Factorized weights. While it trains, each row of the network is its own row plus some that it
//! shares with similar rows, so that what is learnt of one square is at once known of the others.

use berolina_engine::network::Layout;
use berolina_engine::network::inputs::BUCKETS;

use crate::network::layers::{Row, Tile};

/// A plane is the 64 inputs of one side's men of one kind. It shares a row for all squares, one for
/// each rank and one for each file.
const SHARED_PER_PLANE: usize = 1 + 8 + 8;

/// The rows that are trained: first the network's own, in their order, and then the shared ones.
pub(crate) struct Factors {
    layout: Layout,
    /// For each of the network's rows, the shared rows that are added to it.
    shared: Vec<Vec<usize>>,
    count: usize,
}

impl Factors {
    pub(crate) fn new(layout: Layout) -> Factors {
        let mut shared = vec![Vec::new(); layout.rows()];
        let outputs = layout.rows();
        let planes = outputs + 2;
        for bucket in 0..BUCKETS {
            for view in 0..2 {
                shared[layout.output_row(bucket) + view] = vec![outputs + view];
            }
        }
        for (input, shared) in shared[..layout.bias_row()].iter_mut().enumerate() {
            let (first, rank, file) =
                (planes + input / 64 * SHARED_PER_PLANE, input / 8 % 8, input % 8);
            *shared = vec![first, first + 1 + rank, first + 9 + file];
        }
        Factors { layout, shared, count: planes + layout.bias_row() / 64 * SHARED_PER_PLANE }
    }

    /// The number of rows that are trained.
    pub(crate) fn count(&self) -> usize {
        self.count
    }

    /// The shared rows of the outputs, for the side to move and the other.
    pub(crate) fn shared_outputs(&self) -> [usize; 2] {
        [self.layout.rows(), self.layout.rows() + 1]
    }

    /// Whether a factor belongs to the inputs, rather than to the biases or the outputs.
    #[inline(always)]
    pub(crate) fn is_input(&self, factor: usize) -> bool {
        factor < self.layout.bias_row() || factor > self.shared_outputs()[1]
    }

    /// Adds the factors to `anchor`, which gives the network's weights. Where a sum would not fit
    /// its integer, the row's own factor gives way.
    #[inline(always)]
    pub(crate) fn expand(&self, anchor: &Tile, factors: &mut [Row], weights: &mut Tile) {
        for (row, shared) in self.shared.iter().enumerate() {
            let (one, limit) = self.layout.one_and_limit(row);
            let limit = f32::from(limit) / f32::from(one);
            let mut sum = anchor[row];
            sum.add(&factors[row]);
            for &factor in shared {
                sum.add(&factors[factor]);
            }
            let clipped = sum.map(|_, weight| weight.max(-limit).min(limit));
            factors[row].add(&clipped.map(|column, weight| weight - sum.0[column]));
            weights[row] = clipped;
        }
    }

    /// Sets the factors' gradient from the parts of the weights' gradient.
    #[inline(always)]
    pub(crate) fn collect(&self, parts: &[&Tile], gradient: &mut [Row]) {
        gradient[self.shared.len()..].fill(Row::default());
        for (row, shared) in self.shared.iter().enumerate() {
            let mut sum = Row::default();
            for part in parts {
                sum.add(&part[row]);
            }
            gradient[row] = sum;
            for &factor in shared {
                gradient[factor].add(&sum);
            }
        }
    }
}
