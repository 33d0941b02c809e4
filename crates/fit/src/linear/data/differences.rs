//! The places at which two lists of counts differ, with few branches.

/// The lists' length is a multiple of this.
const PART: usize = 64;

/// So many places are written whether or not a part has them.
const AT_ONCE: usize = 4;

pub(super) struct Differences(Vec<u16>);

impl Differences {
    pub(super) fn new(len: usize) -> Self {
        Self(vec![0; len + AT_ONCE])
    }

    /// In rising order.
    #[inline(always)]
    pub(super) fn between(&mut self, a: &[i8], b: &[i8]) -> &[u16] {
        let (mut found, parts) = (0, a.as_chunks().0.iter().zip(b.as_chunks().0));
        for (first, (a, b)) in (0..).step_by(PART).zip(parts) {
            let (mut left, mut end) = (unequal(a, b), found);
            found += left.count_ones() as usize;
            loop {
                for place in &mut self.0[end..end + AT_ONCE] {
                    *place = first + left.trailing_zeros() as u16;
                    left &= left.wrapping_sub(1);
                }
                end += AT_ONCE;
                if left == 0 {
                    break;
                }
            }
        }
        &self.0[..found]
    }
}

/// A bit for each place.
#[inline(always)]
fn unequal(a: &[i8; PART], b: &[i8; PART]) -> u64 {
    let pairs = a.as_chunks().0.iter().zip(b.as_chunks().0).rev();
    !pairs.fold(0, |bits, (&a, &b)| bits << 16 | u64::from(equal(a, b)))
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn equal(a: [i8; 16], b: [i8; 16]) -> u16 {
    use std::arch::x86_64::{_mm_cmpeq_epi8, _mm_movemask_epi8};
    // SAFETY: every x86-64 processor has these two instructions, which replace sixteen steps.
    unsafe { _mm_movemask_epi8(_mm_cmpeq_epi8(bytemuck::cast(a), bytemuck::cast(b))) as u16 }
}

#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
fn equal(a: [i8; 16], b: [i8; 16]) -> u16 {
    (0..16).map(|at| u16::from(a[at] == b[at]) << at).sum()
}
