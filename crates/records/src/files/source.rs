//! One open file, of the kind that its content shows.

use std::path::Path;

use berolina_io::input::Input;

use crate::binary::MAGIC;
use crate::epd::looks_like_position;
use crate::error::{Error, ErrorKind, Result};
use crate::pgn::{self, MAX_TITLE_LINES, starts_with_move_number, tag_opening};
use crate::text::Lines;
use crate::{GameRecord, GamesReader, LabelReader, LabelledPosition, Note, ReadOptions};

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileKind {
    /// Binary game records.
    Games,
    /// Games as text. A text file with nothing recognisable in it counts as this.
    Pgn,
    /// A position on each line, with or without a label.
    Positions,
}

impl FileKind {
    /// Tells a file's kind from its content. This uses up the start of a pipe, which
    /// [`DataFiles`](crate::DataFiles) does not.
    pub fn of(path: impl AsRef<Path>) -> Result<Self> {
        let mut input = Input::open(path)?;
        if is_record_file(&mut input)? {
            return Ok(Self::Games);
        }
        Ok(if holds_positions(&mut Lines::of(input)?)? { Self::Positions } else { Self::Pgn })
    }
}

/// Whether the file is meant as a record file, sound or not.
fn is_record_file(input: &mut Input) -> Result<bool> {
    let extension = input.name().extension().unwrap_or_default();
    Ok(extension.eq_ignore_ascii_case("games") || input.peek(4)? == &MAGIC[..4])
}

fn holds_positions(lines: &mut Lines) -> Result<bool> {
    let mut titles = 0;
    let verdict = lines.0.look_ahead(|line| match line.trim() {
        line if line.is_empty() || line.starts_with('#') => None,
        line if tag_opening(line).is_some() || starts_with_move_number(line) => Some(false),
        line if looks_like_position(line) => Some(true),
        _ => {
            titles += 1;
            (titles > MAX_TITLE_LINES).then_some(false)
        }
    })?;
    Ok(verdict == Some(true))
}

/// An item as its file has it.
#[expect(clippy::large_enum_variant, reason = "it is only passed along, never kept")]
pub(super) enum Stored {
    Binary(GameRecord),
    Pgn(pgn::Entry),
    Position(LabelledPosition),
}

pub(super) enum Source {
    Binary(GamesReader),
    Pgn(pgn::Reader),
    Positions(LabelReader),
}

impl Source {
    pub(super) fn new(mut input: Input, options: &ReadOptions, positions: bool) -> Result<Self> {
        if is_record_file(&mut input)? {
            return GamesReader::of(input).map(Self::Binary);
        }
        let mut lines = Lines::of(input)?;
        if !(positions && holds_positions(&mut lines)?) {
            return Ok(Self::Pgn(pgn::Reader::new(lines)));
        }
        let no_variant = || Error::from(ErrorKind::NoVariant).in_file(lines.path());
        let variant = options.variant().ok_or_else(no_variant)?;
        let reader = LabelReader::new(lines, variant).with_side_to_move(options.side_to_move);
        Ok(Self::Positions(reader))
    }

    pub(super) fn next(&mut self) -> Option<Result<Stored>> {
        Some(match self {
            Self::Binary(reader) => reader.next()?.map(Stored::Binary),
            Self::Pgn(reader) => reader.next()?.map(Stored::Pgn),
            Self::Positions(reader) => reader.next()?.map(Stored::Position),
        })
    }

    /// Moves past the item that gave the last error.
    pub(super) fn resume(&mut self) -> Result<()> {
        match self {
            Self::Binary(_) => {}
            Self::Pgn(reader) => reader.resume()?,
            Self::Positions(reader) => reader.resume(),
        }
        Ok(())
    }

    pub(super) fn take_notes(&mut self) -> Vec<Note> {
        match self {
            Self::Binary(_) => Vec::new(),
            Self::Pgn(reader) => reader.take_notes(),
            Self::Positions(reader) => reader.take_notes(),
        }
    }
}
