//! Trains the engine's networks on games and labelled positions, on all cores.
//!
//! A [`Trainer`] reads a [`Dataset`] and makes a [`Fit`]. A [`Distiller`] fits Fairy-Stockfish's
//! shape instead, with the same passes and optimizer.
//!
//! ```
//! use berolina_engine::{Model, Weights};
//! use berolina_io::Control;
//! use berolina_fit::network::{Settings, Trainer};
//! use berolina_records::LabelledPosition;
//! use berolina_rules::Variant;
//!
//! // A hundred games in which White scored 60%, which is a lead of 88 centipawns.
//! let variant = Variant::berolina();
//! let game = vec![LabelledPosition::new(variant.start(), 0.6, None)];
//!
//! let mut settings = Settings::default();
//! settings.epochs = 200;
//! let trainer = Trainer::new(&Model::from(Weights::material(&variant)), &settings, 1, 2)?;
//! let control = Control::default();
//! let data = trainer.collect(vec![game; 100], &control)?;
//! let fit = trainer.fit(&data, None, &control)?;
//!
//! assert!((80..96).contains(&fit.network.evaluate(&variant.start())));
//! # Ok::<(), berolina_fit::Error>(())
//! ```

mod batch;
mod checkpoint;
mod dataset;
mod descent;
mod dropout;
mod factors;
mod fairy;
mod fit;
mod head;
mod layers;
mod optimizer;
mod parameters;
pub mod report;
mod sample;
mod settings;
mod setup;
mod shuffle;
#[cfg(test)]
mod tests;
mod tile;
mod trainer;
mod wdl;
mod worth;

pub use dataset::Dataset;
pub use fairy::{Distiller, FairyNetwork, Lessons};
pub use fit::{Fit, Summary};
pub use settings::Settings;
pub use trainer::Trainer;
pub use worth::Worth;
