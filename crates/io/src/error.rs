//! What can go wrong with a job's files.

use std::io;
use std::path::{Path, PathBuf};

use crate::Difference;

/// A failure to read, write or claim a job's files.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error("cannot {action} {}: {cause}", path.display())]
    Io { action: &'static str, path: PathBuf, cause: io::Error },

    #[error("{} is in use by another process", path.display())]
    InUse { path: PathBuf },

    #[error("{} exists and is not the folder of a run; choose a new or empty folder", path.display())]
    NotARun { path: PathBuf },

    #[error("no run has been set up in {}", path.display())]
    NotStarted { path: PathBuf },

    #[error("{} holds a `{found}` run, not a `{wanted}` run; choose another folder", path.display())]
    OtherJob { path: PathBuf, found: String, wanted: String },

    #[error(
        "{} holds a run with different settings; restore them or choose another folder:{}",
        path.display(),
        Difference::list(differences)
    )]
    DifferentSettings { path: PathBuf, differences: Vec<Difference> },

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
}
