//! Each routine takes a tile: a mask of the places in use, four to a row, and their entries.

use std::arch::x86_64::*;

use berolina_rules::{Cpu, Instructions};
use bytemuck::cast;

use super::{DigitSums, Digits, Vector};

/// Proof that the processor has AVX-512 with byte permutes and dot products, as AMD's have since
/// Zen 4, and Intel's servers since Ice Lake.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx512(());

impl Avx512 {
    pub(crate) fn detect() -> Option<Self> {
        (Cpu::detect().instructions() == Instructions::Avx512Vnni).then_some(Self(()))
    }

    /// Runs `work`, compiled for these instructions. The other methods are fast only within it.
    #[inline(always)]
    pub(crate) fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[inline(never)]
        #[target_feature(
            enable = "popcnt,avx512f,avx512bw,avx512vl,avx512vbmi,avx512vbmi2,avx512vnni"
        )]
        fn with_wide_vectors<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` proves that the processor has every feature that the callee enables.
        unsafe { with_wide_vectors(work) }
    }

    /// Makes a tile of the `entries` whose bytes in `used` have their top bit set.
    #[inline(always)]
    pub(crate) fn compress(self, entries: &Vector, used: &Vector) -> (u64, Vector) {
        // SAFETY: `self` proves that the processor has these instructions. They replace a loop.
        unsafe {
            let mask = _mm512_movepi8_mask(cast(*used));
            (mask, cast(_mm512_maskz_compress_epi8(mask, cast(*entries))))
        }
    }

    /// Adds to each row the unsigned digits that its entries choose, times their counts.
    #[inline(always)]
    pub(crate) fn add_weights(
        self,
        mask: u64,
        entries: &Vector,
        weights: &Digits<1>,
        sums: &mut DigitSums,
    ) {
        // By an entry's top four bits, of which the highest doubles and the next negates.
        const COUNTS: [i8; 16] = [1, 1, 1, 1, -1, -1, -1, -1, 2, 2, 2, 2, -2, -2, -2, -2];
        // SAFETY: `self` proves that the processor has these instructions. Each does the work of 64.
        unsafe {
            let entries = _mm512_maskz_expand_epi8(mask, cast(*entries));
            let top_bits = _mm512_srli_epi16::<4>(entries);
            let counts = _mm512_maskz_permutexvar_epi8(mask, top_bits, cast([COUNTS; 4]));
            for half in 0..2 {
                for digit in 0..3 {
                    let chosen = _mm512_permutexvar_epi8(entries, cast(weights.0[half][digit]));
                    let sum = &mut sums.0[half][digit];
                    *sum = cast(_mm512_dpbusd_epi32(cast(*sum), chosen, counts));
                }
            }
        }
    }

    /// Adds to each row the lowest `N` of the signed digits that its entries choose, doubled where
    /// they say so. The second vector of each table is for the entries that negate.
    #[inline(always)]
    pub(crate) fn add_gradients<const N: usize>(
        self,
        mask: u64,
        entries: &Vector,
        gradients: &Digits<2>,
        sums: &mut DigitSums,
    ) {
        // SAFETY: `self` proves that the processor has these instructions. Each does the work of 64.
        unsafe {
            let entries = _mm512_maskz_expand_epi8(mask, cast(*entries));
            // A shuffle gives zero for an entry whose top bit is set.
            let single = _mm512_shuffle_epi8(_mm512_set1_epi8(1), entries);
            let sizes = _mm512_maskz_sub_epi8(mask, _mm512_set1_epi8(2), single);
            for half in 0..2 {
                for digit in 0..N {
                    let [plus, minus] = cast::<_, [__m512i; 2]>(gradients.0[half][digit]);
                    let chosen = _mm512_permutex2var_epi8(plus, entries, minus);
                    let sum = &mut sums.0[half][digit];
                    *sum = cast(_mm512_dpbusd_epi32(cast(*sum), sizes, chosen));
                }
            }
        }
    }
}
