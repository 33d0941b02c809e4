//! King buckets: a set of inputs for each region in which the viewer's king may stand.

use berolina_rules::Square;
use serde::{Deserialize, Serialize};

use super::NetworkError;

const SQUARES: usize = 32;

/// The bucket of each square of the viewer's king, as it sees the board: files a to d, rank by rank.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "[u8; SQUARES]", into = "[u8; SQUARES]")]
pub struct KingBuckets([u8; SQUARES]);

impl KingBuckets {
    /// The numbers of buckets that [`new`](Self::new) takes.
    pub const COUNTS: [usize; 6] = [1, 2, 4, 8, 16, 32];

    /// So many regions, the smallest where kings usually stand. Each count divides the regions of
    /// the one before, so a network can grow from one to the next.
    pub fn new(count: usize) -> Option<KingBuckets> {
        // For each rank, the bucket of the a-file and the number of buckets across the four files.
        let ranks: [(u8, u8); 8] = match count {
            1 => [(0, 1); 8],
            2 => [(0, 1), (1, 1), (1, 1), (1, 1), (1, 1), (1, 1), (1, 1), (1, 1)],
            4 => [(0, 2), (2, 1), (3, 1), (3, 1), (3, 1), (3, 1), (3, 1), (3, 1)],
            8 => [(0, 4), (4, 2), (6, 1), (6, 1), (7, 1), (7, 1), (7, 1), (7, 1)],
            16 => [(0, 4), (4, 4), (8, 2), (10, 2), (12, 2), (12, 2), (14, 2), (14, 2)],
            32 => std::array::from_fn(|rank| (4 * rank as u8, 4)),
            _ => return None,
        };
        Some(KingBuckets(std::array::from_fn(|index| {
            let (first, across) = ranks[index / 4];
            first + index as u8 % 4 * across / 4
        })))
    }

    /// The number of buckets.
    pub fn count(self) -> usize {
        self.0.into_iter().max().map_or(1, |last| usize::from(last) + 1)
    }

    /// The bucket for a king on this square, counted from its own first rank.
    #[inline(always)]
    pub fn of(&self, king: Square) -> usize {
        self.0[usize::from(4 * king.rank() + king.file().min(7 - king.file())) % SQUARES].into()
    }

    /// The first square of each bucket.
    pub(super) fn examples(self) -> impl Iterator<Item = Square> {
        (0..self.count()).filter_map(move |bucket| Square::all().find(|&at| self.of(at) == bucket))
    }

    pub(super) fn is_single(&self) -> bool {
        self.count() == 1
    }
}

impl TryFrom<[u8; SQUARES]> for KingBuckets {
    type Error = NetworkError;

    fn try_from(buckets: [u8; SQUARES]) -> Result<KingBuckets, NetworkError> {
        let buckets = KingBuckets(buckets);
        let has_no_gap = buckets.examples().count() == buckets.count();
        let refusal = || NetworkError::invalid("list of king buckets", "it skips a number");
        has_no_gap.then_some(buckets).ok_or_else(refusal)
    }
}

impl From<KingBuckets> for [u8; SQUARES] {
    fn from(buckets: KingBuckets) -> Self {
        buckets.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_count_divides_the_regions_of_the_one_before() {
        let all = KingBuckets::COUNTS.map(|count| KingBuckets::new(count).unwrap());
        assert_eq!(all.map(|buckets| buckets.examples().count()), KingBuckets::COUNTS);
        for (a, b) in Square::all().flat_map(|a| Square::all().map(move |b| (a, b))) {
            assert!(all.map(|buckets| buckets.of(a) != buckets.of(b)).is_sorted(), "{a} {b}");
        }
    }
}
