//! The loops that improve an engine.
//!
//! [`Training`] improves the evaluation: each generation plays itself, fits weights to the games,
//! and keeps them if they win a match. [`spsa::Spsa`] improves the search's constants. Both work in
//! a folder, resume from it, and leave `weights.toml`, `summary.json` and `report.html` there.
//! [`distill::Distillation`] teaches a network to Fairy-Stockfish.
//!
//! ```
//! use berolina_engine::Weights;
//! use berolina_io::Control;
//! use berolina_rules::Variant;
//! use berolina_train::{Plan, Training};
//!
//! # let scratch = tempfile::tempdir()?;
//! # let folder = scratch.path().join("run");
//! // Far too small to learn anything, but quick.
//! let mut plan = Plan::default();
//! plan.generations = 1;
//! plan.selfplay.games = 20.into();
//! plan.selfplay.nodes = 50.into();
//! (plan.test.pairs, plan.test.nodes) = (100, 1);
//! (plan.measure.pairs, plan.measure.nodes) = (10, 1);
//! plan.measure.resamples = 0;
//!
//! let variant = Variant::berolina();
//! let start = Weights::material(&variant);
//! let trained = Training::new(&variant, &start, &plan, 1).run(&folder, &Control::default())?;
//! assert_eq!(trained.summary().generations.len(), 1);
//! assert!(trained.weights().fits(&variant));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod distill;
mod effort;
mod elo;
mod error;
mod files;
mod generations;
pub mod spsa;

pub use elo::Elo;
pub use error::Error;
pub use files::{NETWORK_FILE, WEIGHTS_FILE};
pub use generations::{
    Baseline, FurtherPlan, Generation, MeasurePlan, NetworkPlan, Plan, Schedule, SelfPlayPlan,
    Summary, TestPlan, Trained, Training,
};
