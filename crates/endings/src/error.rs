//! What can go wrong with tables.

use std::path::PathBuf;

use berolina_io::Cancelled;

use crate::{MAX_MEN, Material};

/// A failure to name, make, read or verify a table.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error("{0:?} is not an ending: write White's men, `v` and Black's men, as in KRvKP")]
    Name(String),

    #[error("tables hold endings of 3 to {MAX_MEN} men, kings included, not {0}")]
    Men(usize),

    #[error(
        "{0} cannot be solved with a pawn that steps sideways or back: the solver relies on each \
         move of a pawn being final"
    )]
    ReturningPawn(Material),

    #[error(
        "solving these endings on {threads} threads needs about {megabytes} MB, which the system cannot spare"
    )]
    Memory { threads: usize, megabytes: usize },

    #[error("the table {} is missing; make it with `{command}`", path.display())]
    Missing { path: PathBuf, command: String },

    #[error("the table {} is damaged: {cause}; make it again with `{command}`", path.display())]
    Damaged { path: PathBuf, cause: &'static str, command: String },

    #[error("the tables do not include {0}")]
    NotIncluded(Material),

    #[error("the table of {material} is wrong at {fen}: it says {stored}, the moves say {derived}")]
    Wrong { material: Material, fen: String, stored: String, derived: String },

    #[error(transparent)]
    File(#[from] berolina_io::Error),

    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}
