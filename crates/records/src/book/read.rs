//! Reads a book, for one variant or several.

use std::collections::HashMap;
use std::fs::File;
use std::io::{Read, Seek};
use std::path::Path;
use std::sync::Arc;
use std::{mem, slice};

use berolina_io::input::{Input, Lines, is_standard_input};
use berolina_rules::Variant;
use rayon::prelude::*;

use super::Book;
use super::check::{Checked, Checker, Written, words};
use super::packed::PackedOpenings;
use crate::epd::looks_like_position;
use crate::error::{Error, Result, about, past_limit};
use crate::note::{LineNotes, Note};
use crate::pgn::{self, looks_like_move, starts_with_move_number, tag_opening};
use crate::read_ahead::ReadAhead;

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
        // Checking ten million openings takes several seconds, and counting them under one. So an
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
        let mut drafts: Vec<Draft> = variants.iter().map(Draft::new).collect();
        let checkers = variants.iter().map(|variant| Checker::new(variant, max_plies)).collect();
        let notes = match form(&mut lines)? {
            Form::Tagged | Form::Numbered => {
                let mut reader = pgn::Reader::new(lines);
                let next = || Ok(reader.next().transpose()?.map(|it| Written::Game(it.into())));
                fill(&mut drafts, checkers, next)?;
                reader.take_notes()
            }
            Form::Lines => {
                let mut reader = LineReader { lines, notes: LineNotes::default(), openings: 0 };
                fill(&mut drafts, checkers, || reader.next())?;
                reader.notes.take(&name)
            }
        };
        drafts.into_iter().map(|draft| draft.finish(&name, notes.clone(), max_plies)).collect()
    })
}

/// Checks each opening for each variant, on all cores, and adds it to that variant's draft.
fn fill(
    drafts: &mut [Draft],
    checkers: Vec<Checker>,
    mut next: impl FnMut() -> Result<Option<Written>>,
) -> Result<()> {
    let mut ahead = ReadAhead::new(move |batch: Vec<Written>| {
        let mut checks: Vec<_> = checkers.iter().map(Checker::checks).collect();
        let mut checked = Vec::with_capacity(batch.len() * checks.len());
        for written in &batch {
            let each = checks.iter_mut().enumerate();
            checked.extend(each.map(|(draft, check)| (draft, written.line(), check(written))));
        }
        checked
    });
    let mut next_with_size = || {
        let Some(written) = next()? else { return Ok(None) };
        let bytes = written.heap_bytes();
        Ok(Some((written, bytes)))
    };
    while let Some((draft, line, checked)) = ahead.next(&mut next_with_size)? {
        checked.and_then(|it| drafts[draft].add(&it)).map_err(|error| error.at_line(line))?;
    }
    Ok(())
}

/// The openings of a book that has one on each line.
struct LineReader<R: Read> {
    lines: Lines<R>,
    notes: LineNotes,
    openings: u64,
}

impl<R: Read> LineReader<R> {
    fn next(&mut self) -> Result<Option<Written>> {
        while self.lines.next_line()?.is_some() {
            let (line, number) = (self.lines.current().trim(), self.lines.number());
            if !line.is_empty() && !line.starts_with('#') && (self.openings > 0 || is_opening(line))
            {
                self.openings += 1;
                return Ok(Some(Written::Line(line.to_owned(), number)));
            } else if number - self.openings > 2 * MAX_OPENINGS as u64 {
                let cause = past_limit(2 * MAX_OPENINGS, "lines without an opening in a book");
                return Err(Error::unusable(cause));
            } else if !line.is_empty() {
                self.notes.skipped(number, line);
            }
        }
        Ok(None)
    }
}

/// The book of one variant, while it is read.
struct Draft {
    openings: PackedOpenings,
    /// The hash of the position in which each opening ends.
    ends: Vec<u64>,
    has_moves: bool,
}

impl Draft {
    fn new(variant: &Variant) -> Self {
        Self { openings: PackedOpenings::new(variant), ends: Vec::new(), has_moves: false }
    }

    fn add(&mut self, opening: &Checked) -> Result<()> {
        if self.openings.len == MAX_OPENINGS {
            return Err(too_many());
        }
        self.has_moves |= opening.has_moves;
        self.ends.push(opening.end);
        self.openings.push(&opening.packed)
    }

    fn finish(self, name: &Path, mut notes: Vec<Note>, max_plies: Option<usize>) -> Result<Book> {
        let count = self.openings.len;
        if count == 0 {
            return Err(Error::invalid("the book is empty: it holds no EPD, PGN or list of moves"));
        }
        if max_plies.is_some() && !self.has_moves {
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
    sorted.par_sort_unstable();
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
