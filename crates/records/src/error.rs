//! What went wrong in a file, and where.

use std::fmt;
use std::io;
use std::path::{Path, PathBuf};

use berolina_io::input::Lines;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// A fault in a file. Its message names the file, the place and the cause.
#[derive(Debug)]
pub struct Error(Box<Located>);

#[derive(Debug)]
struct Located {
    path: Option<PathBuf>,
    place: Option<Place>,
    kind: ErrorKind,
    /// Whether to say that the bad item can be passed over.
    skippable: bool,
}

/// A place in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    /// A line of text, counted from 1.
    Line(u64),
    /// A game in a record file.
    Game {
        /// Its rank in the file, counted from 1.
        number: u64,
        /// The byte at which it starts.
        offset: u64,
    },
}

/// The cause of an [`Error`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The system could not read or write the file.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file is of another type than the one wanted.
    #[error("{0}")]
    WrongType(String),
    /// A game or a position is malformed, ambiguous, against the rules or past a limit.
    #[error("{0}")]
    Invalid(String),
    /// The bytes of a stored game have changed. The games after it can still be read.
    #[error("damaged: {0}; `berolina records recover` saves the sound games")]
    Damaged(String),
    /// The file stops in the middle of its last game.
    #[error(
        "the last game is half-written; resume the run, or save the whole games with `berolina records recover`"
    )]
    HalfWritten,
    /// The file as a whole cannot serve: it is of another run or variant, say, or past a limit.
    #[error("{0}")]
    Unusable(String),
    /// The job was asked to stop.
    #[error(transparent)]
    Cancelled(berolina_io::Cancelled),
    /// Labelled positions were to be read without a variant.
    #[error("labelled positions name no variant; give it with `--variant`")]
    NoVariant,
}

impl Error {
    /// The cause.
    pub fn kind(&self) -> &ErrorKind {
        &self.0.kind
    }

    /// The file, if the input came from one.
    pub fn path(&self) -> Option<&Path> {
        self.0.path.as_deref()
    }

    /// The place, if the fault has one.
    pub(crate) fn place(&self) -> Option<Place> {
        self.0.place
    }

    /// Names the file, unless the error already does.
    #[must_use]
    pub fn in_file(mut self, path: impl AsRef<Path>) -> Self {
        self.0.path.get_or_insert_with(|| path.as_ref().to_owned());
        self
    }

    /// Names the line, unless the error already has a place.
    #[must_use]
    pub(crate) fn at_line(self, line: u64) -> Self {
        self.at(Place::Line(line))
    }

    pub(crate) fn in_last_line(self, lines: &Lines<impl io::Read>) -> Self {
        let error = self.in_file(lines.name());
        if lines.number() == 0 { error } else { error.at_line(lines.number()) }
    }

    pub(crate) fn at(mut self, place: Place) -> Self {
        self.0.place.get_or_insert(place);
        self
    }

    /// Whether the fault lies in one game or position, so that a reader can go on after it.
    pub(crate) fn spares_the_rest(&self) -> bool {
        matches!(
            self.kind(),
            ErrorKind::Invalid(_) | ErrorKind::Damaged(_) | ErrorKind::HalfWritten
        )
    }

    pub(crate) fn skippable(mut self) -> Self {
        self.0.skippable = true;
        self
    }

    pub(crate) fn invalid(cause: impl fmt::Display) -> Self {
        ErrorKind::Invalid(cause.to_string()).into()
    }

    pub(crate) fn unusable(cause: impl fmt::Display) -> Self {
        ErrorKind::Unusable(cause.to_string()).into()
    }

    pub(crate) fn wrong_type(cause: impl fmt::Display) -> Self {
        ErrorKind::WrongType(cause.to_string()).into()
    }
}

/// The cause for what is past a documented limit.
pub(crate) fn past_limit(limit: usize, unit: &str) -> String {
    format!("past the limit of {limit} {unit}")
}

impl From<ErrorKind> for Error {
    fn from(kind: ErrorKind) -> Self {
        Self(Box::new(Located { path: None, place: None, kind, skippable: false }))
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        ErrorKind::Io(error).into()
    }
}

impl From<berolina_io::Error> for Error {
    fn from(error: berolina_io::Error) -> Self {
        let berolina_io::Error::Input { path, line, cause } = error else {
            return Self::unusable(error);
        };
        let mut error = Self::from(cause).in_file(path);
        error.0.place = line.map(Place::Line);
        error
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(path) = self.path() {
            write!(f, "{}: ", path.display())?;
        }
        if let Some(place) = self.place() {
            write!(f, "{place}: ")?;
        }
        let advice = if self.0.skippable { " (`--skip-bad` passes over it)" } else { "" };
        write!(f, "{}{advice}", self.kind())
    }
}

impl std::error::Error for Error {}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => write!(f, "line {line}"),
            Self::Game { number, offset } => write!(f, "game {number} at byte offset {offset}"),
        }
    }
}

/// Runs `work`, and names `path` in any error that it returns.
pub(crate) fn about<T>(path: &Path, work: impl FnOnce() -> Result<T>) -> Result<T> {
    work().map_err(|error| error.in_file(path))
}

/// Users' text as a message shows it: quoted, short, and without control characters.
pub(crate) fn quoted(text: &str) -> String {
    const SHOWN: usize = 60;
    let text = text.trim();
    let shown: String =
        text.chars().take(SHOWN).map(|c| if c.is_control() { ' ' } else { c }).collect();
    let more = if text.chars().nth(SHOWN).is_some() { "..." } else { "" };
    format!("`{shown}{more}`")
}
