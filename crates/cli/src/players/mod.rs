//! From a PLAYER on the command line, or a table in a config, to a player that a job can take.

mod config;
mod factory;
mod text;

pub(crate) use config::PlayerConfig;
pub(crate) use factory::PlayerFactory;
pub(crate) use text::text_of;
