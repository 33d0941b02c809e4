//! Factorized weights. While it trains, each row of the network is its own row plus some that it
//! shares with similar rows, so that what is learnt of one square is at once known of the others.

use std::ops::Range;

use berolina_engine::network::Layout;

use crate::network::head::{Head, Precision};
use crate::network::tile::{Row, Tile};

/// A plane is the 64 inputs of one side's men of one kind. It shares a row for all squares, one for
/// each rank and one for each file.
const SHARED_PER_PLANE: usize = 1 + 8 + 8;

/// The rows that are trained: first the network's own, in their order, and then the shared ones.
pub(crate) struct Factors {
    bias_row: usize,
    /// The head's own rows and its shared ones.
    pub(crate) head: Range<usize>,
    precisions: [Precision; 2],
    /// For each of the network's rows, the shared rows that are added to it.
    shared: Vec<Vec<usize>>,
    count: usize,
}

impl Factors {
    pub(crate) fn new<H: Head>(layout: Layout) -> Factors {
        let bias_row = layout.bias_row();
        let head = bias_row + 1..bias_row + 1 + H::ROWS + H::SHARED_ROWS;
        // With king buckets, each input also has a row that all buckets share.
        let of_inputs = head.end + layout.inputs() / 64 * SHARED_PER_PLANE;
        let has_buckets = layout.king_buckets().count() > 1;
        let for_input = |row: usize| {
            let input = row % layout.inputs();
            let (first, rank, file) =
                (head.end + input / 64 * SHARED_PER_PLANE, input / 8 % 8, input % 8);
            let plane = [first, first + 1 + rank, first + 9 + file];
            plane.into_iter().chain(has_buckets.then_some(of_inputs + input)).collect()
        };
        let for_head = |row: usize| {
            let shared = row.checked_rem(H::SHARED_ROWS).map(|it| head.start + H::ROWS + it);
            shared.into_iter().collect()
        };
        let inputs = (0..bias_row).map(for_input);
        let shared = inputs.chain([Vec::new()]).chain((0..H::ROWS).map(for_head)).collect();
        let count = of_inputs + if has_buckets { layout.inputs() } else { 0 };
        Factors { bias_row, head, precisions: [H::FIRST_LAYER, H::PRECISION], shared, count }
    }

    /// The number of rows that are trained.
    pub(crate) fn count(&self) -> usize {
        self.count
    }

    /// Whether a factor belongs to the inputs, rather than to the biases or the head.
    #[inline(always)]
    pub(crate) fn is_input(&self, factor: usize) -> bool {
        factor < self.bias_row || factor >= self.head.end
    }

    #[inline(always)]
    pub(crate) fn precision(&self, row: usize) -> Precision {
        self.precisions[usize::from(row > self.bias_row)]
    }

    /// Adds the factors to `anchor`, which gives the network's weights. Where a sum would not fit
    /// its integer, the row's own factor gives way.
    #[inline(always)]
    pub(crate) fn expand(
        &self,
        anchor: &Tile,
        factors: &mut [Row],
        weights: &mut Tile,
        rounds: bool,
    ) {
        for (row, shared) in self.shared.iter().enumerate() {
            let mut sum = anchor[row];
            sum.add(&factors[row]);
            for &factor in shared {
                sum.add(&factors[factor]);
            }
            let clipped = self.precision(row).clip(sum);
            factors[row].add(&clipped.map(|column, weight| weight - sum.0[column]));
            weights[row] = if rounds { self.precision(row).round(clipped) } else { clipped };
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
