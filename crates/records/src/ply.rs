//! One move, with what its player reported.

use std::fmt;
use std::time::Duration;

use berolina_rules::Move;

/// What a player thought of its position, from its own side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Score {
    /// An advantage in hundredths of a pawn.
    Centipawns(i32),
    /// It mates in this many moves or, if the number is not positive, is mated.
    Mate(i32),
}

impl Score {
    /// The largest advantage or distance to mate that files hold. Larger ones are stored as this.
    pub(crate) const MAX: i32 = 99_999;

    pub(crate) fn clamped(self) -> Self {
        match self {
            Self::Centipawns(centipawns) => {
                Self::Centipawns(centipawns.clamp(-Self::MAX, Self::MAX))
            }
            Self::Mate(moves) => Self::Mate(moves.clamp(-Self::MAX, Self::MAX)),
        }
    }
}

/// As PGN comments have it: `+0.29` in pawns, or `-M4` with the distance to mate in plies.
impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.clamped() {
            Self::Centipawns(centipawns) => write!(f, "{:+.2}", f64::from(centipawns) / 100.0),
            Self::Mate(moves @ 1..) => write!(f, "+M{}", 2 * moves - 1),
            Self::Mate(moves) => write!(f, "-M{}", -2 * moves),
        }
    }
}

/// One side's move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ply {
    /// The move.
    pub mv: Move,
    /// The mover's score for the position before the move.
    pub score: Option<Score>,
    /// The depth of its search.
    pub depth: Option<u8>,
    /// The time it took. Files keep whole milliseconds.
    pub time: Option<Duration>,
}

impl Ply {
    /// A move with nothing known about it.
    pub fn new(mv: Move) -> Self {
        Self { mv, score: None, depth: None, time: None }
    }
}
