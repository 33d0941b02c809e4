//! Splits a PGN stream into games.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use berolina_rules::GameResult;

use super::Entry;
use super::token::{
    Word, looks_like_move, parse_result, result_text, split_tag, starts_with_move_number,
    tag_opening,
};
use crate::error::{Error, ErrorKind, Result, quoted};
use crate::note::{LineNotes, Note};
use crate::text::Lines;

/// The deepest nesting of variations.
const MAX_NESTING: usize = 100;

/// The most lines of titles in a row. A file with more is not of the type that was expected.
pub(crate) const MAX_TITLE_LINES: usize = 100;

/// Reads the games of a PGN file one at a time. It stops after an error.
pub struct Reader<R = File> {
    lines: Lines<R>,
    /// How much of the current line has been read, in bytes.
    column: usize,
    after_blank_line: bool,
    games: u64,
    notes: LineNotes,
    failed: bool,
}

/// The game being read.
#[derive(Default)]
struct Draft {
    entry: Entry,
    /// The line on which each open variation started.
    variations: Vec<u64>,
    /// The line on which the open comment started.
    comment: Option<u64>,
    titles: usize,
}

enum Step {
    /// The token was this many bytes long.
    Advance(usize),
    /// A result of this many bytes ended the game.
    Result(usize, Option<GameResult>),
    /// The token belongs to the next game.
    NextGame,
}

impl Reader {
    /// Opens a file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Lines::open(path).map(Self::new)
    }
}

impl<R: Read> Reader<R> {
    /// Reads from any text.
    pub fn new(lines: Lines<R>) -> Self {
        let column = lines.current().len();
        Self {
            lines,
            column,
            after_blank_line: false,
            games: 0,
            notes: LineNotes::default(),
            failed: false,
        }
    }

    /// The warnings since the last call.
    pub fn take_notes(&mut self) -> Vec<Note> {
        self.notes.take(self.lines.path())
    }

    fn read_game(&mut self) -> Result<Option<Entry>> {
        let mut draft = Draft::default();
        loop {
            let line = self.lines.current();
            let rest = line[self.column..].trim_start();
            if rest.is_empty() {
                if self.next_line(&mut draft)? {
                    continue;
                }
                return self.end_of_file(draft);
            }
            let starts_line = self.column == 0;
            self.column = line.len() - rest.len();
            if starts_line
                && draft.comment.is_none()
                && draft.entry.has_moves()
                && draft.restarts_at(rest)
            {
                return self.finish(draft, None).map(Some);
            }
            match draft.step(rest, self.lines.number(), self.after_blank_line)? {
                Step::Advance(length) => self.column += length,
                Step::Result(length, result) => {
                    self.column += length;
                    return self.finish(draft, Some(result)).map(Some);
                }
                Step::NextGame => return self.finish(draft, None).map(Some),
            }
            self.after_blank_line = false;
        }
    }

