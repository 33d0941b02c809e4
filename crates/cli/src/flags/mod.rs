//! The flags that commands share. Take one with `#[command(flatten)]`.
//!
//! A flag overrides the config file, which overrides the default; so most accessors take what the
//! config file said, or `None`.

mod output;
mod seed;
mod threads;

pub(crate) use output::{Force, OutFolder};
pub(crate) use seed::Seed;
pub(crate) use threads::Threads;
