//! Fits evaluations to games and labelled positions.
//!
//! A [`corpus`] reads the positions. [`linear`] fits weights to them, and [`network`] fits a network.

pub mod corpus;
pub mod export;
pub mod linear;
pub mod network;
