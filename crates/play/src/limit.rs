//! How long a player may think.

use std::fmt;
use std::time::Duration;

use berolina_engine::Limits;
use berolina_protocol::Request;
use serde::{Serialize, Serializer};

use crate::TimeControl;
use crate::clock::{Clock, seconds};

/// The limits on one player's thinking. With several, the first one reached ends the move.
///
/// It displays and serializes as text, such as `2+0.02, depth 8`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limit {
    /// Nodes a move.
    pub nodes: Option<u64>,
    /// Plies of search a move.
    pub depth: Option<u32>,
    /// Time a move.
    pub move_time: Option<Duration>,
    /// Time for the game.
    pub clock: Option<TimeControl>,
}

impl Limit {
    /// So many nodes a move.
    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }

    /// So deep a search a move.
    pub fn depth(depth: u32) -> Self {
        Self { depth: Some(depth), ..Self::default() }
    }

    /// So much time a move.
    pub fn move_time(time: Duration) -> Self {
        Self { move_time: Some(time), ..Self::default() }
    }

    /// A clock.
    pub fn clock(control: TimeControl) -> Self {
        Self { clock: Some(control), ..Self::default() }
    }

    /// Whether time plays a part, so that games cannot be repeated exactly.
    pub fn is_timed(&self) -> bool {
        self.move_time.is_some() || self.clock.is_some()
    }

    /// The lateness to forgive by default. An engine that is given a move time uses all of it, and
    /// then has to answer.
    pub fn usual_margin(&self) -> Duration {
        Duration::from_millis(if self.move_time.is_some() { 250 } else { 0 })
    }

    pub(crate) fn is_zero(&self) -> bool {
        self.nodes == Some(0)
            || self.depth == Some(0)
            || self.move_time.is_some_and(|time| time.as_millis() == 0)
    }

    /// At few nodes a move, a table small enough to stay in the cache and be cleared in no time.
    pub(crate) fn suitable_hash_mb(&self) -> usize {
        const NODES_PER_MB: u64 = 8192;
        const SHALLOW: u32 = 8;
        let without_nodes = if self.depth.is_some_and(|depth| depth <= SHALLOW) { 1 } else { 16 };
        self.nodes.map_or(without_nodes, |nodes| (nodes / NODES_PER_MB).clamp(1, 64)) as usize
    }
}

/// The limits of a game's first search.
impl From<Limit> for Limits {
    fn from(limit: Limit) -> Self {
        let mut limits = Limits::default();
        (limits.nodes, limits.depth, limits.move_time) =
            (limit.nodes, limit.depth, limit.move_time);
        limits.clock = limit.clock.map(|control| Clock::new(control, 0).into());
        limits
    }
}

/// The request for a game's first search.
impl From<Limit> for Request {
    fn from(limit: Limit) -> Self {
        let Limits { nodes, depth, move_time, clock, .. } = limit.into();
        let mut request = Request::default();
        (request.nodes, request.depth, request.move_time) = (nodes, depth, move_time);
        request.clock = clock;
        request
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [
            self.clock.map(|clock| clock.to_string()),
            self.move_time.map(|time| format!("{} s a move", seconds(time))),
            self.nodes.map(|nodes| format!("{nodes} nodes")),
            self.depth.map(|depth| format!("depth {depth}")),
        ];
        let parts: Vec<_> = parts.into_iter().flatten().collect();
        if parts.is_empty() { f.pad("no limit") } else { f.pad(&parts.join(", ")) }
    }
}

impl Serialize for Limit {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
