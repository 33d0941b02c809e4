//! The changes that a variant can make to the rules of chess, beside its pawns.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use thiserror::Error;

/// One change to the rules. In a variant's name it follows a plus sign: `berolina+torpedo`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "&str")]
#[non_exhaustive]
pub enum Change {
    /// No double step.
    SingleStep,
    /// The double step is also allowed from the third rank.
    SemiTorpedo,
    /// The double step is allowed from any rank.
    Torpedo,
    /// A pawn may also step along its rank.
    Sideways,
    /// A pawn may also step backwards, but not onto the first rank.
    Back,
    /// Neither side may castle.
    NoCastling,
    /// The side that gives stalemate wins.
    StalemateWins,
    /// The start and the castling of Chess960.
    Chess960,
}

use Change::{
    Back, Chess960, NoCastling, SemiTorpedo, Sideways, SingleStep, StalemateWins, Torpedo,
};

impl Change {
    /// Every change, in the order of a variant's name.
    pub const ALL: [Change; 8] =
        [SingleStep, SemiTorpedo, Torpedo, Sideways, Back, NoCastling, StalemateWins, Chess960];

    /// The name, without the plus sign.
    pub const fn name(self) -> &'static str {
        match self {
            SingleStep => "single-step",
            SemiTorpedo => "semi-torpedo",
            Torpedo => "torpedo",
            Sideways => "sideways",
            Back => "back",
            NoCastling => "no-castling",
            StalemateWins => "stalemate-wins",
            Chess960 => "960",
        }
    }

    /// The rule, in a sentence.
    pub const fn description(self) -> &'static str {
        match self {
            SingleStep => "Pawns have no double step.",
            SemiTorpedo => "A pawn may also make its double step from the third rank.",
            Torpedo => "A pawn may make its double step from any rank.",
            Sideways => "A pawn may also step one square along its rank.",
            Back => "A pawn may also make each single step backwards, but not onto the first rank.",
            NoCastling => "Neither side may castle.",
            StalemateWins => "The side that gives stalemate wins.",
            Chess960 => "Each game starts from one of the arrays of Chess960, with its castling.",
        }
    }

    /// Whether it changes how pawns move, so that one army alone can have it.
    pub const fn is_of_pawns(self) -> bool {
        matches!(self, SingleStep | SemiTorpedo | Torpedo | Sideways | Back)
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Case and punctuation are ignored.
impl FromStr for Change {
    type Err = ChangeError;

    fn from_str(text: &str) -> Result<Change, ChangeError> {
        let wanted = letters_and_digits(text);
        let found = Change::ALL.into_iter().find(|it| letters_and_digits(it.name()) == wanted);
        found.ok_or_else(|| ChangeError::Unknown(text.chars().take(40).collect()))
    }
}

impl TryFrom<String> for Change {
    type Error = ChangeError;

    fn try_from(text: String) -> Result<Change, ChangeError> {
        text.parse()
    }
}

impl From<Change> for &str {
    fn from(change: Change) -> Self {
        change.name()
    }
}

/// A name without case or punctuation.
pub(crate) fn letters_and_digits(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase()).collect()
}

/// Why some changes are refused.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum ChangeError {
    /// No change has the name.
    #[error("unknown rule change {0:?}: use one of {names}", names = Change::ALL.map(Change::name).join(", "))]
    Unknown(String),
    /// Two changes give different rules for the double step.
    #[error(
        "the changes {0} and {1} contradict each other: each says where the double step is allowed"
    )]
    Contradiction(Change, Change),
    /// One move onto the skipped square would be both a step and a capture.
    #[error(
        "the change sideways does not suit a pawn that takes en passant sideways: one move would \
         have two meanings"
    )]
    AmbiguousEnPassant,
    /// A pawn file has a change that cannot apply to one army.
    #[error("the change {0} applies to both sides, so it belongs in the variant: NAME+{0}")]
    NotOfPawns(Change),
}

/// A set of changes. It prints as in a variant's name, `+torpedo+960`, and serialises as a list.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(from = "Vec<Change>", into = "Vec<Change>")]
pub struct Changes(pub(crate) u8);

impl Changes {
    pub(crate) const NONE: Changes = Changes(0);

    /// Whether the set holds `change`.
    #[inline(always)]
    pub const fn has(self, change: Change) -> bool {
        self.0 >> change as u8 & 1 != 0
    }

    /// Whether it holds none.
    #[inline(always)]
    pub const fn is_empty(&self) -> bool {
        self.0 == 0
    }

    /// Its changes, in the order of [`Change::ALL`].
    pub fn iter(self) -> impl Iterator<Item = Change> + Clone {
        Change::ALL.into_iter().filter(move |&change| self.has(change))
    }

    /// Refuses a set that has two rules for the double step.
    pub(crate) fn check(self) -> Result<Changes, ChangeError> {
        let mut rivals = [SingleStep, SemiTorpedo, Torpedo].into_iter().filter(|&it| self.has(it));
        match (rivals.next(), rivals.next()) {
            (Some(one), Some(other)) => Err(ChangeError::Contradiction(one, other)),
            _ => Ok(self),
        }
    }
}

impl FromIterator<Change> for Changes {
    fn from_iter<I: IntoIterator<Item = Change>>(changes: I) -> Changes {
        Changes(changes.into_iter().fold(0, |bits, change| bits | 1 << change as u8))
    }
}

impl IntoIterator for Changes {
    type Item = Change;
    type IntoIter = std::vec::IntoIter<Change>;

    fn into_iter(self) -> Self::IntoIter {
        Vec::from(self).into_iter()
    }
}

impl From<Vec<Change>> for Changes {
    fn from(changes: Vec<Change>) -> Changes {
        changes.into_iter().collect()
    }
}

impl From<Changes> for Vec<Change> {
    fn from(changes: Changes) -> Vec<Change> {
        changes.iter().collect()
    }
}

impl fmt::Display for Changes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().try_for_each(|change| write!(f, "+{change}"))
    }
}

/// Reads names that plus signs, commas or spaces part.
impl FromStr for Changes {
    type Err = ChangeError;

    fn from_str(text: &str) -> Result<Changes, ChangeError> {
        text.split(['+', ',', ' ']).filter(|name| !name.is_empty()).map(str::parse).collect()
    }
}
