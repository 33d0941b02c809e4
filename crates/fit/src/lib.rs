//! Fits evaluations to games and labelled positions.
//!
//! A [`Corpus`] reads the positions. [`linear`] fits weights to them, and [`network`] fits a network.
//! Both lower the squared error between each quiet position's expected score and what followed it.

mod corpus;
mod course;
mod error;
pub mod export;
pub mod linear;
mod logistic;
mod memory;
pub mod network;

pub use corpus::Corpus;
pub use course::Losses;
pub use error::Error;
