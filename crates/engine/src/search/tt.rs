//! The transposition table, which all threads share without locks.
//!
//! Each entry is one atomic word, so no race can tear it. Two positions may share a key, which is
//! why a stored move is checked for legality before use.

use std::hint::select_unpredictable;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use berolina_rules::Position;

use crate::mate::clock_key;
use crate::memory::{ask_for_huge_pages, prefetch};
use crate::score::is_mate;

const WAYS: usize = 4;
const FEWEST_BUCKETS: usize = 512;
const AGES: u8 = 32;
/// The worth of a position's earlier entry: less than that of any other.
const OUTDATED: i32 = -8 * AGES as i32;

/// From this count on, the fifty-move rule is within the search's sight.
const LATE_CLOCK: u32 = 70;

/// A position's key. Near the fifty-move limit its score depends on the count, so the key does too.
#[inline(always)]
pub(super) fn key(position: &Position) -> u64 {
    let clock = position.halfmove_clock();
    if clock < LATE_CLOCK { position.hash() } else { position.hash() ^ clock_key(clock) }
}

/// What a stored score says about the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    Lower,
    Upper,
    Exact,
}

impl Bound {
    /// Whether `score` with this bound lies between `guess` and the truth.
    #[inline(always)]
    pub(super) fn corrects(self, score: i32, guess: i32) -> bool {
        self.decides(score, guess, guess)
    }

    /// Whether `score` with this bound proves a result outside the window, or is exact.
    #[inline(always)]
    pub(super) fn decides(self, score: i32, alpha: i32, beta: i32) -> bool {
        match self {
            Bound::Lower => score >= beta,
            Bound::Upper => score <= alpha,
            Bound::Exact => true,
        }
    }
}

/// What is known about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    /// The best move's bits, or 0.
    pub(super) move_bits: u16,
    pub(super) score: i32,
    pub(super) depth: i32,
    pub(super) bound: Bound,
    /// Whether the position has been on a principal variation.
    pub(super) was_pv: bool,
}

impl Entry {
    /// The stored score if it is a better guess than `evaluation`, and otherwise that.
    #[inline(always)]
    pub(super) fn refine(self, static_eval: i32) -> i32 {
        if self.bound.corrects(self.score, static_eval) && !is_mate(self.score) {
            self.score
        } else {
            static_eval
        }
    }

    #[inline(always)]
    fn pack(self, hash: u64, age: u8) -> u64 {
        debug_assert!(i16::try_from(self.score).is_ok() && (0..255).contains(&self.depth));
        // Depth is stored plus one, so that no entry packs to the 0 of an empty way.
        u64::from(hash as u16)
            | u64::from(self.move_bits) << 16
            | u64::from(self.score as u16) << 32
            | u64::from(self.depth as u8 + 1) << 48
            | (self.bound as u64) << 56
            | u64::from(self.was_pv) << 58
            | u64::from(age) << 59
    }

    #[inline(always)]
    fn unpack(bits: u64) -> Entry {
        Entry {
            move_bits: (bits >> 16) as u16,
            score: i32::from((bits >> 32) as i16),
            depth: i32::from((bits >> 48) as u8) - 1,
            bound: [Bound::Lower, Bound::Upper, Bound::Exact][(bits >> 56 & 3).min(2) as usize],
            was_pv: bits >> 58 & 1 != 0,
        }
    }

    /// Moves a mate score `plies` further off. The table counts mates from the stored position,
    /// and the search from its root.
    #[inline(always)]
    fn with_mate_delayed(self, plies: i32) -> Entry {
        let delay = if is_mate(self.score) { self.score.signum() * plies } else { 0 };
        Entry { score: self.score - delay, ..self }
    }
}

#[derive(Default)]
#[repr(align(32))]
struct Bucket([AtomicU64; WAYS]);

pub(super) struct TranspositionTable {
    buckets: Box<[Bucket]>,
    age: u8,
}

