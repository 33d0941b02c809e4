/// The instructions that this processor has, found at run time so that one build is fast anywhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cpu {
    modern: bool,
}

impl Cpu {
    /// Asks the processor. On x86-64 it looks for POPCNT, LZCNT, BMI1, BMI2 and AVX2; other
    /// architectures have their bit instructions in the baseline.
    pub fn detect() -> Cpu {
        #[cfg(target_arch = "x86_64")]
        let modern = is_x86_feature_detected!("popcnt")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("avx2");
        #[cfg(not(target_arch = "x86_64"))]
        let modern = false;
        Cpu { modern }
    }

    /// A processor with the baseline instructions alone.
    pub const fn baseline() -> Cpu {
        Cpu { modern: false }
    }

    /// Runs `work`, compiled for this processor's instructions.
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
        if self.modern {
            // SAFETY: only `detect` sets `modern`, after finding every feature that the callee
            // enables. The gain is one instruction, not a dozen, for each population count.
            return unsafe { with_modern_instructions(a, b, work) };
        }
        with_baseline_instructions(a, b, work)
    }
}

/// Kept out of line, so that callers share one copy and the instruction cache holds them all.
#[cfg(target_arch = "x86_64")]
#[inline(never)]
#[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2,avx2")]
fn with_modern_instructions<A, B, R>(a: A, b: B, work: impl FnOnce(A, B) -> R) -> R {
    work(a, b)
}

/// Kept out of line, so that callers do not pay for a second copy's stack frame.
#[inline(never)]
fn with_baseline_instructions<A, B, R>(a: A, b: B, work: impl FnOnce(A, B) -> R) -> R {
    work(a, b)
}
