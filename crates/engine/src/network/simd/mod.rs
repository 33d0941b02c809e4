//! The network's arithmetic for each set of vector instructions. All give the same integers.

#[cfg(target_arch = "x86_64")]
mod x86;

use berolina_rules::Cpu;

use super::matrix::{ACTIVATION_ONE, Block};

/// Runs `task` with the widest arithmetic that `cpu` has.
#[inline(always)]
pub(super) fn dispatch<T: Task>(cpu: Cpu, task: T) -> T::Output {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = x86::Avx512::of(cpu) {
        return avx512.run(task);
    } else if let Some(avx2) = x86::Avx2::of(cpu) {
        return avx2.run(task);
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = cpu;
    Portable.run(task)
}

/// Work that is compiled once for each [`Arithmetic`].
pub(super) trait Task {
    type Output;

    fn run(self, arithmetic: impl Arithmetic) -> Self::Output;
}

/// Sums wrap, because a half-made move may pass through values that no position has.
pub(super) trait Arithmetic: Copy {
    /// The output layer's sum so far, spread over a register's lanes.
    type Sum: Copy;

    fn add(self, a: Block, b: Block) -> Block;

    fn sub(self, a: Block, b: Block) -> Block;

    fn zero(self) -> Self::Sum;

    /// Adds `clamp(neuron, 0, 255)² × weight` for each neuron.
    ///
    /// A weight is at most 128, so `clamp(neuron) × weight` fits 16 bits, and 256 whole terms fit 32.
    fn activate(self, sum: Self::Sum, neurons: Block, weights: Block) -> Self::Sum;

    fn total(self, sum: Self::Sum) -> i64;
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
    type Sum = i64;

    #[inline(always)]
    fn add(self, a: Block, b: Block) -> Block {
        Block(std::array::from_fn(|lane| a.0[lane].wrapping_add(b.0[lane])))
    }

    #[inline(always)]
    fn sub(self, a: Block, b: Block) -> Block {
        Block(std::array::from_fn(|lane| a.0[lane].wrapping_sub(b.0[lane])))
    }

    #[inline(always)]
    fn zero(self) -> i64 {
        0
    }

    #[inline(always)]
    fn activate(self, sum: i64, neurons: Block, weights: Block) -> i64 {
        let term = |(&neuron, &weight): (&i16, &i16)| {
            let active = neuron.clamp(0, ACTIVATION_ONE);
            i32::from(active * weight) * i32::from(active)
        };
        sum + i64::from(neurons.0.iter().zip(&weights.0).map(term).sum::<i32>())
    }

    #[inline(always)]
    fn total(self, sum: i64) -> i64 {
        sum
    }
}
