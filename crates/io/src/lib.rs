//! What every long job shares: progress and cancellation, files that are replaced whole, a run
//! folder that can be resumed, content hashes, and random numbers that are the same everywhere.
//!
//! ```
//! use berolina_io::{Control, Random};
//! use berolina_io::{RunFolder, Settings};
//!
//! # let scratch = tempfile::tempdir()?;
//! # let path = scratch.path().join("dice");
//! let control = Control::new(|event| eprintln!("{event:?}"));
//! let settings = Settings::new().with("seed", 1).with("rolls", 10).extendable("rolls");
//! let folder = RunFolder::open(&path, "dice", &settings)?;
//!
//! let mut sum = 0;
//! for index in 0..10 {
//!     control.check()?;
//!     sum += 1 + Random::new(1, index).below(6);
//!     control.progress("Rolling", index + 1, 10);
//! }
//! folder.write("sum.txt", sum.to_string())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod atomic;
mod control;
mod error;
mod folder;
mod hash;
pub mod input;
mod invalid;
mod json;
mod live;
mod lock;
mod random;
mod settings;
pub mod toml_text;

#[doc(hidden)]
pub use atomic::remove_if_present;
pub use atomic::{AtomicFile, write_atomically};
pub use control::{Cancelled, Control, Event};
pub use error::Error;
pub use folder::{REPORT_FILE, RunFolder, SUMMARY_FILE};
pub use hash::ContentHash;
pub use invalid::InvalidSetting;
#[doc(hidden)]
pub use live::{LIVE_FILE, Live, LiveProgress, LiveState};
#[doc(hidden)]
pub use lock::Lock;
pub use random::{Random, derive_seed, named_seed};
pub use settings::{Difference, Settings};
