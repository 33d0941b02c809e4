//! Generations of play, tune and test.

mod candidate;
mod plan;
mod report;
mod schedule;
mod steps;
mod summary;
mod training;

pub use plan::{Baseline, FurtherPlan, MeasurePlan, NetworkPlan, Plan, SelfPlayPlan, TestPlan};
pub use schedule::Schedule;
pub use summary::{Generation, Summary};
pub use training::{Trained, Training};
