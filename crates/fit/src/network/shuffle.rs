//! A random order that needs no memory, so that threads can read any part of it.

use berolina_io::derive_seed;

/// A permutation of the numbers below a length.
#[derive(Clone, Copy)]
pub(crate) struct Shuffle {
    length: usize,
    bits: u32,
    keys: [u64; 4],
}

impl Shuffle {
    pub(crate) fn new(length: usize, seed: u64) -> Shuffle {
        let keys = [0, 1, 2, 3].map(|round| derive_seed(seed, round));
        Shuffle { length, bits: length.next_power_of_two().ilog2(), keys }
    }

    /// Each round permutes the numbers of so many bits. Repeating until the result is in range
    /// (cycle walking) leaves a permutation of the range.
    #[inline(always)]
    pub(crate) fn at(&self, index: usize) -> usize {
        let mut number = index as u64;
        loop {
            for key in self.keys {
                number = number.wrapping_mul(key | 1).wrapping_add(key >> 32) % (1 << self.bits);
                number ^= number >> (self.bits / 2 + 1);
            }
            if number < self.length as u64 {
                return number as usize;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_index_comes_once_and_neighbours_are_parted() {
        for length in [1, 2, 3, 1000, 1024, 1025] {
            let shuffle = Shuffle::new(length, 7);
            let mut order: Vec<usize> = (0..length).map(|index| shuffle.at(index)).collect();
            // By chance, about 2% of neighbours land within a hundredth of the range.
            let close = order.windows(2).filter(|pair| pair[0].abs_diff(pair[1]) <= length / 100);
            assert!(close.count() <= length / 20);
            order.sort_unstable();
            assert!(order.into_iter().eq(0..length));
        }
    }
}
