//! Tests of the public interface. `-- --nocapture` prints the rates that the simulations measure.

mod pairs;
mod ratings;
mod simulation;
mod sprt;
