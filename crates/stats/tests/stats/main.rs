//! Tests of the public interface. `-- --nocapture` prints the rates that the simulations measure.

mod means;
mod pairs;
mod ratings;
mod regression;
mod simulation;
mod sprt;
mod trends;
