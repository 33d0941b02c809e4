//! The result of best play.

use std::cmp::Ordering;
use std::fmt;

use berolina_rules::{Color, GameResult};

/// The result of best play, for the side to move. A greater verdict is a better one: a quick win,
/// a slow win, a draw, a slow loss, a quick loss.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It gives mate.
    Win {
        /// The plies to mate, an odd number.
        plies: u8,
    },
    /// Neither side can force mate.
    Draw,
    /// It is mated.
    Loss {
        /// The plies to mate, an even number; 0 if it is mate now.
        plies: u8,
    },
}

impl Verdict {
    /// The plies to mate, unless it is a draw.
    #[inline]
    pub fn plies(self) -> Option<u8> {
        match self {
            Self::Win { plies } | Self::Loss { plies } => Some(plies),
            Self::Draw => None,
        }
    }

    /// The moves that the winner needs to mate, unless it is a draw.
    pub fn mate_in(self) -> Option<u32> {
        self.plies().map(|plies| plies.div_ceil(2).into())
    }

    /// The score, if `turn` is the side to move.
    pub fn result(self, turn: Color) -> GameResult {
        match self {
            Self::Win { .. } => GameResult::win_for(turn),
            Self::Draw => GameResult::Draw,
            Self::Loss { .. } => GameResult::win_for(!turn),
        }
    }

    /// Whether the fifty-move rule cannot overturn it, with so many plies counted already.
    #[inline]
    pub fn is_certain(self, halfmove_clock: u32) -> bool {
        self.plies().is_none_or(|plies| halfmove_clock + u32::from(plies) <= 100)
    }

    /// What a move to a position with this verdict is worth to the side that makes it.
    #[inline]
    pub(crate) fn for_mover(self) -> Self {
        match self {
            Self::Win { plies } => Self::Loss { plies: plies.saturating_add(1) },
            Self::Draw => Self::Draw,
            Self::Loss { plies } => Self::Win { plies: plies.saturating_add(1) },
        }
    }

    #[inline]
    fn merit(self) -> i32 {
        match self {
            Self::Win { plies } => 1000 - i32::from(plies),
            Self::Draw => 0,
            Self::Loss { plies } => i32::from(plies) - 1000,
        }
    }
}

impl Ord for Verdict {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.merit().cmp(&other.merit())
    }
}

impl PartialOrd for Verdict {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Win { plies } => write!(f, "a win in {plies} plies"),
            Self::Draw => f.write_str("a draw"),
            Self::Loss { plies } => write!(f, "a loss in {plies} plies"),
        }
    }
}
