//! A row for each game.

use std::io;

use berolina_rules::Color;
use serde::Serialize;

use super::TableFormat;
use crate::GameRecord;

pub(super) const COLUMNS: [&str; 10] = [
    "game",
    "variant",
    "white",
    "black",
    "result",
    "ending",
    "plies",
    "opening_plies",
    "start_fen",
    "moves",
];

#[derive(Serialize)]
struct Row {
    game: u64,
    variant: String,
    white: String,
    black: String,
    result: Option<f64>,
    ending: &'static str,
    plies: usize,
    opening_plies: usize,
    start_fen: String,
    moves: String,
}

pub(super) fn row(game: &GameRecord, number: u64, format: TableFormat) -> io::Result<String> {
    let [white, black] = Color::ALL.map(|color| {
        let name = game.player(color);
        // A spreadsheet would run such a name.
        let is_formula = name.trim_start().starts_with(['=', '+', '-', '@']);
        if is_formula && format.delimiter().is_some() {
            format!("'{name}")
        } else {
            name.to_owned()
        }
    });
    let moves: Vec<String> = game.plies().iter().map(|ply| ply.mv.to_string()).collect();
    let row = Row {
        game: number,
        variant: game.variant().to_string(),
        white,
        black,
        result: game.result().map(|result| result.points(Color::White)),
        ending: game.ending().name(),
        plies: moves.len(),
        opening_plies: game.opening_plies(),
        start_fen: game.start().fen(),
        moves: moves.join(" "),
    };
    match format.delimiter() {
        Some(delimiter) => {
            let mut writer = csv::WriterBuilder::new()
                .has_headers(false)
                .delimiter(delimiter.as_bytes()[0])
                .from_writer(Vec::new());
            writer.serialize(row)?;
            writer.flush()?;
            Ok(String::from_utf8_lossy(writer.get_ref()).into_owned())
        }
        None => Ok(serde_json::to_string(&row)? + "\n"),
    }
}