    /// Moves to the next line that holds part of a game.
    fn next_line(&mut self, draft: &mut Draft) -> Result<bool> {
        self.column = 0;
        while self.lines.next_line()?.is_some() {
            let line = self.lines.current().trim_start();
            if draft.comment.is_some() {
                return Ok(true);
            } else if line.is_empty() {
                self.after_blank_line = true;
            } else if line.starts_with('%') {
                // PGN's own escape for lines that are meant to be ignored.
            } else if line.starts_with('#') {
                self.notes.skipped(self.lines.number(), line);
            } else if draft.entry.is_empty() && !may_start_game(line) {
                draft.titles += 1;
                if draft.titles > MAX_TITLE_LINES {
                    return Err(not_pgn());
                }
                self.notes.skipped(self.lines.number(), line);
            } else {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn end_of_file(&mut self, draft: Draft) -> Result<Option<Entry>> {
        if draft.entry.is_empty() {
            draft.check_closed()?;
            return if self.games == 0 && draft.titles > 0 { Err(not_pgn()) } else { Ok(None) };
        }
        self.finish(draft, None).map(Some)
    }

    /// Settles the result from the tag and from the `mark` that ended the moves, if one did.
    fn finish(&mut self, draft: Draft, mark: Option<Option<GameResult>>) -> Result<Entry> {
        draft.check_closed()?;
        let mut entry = draft.entry;
        let tagged = match entry.tag_and_line("Result") {
            None | Some(("" | "?", _)) => None,
            Some((text, line)) => parse_result(&text.replace(' ', "")).ok_or_else(|| {
                Error::invalid(format_args!(
                    "the result {} is not 1-0, 0-1, 1/2-1/2 or *",
                    quoted(text)
                ))
                .at_line(line)
            })?,
        };
        let tag = result_text(tagged);
        match mark {
            Some(Some(marked)) if tagged.is_some_and(|tagged| tagged != marked) => {
                let mark = result_text(Some(marked));
                return Err(Error::invalid(format_args!(
                    "the moves end in {mark}, but the Result tag says {tag}"
                )));
            }
            Some(None) if tagged.is_some() => {
                self.notes.add(
                    entry.line,
                    format_args!("this game ends in *, so its Result tag {tag} is not used"),
                );
            }
            None if tagged.is_some() && entry.has_moves() => {
                self.notes.add(
                    entry.line,
                    format_args!("this game lacks its closing {tag}, and may be cut short"),
                );
            }
            _ => {}
        }
        entry.result = mark.unwrap_or(tagged);
        entry.index = self.games;
        self.games += 1;
        Ok(entry)
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Entry>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.failed {
            return None;
        }
        let game = self.read_game().map_err(|error| self.lines.locate(error));
        self.failed = game.is_err();
        game.transpose()
    }
}

impl Draft {
    /// In a list without tags or results, only a line that starts with `1.` shows a new game.
    fn restarts_at(&self, line: &str) -> bool {
        let first_move = line.starts_with("1.") && !line.starts_with("1..");
        first_move && !self.entry.has_tags() && self.variations.is_empty()
    }

    /// Takes the token at the start of `text`, which is not empty.
    fn step(&mut self, text: &str, line: u64, after_blank_line: bool) -> Result<Step> {
        if self.comment.is_some() {
            return self.continue_comment(text);
        }
        match text.as_bytes()[0] {
            b'[' => return self.tag(text, line, after_blank_line),
            b';' => return Ok(Step::Advance(text.len())),
            b'{' => self.comment = Some(line),
            b'}' => return Err(Error::invalid("this `}` closes no comment")),
            b'(' if self.variations.len() == MAX_NESTING => {
                return Err(Error::limit(MAX_NESTING, "nested variations"));
            }
            b'(' => self.variations.push(line),
            b')' => drop(
                self.variations
                    .pop()
                    .ok_or_else(|| Error::invalid("this `)` closes no variation"))?,
            ),
            _ => return self.word(text, line),
        }
        Ok(Step::Advance(1))
    }

    fn continue_comment(&mut self, text: &str) -> Result<Step> {
        // Without this, a lost brace would swallow the next game in silence.
        if text.starts_with("[Event \"") {
            self.check_closed()?;
        }
        let end = text.find('}');
        if self.variations.is_empty() && !self.entry.is_empty() {
            self.entry.add_comment(&text[..end.unwrap_or(text.len())])?;
        }
        if end.is_some() {
            self.comment = None;
        }
        Ok(Step::Advance(end.map_or(text.len(), |end| end + 1)))
    }

    fn tag(&mut self, text: &str, line: u64, after_blank_line: bool) -> Result<Step> {
        let text = text.trim_end();
        let (name, value, rest) = split_tag(text).ok_or_else(|| {
            Error::invalid(format_args!(
                "{} is not a tag of the form [Name \"value\"]",
                quoted(text)
            ))
        })?;
        let repeats_first_tag = self.entry.tags().next().is_some_and(|(first, _)| first == name);
        if self.entry.has_moves()
            || repeats_first_tag
            || (after_blank_line && self.entry.tag(name).is_some())
        {
            return Ok(Step::NextGame);
        }
        self.entry.add_tag(name, &value, line)?;
        Ok(Step::Advance(text.len() - rest.len()))
    }

    fn word(&mut self, text: &str, line: u64) -> Result<Step> {
        let word = first_word(text);
        if self.variations.is_empty() {
            match Word::of(word) {
                Word::Move(mv) => self.entry.add_move(mv, line)?,
                // A result repeated after the end of a game is not a game.
                Word::Result(_) if self.entry.is_empty() => {}
                Word::Result(result) => return Ok(Step::Result(word.len(), result)),
                Word::Remark => {}
            }
        }
        Ok(Step::Advance(word.len()))
    }

    fn check_closed(&self) -> Result<()> {
        match (self.comment, self.variations.last()) {
            (Some(line), _) => {
                Err(Error::invalid("the comment that opens here is never closed").at_line(line))
            }
            (_, Some(&line)) => {
                Err(Error::invalid("the variation that opens here is never closed").at_line(line))
            }
            _ => Ok(()),
        }
    }
}

/// The text up to the next space or punctuation mark, and at least one character of it.
fn first_word(text: &str) -> &str {
    let ends_word =
        |c: char| c.is_whitespace() || matches!(c, '{' | '}' | '(' | ')' | '[' | ';' | '$' | '*');
    match text.char_indices().skip(1).find(|&(_, c)| ends_word(c)) {
        _ if text.starts_with('*') => "*",
        Some((end, _)) => &text[..end],
        None => text,
    }
}

fn may_start_game(line: &str) -> bool {
    line.starts_with(['{', ';'])
        || tag_opening(line).is_some()
        || starts_with_move_number(line)
        || looks_like_move(first_word(line))
}

fn not_pgn() -> Error {
    ErrorKind::WrongType("no game starts here: this is neither PGN nor a record file, and positions alone are not games".to_owned())
        .into()
}
