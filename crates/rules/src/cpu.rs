//! The one place that asks the processor what it can do, so that one build is fast anywhere.

use std::fmt;

/// A level of x86-64. Each has all that those before it have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Instructions {
    /// The baseline of any architecture.
    Portable,
    /// POPCNT, LZCNT, BMI1, BMI2 and AVX2.
    Avx2,
    /// AVX-512 F and BW.
    Avx512,
    /// AVX-512 VL, VBMI, VBMI2 and VNNI, as since Zen 4 and Ice Lake.
    Avx512Vnni,
}

/// Proof that this processor has some [`Instructions`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cpu(Instructions);

impl Cpu {
    /// The highest level that this processor has.
    pub fn detect() -> Cpu {
        #[cfg(target_arch = "x86_64")]
        {
            macro_rules! has {
                ($($feature:tt),*) => { $(is_x86_feature_detected!($feature))&&* };
            }
            if has!("popcnt", "lzcnt", "bmi1", "bmi2", "avx2") {
                let has_vnni = has!("avx512vl", "avx512vbmi", "avx512vbmi2", "avx512vnni");
                return Cpu(match (has!("avx512f", "avx512bw"), has_vnni) {
                    (false, _) => Instructions::Avx2,
                    (true, false) => Instructions::Avx512,
                    (true, true) => Instructions::Avx512Vnni,
                });
            }
        }
        Cpu(Instructions::Portable)
    }

    /// Every level that this processor has, lowest first.
    pub fn available() -> impl Iterator<Item = Cpu> {
        use Instructions::{Avx2, Avx512, Avx512Vnni, Portable};
        let highest = Cpu::detect().0;
        [Portable, Avx2, Avx512, Avx512Vnni].into_iter().filter(move |&it| it <= highest).map(Cpu)
    }

    /// The level that this proves.
    #[inline(always)]
    pub fn instructions(self) -> Instructions {
        self.0
    }

    /// Runs `work`, compiled for the bit instructions and AVX2 if the processor has them.
    ///
    /// Only code inlined into `work` gains, so mark the closure and what it calls
    /// `#[inline(always)]`.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        self.run_on(
            (),
            (),
            #[inline(always)]
            |(), ()| work(),
        )
    }

    /// Like [`run`](Cpu::run), with two arguments. The compiler knows that references passed this
    /// way do not overlap, which it forgets of those that a closure captures.
    #[inline(always)]
    pub fn run_on<A, B, R>(self, a: A, b: B, work: impl FnOnce(A, B) -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        if self.0 != Instructions::Portable {
            // SAFETY: `self` proves that the processor has every feature that the callee enables.
            return unsafe { with_avx2(a, b, work) };
        }
        with_baseline(a, b, work)
    }

    /// Like [`run`](Cpu::run), with a third copy for AVX-512, which suits long loops over vectors.
    #[inline(always)]
    pub fn run_wide<R>(self, work: impl FnOnce() -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        if self.0 >= Instructions::Avx512 {
            // SAFETY: `self` proves that the processor has every feature that the callee enables.
            return unsafe { with_avx512(work) };
        }
        self.run(work)
    }
}

impl fmt::Display for Cpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["portable", "avx2", "avx512", "avx512vnni"][self.0 as usize])
    }
}

// Each copy is kept out of line, so that callers share it and do not pay for its stack frame.

#[inline(never)]
fn with_baseline<A, B, R>(a: A, b: B, work: impl FnOnce(A, B) -> R) -> R {
    work(a, b)
}

#[cfg(target_arch = "x86_64")]
#[inline(never)]
#[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2,avx2")]
fn with_avx2<A, B, R>(a: A, b: B, work: impl FnOnce(A, B) -> R) -> R {
    work(a, b)
}

#[cfg(target_arch = "x86_64")]
#[inline(never)]
#[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2,avx2,avx512f,avx512bw")]
fn with_avx512<R>(work: impl FnOnce() -> R) -> R {
    work()
}
