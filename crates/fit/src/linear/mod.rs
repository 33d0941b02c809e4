//! Fits evaluation weights to games and labelled positions, and explains the result.
//!
//! This is Texel's method: a logistic curve turns each quiet position's evaluation into an expected
//! score, and Adam lowers the squared error between that and what happened. A [`Tuner`] reads a
//! [`Dataset`] and makes a [`Fit`]; its [`Evidence`] gives the [`report`] its intervals.
//!
//! ```
//! use berolina_engine::{Term, Weights};
//! use berolina_io::Control;
//! use berolina_records::LabelledPosition;
//! use berolina_rules::Variant;
//! use berolina_fit::linear::{Settings, Tuner};
//!
//! // A hundred games in which the side to move scored 60%.
//! let variant = Variant::berolina();
//! let game = vec![LabelledPosition::new(variant.start(), 0.6, None)];
//!
//! let mut settings = Settings::default();
//! settings.only = vec!["tempo".into()];
//! let tuner = Tuner::new(&Weights::material(&variant), &settings, 1, 2)?;
//! let control = Control::default();
//! let data = tuner.collect(vec![game; 100], &control)?;
//! let fit = tuner.fit(&data, &control)?;
//!
//! let tempo = Term::by_name("tempo").unwrap();
//! assert!(fit.weights().values(0, tempo)[0].mg > 30);
//! # Ok::<(), berolina_fit::Error>(())
//! ```

mod avx512;
mod data;
mod descent;
mod evidence;
mod fit;
mod prior;
mod problem;
pub mod report;
mod settings;
mod setup;
mod tuner;
mod values;

pub use data::Dataset;
pub use evidence::{DEFAULT_RESAMPLES, Evidence, Support};
pub use fit::{Fit, Summary};
pub use settings::Settings;
pub use tuner::Tuner;
