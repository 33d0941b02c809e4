//! Plays the shipped weights against piece values alone, and against any UCI engines named.
//!
//! `cargo run --release --example gauntlet -- runs/gauntlet [ENGINE...]`

use std::env;
use std::error::Error;

use berolina_engine::Weights;
use berolina_io::{Control, Event};
use berolina_play::{Limit, PlayerSpec};
use berolina_protocol::{EngineSettings, Protocol};
use berolina_rules::Variant;
use berolina_tournament::{Format, Tournament};

fn main() -> Result<(), Box<dyn Error>> {
    let mut args = env::args().skip(1);
    let folder = args.next().unwrap_or_else(|| "runs/gauntlet".into());

    let (variant, limit) = (Variant::berolina(), Limit::nodes(2000));
    let mut players = vec![
        PlayerSpec::builtin("shipped", Weights::builtin(&variant), limit),
        PlayerSpec::builtin("material", Weights::material(&variant), limit),
    ];
    players.extend(
        args.map(|path| {
            PlayerSpec::engine(&path, EngineSettings::new(Protocol::Uci, &path), limit)
        }),
    );
    let mut tournament = Tournament::new(variant, players, 40);
    tournament.format = Format::Gauntlet;

    let control = Control::new(|event| {
        if let Event::Status(text) | Event::Warning(text) = event {
            eprintln!("{text}\n");
        }
    });
    let summary = tournament.run(&folder, &control)?;
    println!("{summary}Report: {folder}/report.html");
    Ok(())
}
