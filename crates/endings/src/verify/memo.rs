//! The answers that the tables have given to the verifier.

use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use crate::Verdict;

/// The answer to a probe, in a byte that sorts as verdicts do. No answer sorts lowest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank(u8);

impl Rank {
    pub(super) const HIGHEST: Rank = Rank(u8::MAX);
    const MISSING: u8 = 0;
    const DRAW: u8 = 128;

    #[inline(always)]
    pub(super) fn of(answer: Option<Verdict>) -> Rank {
        Rank(match answer {
            None => Rank::MISSING,
            Some(Verdict::Loss { plies }) => 1 + plies / 2,
            Some(Verdict::Draw) => Rank::DRAW,
            Some(Verdict::Win { plies }) => u8::MAX - plies / 2,
        })
    }

    #[inline(always)]
    pub(super) fn verdict(self) -> Option<Verdict> {
        match self.0 {
            Rank::MISSING => None,
            rank @ ..Rank::DRAW => Some(Verdict::Loss { plies: 2 * (rank - 1) }),
            Rank::DRAW => Some(Verdict::Draw),
            rank => Some(Verdict::Win { plies: 2 * (u8::MAX - rank) + 1 }),
        }
    }
}

/// A rank for each number of so many bits. Threads that race for one both write the same.
pub(super) struct Memo(Box<[AtomicU8]>);

impl Memo {
    pub(super) fn new(bits: usize) -> Memo {
        Memo((0..1 << bits).map(|_| AtomicU8::new(Rank::MISSING)).collect())
    }

    /// The answer for a position, which `probe` gives unless it has before.
    #[inline(always)]
    pub(super) fn get_or(&self, number: usize, probe: impl FnOnce() -> Option<Verdict>) -> Rank {
        let cell = &self.0[number];
        match cell.load(Relaxed) {
            Rank::MISSING => {
                let rank = Rank::of(probe());
                cell.store(rank.0, Relaxed);
                rank
            }
            known => Rank(known),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_keep_every_verdict_and_their_order() {
        let losses = (0..=252).step_by(2).map(|plies| Verdict::Loss { plies });
        let wins = (1..=253).rev().step_by(2).map(|plies| Verdict::Win { plies });
        let verdicts = losses.chain([Verdict::Draw]).chain(wins).map(Some);
        let answers: Vec<_> = [None].into_iter().chain(verdicts).collect();
        assert!(answers.is_sorted() && answers.iter().copied().map(Rank::of).is_sorted());
        assert!(answers.iter().all(|&answer| Rank::of(answer).verdict() == answer));
    }
}
