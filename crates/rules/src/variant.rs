use std::fmt;

use serde::{Deserialize, Serialize};
use thiserror::Error;

use crate::change::letters_and_digits;
use crate::{Change, ChangeError, Changes, Color, Pawn, Position, Rules, chess960};

/// Other programs' names for orthodox chess.
const ORTHODOX_NAMES: [&str; 3] = ["standard", "normal", "orthodox"];
/// Their names for `chess+960`, beside `Chess960`.
const FISCHER_NAMES: [&str; 2] = ["fischerandom", "fischerrandom"];

/// Why a variant's name is refused.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum VariantError {
    /// No pawn, or pair of pawns, has the name.
    #[error("unknown variant {name:?}: use one of {}, or WHITE-vs-BLACK, and then any changes, as in berolina+torpedo", known.join(", "))]
    Unknown {
        /// The name given.
        name: String,
        /// The names of the pawns on offer.
        known: Vec<String>,
    },
    /// Two of the user's pawns share a name but not a definition.
    #[error("two different pawns are both named {0:?}")]
    NameClash(String),
    /// The changes do not suit each other, or the pawns.
    #[error(transparent)]
    Change(#[from] ChangeError),
}

/// The pawn of each side, and any changes to the rules. The default is Berolina.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "Definition", into = "Definition")]
pub struct Variant {
    white: Pawn,
    black: Pawn,
    changes: Changes,
    rules: Rules,
}

impl Variant {
    /// The variant in which White has one pawn and Black another, or the same.
    pub fn new(white: Pawn, black: Pawn) -> Variant {
        let rules = Rules::new(white.kind(), black.kind());
        Variant { white, black, changes: Changes::NONE, rules }
    }

    /// The variant in which both sides have `pawn`.
    pub fn symmetric(pawn: Pawn) -> Variant {
        Variant::new(pawn.clone(), pawn)
    }

    /// Orthodox chess.
    pub fn chess() -> Variant {
        let [chess, ..] = Pawn::builtin();
        Variant::symmetric(chess)
    }

    /// Berolina chess.
    pub fn berolina() -> Variant {
        let [_, berolina, ..] = Pawn::builtin();
        Variant::symmetric(berolina)
    }

    /// The 16 pairings of the built-in pawns.
    pub fn builtin() -> Vec<Variant> {
        let pawns = Pawn::builtin();
        pairings(&pawns).map(|(white, black)| Variant::new(white.clone(), black.clone())).collect()
    }

    /// Finds the variant that `name` means, among the built-in pawns and the user's `own`.
    ///
    /// Case, punctuation and a trailing "chess" are ignored, so `Berolina_Plus`, `berolinaplus`
    /// and `Berolina Plus Chess` are one variant. Changes follow in any order: `chess+960+torpedo`.
    pub fn parse(name: &str, own: &[Pawn]) -> Result<Variant, VariantError> {
        if let Some((pawn, _)) = pairings(own).find(|(a, b)| a.name() == b.name() && a != b) {
            return Err(VariantError::NameClash(pawn.name().to_owned()));
        }
        let pawns: Vec<Pawn> = Pawn::builtin().into_iter().chain(own.iter().cloned()).collect();
        let mut parts = name.split('+');
        let armies = letters_and_digits(parts.next().unwrap_or_default());
        let (variant, implied) =
            find_with_changes(&armies, &pawns).ok_or_else(|| VariantError::Unknown {
                name: name.chars().take(80).collect(),
                known: pawns.iter().map(|pawn| pawn.name().to_owned()).collect(),
            })?;
        let changes: Changes = parts.map(str::parse).collect::<Result<_, _>>()?;
        Ok(variant.with(changes.iter().chain(implied))?)
    }

    /// This variant with further changes.
    pub fn with(&self, changes: impl IntoIterator<Item = Change>) -> Result<Variant, ChangeError> {
        let (plain, changes) = (self.unchanged(), self.changes.iter().chain(changes).collect());
        Ok(Variant { changes, rules: plain.rules.with(changes)?, ..plain })
    }

    /// The same pawns, without the variant's changes.
    #[must_use]
    pub fn unchanged(&self) -> Variant {
        Variant::new(self.white.clone(), self.black.clone())
    }

    /// The changes that follow the pawns in its name.
    pub fn changes(&self) -> Changes {
        self.changes
    }

