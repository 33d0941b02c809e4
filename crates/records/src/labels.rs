//! Positions with the result that followed them, which is what a tuner fits.

use std::fmt;
use std::fs::File;
use std::io::Read;

use berolina_rules::{Color, GameResult, Move, Position, Score, Variant};

use crate::epd::{self, looks_like_position};
use crate::error::{Error, Result, quoted};
use crate::note::{LineNotes, Note};
use crate::pgn::{MAX_TITLE_LINES, parse_result};
use crate::{GameRecord, Ply};
use berolina_io::input::Lines;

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
        Self::read(variant, line, false)
    }

    /// With `for_mover`, points and score are the side to move's, as in c-chess-cli's samples.
    fn read(variant: &Variant, line: &str, for_mover: bool) -> Result<Self> {
        let (position, rest) = epd::split(variant, line)?;
        let is_separator = |c: char| c.is_whitespace() || matches!(c, ';' | ',' | '|');
        let in_columns = rest.trim_start().starts_with(',');
        let rest = rest.trim_matches(is_separator);
        let side = if for_mover { position.turn() } else { Color::White };
        let label = |points: f64, score: Option<i32>, score_side| {
            let result = side.pick(points, 1.0 - points);
            Ok(Self::new(position, result, score.map(|score| for_white(score, score_side))))
        };
        if let Some(result) = epd::operand(rest, "c9") {
            // EPD gives `ce` from the side to move.
            let score = epd::operand(rest, "ce").map(parse_score).transpose()?;
            return label(parse_label(result)?, score, position.turn());
        }
        let (result, score) = if let Some((_, bracketed)) = rest.split_once('[') {
            let (result, score) = bracketed
                .split_once(']')
                .ok_or_else(|| Error::invalid("the label lacks its `]`"))?;
            (result, score.trim_matches(is_separator))
        } else if let Some((score, result)) = rest.split_once(',')
            && (in_columns && !rest.starts_with('"'))
        {
            // `FEN,0,1` must not pass for a decimal comma.
            let (points, score) = parse_sample(score.trim(), result.trim(), for_mover)?;
            return label(points, score, side);
        } else {
            rest.split_once('|').map_or((rest, ""), |(score, result)| (result, score.trim()))
        };
        let score = (!score.is_empty()).then(|| parse_score(score)).transpose()?;
        label(parse_label(result)?, score, side)
    }
}

/// The mover's points and score in one of c-chess-cli's samples.
fn parse_sample(score: &str, result: &str, for_mover: bool) -> Result<(f64, Option<i32>)> {
    // It writes a mate as the largest 16-bit number, less the distance.
    const MATES_FROM: i32 = i16::MAX as i32 - 1024;
    if !for_mover {
        return Err(Error::unusable(
            "only a label may follow the comma; for White's score too, write `FEN | score | label`; \
             c-chess-cli's `FEN,score,result` is from the side to move, and needs `--side-to-move`",
        ));
    }
    let half_points = ["0", "1", "2"].iter().position(|&code| code == result).ok_or_else(|| {
        Error::invalid(format_args!(
            "{} is not a result of `FEN,score,result`: 0 is a loss, 1 a draw and 2 a win",
            quoted(result)
        ))
    })?;
    let score = Some(parse_score(score)?).filter(|score| score.abs() <= MATES_FROM);
    Ok((half_points as f64 / 2.0, score))
}

/// `FEN [1.0]`, the form that most tuners read.
impl fmt::Display for LabelledPosition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} [{:?}]", self.position.fen(), self.result)
    }
}

