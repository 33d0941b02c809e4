//! Best play in one position, and the map of where its defender holds.

use std::fmt::Write;

use anyhow::{Context, Result};
use berolina_endings::{Material, Tables, Verdict};
use berolina_rules::{Change, Color, Position, Square, Variant};
use serde_json::Value;

use super::board;

/// Adds the solution to `json`, and returns it as text.
pub(super) fn solve(
    tables: &Tables,
    position: &Position,
    variant: &Variant,
    json: &mut Value,
) -> Result<String> {
    let unhurried = tables.probe(position).context("the tables lack this position")?;
    let certain = tables.certain_verdict(position);
    let verdict = certain.unwrap_or(unhurried);
    let result = verdict.result(position.turn());
    let mut line = tables.best_line(position);
    if verdict == Verdict::Draw {
        line.truncate(1);
    }
    json["fen"] = position.fen().into();
    json["result"] = result.as_str().into();
    json["mate_in"] = verdict.mate_in().into();
    json["certain"] = certain.is_some().into();
    json["line"] = line.iter().map(ToString::to_string).collect();

    let mut text = in_words(verdict, position, certain.is_some());
    text += if verdict == unhurried { "\n" } else { ", by the fifty-move rule\n" };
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
        "\n{} {} king holds on each =, {}and elsewhere {} in:",
        if certain == Some(unhurried) { "The" } else { "Without that rule, the" },
        defender.pick("white", "black"),
        if map.contains('+') { "wins in so many moves on each +, " } else { "" },
        if position.rules().has(Change::StalemateWins) { "loses" } else { "is mated" },
    )?;
    Ok(text + &map)
}

/// Who wins, and how soon.
pub(crate) fn in_words(verdict: Verdict, position: &Position, is_certain: bool) -> String {
    let ends_in_mate = !position.rules().has(Change::StalemateWins);
    let doubt = if is_certain { "" } else { ", unless the fifty-move rule comes first" };
    match verdict.result(position.turn()).winner().zip(verdict.mate_in()) {
        Some((winner, 0)) if ends_in_mate => format!("{winner} has given mate"),
        Some((winner, 0)) => format!("{winner} has won"),
        Some((winner, moves)) if ends_in_mate => format!("{winner} mates in {moves}{doubt}"),
        Some((winner, moves)) => format!("{winner} mates or stalemates in {moves}{doubt}"),
        None => "Draw".to_owned(),
    }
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
