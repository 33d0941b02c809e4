//! The skeleton of a job: its identity, its folder, its live file and its published result.
//!
//! A job states all that decides its result as an [`Identity`], and opens a [`Job`] with it. That
//! claims the folder, refuses another run's, keeps the shipped models that the run began with, and
//! shows the progress to other processes.
//!
//! ```
//! use berolina_io::{Control, Random};
//! use berolina_play::job::{Identity, Job};
//! use berolina_report::Page;
//! use serde_json::json;
//!
//! # let folder = tempfile::tempdir()?;
//! let identity = Identity::new("dice", &json!({ "seed": 1, "rolls": 10 })).extendable(["rolls"]);
//! let job = Job::open(folder.path(), identity, &Control::default())?;
//! let mut sum = 0;
//! for index in 0..10 {
//!     job.control().check()?;
//!     sum += 1 + Random::new(1, index).below(6);
//!     job.control().progress("Rolling", index + 1, 10);
//! }
//! job.publish(&Page::new(format!("The dice show {sum}")), &[], &json!({ "sum": sum }))?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod compare;
mod folder;
mod identity;
mod live;
mod models;
mod players;
mod stored;

pub use compare::Differences;
pub use folder::{EXTENDED_FILE, Job, LOCK_FILE, REPORT_FILE, SUMMARY_FILE};
pub use identity::Identity;
pub use live::{LIVE_FILE, LiveProgress, LiveState};
pub use models::{ModelId, shipped_name};
pub use stored::StoredRun;
