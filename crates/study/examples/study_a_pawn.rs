//! Invents a pawn, and takes a quick look at its balance beside orthodox chess.
//!
//!     cargo run --release --example study_a_pawn

use std::error::Error;

use berolina_io::{Control, Event};
use berolina_rules::Direction::{Diagonal, Forward};
use berolina_rules::{Pawn, PawnKind, Variant};
use berolina_study::balance::{EngineSource, Plan, Study};

fn main() -> Result<(), Box<dyn Error>> {
    // It steps and captures diagonally, as in draughts, and may also capture straight ahead.
    let kind = PawnKind::new(&[Diagonal], &[Forward, Diagonal], &[], false)?;
    let variants = [Variant::chess(), Variant::symmetric(Pawn::new("lancer", kind)?)];

    let mut plan = Plan::default();
    plan.set_nodes(&[500]);
    plan.set_games(200);
    // Untrained engines are quick, and equally unfair to both variants. `Train` gives a better
    // answer.
    plan.engines = EngineSource::Material;

    let control = Control::new(|event| match event {
        Event::Progress { stage, done, total } if done == total => eprintln!("{stage}: done"),
        Event::Warning(text) => eprintln!("warning: {text}"),
        _ => {}
    });
    let summary = Study::new(&variants, &plan, 1)?.run("runs/lancer", &control)?;
    println!("{summary}\nThe report is runs/lancer/report.html");
    Ok(())
}
