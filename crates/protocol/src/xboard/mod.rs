//! The lines of the XBoard protocol, version 2, in both directions. Parsing is pure and total.

mod command;
mod reply;
mod setup;

pub(crate) use command::{Command, Level};
pub(crate) use reply::{Feature, Reply};
pub(crate) use setup::{describe_variant, move_text};

/// Mate in N moves is reported as this plus N.
pub(crate) const MATE_BASE: i32 = 100_000;
