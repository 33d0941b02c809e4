//! Trains Berolina weights from piece values alone, and lets them choose a first move.
//!
//!     cargo run --release -p berolina-train --example train_weights

use std::error::Error;
use std::sync::atomic::AtomicBool;

use berolina_engine::{Limits, Searcher, Weights};
use berolina_io::{Control, Event};
use berolina_rules::{Game, Variant};
use berolina_train::{Plan, Training};

fn main() -> Result<(), Box<dyn Error>> {
    let variant = Variant::berolina();
    let start = Weights::material(&variant);
    let mut plan = Plan::default();
    plan.generations = 2;

    let control = Control::new(|event| {
        if let Event::Note(text) | Event::Warning(text) = event {
            eprintln!("{text}");
        }
    });
    // If this is stopped, running it again continues from the folder.
    let trained = Training::new(&variant, &start, &plan, 1).run("runs/example-train", &control)?;
    println!("Against piece values alone: {}", trained.summary().strength);

    let mut searcher = Searcher::new(trained.weights(), 16);
    let (game, never_stop) = (Game::new(variant.start()), AtomicBool::new(false));
    let result = searcher.search(&game, &Limits::nodes(1_000_000), &never_stop, &mut |_| {});
    if let Some(best) = result.best_move {
        println!("Its first move: {}", game.position().san(best));
    }
    Ok(())
}
