//! What earlier cutoffs say about a move, for ordering and reducing.

use berolina_rules::{Color, Move, Position, Role};

use super::threats::Threats;

/// Every counter stays within this, either way.
pub(super) const LIMIT: i32 = 16_384;
/// The ways to name a move by its side, role and destination.
const PIECE_TOS: usize = 2 * 6 * 64;
const MAIN_KEYS: usize = 64 * 64 * 4;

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

/// What a node's quiet moves are rated by, apart from themselves.
#[derive(Clone, Copy, Default)]
pub(super) struct Context {
    pub(super) previous: PreviousMoves,
    pub(super) threats: Threats,
}

/// Where one quiet move's counters are.
#[derive(Clone, Copy)]
pub(super) struct QuietKey {
    main: u16,
    piece_to: PieceTo,
    previous: PreviousMoves,
}

impl QuietKey {
    #[inline(always)]
    pub(super) fn new(position: &Position, mv: Move, context: &Context) -> QuietKey {
        let main = position.turn() as usize * MAIN_KEYS + main_index(mv, &context.threats);
        QuietKey {
            main: main as u16,
            piece_to: PieceTo::of(position, mv),
            previous: context.previous,
        }
    }
}

pub(super) struct History {
    /// Quiet moves by side, origin, destination and which of those squares are attacked.
    main: Box<[[HistoryEntry; MAIN_KEYS]; 2]>,
    /// Quiet moves by an earlier move, and their own side, role and destination.
    continuation: Box<[[[HistoryEntry; PIECE_TOS / 2]; 2]; PIECE_TOS + 1]>,
    /// The earlier moves whose continuations have changed. A short game touches few of them, and
    /// clearing the rest would take longer than its moves.
    touched: [bool; PIECE_TOS],
    /// Noisy moves by side, role, destination and victim.
    capture: Box<[[HistoryEntry; 6]; PIECE_TOS]>,
}

#[inline(always)]
fn main_index(mv: Move, threats: &Threats) -> usize {
    usize::from(mv.to_bits()) % (64 * 64) * 4 + threats.class(mv)
}

/// The counters that rate one node's quiet moves.
#[derive(Clone, Copy)]
pub(super) struct QuietHistory<'a> {
    main: &'a [HistoryEntry; MAIN_KEYS],
    continuations: [&'a [HistoryEntry; PIECE_TOS / 2]; 2],
    pub(super) threats: &'a Threats,
}

impl QuietHistory<'_> {
    #[inline(always)]
    pub(super) fn of(self, role: Role, mv: Move) -> i32 {
        let [last, before] = self.continuations;
        let role_to = role as usize * 64 + mv.to().index();
        self.main[main_index(mv, self.threats)].get() + last[role_to].get() + before[role_to].get()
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
            main: crate::memory::boxed_array([HistoryEntry::default(); MAIN_KEYS]),
            continuation: crate::memory::boxed_array([[HistoryEntry::default(); PIECE_TOS / 2]; 2]),
            touched: [false; PIECE_TOS],
            capture: crate::memory::boxed_array([HistoryEntry::default(); 6]),
        }
    }

    pub(super) fn clear(&mut self) {
        self.main.as_flattened_mut().fill(HistoryEntry::default());
        for (replies, touched) in self.continuation.iter_mut().zip(&mut self.touched) {
            if std::mem::take(touched) {
                replies.as_flattened_mut().fill(HistoryEntry::default());
            }
        }
        self.capture.as_flattened_mut().fill(HistoryEntry::default());
    }

    #[inline(always)]
    pub(super) fn quiet<'a>(&'a self, us: Color, context: &'a Context) -> QuietHistory<'a> {
        let [last, before] = context.previous;
        let after = |earlier: PieceTo| &self.continuation[earlier.index()][us as usize];
        let continuations = [after(last), after(before)];
        QuietHistory { main: &self.main[us as usize], continuations, threats: &context.threats }
    }

    #[inline(always)]
    pub(super) fn noisy(&self, position: &Position, mv: Move) -> i32 {
        self.capture[PieceTo::of(position, mv).index()][victim_index(position, mv)].get()
    }

    #[inline(always)]
    pub(super) fn reward_noisy(&mut self, position: &Position, mv: Move, bonus: i32) {
        self.capture[PieceTo::of(position, mv).index()][victim_index(position, mv)].add(bonus);
    }

    #[inline(always)]
    pub(super) fn reward_quiet(&mut self, key: QuietKey, bonus: i32) {
        self.main.as_flattened_mut()[usize::from(key.main)].add(bonus);
        for earlier in key.previous.into_iter().filter(|&earlier| earlier != PieceTo::default()) {
            self.continuation[earlier.index()].as_flattened_mut()[key.piece_to.index()].add(bonus);
            self.touched[earlier.index()] = true;
        }
    }
}
