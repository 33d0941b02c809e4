//! Random numbers that are the same on every platform and in every version.
//!
//! Only the generator's raw output comes from a library: `rand` is free to change how it draws
//! from a range or shuffles, and stored runs must not change with it.

use rand::RngCore;
use rand_pcg::Pcg64Mcg;

use crate::ContentHash;

/// The seed of item `index` of a job, whichever thread or shard comes to it.
pub fn derive_seed(seed: u64, index: u64) -> u64 {
    split_mix(split_mix(seed) ^ index)
}

/// The seed of a named part of a job, such as "openings", independent of its other parts.
pub fn named_seed(seed: u64, name: &str) -> u64 {
    derive_seed(seed, ContentHash::of(name).to_u64())
}

/// The first output of SplitMix64 from this state.
fn split_mix(state: u64) -> u64 {
    let z = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let z = (z ^ z >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ z >> 31
}

/// The generator PCG XSL-RR 128/64 (MCG).
#[derive(Clone, Debug)]
pub struct Random(Pcg64Mcg);

impl Random {
    /// The generator for item `index` of the job with this seed.
    pub fn new(seed: u64, index: u64) -> Self {
        let high = derive_seed(seed, index);
        Self(Pcg64Mcg::new(u128::from(high) << 64 | u128::from(split_mix(high) | 3)))
    }

    /// Sixty-four random bits.
    pub fn next_u64(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A number from 0 to `bound - 1`, biased by less than `bound` in 2⁶⁴.
    ///
    /// # Panics
    /// If `bound` is zero.
    pub fn below(&mut self, bound: usize) -> usize {
        assert!(bound > 0, "no number is below zero");
        ((u128::from(self.next_u64()) * bound as u128) >> 64) as usize
    }

    /// A number in [0, 1).
    pub fn unit(&mut self) -> f64 {
        (self.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// One of the items, if there are any.
    pub fn choose<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        (!items.is_empty()).then(|| &items[self.below(items.len())])
    }

    /// Puts the items in random order (Fisher and Yates).
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
