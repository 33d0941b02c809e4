//! Opening books: EPD, PGN, or a list of moves on each line.

use std::path::Path;

use berolina_rules::{Game, Move, Position, Variant};

use crate::epd::{self, looks_like_position};
use crate::error::{Error, ErrorKind, Result, about};
use crate::note::{LineNotes, Note};
use crate::pgn::{self, Word, looks_like_move, starts_with_move_number, tag_opening};
use crate::text::{self, Lines};
use crate::{GameRecord, ReadOptions};

/// The largest book, in bytes.
const MAX_BOOK_BYTES: usize = 128 << 20;

/// The most openings in a book.
const MAX_OPENINGS: usize = 1_000_000;

/// A position, and moves to play from it before the players take over.
#[derive(Clone, Debug, PartialEq)]
pub struct Opening {
    start: Position,
    moves: Box<[Move]>,
}

impl Opening {
    /// The position before the moves.
    pub fn start(&self) -> &Position {
        &self.start
    }

    /// The moves. An opening from EPD has none.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The position after the moves.
    pub fn position(&self) -> Position {
        self.moves.iter().fold(self.start, |position, &mv| position.play(mv))
    }

    /// A game with the moves played. It is not over.
    pub fn game(&self) -> Game {
        let mut game = Game::new(self.start);
        for &mv in &self.moves {
            game.play(mv);
        }
        game
    }

    fn playable(start: Position, moves: Box<[Move]>) -> Result<Self> {
        let opening = Self { start, moves };
        match opening.game().outcome() {
            None => Ok(opening),
            Some(outcome) => {
                let ending = crate::Ending::from(outcome);
                Err(Error::invalid(format_args!(
                    "this opening cannot be played: the game is over by {ending}"
                )))
            }
        }
    }
}

/// The openings of a book, in the file's order. There is at least one.
#[derive(Clone, Debug)]
pub struct Book {
    openings: Vec<Opening>,
    notes: Vec<Note>,
}

impl Book {
    /// Reads a book for a run of `variant`. Its content tells its form, whatever its extension.
    pub fn read(path: impl AsRef<Path>, variant: &Variant) -> Result<Self> {
        Self::parse(&text::read(&path, MAX_BOOK_BYTES)?, path, variant)
    }

    /// Reads a book from text, which messages will call `name`.
    pub fn parse(text: &str, name: impl AsRef<Path>, variant: &Variant) -> Result<Self> {
        let name = name.as_ref();
        about(name, || {
            let first = text.lines().map(str::trim).find(|line| is_pgn(line) || is_opening(line));
            let book = match first {
                Some(line) if is_pgn(line) => Self::from_pgn(text, name, variant)?,
                _ => Self::from_lines(text, name, variant)?,
            };
            if book.openings.is_empty() {
                return Err(Error::invalid(
                    "the book is empty: it holds no EPD, PGN or list of moves",
                ));
            }
            Ok(book)
        })
    }

    /// The openings.
    pub fn openings(&self) -> &[Opening] {
        &self.openings
    }

    /// Warnings for the user, such as a title that was skipped.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    fn from_pgn(text: &str, name: &Path, variant: &Variant) -> Result<Self> {
        // Counting first refuses most oversized books before any move is played.
        for start in ["[Event ", "1. "] {
            check_count(text.lines().filter(|line| line.starts_with(start)).count())?;
        }
        let options = ReadOptions::default().with_variant(Some(variant.clone()));
        let mut reader = pgn::Reader::new(Lines::new(text.as_bytes(), name)?);
        let mut openings = Vec::new();
        for entry in reader.by_ref() {
            let entry = entry?;
            check_count(openings.len() + 1)?;
            let own = entry.variant(&options)?;
            if own.kinds() != variant.kinds() {
                let cause =
                    format!("this book is for the variant {own}, but the run plays {variant}");
                return Err(Error::from(ErrorKind::Mismatch(cause)).at_line(entry.line()));
            }
            let game = entry.replay(&options)?;
            let moves = game.plies().iter().map(|ply| ply.mv).collect();
            openings.push(
                Opening::playable(*game.start(), moves)
                    .map_err(|error| error.at_line(entry.line()))?,
            );
        }
        Ok(Self { openings, notes: reader.take_notes() })
    }

    fn from_lines(text: &str, name: &Path, variant: &Variant) -> Result<Self> {
        let lines = || (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty());
        check_count(
            lines().filter(|(_, line)| !line.starts_with('#')).take(MAX_OPENINGS + 1).count(),
        )?;
        let mut openings = Vec::new();
        let mut notes = LineNotes::default();
        for (number, line) in lines() {
            if line.starts_with('#') || (openings.is_empty() && !is_opening(line)) {
                notes.skipped(number, line);
            } else {
                openings.push(parse_line(line, variant).map_err(|error| error.at_line(number))?);
            }
        }
        Ok(Self { openings, notes: notes.take(name) })
    }
}

fn check_count(openings: usize) -> Result<()> {
    if openings > MAX_OPENINGS {
        Err(Error::limit(MAX_OPENINGS, "openings in a book"))
    } else {
        Ok(())
    }
}

/// Numbered moves are read as PGN without tags, since a long opening may wrap onto the next line.
fn is_pgn(line: &str) -> bool {
    tag_opening(line).is_some() || starts_with_move_number(line)
}

fn is_opening(line: &str) -> bool {
    !line.starts_with('#')
        && (looks_like_position(line) || words(line).next().is_some_and(looks_like_move))
}

/// The moves of a line, which may end in a `#` comment.
fn words(line: &str) -> impl Iterator<Item = &str> {
    let words = line.split(|c: char| c.is_whitespace() || c == ',' || c == ';');
    words.take_while(|word| !word.starts_with('#')).filter_map(|word| match Word::of(word) {
        Word::Move(text) => Some(text),
        _ => None,
    })
}

fn parse_line(line: &str, variant: &Variant) -> Result<Opening> {
    let (start, text) = if looks_like_position(line) {
        let (start, rest) = epd::split(variant, line)?;
        (start, rest.trim_start().strip_prefix("moves").unwrap_or(""))
    } else if words(line).next().is_some() {
        (variant.start(), line)
    } else {
        return Err(Error::invalid("this line is neither a position nor a list of moves"));
    };
    let mut position = start;
    let mut moves = Vec::new();
    for word in words(text) {
        GameRecord::check_size(moves.len() + 1, 0)?;
        let mv = position.parse_move(word).map_err(Error::invalid)?;
        position = position.play(mv);
        moves.push(mv);
    }
    Opening::playable(start, moves.into())
}
