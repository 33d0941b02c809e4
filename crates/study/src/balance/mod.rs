//! Is a variant balanced? Experiments, their measures, and a report to publish.
//!
//! A [`Study`] plays its own games by a [`Plan`] fixed beforehand, and a [`Review`] reads games
//! that exist. Both leave `report.html`, `summary.json`, CSV tables and SVG charts in a folder.
//!
//! ```
//! use berolina_io::Control;
//! use berolina_rules::Variant;
//! use berolina_study::balance::{Plan, Study};
//!
//! # let scratch = tempfile::tempdir()?;
//! # let folder = scratch.path().join("study");
//! let mut plan = Plan::default();
//! plan.set_nodes(&[100]);
//! plan.set_games(4);
//!
//! let study = Study::new(&[Variant::chess(), Variant::berolina()], &plan, 1)?;
//! let summary = study.run(&folder, &Control::default())?;
//! assert_eq!(summary.samples[1].variant, "berolina");
//! assert_eq!(summary.samples[1].balance, "undecided");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod design;
mod engines;
mod measure;
mod opening;
mod plan;
mod play;
mod report;
mod review;
mod study;
mod summary;

use crate::Error;
pub use opening::Opening;
pub use plan::{Budget, EngineSource, Experiment, Plan, Replication};
pub use review::{Reading, Review};
pub use study::Study;
pub use summary::{
    ChangeSummary, EngineComparison, PawnValue, PhaseValue, PieceValue, RuleSummary, SampleSummary,
    SecondEngine, StructureValue, Summary, TrendSummary,
};

/// Does the work with so many threads for the measures, which use rayon's current pool.
fn on_threads<T: Send>(
    threads: usize,
    work: impl FnOnce() -> Result<T, Error> + Send,
) -> Result<T, Error> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.max(1)).build();
    let failed = |cause| berolina_play::Error::Threads { threads, cause };
    pool.map_err(|error| failed(error.to_string()))?.install(work)
}

/// The items without their repeats, in the order first met.
pub(crate) fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}
