//! Positions with the result that followed them, which is what a tuner fits.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use berolina_rules::{Color, GameResult, Position, Variant};

use crate::epd::{self, looks_like_position};
use crate::error::{Error, Result, quoted};
use crate::note::{LineNotes, Note};
use crate::pgn::{MAX_TITLE_LINES, parse_result};
use crate::text::Lines;
use crate::{GameRecord, Ply, Score};

/// A position and what came of it, from White's side.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LabelledPosition {
    /// The position.
    pub position: Position,
    /// White's points, from 0 to 1.
    pub result: f64,
    /// A search's score for White, in centipawns.
    pub score: Option<i32>,
}

impl LabelledPosition {
    /// Labels a position.
    pub fn new(position: Position, result: f64, score: Option<i32>) -> Self {
        Self { position, result, score }
    }

    /// Reads one line: `FEN [0.55]`, `FEN; [1-0]`, `FEN [1.0] 35`, `EPD c9 "1/2-1/2";`,
    /// `FEN | 35 | 1.0`, or a FEN with a bare result after a space, comma or semicolon.
    pub fn parse(variant: &Variant, line: &str) -> Result<Self> {
        let (position, rest) = epd::split(variant, line)?;
        let is_separator = |c: char| c.is_whitespace() || matches!(c, ';' | ',' | '|');
        let in_columns = rest.trim_start().starts_with(',');
        let rest = rest.trim_matches(is_separator);
        if let Some(result) = epd::operand(rest, "c9") {
            // EPD gives `ce` from the side to move.
            let score = epd::operand(rest, "ce").map(parse_score).transpose()?;
            let score = score.map(|score| for_white(score, position.turn()));
            return Ok(Self::new(position, parse_label(result)?, score));
        }
        let (result, score) = if let Some((_, bracketed)) = rest.split_once('[') {
            let (result, score) = bracketed
                .split_once(']')
                .ok_or_else(|| Error::invalid("the label lacks its `]`"))?;
            (result, score.trim_matches(is_separator))
        } else if in_columns && rest.contains(',') && !rest.starts_with('"') {
            // `FEN,0,1` must not pass for a decimal comma.
            return Err(Error::invalid(
                "only a label may follow the comma; for a score too, write `FEN | score | label`",
            ));
        } else {
            rest.split_once('|').map_or((rest, ""), |(score, result)| (result, score.trim()))
        };
        let score = (!score.is_empty()).then(|| parse_score(score)).transpose()?;
        Ok(Self::new(position, parse_label(result)?, score))
    }
}

/// `FEN [1.0]`, the form that most tuners read.
impl fmt::Display for LabelledPosition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} [{:?}]", self.position.fen(), self.result)
    }
}

fn parse_label(text: &str) -> Result<f64> {
    const FORMS: &str =
        "a label is a result such as [1-0], or White's points from 0 to 1 such as [0.5]";
    let text = text.trim().trim_matches('"');
    if text.is_empty() {
        return Err(Error::invalid(format_args!("the position has no label; {FORMS}")));
    }
    let number = || text.parse().or_else(|_| text.replace(',', ".").parse()).ok();
    let points = parse_result(text).flatten().map(white_points).or_else(number);
    points
        .filter(|points| (0.0..=1.0).contains(points))
        .ok_or_else(|| Error::invalid(format_args!("{} is not a label; {FORMS}", quoted(text))))
}

fn parse_score(text: &str) -> Result<i32> {
    let score = text.parse::<i32>().map(|score| score.clamp(-Score::MAX, Score::MAX));
    score.map_err(|_| {
        Error::invalid(format_args!(
            "the score {} is not a whole number of centipawns",
            quoted(text)
        ))
    })
}

fn white_points(result: GameResult) -> f64 {
    result.points(Color::White)
}

fn for_white(score: i32, side: Color) -> i32 {
    if side == Color::White { score } else { score.saturating_neg() }
}

/// Whether a static evaluation can fairly judge `position`, in which `ply` was played.
///
/// It cannot if the side to move is in check, chose to capture or promote, or saw a mate. The
/// player's own search has already looked for tactics, so this costs no search.
pub fn is_quiet(position: &Position, ply: &Ply) -> bool {
    let is_tactical = position.captured(ply.mv).is_some() || ply.mv.promotion().is_some();
    !is_tactical && !position.in_check() && !matches!(ply.score, Some(Score::Mate(_)))
}

impl GameRecord {
    /// The [quiet](is_quiet) positions after the opening moves, labelled with the game's result.
    /// A game without a result has none.
    pub fn quiet_positions(&self) -> impl Iterator<Item = LabelledPosition> {
        self.result().map(white_points).into_iter().flat_map(move |result| {
            let quiet = self
                .positions()
                .skip(self.opening_plies())
                .filter(|(position, ply)| is_quiet(position, ply));
            quiet.map(move |(position, ply)| {
                let score = match ply.score {
                    Some(Score::Centipawns(score)) => Some(for_white(score, position.turn())),
                    _ => None,
                };
                LabelledPosition::new(position, result, score)
            })
        })
    }
}

/// Reads a file of labelled positions, one a line. It stops after an error.
pub struct LabelReader<R = File> {
    lines: Lines<R>,
    variant: Variant,
    notes: LineNotes,
    /// The lines of titles so far, until the first position.
    titles: Option<usize>,
    failed: bool,
}

impl LabelReader {
    /// Opens a file. Such files name no variant, and a wrong guess would go unnoticed.
    pub fn open(path: impl AsRef<Path>, variant: &Variant) -> Result<Self> {
        Ok(Self::new(Lines::open(path)?, variant))
    }
}

impl<R: Read> LabelReader<R> {
    /// Reads from any text.
    pub fn new(lines: Lines<R>, variant: &Variant) -> Self {
        Self {
            lines,
            variant: variant.clone(),
            notes: LineNotes::default(),
            titles: Some(0),
            failed: false,
        }
    }

    /// The warnings since the last call.
    pub fn take_notes(&mut self) -> Vec<Note> {
        self.notes.take(self.lines.path())
    }

    fn read(&mut self) -> Result<Option<LabelledPosition>> {
        let no_positions =
            || Error::invalid("no labelled position, such as `FEN [1.0]`, starts this file");
        while self.lines.next_line()?.is_some() {
            let line = self.lines.current().trim();
            match &mut self.titles {
                // A spreadsheet saves an empty row as its separators.
                _ if line.trim_start_matches([',', ';']).is_empty() => continue,
                _ if line.starts_with('#') => {}
                Some(MAX_TITLE_LINES) => return Err(no_positions()),
                Some(titles) if !looks_like_position(line) => *titles += 1,
                _ => {
                    self.titles = None;
                    return LabelledPosition::parse(&self.variant, line).map(Some);
                }
            }
            self.notes.skipped(self.lines.number(), line);
        }
        if matches!(self.titles, Some(1..)) { Err(no_positions()) } else { Ok(None) }
    }
}

impl<R: Read> Iterator for LabelReader<R> {
    type Item = Result<LabelledPosition>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.failed {
            return None;
        }
        let position = self.read().map_err(|error| self.lines.locate(error));
        self.failed = position.is_err();
        position.transpose()
    }
}
