//! Reads a book, for one variant or several.

use std::collections::HashMap;
use std::fs::File;
use std::io::{Read, Seek};
use std::path::Path;
use std::sync::Arc;
use std::{mem, slice};

use berolina_io::input::{Input, Lines, is_standard_input};
use berolina_rules::{Move, Position, Variant};

use super::packed::PackedOpenings;
use super::{Book, Opening};
use crate::epd::{self, looks_like_position};
use crate::error::{Error, Result, about, past_limit};
use crate::note::{LineNotes, Note};
use crate::pgn::{self, Word, looks_like_move, starts_with_move_number, tag_opening};
use crate::{Ending, GameRecord, ReadOptions};

/// The most openings in a book, and the most other lines in one that is not PGN.
const MAX_OPENINGS: usize = 10_000_000;

/// The largest compressed book that is unpacked an extra time, to count its openings.
const SMALL_ARCHIVE_BYTES: u64 = 16 << 20;

impl Book {
    /// Reads a book for a run of `variant`. Its content tells its form, whatever its extension.
    pub fn read(path: impl AsRef<Path>, variant: &Variant) -> Result<Self> {
        Ok(Self::read_for(path, slice::from_ref(variant), None)?.remove(0))
    }

    /// Reads a book from text, which messages will call `name`.
    pub fn parse(text: &str, name: impl AsRef<Path>, variant: &Variant) -> Result<Self> {
        let lines = Input::new(text.as_bytes(), name)?.lines();
        Ok(read(lines, slice::from_ref(variant), None)?.remove(0))
    }

    /// Reads a book once, and gives it for each variant, with no line longer than `max_plies`.
    pub fn read_for(
        path: impl AsRef<Path>,
        variants: &[Variant],
        max_plies: Option<usize>,
    ) -> Result<Vec<Self>> {
        let path = path.as_ref();
        if is_standard_input(path) || !path.is_file() {
            return read(Input::open(path)?.lines(), variants, max_plies);
        }
        // Checking ten million openings takes many seconds, and counting them about one. So an
        // ordinary file is counted first, to refuse an oversized one quickly.
        about(path, || {
            let mut file = File::open(path)?;
            let input = Input::new(&file, path)?;
            if !input.is_compressed() || file.metadata()?.len() <= SMALL_ARCHIVE_BYTES {
                check_count(input.lines())?;
            }
            file.rewind()?;
            read(Input::new(file, path)?.lines(), variants, max_plies)
        })
    }
}

fn check_count(mut lines: Lines<impl Read>) -> Result<()> {
    let starts_opening: fn(&str) -> bool = match form(&mut lines)? {
        Form::Tagged => |line| line.starts_with("[Event "),
        Form::Numbered => |line| line.starts_with("1. "),
        Form::Lines => is_opening,
    };
    let (mut openings, mut since_last) = (0, 0);
    // A file that has stopped giving openings is left for the reader to judge.
    while let Some(line) = lines.next_line()?.filter(|_| since_last < 100_000) {
        since_last += 1;
        if starts_opening(line.trim()) {
            (openings, since_last) = (openings + 1, 0);
        }
        if openings > MAX_OPENINGS {
            return Err(too_many().in_last_line(&lines));
        }
    }
    Ok(())
}

fn too_many() -> Error {
    Error::unusable(past_limit(MAX_OPENINGS, "openings in a book"))
}

enum Form {
    Tagged,
    /// Read as PGN without tags, since a long opening may wrap onto the next line.
    Numbered,
    /// A position or a list of moves on each line.
    Lines,
}

fn form(lines: &mut Lines<impl Read>) -> Result<Form> {
    let form = lines.look_ahead(|line| match line.trim() {
        line if tag_opening(line).is_some() => Some(Form::Tagged),
        line if starts_with_move_number(line) => Some(Form::Numbered),
        line => is_opening(line).then_some(Form::Lines),
    })?;
    Ok(form.unwrap_or(Form::Lines))
}

fn read(
    mut lines: Lines<impl Read>,
    variants: &[Variant],
    max_plies: Option<usize>,
) -> Result<Vec<Book>> {
    let name = lines.name().to_owned();
    about(&name, || {
        let mut drafts: Vec<Draft> =
            variants.iter().map(|variant| Draft::new(variant, max_plies)).collect();
        let notes = match form(&mut lines)? {
            Form::Tagged | Form::Numbered => read_pgn(lines, &mut drafts)?,
            Form::Lines => read_lines(lines, &mut drafts)?,
        };
        drafts.into_iter().map(|draft| draft.finish(&name, notes.clone())).collect()
    })
}

fn read_pgn(lines: Lines<impl Read>, drafts: &mut [Draft]) -> Result<Vec<Note>> {
    let mut reader = pgn::Reader::new(lines);
    for entry in reader.by_ref() {
        let entry = entry?;
        for draft in &mut *drafts {
            draft.add_game(&entry).map_err(|error| error.at_line(entry.line()))?;
        }
    }
    Ok(reader.take_notes())
}

