//! AVX2 and AVX-512. A value of either type proves that the processor has those instructions.
//!
//! The intrinsics gain a multiply-and-add of 16-bit pairs, which compilers do not reliably find.

use std::arch::x86_64::*;
use std::mem::transmute;

use berolina_rules::{Cpu, Instructions};

use super::{ACTIVATION_ONE, Arithmetic, Block, Task};

/// Defines the proof type and its arithmetic. The two differ only in the width of their registers.
macro_rules! instruction_set {
    (
        $name:ident, [$($feature:tt),*], $register:ty,
        $splat:ident, $add:ident, $sub:ident, $min:ident, $max:ident,
        $multiply:ident, $multiply_pairs:ident, $add_wide:ident
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) struct $name(());

        impl $name {
            const REGISTERS: usize = size_of::<Block>() / size_of::<$register>();

            #[inline(always)]
            pub(super) fn of(cpu: Cpu) -> Option<$name> {
                (cpu.instructions() >= Instructions::$name).then_some($name(()))
            }

            #[inline(always)]
            pub(super) fn run<T: Task>(self, task: T) -> T::Output {
                #[inline(never)]
                $(#[target_feature(enable = $feature)])*
                fn enabled<T: Task>(arithmetic: $name, task: T) -> T::Output {
                    task.run(arithmetic)
                }
                // SAFETY: only `of` makes `self`, from a proof of each feature that is enabled.
                unsafe { enabled(self, task) }
            }

            #[inline(always)]
            fn registers(block: Block) -> [$register; $name::REGISTERS] {
                // SAFETY: both types are 64 bytes of plain integers.
                unsafe { transmute(block) }
            }

            #[inline(always)]
            fn block(registers: [$register; $name::REGISTERS]) -> Block {
                // SAFETY: both types are 64 bytes of plain integers.
                unsafe { transmute(registers) }
            }
        }

        impl Arithmetic for $name {
            type Sum = $register;

            #[inline(always)]
            fn add(self, a: Block, b: Block) -> Block {
                let mut sums = $name::registers(a);
                for (sum, b) in sums.iter_mut().zip($name::registers(b)) {
                    // SAFETY: `self` proves that the processor has the instruction.
                    *sum = unsafe { $add(*sum, b) };
                }
                $name::block(sums)
            }

            #[inline(always)]
            fn sub(self, a: Block, b: Block) -> Block {
                let mut sums = $name::registers(a);
                for (sum, b) in sums.iter_mut().zip($name::registers(b)) {
                    // SAFETY: `self` proves that the processor has the instruction.
                    *sum = unsafe { $sub(*sum, b) };
                }
                $name::block(sums)
            }

            #[inline(always)]
            fn zero(self) -> $register {
                // SAFETY: `self` proves that the processor has the instruction.
                unsafe { $splat(0) }
            }

            /// The widest network adds 256 terms to each of eight lanes.
            #[inline(always)]
            fn activate(self, mut sum: $register, neurons: Block, weights: Block) -> $register {
                let [neurons, weights] = [$name::registers(neurons), $name::registers(weights)];
                for index in 0..$name::REGISTERS {
                    // SAFETY: `self` proves that the processor has the instructions.
                    sum = unsafe {
                        let active = $min($max(neurons[index], $splat(0)), $splat(ACTIVATION_ONE));
                        $add_wide(sum, $multiply_pairs($multiply(active, weights[index]), active))
                    };
                }
                sum
            }

            #[inline(always)]
            fn total(self, sum: $register) -> i64 {
                // SAFETY: a register is plain integers.
                let lanes: [i32; size_of::<$register>() / 4] = unsafe { transmute(sum) };
                lanes.into_iter().map(i64::from).sum()
            }
        }
    };
}

instruction_set! {
    Avx2, ["avx2", "bmi1", "popcnt"], __m256i,
    _mm256_set1_epi16, _mm256_add_epi16, _mm256_sub_epi16, _mm256_min_epi16, _mm256_max_epi16,
    _mm256_mullo_epi16, _mm256_madd_epi16, _mm256_add_epi32
}

instruction_set! {
    Avx512, ["avx512f", "avx512bw", "bmi1", "popcnt"], __m512i,
    _mm512_set1_epi16, _mm512_add_epi16, _mm512_sub_epi16, _mm512_min_epi16, _mm512_max_epi16,
    _mm512_mullo_epi16, _mm512_madd_epi16, _mm512_add_epi32
}
