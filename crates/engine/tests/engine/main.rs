//! The engine against hand-worked positions, plain solvers and its own invariants.

mod changes;
mod mates;
mod model;
mod network;
mod search;
mod tables;
mod terms;
mod weights;

use berolina_rules::{Position, Variant};

fn variant(name: &str) -> Variant {
    Variant::parse(name, &[]).unwrap()
}

fn position(name: &str, fen: &str) -> Position {
    Position::from_fen(&variant(name), fen).unwrap()
}
