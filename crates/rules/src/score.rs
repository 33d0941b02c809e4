use std::fmt;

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
    pub const MAX: i32 = 99_999;

    /// The score within [`MAX`](Self::MAX).
    #[must_use]
    pub fn clamped(self) -> Self {
        match self {
            Self::Centipawns(centipawns) => {
                Self::Centipawns(centipawns.clamp(-Self::MAX, Self::MAX))
            }
            Self::Mate(moves) => Self::Mate(moves.clamp(-Self::MAX, Self::MAX)),
        }
    }

    /// One number that orders all scores. Mates lie beyond every advantage, the quickest furthest.
    pub fn to_centipawns(self) -> i32 {
        const MATE_NOW: i32 = 2 * Score::MAX + 1;
        match self.clamped() {
            Self::Centipawns(centipawns) => centipawns,
            Self::Mate(moves @ 1..) => MATE_NOW - moves,
            Self::Mate(moves) => -MATE_NOW - moves,
        }
    }
}

/// As PGN comments have it: `+0.29` in pawns, or `-M4` with the distance to mate in plies.
impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.clamped() {
            Self::Centipawns(centipawns) => {
                let (sign, size) = (if centipawns < 0 { '-' } else { '+' }, centipawns.abs());
                write!(f, "{sign}{}.{:02}", size / 100, size % 100)
            }
            Self::Mate(moves @ 1..) => write!(f, "+M{}", 2 * moves - 1),
            Self::Mate(moves) => write!(f, "-M{}", -2 * moves),
        }
    }
}
