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
mod plan;
mod play;
mod report;
mod review;
mod study;
mod summary;

pub use plan::{Budget, EngineSource, Experiment, Plan, Replication};
pub use review::{Reading, Review};
pub use study::Study;
pub use summary::{
    EngineComparison, PawnValue, PhaseValue, PieceValue, SampleSummary, SecondEngine,
    StructureValue, Summary, TrendSummary,
};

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
