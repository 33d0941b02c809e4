//! Two-byte codes for pairs of a slot and a count.
//!
//! With each pair's product worked out once per step, a position's evaluation is a sum of table
//! entries, and its gradient an addition to each.

/// Stands for one slot of the weights with one count.
pub(crate) type Code = u16;

/// The positions in a block.
pub(crate) const LANES: usize = 64;

/// The code that adds nothing, with which positions are padded.
pub(crate) const BLANK: Code = 0;

/// After the blank come the codes of every slot with the first of these counts, then with the
/// second, and so on. A larger count takes several codes.
pub(crate) const COUNTS: [i32; 4] = [1, -1, 2, -2];

const LARGEST: u8 = COUNTS.len() as u8 / 2;

/// The slot and count of a code other than the blank.
pub(super) fn decode(code: Code, slots: usize) -> (usize, i32) {
    let place = usize::from(code) - 1;
    (place % slots, COUNTS[place / slots])
}

/// Appends the codes of a count other than zero.
#[inline(always)]
pub(super) fn encode(slot: usize, count: i8, slots: usize, codes: &mut Vec<Code>) {
    let code = |size: u8| {
        let row = 2 * usize::from(size - 1) + usize::from(count < 0);
        (1 + row * slots + slot) as Code
    };
    let mut size = count.unsigned_abs();
    while size > LARGEST {
        codes.push(code(LARGEST));
        size -= LARGEST;
    }
    codes.push(code(size));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_add_up_to_every_count() {
        for count in (-127..=127).filter(|&count| count != 0) {
            let mut codes = Vec::new();
            encode(6, count, 7, &mut codes);
            let (slots, parts): (Vec<_>, Vec<_>) =
                codes.iter().map(|&code| decode(code, 7)).unzip();
            assert!(slots.iter().all(|&slot| slot == 6));
            assert_eq!(parts.iter().sum::<i32>(), i32::from(count));
        }
    }
}
