//! Why a game ended.

use std::fmt;

use berolina_rules::{Color, Outcome};

/// The true reason that a game ended. The result is kept apart, since one reason can give several.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ending {
    /// The side to move is mated.
    Checkmate,
    /// The side to move has no move.
    Stalemate,
    /// A position occurred three times.
    Repetition,
    /// Fifty moves passed without a capture or a pawn move.
    FiftyMoves,
    /// Neither side can mate.
    InsufficientMaterial,
    /// The loser gave up.
    Resignation,
    /// The referee declared a win or a draw.
    Adjudication,
    /// The game reached a limit on its length. It has no result, and is not a draw.
    LengthLimit,
    /// The player of this colour broke down or broke a rule. It loses, except that a fallen flag
    /// against men who could never mate is a draw.
    Fault(Color, Fault),
    /// The game has no result yet.
    Unfinished,
    /// The game has a result, and its file does not say why.
    Unknown,
    /// The referee looked the result up in endgame tables.
    Tablebase,
}

/// A way to forfeit a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fault {
    /// Its move came too late.
    Time,
    /// It played an illegal move.
    IllegalMove,
    /// It claimed a result that the board does not show.
    FalseClaim,
    /// Its process ended.
    Exited,
    /// It stopped answering.
    Silent,
}

impl Ending {
    /// The ending that displays as `text`.
    pub fn named(text: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|ending| ending.to_string() == text)
    }

    /// Every ending. Record files store the place in this list, so add only at its end.
    pub(crate) const ALL: [Self; 21] = [
        Self::Unfinished,
        Self::Unknown,
        Self::Checkmate,
        Self::Stalemate,
        Self::Repetition,
        Self::FiftyMoves,
        Self::InsufficientMaterial,
        Self::Resignation,
        Self::Adjudication,
        Self::LengthLimit,
        Self::Fault(Color::White, Fault::Time),
        Self::Fault(Color::Black, Fault::Time),
        Self::Fault(Color::White, Fault::IllegalMove),
        Self::Fault(Color::Black, Fault::IllegalMove),
        Self::Fault(Color::White, Fault::FalseClaim),
        Self::Fault(Color::Black, Fault::FalseClaim),
        Self::Fault(Color::White, Fault::Exited),
        Self::Fault(Color::Black, Fault::Exited),
        Self::Fault(Color::White, Fault::Silent),
        Self::Fault(Color::Black, Fault::Silent),
        // Stored as an adjudication, never by its own place.
        Self::Tablebase,
    ];

    /// The value of PGN's standard `Termination` tag.
    pub(crate) fn termination(self) -> &'static str {
        match self {
            Self::Checkmate
            | Self::Stalemate
            | Self::Repetition
            | Self::FiftyMoves
            | Self::InsufficientMaterial
            | Self::Resignation
            | Self::Unknown => "normal",
            Self::Adjudication | Self::Tablebase | Self::LengthLimit => "adjudication",
            Self::Fault(_, Fault::Time) => "time forfeit",
            Self::Fault(_, Fault::IllegalMove | Fault::FalseClaim) => "rules infraction",
            Self::Fault(_, Fault::Exited | Fault::Silent) => "abandoned",
            Self::Unfinished => "unterminated",
        }
    }

    /// The reason in a few words, without the side at fault.
    pub fn name(self) -> &'static str {
        match self {
            Self::Checkmate => "checkmate",
            Self::Stalemate => "stalemate",
            Self::Repetition => "threefold repetition",
            Self::FiftyMoves => "fifty moves",
            Self::InsufficientMaterial => "insufficient material",
            Self::Resignation => "resignation",
            Self::Adjudication => "adjudication",
            Self::Tablebase => "tablebase",
            Self::LengthLimit => "length limit",
            Self::Fault(_, fault) => fault.name(),
            Self::Unfinished => "unfinished",
            Self::Unknown => "unknown",
        }
    }
}

impl Fault {
    /// The fault in a few words.
    pub fn name(self) -> &'static str {
        match self {
            Self::Time => "time forfeit",
            Self::IllegalMove => "illegal move",
            Self::FalseClaim => "false claim",
            Self::Exited => "engine exit",
            Self::Silent => "no answer",
        }
    }
}

impl From<Outcome> for Ending {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Checkmate { .. } => Self::Checkmate,
            Outcome::Stalemate | Outcome::StalemateWin { .. } => Self::Stalemate,
            Outcome::Repetition => Self::Repetition,
            Outcome::FiftyMoves => Self::FiftyMoves,
            Outcome::InsufficientMaterial => Self::InsufficientMaterial,
        }
    }
}

// PGN's `EndReason` tag holds this text, so it is part of that format.
impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fault(color, fault) => write!(f, "{fault} by {color}"),
            _ => f.write_str(self.name()),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
