//! The transposition table, which all threads share without locks.
//!
//! A race can pair one position's key with another's entry. That is as harmless as a hash
//! collision, since a stored move is checked for legality before use.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU16, AtomicU64};

use crate::score::is_mate;

const WAYS: usize = 3;
const AGES: u8 = 64;

/// What a stored score says about the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    /// Nothing: the entry holds only an evaluation.
    None,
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
            Bound::None => false,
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
    pub(super) evaluation: i32,
    pub(super) depth: i32,
    pub(super) bound: Bound,
}

impl Entry {
    /// The stored score if it is a better guess than `evaluation`, and otherwise that.
    #[inline(always)]
    pub(super) fn refine(self, evaluation: i32) -> i32 {
        if self.bound.corrects(self.score, evaluation) && !is_mate(self.score) {
            self.score
        } else {
            evaluation
        }
    }

    #[inline(always)]
    fn pack(self, age: u8) -> u64 {
        // Depth is stored plus one, so that no entry packs to the 0 of an empty way.
        u64::from(self.move_bits)
            | u64::from(self.score as u16) << 16
            | u64::from(self.evaluation as u16) << 32
            | u64::from(self.depth as u8 + 1) << 48
            | (self.bound as u64) << 56
            | u64::from(age) << 58
    }

    #[inline(always)]
    fn unpack(bits: u64) -> Entry {
        Entry {
            move_bits: bits as u16,
            score: i32::from((bits >> 16) as i16),
            evaluation: i32::from((bits >> 32) as i16),
            depth: i32::from((bits >> 48) as u8) - 1,
            bound: [Bound::None, Bound::Lower, Bound::Upper, Bound::Exact]
                [(bits >> 56 & 3) as usize],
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
struct Bucket {
    entries: [AtomicU64; WAYS],
    keys: [AtomicU16; WAYS],
}

pub(super) struct Table {
    buckets: Box<[Bucket]>,
    age: u8,
}

/// Probes land anywhere in the table, so with small pages most of them also miss the TLB.
#[cfg(target_os = "linux")]
fn ask_for_huge_pages<T>(memory: &mut [T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = memory.as_mut_ptr().cast::<u8>();
    let skipped = start.align_offset(HUGE_PAGE);
    let length = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if length > 0 {
        // SAFETY: the range lies within `memory`, and the advice changes how it is paged but not
        // what it holds. If the system declines, the table is only slower.
        unsafe { libc::madvise(start.add(skipped).cast(), length, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
fn ask_for_huge_pages<T>(_: &mut [T]) {}

impl Table {
    pub(super) fn new(megabytes: usize) -> Table {
        let count = (megabytes << 20) / size_of::<Bucket>();
        let mut buckets = Vec::with_capacity(count);
        ask_for_huge_pages(buckets.spare_capacity_mut());
        buckets.resize_with(count, Bucket::default);
        Table { buckets: buckets.into_boxed_slice(), age: 0 }
    }

    pub(super) fn clear(&mut self) {
        self.buckets.fill_with(Bucket::default);
        self.age = 0;
    }

    /// Marks all entries as belonging to an earlier search.
    pub(super) fn grow_older(&mut self) {
        self.age = (self.age + 1) % AGES;
    }

    #[inline(always)]
    fn bucket(&self, hash: u64) -> &Bucket {
        &self.buckets[((u128::from(hash) * self.buckets.len() as u128) >> 64) as usize]
    }

    /// Starts loading the bucket for `hash`, so that a probe soon after need not wait for memory.
    #[inline(always)]
    pub(super) fn prefetch(&self, hash: u64) {
        let address = std::ptr::from_ref(self.bucket(hash));
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 processor has SSE, and a prefetch changes no visible state. It
        // hides most of a cache miss at each node.
        unsafe {
            std::arch::x86_64::_mm_prefetch(address.cast(), std::arch::x86_64::_MM_HINT_T0);
        }
        #[cfg(not(target_arch = "x86_64"))]
        let _ = address;
    }

    #[inline(always)]
    pub(super) fn probe(&self, hash: u64, ply: usize) -> Option<Entry> {
        let bucket = self.bucket(hash);
        let bits = bucket.entries[bucket.way_of(hash)?].load(Relaxed);
        (bits != 0).then(|| Entry::unpack(bits).with_mate_delayed(ply as i32))
    }

    #[inline(always)]
    pub(super) fn store(&self, hash: u64, ply: usize, mut entry: Entry) {
        let bucket = self.bucket(hash);
        let way = if let Some(way) = bucket.way_of(hash) {
            let bits = bucket.entries[way].load(Relaxed);
            let old = Entry::unpack(bits);
            if entry.bound != Bound::Exact
                && self.staleness(bits) == 0
                && old.depth > entry.depth + 3
            {
                return;
            }
            if entry.move_bits == 0 {
                entry.move_bits = old.move_bits;
            }
            way
        } else {
            let worth = |way: &usize| {
                let bits = bucket.entries[*way].load(Relaxed);
                Entry::unpack(bits).depth - 4 * self.staleness(bits)
            };
            (0..WAYS).min_by_key(worth).unwrap_or(0)
        };
        bucket.keys[way].store(hash as u16, Relaxed);
        bucket.entries[way].store(entry.with_mate_delayed(-(ply as i32)).pack(self.age), Relaxed);
    }

    /// How many searches ago an entry was stored.
    #[inline(always)]
    fn staleness(&self, bits: u64) -> i32 {
        i32::from(self.age.wrapping_sub((bits >> 58) as u8) % AGES)
    }

    /// The share of the table that this search has filled, in thousandths.
    pub(super) fn fullness(&self) -> u32 {
        let sample = self.buckets.iter().flat_map(|bucket| &bucket.entries).take(1000);
        let current = |bits: &u64| *bits != 0 && self.staleness(*bits) == 0;
        sample.map(|entry| entry.load(Relaxed)).filter(current).count() as u32
    }
}

impl Bucket {
    #[inline(always)]
    fn way_of(&self, hash: u64) -> Option<usize> {
        (0..WAYS).find(|&way| self.keys[way].load(Relaxed) == hash as u16)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::score::mated_at;

    #[test]
    fn a_mate_keeps_its_distance_from_the_stored_position() {
        let table = Table::new(1);
        let entry =
            |score| Entry { move_bits: 77, score, evaluation: -5, depth: 9, bound: Bound::Upper };
        table.store(12345, 4, entry(mated_at(10)));
        assert_eq!(table.probe(12345, 1), Some(entry(mated_at(7))));
        assert_eq!(table.probe(12346, 1), None);
    }
}
