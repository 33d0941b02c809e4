//! How long a player may think.

use std::fmt;
use std::time::Duration;

use serde::{Serialize, Serializer};

use crate::TimeControl;
use crate::clock::seconds;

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
