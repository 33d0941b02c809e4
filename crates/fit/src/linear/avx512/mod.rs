//! The vector instructions that [tiles](crate::linear::data::tiles) are made for.

#[cfg(target_arch = "x86_64")]
mod x86;

#[cfg(target_arch = "x86_64")]
pub(crate) use x86::Avx512;

/// Other architectures have no such instructions, so one of these is never made there.
#[cfg(not(target_arch = "x86_64"))]
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx512;

#[cfg(not(target_arch = "x86_64"))]
impl Avx512 {
    pub(crate) fn detect() -> Option<Self> {
        None
    }

    pub(crate) fn run<R>(self, _: impl FnOnce() -> R) -> R {
        unreachable!()
    }

    pub(crate) fn compress(self, _: &Vector, _: &Vector) -> (u64, Vector) {
        unreachable!()
    }

    pub(crate) fn add_weights(self, _: u64, _: &Vector, _: &Digits<1>, _: &mut DigitSums) {
        unreachable!()
    }

    pub(crate) fn add_gradients<const N: usize>(
        self,
        _: u64,
        _: &Vector,
        _: &Digits<2>,
        _: &mut DigitSums,
    ) {
        unreachable!()
    }
}

/// The bytes of one vector.
pub(crate) type Vector = [u8; 64];

/// Tables of `N` vectors of bytes: for the middlegame and the endgame, one for each of three digits
/// in base 256, from the lowest.
#[derive(Clone)]
#[repr(align(64))]
pub(crate) struct Digits<const N: usize>(pub(crate) [[[Vector; N]; 3]; 2]);

/// The sums of those digits, for each of sixteen rows.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(crate) struct DigitSums(pub(crate) [[[i32; 16]; 3]; 2]);

impl DigitSums {
    /// The middlegame and the endgame sum of a row, modulo 2³².
    #[inline(always)]
    pub(crate) fn wrapped(&self, row: usize) -> [i32; 2] {
        let sum = |[low, middle, high]: &[[i32; 16]; 3]| {
            low[row].wrapping_add(middle[row] << 8).wrapping_add(high[row] << 16)
        };
        [sum(&self.0[0]), sum(&self.0[1])]
    }

    /// The same in full.
    pub(crate) fn exact(&self, row: usize) -> [i64; 2] {
        let sum = |digits: &[[i32; 16]; 3]| {
            digits.iter().rev().fold(0, |high, digit| 256 * high + i64::from(digit[row]))
        };
        self.0.each_ref().map(sum)
    }
}
