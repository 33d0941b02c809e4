//! A middlegame and an endgame number in one 64-bit integer, so that one addition serves both.

pub(super) type Pair = i64;

#[inline(always)]
pub(super) fn pack(mg: i32, eg: i32) -> Pair {
    (i64::from(eg) << 32).wrapping_add(i64::from(mg))
}

#[inline(always)]
pub(super) fn unpack(pair: Pair) -> (i32, i32) {
    (pair as i32, (pair.wrapping_add(1 << 31) >> 32) as i32)
}
