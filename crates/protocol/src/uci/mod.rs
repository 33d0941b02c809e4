//! The lines of the Universal Chess Interface, in both directions. Parsing is pure and total.

mod command;
mod reply;

pub(crate) use command::{Command, Go};
pub(crate) use reply::Reply;
