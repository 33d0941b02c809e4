//! What every long job shares: its inputs, progress and cancellation, files that are replaced
//! whole, content hashes, and random numbers that are the same everywhere.

mod atomic;
mod claim;
mod control;
mod error;
mod hash;
pub mod input;
mod invalid;
mod lock;
mod memory;
mod random;
pub mod toml_text;

pub use atomic::{AtomicFile, draft_in, is_draft, write_atomically};
#[doc(hidden)]
pub use atomic::{remove_if_present, sync_name};
pub use claim::Claim;
pub use control::{Cancelled, Control, Event};
pub use error::Error;
pub use hash::ContentHash;
pub use invalid::InvalidSetting;
#[doc(hidden)]
pub use lock::Lock;
pub use memory::has_room;
pub use random::{Random, derive_seed, named_seed};
