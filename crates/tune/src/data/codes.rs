//! Two-byte codes for pairs of a slot and a count.
//!
//! With each pair's product worked out once per step, a position's evaluation is a sum of table
//! entries, and its gradient an addition to each.

/// Stands for one slot of the weights with one count.
pub(crate) type Code = u16;

/// The code that adds nothing, with which positions are padded.
pub(crate) const BLANK: Code = 0;

/// After the blank come the codes of every slot with the first of these counts, then with the
/// second, and so on. A larger count takes several codes.
pub(crate) const COUNTS: [i32; 8] = [1, -1, 2, -2, 3, -3, 4, -4];

const LARGEST: i8 = COUNTS.len() as i8 / 2;

/// The slot and count of a code other than the blank.
#[cfg(test)]
pub(crate) fn decode(code: Code, slots: usize) -> (usize, i32) {
    let place = usize::from(code) - 1;
    (place % slots, COUNTS[place / slots])
}

/// Appends the codes of `counts`, which has an entry for each slot.
#[inline(always)]
pub(super) fn encode(counts: &[i8], codes: &mut Vec<Code>) {
    let code = |slot: usize, count: i8| {
        let row = 2 * usize::from(count.unsigned_abs() - 1) + usize::from(count < 0);
        (1 + row * counts.len() + slot) as Code
    };
    let mut encode_part = |first: usize, part: &[i8; 64]| {
        let mut left = nonzero(part);
        while left != 0 {
            let at = left.trailing_zeros() as usize;
            left &= left - 1;
            let mut count = part[at];
            while count.abs() > LARGEST {
                codes.push(code(first + at, LARGEST * count.signum()));
                count -= LARGEST * count.signum();
            }
            codes.push(code(first + at, count));
        }
    };
    let (parts, rest) = counts.as_chunks();
    let mut last = [0; 64];
    last[..rest.len()].copy_from_slice(rest);
    for (index, part) in parts.iter().chain([&last]).enumerate() {
        encode_part(64 * index, part);
    }
}

/// A bit for each count that is not zero, found eight counts at a time.
#[inline(always)]
fn nonzero(counts: &[i8; 64]) -> u64 {
    const LOW_BITS: u64 = u64::from_ne_bytes([0x7F; 8]);
    const GATHER_TOP_BITS: u64 = 0x0002_0408_1020_4081;
    counts.as_chunks::<8>().0.iter().rev().fold(0, |bits, eight| {
        let word = u64::from_le_bytes(eight.map(i8::cast_unsigned));
        let top_bits = (((word & LOW_BITS) + LOW_BITS) | word) & !LOW_BITS;
        bits << 8 | top_bits.wrapping_mul(GATHER_TOP_BITS) >> 56
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_add_up_to_every_count() {
        let counts: Vec<i8> = (-127..=127).chain([0, 0, 1]).collect();
        let (mut codes, mut sums) = (Vec::new(), vec![0; counts.len()]);
        encode(&counts, &mut codes);
        for (slot, count) in codes.into_iter().map(|code| decode(code, counts.len())) {
            sums[slot] += count as i8;
        }
        assert_eq!(sums, counts);
    }
}
