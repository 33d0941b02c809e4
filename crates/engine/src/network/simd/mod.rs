//! The network's arithmetic for each set of vector instructions. All give the same integers.

#[cfg(target_arch = "x86_64")]
mod x86;

use std::fmt;

use super::{ACTIVATION_ONE, Network};

/// The neurons that are processed together: one cache line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(64))]
pub(super) struct Block(pub(super) [i16; Network::HIDDEN_STEP]);

/// A set of vector instructions that this processor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Simd(Level);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Level {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(x86::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(x86::Avx512),
}

impl Simd {
    /// Every set that this processor has, slowest first.
    pub fn available() -> impl Iterator<Item = Simd> {
        let levels = [
            Some(Level::Portable),
            #[cfg(target_arch = "x86_64")]
            x86::Avx2::detect().map(Level::Avx2),
            #[cfg(target_arch = "x86_64")]
            x86::Avx512::detect().map(Level::Avx512),
        ];
        levels.into_iter().flatten().map(Simd)
    }

    /// The fastest set that this processor has.
    pub fn detect() -> Simd {
        Simd::available().last().unwrap_or(Simd(Level::Portable))
    }

    /// Runs `work`, compiled for these instructions. Only code inlined into it gains.
    #[doc(hidden)]
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        struct Closure<F>(F);
        impl<R, F: FnOnce() -> R> Task for Closure<F> {
            type Output = R;

            #[inline(always)]
            fn run(self, _: impl Arithmetic) -> R {
                self.0()
            }
        }
        self.dispatch(Closure(work))
    }

    #[inline(always)]
    pub(super) fn dispatch<T: Task>(self, task: T) -> T::Output {
        match self.0 {
            Level::Portable => Portable.run(task),
            #[cfg(target_arch = "x86_64")]
            Level::Avx2(avx2) => avx2.run(task),
            #[cfg(target_arch = "x86_64")]
            Level::Avx512(avx512) => avx512.run(task),
        }
    }
}

/// `portable`, `avx2` or `avx512`.
impl fmt::Display for Simd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self.0 {
            Level::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Level::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Level::Avx512(_) => "avx512",
        })
    }
}

/// Work that is compiled once for each [`Arithmetic`].
pub(super) trait Task {
    type Output;

    fn run(self, arithmetic: impl Arithmetic) -> Self::Output;
}

/// Sums wrap, because a half-made move may pass through values that no position has.
pub(super) trait Arithmetic: Copy {
    fn add(self, a: Block, b: Block) -> Block;

    fn sub(self, a: Block, b: Block) -> Block;

    /// The sum of `clamp(neuron, 0, 255)² × weight` over both views.
    ///
    /// A weight is at most 128, so `clamp(neuron) × weight` fits 16 bits, and 256 whole terms fit 32.
    fn output(self, views: [(&[Block], &[Block]); 2]) -> i64;
}

/// Plain loops, in a form that compilers vectorize for any processor.
#[derive(Clone, Copy)]
struct Portable;

impl Portable {
    #[inline(never)]
    fn run<T: Task>(self, task: T) -> T::Output {
        task.run(self)
    }
}

impl Arithmetic for Portable {
    #[inline(always)]
    fn add(self, a: Block, b: Block) -> Block {
        Block(std::array::from_fn(|lane| a.0[lane].wrapping_add(b.0[lane])))
    }

    #[inline(always)]
    fn sub(self, a: Block, b: Block) -> Block {
        Block(std::array::from_fn(|lane| a.0[lane].wrapping_sub(b.0[lane])))
    }

    #[inline(always)]
    fn output(self, views: [(&[Block], &[Block]); 2]) -> i64 {
        let term = |(&neuron, &weight): (&i16, &i16)| {
            let active = neuron.clamp(0, ACTIVATION_ONE);
            i32::from(active * weight) * i32::from(active)
        };
        let mut sum = 0;
        for (neurons, weights) in views {
            for (neurons, weights) in neurons.iter().zip(weights) {
                sum += i64::from(neurons.0.iter().zip(&weights.0).map(term).sum::<i32>());
            }
        }
        sum
    }
}
