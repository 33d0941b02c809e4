//! The sums of a fit over blocks of codes, on any processor.

use super::pair::{Pair, unpack};
use super::prefetch::{prefetch, prefetch_all};
use crate::linear::data::{COUNTS, Code, Groups, LANES};

/// An entry for every possible code, so that indexing needs no check. Only those in use are touched.
type Table = [Pair; 1 << Code::BITS];

fn zeroed_table() -> Box<Table> {
    vec![0; 1 << Code::BITS].try_into().expect("the length is the table's")
}

pub(super) struct CodeSums {
    /// For each code, its slot's weight times its count.
    products: Box<Table>,
    /// For each code, the summed gradients of the positions that hold it.
    sums: Box<Table>,
}

impl CodeSums {
    pub(super) fn new() -> Self {
        Self { products: zeroed_table(), sums: zeroed_table() }
    }

    pub(super) fn set_weights(&mut self, weights: &[Pair]) {
        for (products, count) in self.products[1..].chunks_mut(weights.len()).zip(COUNTS) {
            for (product, weight) in products.iter_mut().zip(weights) {
                *product = weight.wrapping_mul(i64::from(count));
            }
        }
    }

    /// The sum of each lane's products.
    #[inline(always)]
    pub(super) fn lane_sums(&self, block: &Groups) -> [Pair; LANES] {
        let (mut totals, mut running) = ([0; LANES], 0 as Pair);
        for (&group, &lane) in block.groups.iter().zip(&block.owners) {
            running = group
                .into_iter()
                .fold(running, |sum, code| sum.wrapping_add(self.products[usize::from(code)]));
            totals[usize::from(lane) % LANES] = running;
        }
        let before = |lane: usize| lane.checked_sub(1).map_or(0, |lane| totals[lane]);
        std::array::from_fn(|lane| totals[lane].wrapping_sub(before(lane)))
    }

    /// Adds each lane's gradient to the sum of each of its codes. Meanwhile it fetches the `next`.
    #[inline(always)]
    pub(super) fn spread(&mut self, block: &Groups, gradients: &[Pair; LANES], next: &Groups) {
        let (sums, next_groups) = (&mut *self.sums, next.groups.as_ptr());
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

    /// Moves the sums into the gradient of each slot.
    pub(super) fn gather(&mut self, gradient: &mut [[i64; 2]]) {
        for (sums, count) in self.sums[1..].chunks_mut(gradient.len()).zip(COUNTS) {
            for (gradient, sum) in gradient.iter_mut().zip(sums) {
                let (mg, eg) = unpack(std::mem::take(sum));
                gradient[0] += i64::from(mg) * i64::from(count);
                gradient[1] += i64::from(eg) * i64::from(count);
            }
        }
    }
}
