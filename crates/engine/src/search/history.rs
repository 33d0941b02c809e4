//! What earlier cutoffs say about a move, for ordering and reducing.

use berolina_rules::{Color, Move, Position, Role};

/// Every counter stays within this, either way.
const LIMIT: i32 = 16_384;
/// The ways to name a move by its side, role and destination.
const PIECE_TOS: usize = 2 * 6 * 64;

/// A running average of bonuses: the nearer its limit, the less a bonus of that sign moves it.
#[derive(Clone, Copy, Default)]
pub(super) struct HistoryEntry(i16);

impl HistoryEntry {
    #[inline(always)]
    pub(super) fn get(self) -> i32 {
        self.0.into()
    }

    #[inline(always)]
    pub(super) fn add(&mut self, bonus: i32) {
        debug_assert!(bonus.abs() <= LIMIT, "a larger bonus would pass the limit");
        self.0 += (bonus - self.get() * bonus.abs() / LIMIT) as i16;
    }
}

/// A move by its side, role and destination; by default, no move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct PieceTo(u16);

impl Default for PieceTo {
    fn default() -> PieceTo {
        PieceTo(PIECE_TOS as u16)
    }
}

impl PieceTo {
    #[inline(always)]
    pub(super) fn of(position: &Position, mv: Move) -> PieceTo {
        let role = position.mover(mv) as usize;
        PieceTo(((position.turn() as usize * 6 + role) * 64 + mv.to().index()) as u16)
    }

    #[inline(always)]
    pub(super) fn index(self) -> usize {
        self.0.into()
    }
}

/// The last two moves before a node, the latest first.
pub(super) type PreviousMoves = [PieceTo; 2];

pub(super) struct History {
    /// Quiet moves by side, origin and destination.
    main: Box<[[HistoryEntry; 64 * 64]; 2]>,
    /// Quiet moves by an earlier move, and their own side, role and destination.
    continuation: Box<[[[[HistoryEntry; 64]; 6]; 2]; PIECE_TOS + 1]>,
    /// Noisy moves by side, role, destination and victim.
    capture: Box<[[HistoryEntry; 6]; PIECE_TOS]>,
}

#[inline(always)]
fn main_index(mv: Move) -> usize {
    usize::from(mv.to_bits()) % (64 * 64)
}

/// The counters that rate one node's quiet moves.
#[derive(Clone, Copy)]
pub(super) struct QuietHistory<'a> {
    main: &'a [HistoryEntry; 64 * 64],
    continuations: [&'a [[HistoryEntry; 64]; 6]; 2],
}

impl QuietHistory<'_> {
    #[inline(always)]
    pub(super) fn of(self, role: Role, mv: Move) -> i32 {
        let [last, before] = self.continuations;
        let (role, to) = (role as usize, mv.to().index());
        self.main[main_index(mv)].get() + last[role][to].get() + before[role][to].get()
    }
}

/// A promotion that captures nothing takes the king's place, which no victim needs.
#[inline(always)]
fn victim_index(position: &Position, mv: Move) -> usize {
    position.captured(mv).map_or(5, |role| role as usize)
}

impl History {
    pub(super) fn new() -> History {
        History {
            main: crate::memory::boxed_array([HistoryEntry::default(); 64 * 64]),
            continuation: crate::memory::boxed_array([[[HistoryEntry::default(); 64]; 6]; 2]),
            capture: crate::memory::boxed_array([HistoryEntry::default(); 6]),
        }
    }

    pub(super) fn clear(&mut self) {
        self.main.as_flattened_mut().fill(HistoryEntry::default());
        self.continuation
            .as_flattened_mut()
            .as_flattened_mut()
            .as_flattened_mut()
            .fill(HistoryEntry::default());
        self.capture.as_flattened_mut().fill(HistoryEntry::default());
    }

    #[inline(always)]
    pub(super) fn quiet(&self, us: Color, [last, before]: PreviousMoves) -> QuietHistory<'_> {
        let after = |earlier: PieceTo| &self.continuation[earlier.index()][us as usize];
        QuietHistory { main: &self.main[us as usize], continuations: [after(last), after(before)] }
    }

    #[inline(always)]
    pub(super) fn noisy(&self, position: &Position, mv: Move) -> i32 {
        self.capture[PieceTo::of(position, mv).index()][victim_index(position, mv)].get()
    }

    #[inline(always)]
    pub(super) fn reward(
        &mut self,
        position: &Position,
        mv: Move,
        previous: PreviousMoves,
        bonus: i32,
    ) {
        if position.is_noisy(mv) {
            let piece_to = PieceTo::of(position, mv).index();
            return self.capture[piece_to][victim_index(position, mv)].add(bonus);
        }
        let (us, role) = (position.turn() as usize, position.mover(mv) as usize);
        self.main[us][main_index(mv)].add(bonus);
        for earlier in previous.into_iter().filter(|&earlier| earlier != PieceTo::default()) {
            self.continuation[earlier.index()][us][role][mv.to().index()].add(bonus);
        }
    }
}
