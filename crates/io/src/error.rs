//! What can go wrong with a job's files.

use std::io;
use std::path::{Path, PathBuf};

/// A failure to read, write or claim a job's files.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error("cannot {action} {}: {cause}", path.display())]
    Io { action: &'static str, path: PathBuf, cause: io::Error },

    #[error("{}: {}{cause}", path.display(), line.map(|it| format!("line {it}: ")).unwrap_or_default())]
    Input { path: PathBuf, line: Option<u64>, cause: io::Error },

    #[error("{} is in use by another process", path.display())]
    InUse { path: PathBuf },

    #[error("{} is damaged: {cause}", path.display())]
    Damaged { path: PathBuf, cause: String },

    #[error("{} has format version {version}, which needs a newer program", path.display())]
    NewerFormat { path: PathBuf, version: u64 },
}

impl Error {
    /// Makes an [`Error::Io`], for use with `map_err`. The action is a verb, such as "read".
    pub fn io<'a>(action: &'static str, path: &'a Path) -> impl Fn(io::Error) -> Self + 'a {
        move |cause| Self::Io { action, path: path.to_owned(), cause }
    }

    pub(crate) fn input(path: &Path, cause: io::Error) -> Self {
        Self::Input { path: path.to_owned(), line: None, cause }
    }
}