fn parse_label(text: &str) -> Result<f64> {
    const FORMS: &str = "a label is a result such as [1-0], or White's points from 0 to 1 such as [0.5]; \
         with a score, write `FEN | score | label`";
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

pub(crate) fn for_white(score: i32, side: Color) -> i32 {
    if side == Color::White { score } else { score.saturating_neg() }
}

/// Whether a static evaluation can fairly judge `position`, in which `ply` was played.
///
/// It cannot if the side to move is in check, chose to capture or promote, or saw a mate. The
/// player's own search has already looked for tactics, so this costs no search.
pub fn is_quiet(position: &Position, ply: &Ply) -> bool {
    is_calm(position, ply.mv) && !sees_mate(ply)
}

/// The part of [`is_quiet`] that the board shows.
#[inline(always)]
pub(crate) fn is_calm(position: &Position, mv: Move) -> bool {
    position.captured(mv).is_none() & mv.promotion().is_none() & !position.in_check()
}

fn sees_mate(ply: &Ply) -> bool {
    matches!(ply.score, Some(Score::Mate(_)))
}

/// [`is_calm`] for each ply of a game, if the reader that checked its moves took note. That spares
/// a second replay.
#[derive(Clone, Debug, Default)]
pub(crate) struct CalmPlies(pub(crate) Vec<bool>);

/// They follow from the moves, so they make no two games differ.
impl PartialEq for CalmPlies {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl GameRecord {
    /// White's points as a training label. A forfeit and a game without a result have none.
    pub fn label(&self) -> Option<f64> {
        self.result().filter(|_| !self.is_forfeit()).map(white_points)
    }

    /// Whether the position before the ply at `index` is quiet, and past the opening moves.
    pub(crate) fn is_quiet_at(&self, index: usize, position: &Position, ply: &Ply) -> bool {
        index >= self.opening_plies() && is_quiet(position, ply)
    }

    /// The number of [`quiet_positions`](Self::quiet_positions).
    pub(crate) fn count_quiet_positions(&self) -> usize {
        self.known_quiet_positions().unwrap_or_else(|| {
            let mut count = 0;
            self.visit_positions(|index, position, ply| {
                count += usize::from(self.is_quiet_at(index, position, ply));
            });
            count
        })
    }

    /// That number, if it takes no replay.
    pub(crate) fn known_quiet_positions(&self) -> Option<usize> {
        if self.label().is_none() {
            return Some(0);
        }
        let played = self.calm.0.iter().zip(self.plies()).skip(self.opening_plies());
        let quiet = played.filter(|&(&is_calm, ply)| is_calm & !sees_mate(ply));
        (self.calm.0.len() == self.plies().len()).then(|| quiet.count())
    }

    /// The [quiet](is_quiet) positions after the opening moves, if the game has a
    /// [label](Self::label) to give them.
    pub fn quiet_positions(&self) -> impl Iterator<Item = LabelledPosition> {
        self.label().into_iter().flat_map(move |result| {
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
pub struct LabelReader<R: Read = File> {
    lines: Lines<R>,
    variant: Variant,
    notes: LineNotes,
    /// The lines of titles so far, until the first position.
    titles: Option<usize>,
    side_to_move: bool,
    failed: bool,
}

impl<R: Read> LabelReader<R> {
    /// Such a file names neither its variant, nor whether its labels are the side to move's.
    pub fn new(lines: Lines<R>, variant: &Variant, side_to_move: bool) -> Self {
        let (variant, notes) = (variant.clone(), LineNotes::default());
        Self { lines, variant, notes, titles: Some(0), side_to_move, failed: false }
    }

    /// Goes on with the line after the one that gave an error.
    pub(crate) fn resume(&mut self) {
        self.failed = false;
    }

    /// The warnings since the last call.
    pub fn take_notes(&mut self) -> Vec<Note> {
        self.notes.take(self.lines.name())
    }

    fn read(&mut self) -> Result<Option<LabelledPosition>> {
        let no_positions =
            || Error::wrong_type("no labelled position, such as `FEN [1.0]`, starts this file");
        while self.lines.next_line()?.is_some() {
            let line = self.lines.current().trim();
            match &mut self.titles {
                // A spreadsheet saves an empty row as its separators.
                _ if line.trim_start_matches([',', ';', '|', ' ']).is_empty() => continue,
                _ if line.starts_with('#') => {}
                Some(MAX_TITLE_LINES) => return Err(no_positions()),
                Some(titles) if !looks_like_position(line) => *titles += 1,
                _ => {
                    self.titles = None;
                    return LabelledPosition::read(&self.variant, line, self.side_to_move)
                        .map(Some);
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
        let position = self.read().map_err(|error| error.in_last_line(&self.lines));
        self.failed = position.is_err();
        position.transpose()
    }
}
