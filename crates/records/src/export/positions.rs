//! A row for each position.
//!
//! No value here can hold a character that CSV or JSON would escape, so rows are joined from their
//! parts. That is much faster than a serialiser.

use std::fmt::Write;

use berolina_rules::{Position, Score};

use super::{Positions, TableFormat};
use crate::labels::for_white;
use crate::pgn::result_text;
use crate::{GameRecord, Ply, to_epd};

pub(super) const COLUMNS: [&str; 9] =
    ["game", "ply", "variant", "fen", "move", "score", "mate", "result", "quiet"];

/// The text around a row's values.
pub(super) struct Layout {
    /// What stands before each value, and after the last.
    joints: [&'static str; COLUMNS.len() + 1],
    unknown: &'static str,
}

impl Layout {
    pub(super) fn of(format: TableFormat) -> Self {
        match format.delimiter() {
            Some(delimiter) => {
                let mut joints = [delimiter; COLUMNS.len() + 1];
                (joints[0], joints[COLUMNS.len()]) = ("", "\n");
                Self { joints, unknown: "" }
            }
            None => Self {
                joints: [
                    r#"{"game":"#,
                    r#","ply":"#,
                    r#","variant":""#,
                    r#"","fen":""#,
                    r#"","move":""#,
                    r#"","score":"#,
                    r#","mate":"#,
                    r#","result":"#,
                    r#","quiet":"#,
                    "}\n",
                ],
                unknown: "null",
            },
        }
    }

    /// Appends a game's rows, and counts them.
    pub(super) fn write(
        &self,
        out: &mut String,
        game: &GameRecord,
        number: u64,
        which: Positions,
    ) -> u64 {
        let (number, variant) = (number.to_string(), game.variant().to_string());
        let result = game.label().map_or(self.unknown.to_owned(), |points| format!("{points:.1}"));
        let [mut ply_digits, mut score_digits] = [itoa::Buffer::new(); 2];
        let (mut mv, mut rows) = (String::new(), 0);
        visit(game, which, |index, position, ply, quiet| {
            let [score, mate] = match white_score(position, ply) {
                Some(Score::Centipawns(score)) => [score_digits.format(score), self.unknown],
                Some(Score::Mate(moves)) => [self.unknown, score_digits.format(moves)],
                None => [self.unknown; 2],
            };
            mv.clear();
            let _ = write!(mv, "{}", ply.mv);
            let (index, fen) = (ply_digits.format(index), position.fen());
            let quiet = if quiet { "true" } else { "false" };
            let values = [&number, index, &variant, &fen, &mv, score, mate, &result, quiet, ""];
            for (joint, value) in self.joints.into_iter().zip(values) {
                out.push_str(joint);
                out.push_str(value);
            }
            rows += 1;
        });
        rows
    }
}

/// Appends a game's lines for bullet. Gives their number, and that of positions without a score.
pub(super) fn write_bullet(out: &mut String, game: &GameRecord, which: Positions) -> (u64, u64) {
    let Some(points) = game.label() else { return (0, 0) };
    let (end, mut digits) = (format!(" | {points:.1}\n"), itoa::Buffer::new());
    let (mut rows, mut unscored) = (0, 0);
    visit(game, which, |_, position, ply, _| match white_score(position, ply) {
        Some(Score::Centipawns(score)) => {
            out.extend([&position.fen(), " | ", digits.format(in_16_bits(score)), &end]);
            rows += 1;
        }
        _ => unscored += 1,
    });
    (rows, unscored)
}

/// Appends a game's lines of EPD, and counts them. `ce` is the mover's score, and `c9` the result.
pub(crate) fn write_epd(out: &mut String, game: &GameRecord, which: Positions) -> u64 {
    let (result, mut rows) = (result_text(game.result()), 0);
    if game.label().is_some() {
        visit(game, which, |_, position, ply, _| {
            out.push_str(&to_epd(position));
            if let Some(Score::Centipawns(score)) = ply.score {
                let _ = write!(out, " ce {};", in_16_bits(score));
            }
            out.extend([" c9 \"", result, "\";\n"]);
            rows += 1;
        });
    }
    rows
}

/// Trainers and EPD keep a score in 16 bits, whose largest values stand for a mate or for no score.
pub(crate) fn in_16_bits(centipawns: i32) -> i32 {
    centipawns.clamp(-30_000, 30_000)
}

/// Hands on each chosen position with its index, its move and whether it is quiet.
fn visit(game: &GameRecord, which: Positions, mut row: impl FnMut(usize, &Position, &Ply, bool)) {
    let has_label = game.label().is_some();
    game.visit_positions(|index, position, ply| {
        let quiet = game.is_quiet_at(index, position, ply);
        if which == Positions::All || (quiet && has_label) {
            row(index, position, ply, quiet);
        }
    });
}

fn white_score(position: &Position, ply: &Ply) -> Option<Score> {
    ply.score.map(|score| match score {
        Score::Centipawns(score) => Score::Centipawns(for_white(score, position.turn())),
        Score::Mate(moves) => Score::Mate(for_white(moves, position.turn())),
    })
}
