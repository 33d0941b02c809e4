//! Generations of play, tune and test.

mod budget;
mod candidate;
mod plan;
mod report;
mod schedule;
mod sealed;
mod steps;
mod summary;
mod test;
mod training;

pub use plan::{Baseline, FurtherPlan, MeasurePlan, NetworkPlan, Plan, SelfPlayPlan, TestPlan};
pub use schedule::Schedule;
pub use summary::{Generation, Summary};
pub use training::{Trained, Training};
