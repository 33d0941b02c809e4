//! `berolina board --mate`.

use std::fmt::Write;

use anyhow::Result;
use berolina_engine::mate_keys;
use berolina_io::{Cancelled, Control};
use berolina_rules::{Game, Move};
use serde_json::{Value, json};

pub(super) fn describe(
    game: &Game,
    moves: u32,
    control: &Control,
    json: &mut Value,
    text: &mut String,
) -> Result<()> {
    let lines = mate_keys(game, moves, control.cancel_flag()).ok_or(Cancelled)?;
    let coordinates = |line: &[Move]| line.iter().map(ToString::to_string).collect::<Vec<_>>();
    json["keys"] = lines.iter().map(|line| line[0].to_string()).collect();
    json["mates"] = lines
        .iter()
        .map(|line| json!({ "mate_in": line.len().div_ceil(2), "line": coordinates(line) }))
        .collect();
    match lines.len() {
        0 => writeln!(text, "\nThere is no mate in {moves}.")?,
        1 => writeln!(text, "\nOne key mates within {moves}.")?,
        keys => writeln!(text, "\n{keys} keys mate within {moves}.")?,
    }
    for line in &lines {
        let (length, sans) = (line.len().div_ceil(2), game.position().san_line(line));
        writeln!(text, "Mate in {length}  {}", sans.join(" "))?;
    }
    Ok(())
}
