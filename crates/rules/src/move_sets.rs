//! Moves held a set at a time, so that one small loop can visit them all.

use arrayvec::ArrayVec;

use crate::{Bitboard, Move, Role, Square};

/// Eight pawns promote in at most 24 ways, to 4 roles each, and each such move is a set. Queens
/// have two sets each; the rest is for other pawn moves, the king, and one spare.
const MOST_SETS: usize = 24 * 4 + 15 * 2 + 24;

/// Moves that differ in their destination. A move's bits are `base + stride × destination`.
#[derive(Clone, Copy)]
struct MoveSet {
    targets: Bitboard,
    base: i16,
    stride: u8,
    mover: Role,
}

pub(crate) struct MoveSets {
    /// None is empty.
    sets: ArrayVec<MoveSet, MOST_SETS>,
}

impl MoveSets {
    #[inline(always)]
    pub(crate) fn new() -> MoveSets {
        MoveSets { sets: ArrayVec::new() }
    }

    #[inline(always)]
    fn add(&mut self, set: MoveSet) {
        let kept = self.sets.len() + usize::from(set.targets.any());
        self.sets.push(set);
        // SAFETY: `kept` is at most the length just reached. `truncate` would branch on whether
        // each piece has a capture, which the processor cannot predict.
        unsafe { self.sets.set_len(kept) };
    }

    #[inline(always)]
    pub(crate) fn add_piece(&mut self, mover: Role, from: Square, targets: Bitboard) {
        self.add(MoveSet { targets, base: from.index() as i16, stride: 64, mover });
    }

    /// Each pawn starts at its target's index minus `offset`.
    #[inline(always)]
    pub(crate) fn add_pawns(&mut self, offset: isize, targets: Bitboard) {
        self.add(MoveSet { targets, base: -offset as i16, stride: 65, mover: Role::Pawn });
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn add_promotions(&mut self, offset: isize, targets: Bitboard) {
        for to in targets {
            let from = Square::from_index(to.index().wrapping_add_signed(-offset));
            for role in Role::PROMOTIONS {
                self.add_one(Role::Pawn, Move::promoting(from, to, role));
            }
        }
    }

    #[inline(always)]
    pub(crate) fn add_one(&mut self, mover: Role, mv: Move) {
        self.add(MoveSet {
            targets: Bitboard::of(mv.to()),
            base: mv.to_bits() as i16,
            stride: 0,
            mover,
        });
    }

    /// Visits the moves in the order of their sets, and then of their destinations.
    #[inline(always)]
    pub(crate) fn for_each(&self, mut visit: impl FnMut(Role, Move)) {
        for &MoveSet { targets, base, stride, mover } in &self.sets {
            for to in targets {
                let bits = i32::from(base) + i32::from(stride) * to.index() as i32;
                visit(mover, Move::from_own_bits(bits as u16));
            }
        }
    }
}
