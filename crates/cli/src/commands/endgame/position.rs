//! Best play in one position, and the map of where its defender holds.

use std::fmt::Write;

use anyhow::{Context, Result};
use berolina_endings::{Material, Tables};
use berolina_rules::{Color, Position, Square, Variant};
use serde_json::Value;

use super::board;
use crate::console::Console;

/// Adds the solution to `json`, and returns it as text.
pub(super) fn solve(
    tables: &Tables,
    position: &Position,
    variant: &Variant,
    json: &mut Value,
    console: &Console,
) -> Result<String> {
    let verdict = tables.probe(position).context("the tables lack this position")?;
    if !verdict.is_certain(position.halfmove_clock()) {
        console.warn("the fifty-move rule, which this ignores, may draw the game before the mate");
    }
    let result = verdict.result(position.turn());
    let line = tables.best_line(position);
    json["fen"] = position.fen().into();
    json["result"] = result.as_str().into();
    json["mate_in"] = verdict.mate_in().into();
    json["line"] = line.iter().map(ToString::to_string).collect();

    let mut text = match result.winner().zip(verdict.mate_in()) {
        Some((winner, 0)) => format!("{winner} has given mate\n"),
        Some((winner, moves)) => format!("{winner} mates in {moves}\n"),
        None => "Draw\n".to_owned(),
    };
    let mut now = *position;
    let sans = line.iter().map(|&mv| {
        let san = now.san(mv);
        now.play_in_place(mv);
        san
    });
    if !line.is_empty() {
        writeln!(text, "Best play: {}", sans.collect::<Vec<_>>().join(" "))?;
    }

    let defender = !Material::of(position).stronger_side();
    let map = board(|square| with_defender_on(square, tables, position, defender, variant));
    writeln!(
        text,
        "\nThe {} king holds on each =, {}and elsewhere is mated in:",
        defender.pick("white", "black"),
        if map.contains('+') { "wins in so many moves on each +, " } else { "" },
    )?;
    Ok(text + &map)
}

/// What stands on a square, or else how the position ends with the defender's king moved there.
fn with_defender_on(
    square: Square,
    tables: &Tables,
    position: &Position,
    defender: Color,
    variant: &Variant,
) -> String {
    let mut board = *position.board();
    let king = board.piece_at(position.king(defender));
    board.set(position.king(defender), None);
    if let Some(piece) = board.piece_at(square) {
        return piece.letter().to_string();
    }
    board.set(square, king);
    let moved = Position::from_board(variant, &board, position.turn()).ok();
    // On its own square the king keeps any right to capture en passant.
    let moved = if square == position.king(defender) { Some(*position) } else { moved };
    let Some(verdict) = moved.and_then(|moved| tables.probe(&moved)) else { return ".".to_owned() };
    match verdict.result(position.turn()).winner().zip(verdict.mate_in()) {
        Some((winner, moves)) if winner == defender => format!("+{moves}"),
        Some((_, moves)) => moves.to_string(),
        None => "=".to_owned(),
    }
}
