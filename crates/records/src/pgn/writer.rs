//! Writes a game as PGN.

use std::io::{self, Write};

use berolina_rules::Color;

use super::tags::{UNKNOWN_ROSTER, is_derived, known, pawn_tag, player_tag};
use super::token::result_text;
use super::{comment, fairy};
use crate::{Ending, GameRecord, pawn_text};

const LINE_WIDTH: usize = 79;

/// How the moves of unorthodox pawns are spelled. Both spellings are read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum San {
    /// With the whole origin: `e2c4`, `c4xc5`.
    #[default]
    Standard,
    /// As Fairy-Stockfish does: `Pec4`, `Pxc5`.
    Fairy,
}

/// Writes one game, and the blank line that parts it from the next.
pub fn write(out: &mut impl Write, game: &GameRecord) -> io::Result<()> {
    out.write_all(text_of(game, San::Standard).as_bytes())
}

/// What [`write()`] writes, in a spelling of your choice.
pub(crate) fn text_of(game: &GameRecord, san: San) -> String {
    let mut text = String::new();
    for (name, value) in tags_of(game) {
        push_tag(&mut text, &name, &value);
    }
    text.push('\n');
    push_moves(&mut text, game, san);
    text + "\n\n"
}

/// Every tag of a game's PGN, starting with the seven that the standard requires.
pub(crate) fn tags_of(game: &GameRecord) -> Vec<(String, String)> {
    let mut tags = Vec::new();
    let mut add = |name: &str, value: &str| tags.push((name.to_owned(), value.to_owned()));
    for (name, unknown) in UNKNOWN_ROSTER {
        add(name, game.tag(name).unwrap_or(unknown));
    }
    add("Round", &game.round());
    for color in Color::ALL {
        add(player_tag(color), known(Some(game.player(color))).unwrap_or("?"));
    }
    add("Result", result_text(game.result()));
    add("Variant", &game.variant().to_string());
    for color in Color::ALL.into_iter().filter(|&color| !game.variant().pawn(color).is_builtin()) {
        add(pawn_tag(color), &pawn_text::write(game.variant().pawn(color)));
    }
    if let Some(fen) = game.unusual_start() {
        add("SetUp", "1");
        add("FEN", &fen);
    }
    add("PlyCount", &game.plies().len().to_string());
    add("Termination", game.ending().termination());
    if let Some(reason) = reason(game) {
        add("EndReason", &reason);
    }
    if !game.detail().is_empty() {
        add("EndDetail", game.detail());
    }
    let in_roster =
        |name| name == "Round" || UNKNOWN_ROSTER.iter().any(|&(known, _)| known == name);
    game.tags()
        .filter(|&(name, _)| !in_roster(name) && !is_derived(name))
        .for_each(|(name, value)| add(name, value));
    tags
}

fn reason(game: &GameRecord) -> Option<String> {
    (!matches!(game.ending(), Ending::Unfinished | Ending::Unknown))
        .then(|| game.ending().to_string())
}

fn push_tag(text: &mut String, name: &str, value: &str) {
    text.push('[');
    text.extend(name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }));
    text.push_str(if name.is_empty() { "_ \"" } else { " \"" });
    for c in value.chars() {
        if matches!(c, '"' | '\\') {
            text.push('\\');
        }
        text.push(if c.is_control() { ' ' } else { c });
    }
    text.push_str("\"]\n");
}

fn push_moves(text: &mut String, game: &GameRecord, san: San) {
    let mut line_start = text.len();
    let mut push = |unit: &str| {
        if text.len() > line_start && text.len() - line_start + 1 + unit.len() > LINE_WIDTH {
            text.push('\n');
            line_start = text.len();
        } else if text.len() > line_start {
            text.push(' ');
        }
        text.push_str(unit);
    };
    // Black's move has its own number at the start, and after a comment.
    let mut interrupted = true;
    for (number, (position, ply)) in game.positions().enumerate() {
        let san = match san {
            San::Standard => position.san(ply.mv),
            San::Fairy => fairy::san(&position, ply.mv),
        };
        match position.turn() {
            Color::White => push(&format!("{}. {san}", position.fullmove_number())),
            Color::Black if interrupted => {
                push(&format!("{}... {san}", position.fullmove_number()))
            }
            Color::Black => push(&san),
        }
        let remark = comment::describe(ply, number < game.opening_plies());
        interrupted = !remark.is_empty();
        if interrupted {
            push(&format!("{{{remark}}}"));
        }
    }
    if let Some(reason) = reason(game) {
        // The detail may quote an engine, which must not be able to close the comment.
        let detail = game.detail().replace(|c: char| c.is_control() || matches!(c, '{' | '}'), " ");
        push(&format!("{{{reason}{}{detail}}}", if detail.is_empty() { "" } else { ": " }));
    }
    push(result_text(game.result()));
}
