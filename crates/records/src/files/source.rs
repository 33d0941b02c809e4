//! One open file, of the kind that its content shows.

use berolina_io::input::{Input, Lines};

use crate::binary::MAGIC;
use crate::epd::looks_like_position;
use crate::error::{Error, ErrorKind, Result};
use crate::pgn::{self, MAX_TITLE_LINES, starts_with_move_number, tag_opening};
use crate::{GameRecord, GamesReader, LabelReader, LabelledPosition, Note, ReadOptions};

/// Whether the file is meant as a record file, sound or not.
fn is_record_file(input: &mut Input) -> Result<bool> {
    let extension = input.name().extension().unwrap_or_default();
    Ok(extension.eq_ignore_ascii_case("games") || input.peek(4)? == &MAGIC[..4])
}

fn holds_positions(lines: &mut Lines) -> Result<bool> {
    let mut titles = 0;
    let verdict = lines.look_ahead(|line| match line.trim() {
        line if line.is_empty() || line.starts_with('#') => None,
        line if tag_opening(line).is_some() => Some(false),
        line if looks_like_position(line) => Some(true),
        line if starts_with_move_number(line) => Some(false),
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
        let mut lines = input.lines();
        if !(positions && holds_positions(&mut lines)?) {
            return Ok(Self::Pgn(pgn::Reader::new(lines)));
        }
        let no_variant = || Error::from(ErrorKind::NoVariant).in_file(lines.name());
        let variant = options.variant.as_ref().ok_or_else(no_variant)?;
        Ok(Self::Positions(LabelReader::new(lines, variant, options.side_to_move)))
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
