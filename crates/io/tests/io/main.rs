//! The crate through its public interface.

mod control;
mod files;
mod input;
mod random;
mod text;
mod toml;
