//! Why an input could not be read.

use std::path::{Path, PathBuf};
use std::{fmt, io};

/// A fault in an input. Its message names the input, the line if there is one, and the cause.
#[derive(Debug)]
#[non_exhaustive]
pub struct Error {
    /// What the input is called.
    pub path: PathBuf,
    /// The line, counted from 1.
    pub line: Option<u64>,
    /// The cause.
    pub kind: ErrorKind,
}

/// The cause of an [`Error`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The system could not read it, or its compressed data is damaged.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// Text was wanted.
    #[error(
        "this is not text: it holds a zero byte, as a record file, a zip or 7-Zip archive and \
         UTF-32 do; text may be UTF-8, UTF-16 or Windows-1252, in gzip, zstd, bzip2 or xz"
    )]
    NotText,
    /// The input is past a documented limit.
    #[error("past the limit of {limit} {unit}")]
    Limit {
        /// The most that is accepted.
        limit: usize,
        /// What is counted.
        unit: &'static str,
    },
}

impl Error {
    pub(crate) fn new(path: &Path, kind: impl Into<ErrorKind>) -> Self {
        Self { path: path.to_owned(), line: None, kind: kind.into() }
    }

    pub(crate) fn too_large(path: &Path, limit: usize) -> Self {
        Self::new(path, ErrorKind::Limit { limit, unit: "bytes in a file" })
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", self.path.display())?;
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        self.kind.fmt(f)
    }
}

impl std::error::Error for Error {}
