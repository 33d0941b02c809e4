//! What earlier cutoffs say about a move, for ordering and reducing.

use berolina_rules::{Move, Position};

/// Every counter stays within this, either way.
const LIMIT: i32 = 16_384;

/// A running average of bonuses: the nearer its limit, the less a bonus of that sign moves it.
#[derive(Clone, Copy, Default)]
pub(super) struct Counter(i16);

impl Counter {
    #[inline(always)]
    pub(super) fn get(self) -> i32 {
        self.0.into()
    }

    #[inline(always)]
    pub(super) fn add(&mut self, bonus: i32) {
        self.0 += (bonus - self.get() * bonus.abs() / LIMIT) as i16;
    }
}

pub(super) struct History {
    /// Quiet moves by side, origin and destination.
    main: Box<[Counter; 2 * 64 * 64]>,
}

#[inline(always)]
fn main_index(position: &Position, mv: Move) -> usize {
    (position.turn() as usize * 64 + mv.from().index()) * 64 + mv.to().index()
}

impl History {
    pub(super) fn new() -> History {
        History { main: crate::boxed_array(Counter::default()) }
    }

    pub(super) fn clear(&mut self) {
        self.main.fill(Counter::default());
    }

    #[inline(always)]
    pub(super) fn quiet(&self, position: &Position, mv: Move) -> i32 {
        self.main[main_index(position, mv)].get()
    }

    #[inline(always)]
    pub(super) fn reward_quiet(&mut self, position: &Position, mv: Move, bonus: i32) {
        self.main[main_index(position, mv)].add(bonus);
    }
}
