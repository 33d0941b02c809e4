//! What earlier cutoffs say about a move, for ordering and reducing.

use berolina_rules::{Move, Position};

/// Every counter stays within this, either way.
const LIMIT: i32 = 16_384;
/// The ways to name a move by its side, role and destination.
const ARRIVALS: usize = 2 * 6 * 64;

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

/// A move by its side, role and destination; by default, no move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Arrival(u16);

impl Default for Arrival {
    fn default() -> Arrival {
        Arrival(ARRIVALS as u16)
    }
}

impl Arrival {
    #[inline(always)]
    pub(super) fn of(position: &Position, mv: Move) -> Arrival {
        let role = position.board().role_at(mv.from()).map_or(0, |role| role as usize);
        Arrival(((position.turn() as usize * 6 + role) * 64 + mv.to().index()) as u16)
    }

    #[inline(always)]
    pub(super) fn index(self) -> usize {
        self.0.into()
    }
}

/// The last two moves before a node, the latest first.
pub(super) type Context = [Arrival; 2];

pub(super) struct History {
    /// Quiet moves by side, origin and destination.
    main: Box<[Counter; 2 * 64 * 64]>,
    /// Quiet moves by an earlier move and their own arrival.
    continuation: Box<[[Counter; ARRIVALS]; ARRIVALS + 1]>,
    /// Noisy moves by arrival and victim.
    capture: Box<[[Counter; 6]; ARRIVALS]>,
}

#[inline(always)]
fn main_index(position: &Position, mv: Move) -> usize {
    (position.turn() as usize * 64 + mv.from().index()) * 64 + mv.to().index()
}

/// A promotion that captures nothing takes the king's place, which no victim needs.
#[inline(always)]
fn victim_index(position: &Position, mv: Move) -> usize {
    position.captured(mv).map_or(5, |role| role as usize)
}

impl History {
    pub(super) fn new() -> History {
        History {
            main: crate::boxed_array(Counter::default()),
            continuation: crate::boxed_array([Counter::default(); ARRIVALS]),
            capture: crate::boxed_array([Counter::default(); 6]),
        }
    }

    pub(super) fn clear(&mut self) {
        self.main.fill(Counter::default());
        self.continuation.as_flattened_mut().fill(Counter::default());
        self.capture.as_flattened_mut().fill(Counter::default());
    }

    #[inline(always)]
    pub(super) fn quiet(&self, position: &Position, mv: Move, [last, before]: Context) -> i32 {
        let arrival = Arrival::of(position, mv).index();
        self.main[main_index(position, mv)].get()
            + self.continuation[last.index()][arrival].get()
            + self.continuation[before.index()][arrival].get()
    }

    #[inline(always)]
    pub(super) fn noisy(&self, position: &Position, mv: Move) -> i32 {
        self.capture[Arrival::of(position, mv).index()][victim_index(position, mv)].get()
    }

    #[inline(always)]
    pub(super) fn reward(&mut self, position: &Position, mv: Move, context: Context, bonus: i32) {
        let arrival = Arrival::of(position, mv).index();
        if position.is_noisy(mv) {
            return self.capture[arrival][victim_index(position, mv)].add(bonus);
        }
        self.main[main_index(position, mv)].add(bonus);
        for earlier in context.into_iter().filter(|&earlier| earlier != Arrival::default()) {
            self.continuation[earlier.index()][arrival].add(bonus);
        }
    }
}
