use serde::{Deserialize, Serialize};
use thiserror::Error;
use toml::de::DeTable;

use crate::variant::is_builtin_name;
use crate::{ChangeError, Changes, Direction, PawnKind};

const MAX_NAME_LENGTH: usize = 32;

const BUILTIN: [(&str, PawnKind); 4] = [
    ("chess", PawnKind::CHESS),
    ("berolina", PawnKind::BEROLINA),
    ("berolina-plus", PawnKind::BEROLINA_PLUS),
    ("sergeant", PawnKind::SERGEANT),
];

/// Why a pawn's name or definition is refused.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum PawnError {
    /// The steps are missing or go sideways.
    #[error("`steps` must be \"forward\", \"diagonal\" or both")]
    Steps,
    /// The captures are missing.
    #[error("`captures` needs at least one of \"forward\", \"diagonal\" and \"sideways\"")]
    NoCaptures,
    /// A double step goes where no single step does.
    #[error("`double_steps` has \"{0}\", which is not among `steps`")]
    DoubleStepWithoutStep(Direction),
    /// One move onto the skipped square would be both a step and a capture.
    #[error(
        "`takes_en_passant` must be false: the pawn both steps and captures in the direction \
         \"{0}\", so one move would have two meanings"
    )]
    AmbiguousEnPassant(Direction),
    /// The changes do not suit each other, or the pawn.
    #[error(transparent)]
    Change(#[from] ChangeError),
    /// The name has the wrong form.
    #[error("`name` must be 1 to {MAX_NAME_LENGTH} lower-case letters and digits, not {0:?}")]
    Name(String),
    /// The name already means something.
    #[error("`name` cannot be {0:?}, which names a built-in variant")]
    ReservedName(String),
}

impl PawnError {
    fn key(&self) -> &'static str {
        match self {
            PawnError::Steps => "steps",
            PawnError::NoCaptures => "captures",
            PawnError::DoubleStepWithoutStep(_) => "double_steps",
            PawnError::AmbiguousEnPassant(_) => "takes_en_passant",
            PawnError::Change(_) => "changes",
            PawnError::Name(_) | PawnError::ReservedName(_) => "name",
        }
    }
}

/// Why a pawn file is refused.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum PawnFileError {
    /// The text is not TOML with a pawn's keys.
    #[error(transparent)]
    Toml(#[from] toml::de::Error),
    /// The keys describe no pawn.
    #[error("line {line}: {cause}")]
    Definition {
        /// The line of the key at fault, from 1.
        line: usize,
        /// What is wrong with it.
        cause: PawnError,
    },
}

/// A pawn's definition with its name. It serialises with the keys of a pawn file.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "PawnFile", into = "PawnFile")]
pub struct Pawn {
    name: String,
    kind: PawnKind,
}

impl Pawn {
    /// Names a user's pawn.
    pub fn new(name: &str, kind: PawnKind) -> Result<Pawn, PawnError> {
        if is_builtin_name(name) {
            return Err(PawnError::ReservedName(name.to_owned()));
        }
        let plain = name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
        if !plain || !(1..=MAX_NAME_LENGTH).contains(&name.len()) {
            return Err(PawnError::Name(name.chars().take(2 * MAX_NAME_LENGTH).collect()));
        }
        Ok(Pawn { name: name.to_owned(), kind })
    }

    /// The pawns `chess`, `berolina`, `berolina-plus` and `sergeant`.
    pub fn builtin() -> [Pawn; 4] {
        BUILTIN.map(|(name, kind)| Pawn { name: name.to_owned(), kind })
    }

    /// Reads a user's pawn file.
    pub fn from_toml(text: &str) -> Result<Pawn, PawnFileError> {
        let table = DeTable::parse(text)?;
        let file = PawnFile::deserialize(toml::Deserializer::from(table.clone())).map_err(
            |mut error| {
                error.set_input(Some(text));
                error
            },
        )?;
        file.kind().and_then(|kind| Pawn::new(&file.name, kind)).map_err(|cause| {
            let offset = table.get_ref().get(cause.key()).map_or(0, |value| value.span().start);
            PawnFileError::Definition { line: text[..offset].matches('\n').count() + 1, cause }
        })
    }

    /// The name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The definition. A variant may change it, so ask its [`Rules`](crate::Rules) how pawns move.
    pub fn kind(&self) -> PawnKind {
        self.kind
    }

    /// Whether this is one of the four built-in pawns.
    pub fn is_builtin(&self) -> bool {
        BUILTIN.contains(&(self.name(), self.kind))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct PawnFile {
    name: String,
    steps: Vec<Direction>,
    captures: Vec<Direction>,
    double_steps: Vec<Direction>,
    takes_en_passant: bool,
    #[serde(default, skip_serializing_if = "Changes::is_empty")]
    changes: Changes,
}

impl PawnFile {
    fn kind(&self) -> Result<PawnKind, PawnError> {
        let kind =
            PawnKind::new(&self.steps, &self.captures, &self.double_steps, self.takes_en_passant)?;
        Ok(kind.with(self.changes)?)
    }
}

impl TryFrom<PawnFile> for Pawn {
    type Error = PawnError;

    fn try_from(file: PawnFile) -> Result<Pawn, PawnError> {
        let pawn = Pawn { kind: file.kind()?, name: file.name };
        if pawn.is_builtin() { Ok(pawn) } else { Pawn::new(&pawn.name, pawn.kind) }
    }
}

impl From<Pawn> for PawnFile {
    fn from(Pawn { name, kind }: Pawn) -> PawnFile {
        PawnFile {
            name,
            steps: kind.step_directions(),
            captures: kind.capture_directions(),
            double_steps: kind.double_step_directions(),
            takes_en_passant: kind.takes_en_passant(),
            changes: kind.changes(),
        }
    }
}
