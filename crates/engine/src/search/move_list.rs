//! Lists of moves from which the best is taken first. Most nodes take only a few, so none is sorted.

use arrayvec::ArrayVec;
use berolina_rules::{MAX_MOVES, Move};

/// A power of two, so that a mask replaces each bounds check.
const CAPACITY: usize = MAX_MOVES.next_power_of_two();
const ABSENT: i32 = i32::MIN;

pub(super) type NoisyMoves = ScoredMoves<8>;
pub(super) type QuietMoves = ScoredMoves<48>;

/// One ply's lists. They outlive the node, so that it need not set them up.
#[derive(Clone, Default)]
pub(super) struct MoveLists {
    pub(super) noisy: NoisyMoves,
    pub(super) quiet: QuietMoves,
    /// The noisy moves that lose material, best first.
    pub(super) bad: ArrayVec<Move, MAX_MOVES>,
}

/// The first `USUAL` places are always compared, which takes a few vector instructions and no branch.
#[derive(Clone)]
#[repr(C, align(32))]
pub(super) struct ScoredMoves<const USUAL: usize> {
    /// Each move's score, above its place in the list.
    ranks: [i32; CAPACITY],
    len: usize,
    moves: [Option<Move>; CAPACITY],
}

impl<const USUAL: usize> Default for ScoredMoves<USUAL> {
    fn default() -> Self {
        ScoredMoves { ranks: [ABSENT; CAPACITY], len: 0, moves: [None; CAPACITY] }
    }
}

impl<const USUAL: usize> ScoredMoves<USUAL> {
    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.ranks[..USUAL].fill(ABSENT);
        self.len = 0;
    }

    #[inline(always)]
    pub(super) fn push(&mut self, mv: Move, score: i32) {
        debug_assert!(self.len < CAPACITY && score.checked_mul(CAPACITY as i32).is_some());
        let place = self.len % CAPACITY;
        self.ranks[place] = score * CAPACITY as i32 + place as i32;
        self.moves[place] = Some(mv);
        self.len += 1;
    }

    #[inline(always)]
    pub(super) fn take_best(&mut self) -> Option<Move> {
        let mut best = greatest(&self.ranks[..USUAL]);
        if self.len > USUAL {
            best = best.max(self.best_of_the_rest());
        }
        let place = best as usize % CAPACITY;
        self.ranks[place] = ABSENT;
        self.moves[place].filter(|_| best != ABSENT)
    }

    #[cold]
    fn best_of_the_rest(&self) -> i32 {
        greatest(&self.ranks[USUAL..self.len])
    }
}

#[inline(always)]
fn greatest(ranks: &[i32]) -> i32 {
    ranks.iter().fold(ABSENT, |best, &rank| best.max(rank))
}

#[cfg(test)]
mod tests {
    use berolina_rules::{Position, Variant};

    use super::*;

    #[test]
    fn a_list_longer_than_usual_still_comes_out_best_first() {
        let position = Position::from_fen(&Variant::berolina(), Position::START_FEN).unwrap();
        let score = |mv: &Move| i32::from(mv.to_bits()) * 7919 % 10_007 - 5000;
        let (mut list, mut moves) = (NoisyMoves::default(), position.legal_moves().to_vec());
        for length in [30, 3, 9, 0] {
            list.clear();
            moves[..length].iter().for_each(|mv| list.push(*mv, score(mv)));
            moves[..length].sort_by_key(|mv| -score(mv));
            assert_eq!(
                std::iter::from_fn(|| list.take_best()).collect::<Vec<_>>(),
                moves[..length]
            );
        }
    }
}