    /// Whether it has a change, or either pawn has one of its own.
    pub fn is_changed(&self) -> bool {
        let all = [self.changes, self.white.kind().changes(), self.black.kind().changes()];
        !all.iter().all(Changes::is_empty)
    }

    /// The pawn of one side.
    pub fn pawn(&self, color: Color) -> &Pawn {
        color.pick(&self.white, &self.black)
    }

    /// The rules, without the names.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// Whether both sides' pawns move alike.
    pub fn is_symmetric(&self) -> bool {
        self.rules == self.rules.swapped()
    }

    /// The variant with the armies' colours exchanged.
    #[must_use]
    pub fn swapped(&self) -> Variant {
        let (white, black) = (self.black.clone(), self.white.clone());
        Variant { white, black, changes: self.changes, rules: self.rules.swapped() }
    }

    /// The variant in which both sides have the army of `color`.
    #[must_use]
    pub fn with_army_of(&self, color: Color) -> Variant {
        let plain = Variant::symmetric(self.pawn(color).clone());
        plain.with(self.changes).expect("the changes suit this pawn already")
    }

    /// The usual starting position.
    pub fn start(&self) -> Position {
        Position::from_fen(self, Position::START_FEN).expect("the start is legal for every pawn")
    }

    /// How many starting positions it has: 960, or 1.
    pub fn start_count(&self) -> u64 {
        if self.changes.has(Change::Chess960) { chess960::ARRAYS } else { 1 }
    }

    /// The starting position with this number, modulo their [count](Variant::start_count).
    pub fn drawn_start(&self, number: u64) -> Position {
        if self.start_count() == 1 {
            return self.start();
        }
        let fen = chess960::fen(number % chess960::ARRAYS);
        Position::from_fen(self, &fen).expect("each array is legal for every pawn")
    }
}

impl Default for Variant {
    fn default() -> Variant {
        Variant::berolina()
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (white, black, changes) = (self.white.name(), self.black.name(), self.changes);
        if self.white == self.black {
            f.pad(&format!("{white}{changes}"))
        } else {
            f.pad(&format!("{white}-vs-{black}{changes}"))
        }
    }
}

/// A variant as files store it.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Definition {
    white: Pawn,
    black: Pawn,
    #[serde(default, skip_serializing_if = "Changes::is_empty")]
    changes: Changes,
}

impl TryFrom<Definition> for Variant {
    type Error = ChangeError;

    fn try_from(Definition { white, black, changes }: Definition) -> Result<Variant, ChangeError> {
        Variant::new(white, black).with(changes)
    }
}

impl From<Variant> for Definition {
    fn from(Variant { white, black, changes, .. }: Variant) -> Definition {
        Definition { white, black, changes }
    }
}

fn pairings(pawns: &[Pawn]) -> impl Iterator<Item = (&Pawn, &Pawn)> {
    pawns.iter().flat_map(move |white| pawns.iter().map(move |black| (white, black)))
}

/// Whether a name means a pairing of built-in pawns.
pub(crate) fn is_builtin_name(name: &str) -> bool {
    find(&letters_and_digits(name), &Pawn::builtin()).is_some()
}

/// Finds the pawns in a name that may run on into changes, as `chess960` and XBoard's names do.
fn find_with_changes(wanted: &str, pawns: &[Pawn]) -> Option<(Variant, Changes)> {
    let (mut rest, mut changes) = (wanted, Vec::new());
    for _ in 0..=Change::ALL.len() {
        if let Some(variant) = find(rest, pawns) {
            return Some((variant, changes.into()));
        }
        if FISCHER_NAMES.contains(&rest) {
            rest = "chess960";
        }
        let strip = |it: Change| Some((rest.strip_suffix(&letters_and_digits(it.name()))?, it));
        let (shorter, change) = Change::ALL.into_iter().find_map(strip)?;
        rest = shorter;
        changes.push(change);
    }
    None
}

fn find(wanted: &str, pawns: &[Pawn]) -> Option<Variant> {
    let pawn = |name: &str| {
        let name = if ORTHODOX_NAMES.contains(&name) { "chess" } else { name };
        pawns.iter().find(|pawn| letters_and_digits(pawn.name()) == name).cloned()
    };
    let armies = |name: &str| {
        let pair = |(at, _)| Some(Variant::new(pawn(&name[..at])?, pawn(&name[at + 2..])?));
        pawn(name).map(Variant::symmetric).or_else(|| name.match_indices("vs").find_map(pair))
    };
    armies(wanted).or_else(|| armies(wanted.strip_suffix("chess")?))
}