impl TranspositionTable {
    pub(super) fn new(megabytes: usize) -> TranspositionTable {
        let count = ((megabytes << 20) / size_of::<Bucket>()).max(FEWEST_BUCKETS);
        let mut buckets = Vec::with_capacity(count);
        ask_for_huge_pages(buckets.spare_capacity_mut());
        buckets.resize_with(count, Bucket::default);
        TranspositionTable { buckets: buckets.into_boxed_slice(), age: 0 }
    }

    pub(super) fn clear(&mut self) {
        self.buckets.fill_with(Bucket::default);
        self.age = 0;
    }

    /// Marks all entries as belonging to an earlier search.
    pub(super) fn new_search(&mut self) {
        self.age = (self.age + 1) % AGES;
    }

    #[inline(always)]
    fn bucket(&self, hash: u64) -> &Bucket {
        &self.buckets[((u128::from(hash) * self.buckets.len() as u128) >> 64) as usize]
    }

    /// Starts loading the bucket for `hash`, so that a probe soon after need not wait for memory.
    #[inline(always)]
    pub(super) fn prefetch(&self, hash: u64) {
        prefetch(self.bucket(hash));
    }

    #[inline(always)]
    pub(super) fn probe(&self, hash: u64, ply: usize) -> Option<Entry> {
        let mut found = 0;
        for way in &self.bucket(hash).0 {
            let bits = way.load(Relaxed);
            found = select_unpredictable(bits as u16 == hash as u16, bits, found);
        }
        (found != 0).then(|| Entry::unpack(found).with_mate_delayed(ply as i32))
    }

    /// Replaces the position's own entry, or else the shallowest and stalest in its bucket.
    #[inline(always)]
    pub(super) fn store(&self, hash: u64, ply: usize, mut entry: Entry) {
        let ways = &self.bucket(hash).0;
        let mut least = i32::MAX;
        for (index, way) in (0..).zip(ways) {
            let bits = way.load(Relaxed);
            let worth = Entry::unpack(bits).depth - 4 * self.staleness(bits);
            let worth = select_unpredictable(bits as u16 == hash as u16, OUTDATED, worth);
            least = least.min(worth * WAYS as i32 + index);
        }
        let way = &ways[least as usize % WAYS];
        let bits = way.load(Relaxed);
        if bits as u16 == hash as u16 {
            let old = Entry::unpack(bits);
            let is_fresh = self.staleness(bits) == 0;
            if entry.bound != Bound::Exact && is_fresh && old.depth > entry.depth + 3 {
                return;
            }
            if entry.move_bits == 0 {
                entry.move_bits = old.move_bits;
            }
        }
        way.store(entry.with_mate_delayed(-(ply as i32)).pack(hash, self.age), Relaxed);
    }

    /// How many searches ago an entry was stored.
    #[inline(always)]
    fn staleness(&self, bits: u64) -> i32 {
        i32::from(self.age.wrapping_sub((bits >> 59) as u8) % AGES)
    }

    /// The share of the table that this search has filled with so many nodes, in thousandths.
    pub(super) fn hashfull(&self, nodes: u64) -> u32 {
        // The sample would be a large part of a tiny search, which cannot have filled a thousandth.
        if nodes < (self.buckets.len() * WAYS / 1000) as u64 {
            return 0;
        }
        let sample = self.buckets.iter().flat_map(|bucket| &bucket.0).take(1000);
        let current = |bits: &u64| *bits != 0 && self.staleness(*bits) == 0;
        sample.map(|entry| entry.load(Relaxed)).filter(current).count() as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::score::mated_at;

    #[test]
    fn a_mate_keeps_its_distance_from_the_stored_position() {
        let table = TranspositionTable::new(1);
        let entry =
            |score| Entry { move_bits: 77, score, depth: 9, bound: Bound::Upper, was_pv: true };
        table.store(12345, 4, entry(mated_at(10)));
        assert_eq!(table.probe(12345, 1), Some(entry(mated_at(7))));
        assert_eq!(table.probe(12346, 1), None);
    }
}
