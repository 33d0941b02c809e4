use std::time::Duration;

use berolina_rules::Move;

/// The clock of the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clock {
    /// The time left.
    pub remaining: Duration,
    /// The time added after each move.
    pub increment: Duration,
    /// The moves until more time is added, this one included; none in sudden death.
    pub moves_to_go: Option<u32>,
}

impl Clock {
    /// A clock in this state.
    pub fn new(remaining: Duration, increment: Duration, moves_to_go: Option<u32>) -> Clock {
        Clock { remaining, increment, moves_to_go }
    }
}

/// When a search ends: at the first limit reached. By default it runs until it is stopped.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The moves that the main thread may make. The first iteration may overrun a tiny limit.
    pub nodes: Option<u64>,
    /// The last iteration, in plies.
    pub depth: Option<u32>,
    /// Prove a mate in at most so many moves, or that there is none, and find every key. At most
    /// [`MAX_MATE`](Self::MAX_MATE).
    pub mate: Option<u32>,
    /// The time for this move.
    pub move_time: Option<Duration>,
    /// A clock, from which the search budgets its own time.
    pub clock: Option<Clock>,
    /// The time that each move loses on its way to the clock.
    pub move_overhead: Duration,
    /// The moves to choose among; all legal moves if none of these is legal.
    pub root_moves: Vec<Move>,
}

impl Limits {
    /// The longest mate that can be sought, in moves.
    pub const MAX_MATE: u32 = crate::mate::MAX_MATE_MOVES;

    /// A limit on nodes alone.
    pub fn nodes(nodes: u64) -> Limits {
        Limits { nodes: Some(nodes), ..Limits::default() }
    }

    /// A limit on depth alone.
    pub fn depth(depth: u32) -> Limits {
        Limits { depth: Some(depth), ..Limits::default() }
    }

    /// A limit on time alone.
    pub fn move_time(time: Duration) -> Limits {
        Limits { move_time: Some(time), ..Limits::default() }
    }
}
