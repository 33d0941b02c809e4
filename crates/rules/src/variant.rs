use std::fmt;

use serde::{Deserialize, Serialize};
use thiserror::Error;

use crate::{Color, Pawn, Position, Rules};

/// Other programs' names for orthodox chess.
const ORTHODOX_NAMES: [&str; 3] = ["standard", "normal", "orthodox"];

/// Why a variant's name is refused.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum VariantError {
    /// No pawn, or pair of pawns, has the name.
    #[error("unknown variant {name:?}: use one of {}, or WHITE-vs-BLACK", known.join(", "))]
    Unknown {
        /// The name given.
        name: String,
        /// The names of the pawns on offer.
        known: Vec<String>,
    },
    /// Two of the user's pawns share a name but not a definition.
    #[error("two different pawns are both named {0:?}")]
    NameClash(String),
}

/// The pawn of each side. The default is Berolina.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Variant {
    white: Pawn,
    black: Pawn,
}

impl Variant {
    /// The variant in which White has one pawn and Black another, or the same.
    pub fn new(white: Pawn, black: Pawn) -> Variant {
        Variant { white, black }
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
    /// and `Berolina Plus Chess` are one variant.
    pub fn parse(name: &str, own: &[Pawn]) -> Result<Variant, VariantError> {
        if let Some((pawn, _)) = pairings(own).find(|(a, b)| a.name() == b.name() && a != b) {
            return Err(VariantError::NameClash(pawn.name().to_owned()));
        }
        let pawns: Vec<Pawn> = Pawn::builtin().into_iter().chain(own.iter().cloned()).collect();
        let wanted = letters_and_digits(name);
        find(&wanted, &pawns).or_else(|| find(wanted.strip_suffix("chess")?, &pawns)).ok_or_else(
            || VariantError::Unknown {
                name: name.chars().take(80).collect(),
                known: pawns.iter().map(|pawn| pawn.name().to_owned()).collect(),
            },
        )
    }

    /// The pawn of one side.
    pub fn pawn(&self, color: Color) -> &Pawn {
        color.pick(&self.white, &self.black)
    }

    /// The rules, without the names.
    pub fn rules(&self) -> Rules {
        Rules::new(self.white.kind(), self.black.kind())
    }

    /// Whether both sides' pawns move alike.
    pub fn is_symmetric(&self) -> bool {
        self.white.kind() == self.black.kind()
    }

    /// The variant with the armies' colours exchanged.
    #[must_use]
    pub fn swapped(&self) -> Variant {
        Variant::new(self.black.clone(), self.white.clone())
    }

    /// The usual starting position.
    pub fn start(&self) -> Position {
        Position::from_fen(self, Position::START_FEN).expect("the start is legal for every pawn")
    }
}

impl Default for Variant {
    fn default() -> Variant {
        Variant::berolina()
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.white == self.black {
            f.pad(self.white.name())
        } else {
            f.pad(&format!("{}-vs-{}", self.white.name(), self.black.name()))
        }
    }
}

fn pairings(pawns: &[Pawn]) -> impl Iterator<Item = (&Pawn, &Pawn)> {
    pawns.iter().flat_map(move |white| pawns.iter().map(move |black| (white, black)))
}

fn letters_and_digits(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase()).collect()
}

fn find(wanted: &str, pawns: &[Pawn]) -> Option<Variant> {
    let pawn = |name: &str| {
        let name = if ORTHODOX_NAMES.contains(&name) { "chess" } else { name };
        pawns.iter().find(|pawn| letters_and_digits(pawn.name()) == name).cloned()
    };
    pawn(wanted).map(Variant::symmetric).or_else(|| {
        wanted
            .match_indices("vs")
            .find_map(|(at, _)| Some(Variant::new(pawn(&wanted[..at])?, pawn(&wanted[at + 2..])?)))
    })
}