fn read_lines(mut lines: Lines<impl Read>, drafts: &mut [Draft]) -> Result<Vec<Note>> {
    let (mut notes, mut openings) = (LineNotes::default(), 0);
    while lines.next_line()?.is_some() {
        let (line, number) = (lines.current().trim(), lines.number());
        if line.is_empty() || line.starts_with('#') || (openings == 0 && !is_opening(line)) {
            if number - openings > 2 * MAX_OPENINGS as u64 {
                return Err(Error::unusable(past_limit(
                    2 * MAX_OPENINGS,
                    "lines without an opening in a book",
                )));
            }
            if !line.is_empty() {
                notes.skipped(number, line);
            }
            continue;
        }
        openings += 1;
        for draft in &mut *drafts {
            draft.add_line(line).map_err(|error| error.at_line(number))?;
        }
    }
    Ok(notes.take(lines.name()))
}

/// The book of one variant, while it is read.
struct Draft<'a> {
    variant: &'a Variant,
    usual_start: Position,
    options: ReadOptions,
    max_plies: Option<usize>,
    openings: PackedOpenings,
    /// The hash of the position in which each opening ends.
    ends: Vec<u64>,
    has_moves: bool,
}

impl<'a> Draft<'a> {
    fn new(variant: &'a Variant, max_plies: Option<usize>) -> Self {
        Self {
            variant,
            usual_start: variant.start(),
            options: ReadOptions::default().with_variant(Some(variant.clone())),
            max_plies,
            openings: PackedOpenings::new(variant),
            ends: Vec::new(),
            has_moves: false,
        }
    }

    fn add_game(&mut self, entry: &pgn::Entry) -> Result<()> {
        let (own, variant) = (entry.variant(&self.options)?, self.variant);
        if own.rules() != variant.rules() {
            let cause = format!("this book is for the variant {own}, but the run plays {variant}");
            return Err(Error::unusable(cause));
        }
        let game = entry.replay(&self.options)?;
        self.add(*game.start(), game.plies().iter().map(|ply| ply.mv).collect())
    }

    fn add_line(&mut self, line: &str) -> Result<()> {
        let (start, text) = if looks_like_position(line) {
            let (start, rest) = epd::split(self.variant, line)?;
            (start, rest.trim_start().strip_prefix("moves").unwrap_or(""))
        } else if words(line).next().is_some() {
            (self.usual_start, line)
        } else {
            return Err(Error::invalid("this line is neither a position nor a list of moves"));
        };
        let (mut position, mut moves) = (start, Vec::new());
        for word in words(text) {
            GameRecord::check_size(moves.len() + 1, 0)?;
            let mv = position.parse_move(word).map_err(Error::invalid)?;
            position.play_in_place(mv);
            moves.push(mv);
        }
        self.add(start, moves)
    }

    fn add(&mut self, start: Position, mut moves: Vec<Move>) -> Result<()> {
        if self.openings.len == MAX_OPENINGS {
            return Err(too_many());
        }
        self.has_moves |= !moves.is_empty();
        moves.truncate(self.max_plies.unwrap_or(usize::MAX));
        let opening = Opening { start, moves: moves.into() };
        let game = opening.game();
        if let Some(ending) = game.outcome().map(Ending::from) {
            return Err(Error::invalid(format_args!(
                "this opening cannot be played: the game is over by {ending}"
            )));
        }
        self.ends.push(game.position().hash());
        self.openings.push(&opening)
    }

    fn finish(self, name: &Path, mut notes: Vec<Note>) -> Result<Book> {
        let count = self.openings.len;
        if count == 0 {
            return Err(Error::invalid("the book is empty: it holds no EPD, PGN or list of moves"));
        }
        if self.max_plies.is_some() && !self.has_moves {
            let text =
                "this book holds positions without moves, so a limit on its plies does nothing";
            notes.push(Note::new(name, text));
        }
        let duplicates = places_of_repeats(&self.ends);
        if let found @ 1.. = duplicates.len() {
            let text = format_args!(
                "duplicate openings: {found} of {count} end in the position of an earlier one, and are not played"
            );
            notes.push(Note::new(name, text));
        }
        Ok(Book { packed: Arc::new(self.openings), duplicates, notes })
    }
}

/// The places, in rising order, of the hashes that came before.
fn places_of_repeats(hashes: &[u64]) -> Arc<[u32]> {
    let mut sorted = hashes.to_vec();
    sorted.sort_unstable();
    // Only the hashes that recur are looked up, since a large book has few.
    let recurring = sorted.chunk_by(u64::eq).filter(|run| run.len() > 1);
    let mut was_seen: HashMap<u64, bool> = recurring.map(|run| (run[0], false)).collect();
    let mut is_repeat = |hash| was_seen.get_mut(hash).is_some_and(|seen| mem::replace(seen, true));
    (0..).zip(hashes).filter_map(|(place, hash)| is_repeat(hash).then_some(place)).collect()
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
