//! A PGN game as text, before any move is checked.

use std::ops::Range;

use berolina_rules::GameResult;

use crate::GameRecord;
use crate::error::{Error, Result};

/// The most text that one game's tags, moves and comments may hold, in bytes.
const MAX_GAME_BYTES: usize = 4 << 20;

/// A game of any variant as it stands in a PGN file. [`replay`](Self::replay) checks its moves.
#[derive(Clone, Debug, Default)]
pub struct Entry {
    /// All the game's words end to end, which spares an allocation for each.
    text: String,
    tags: Vec<Tag>,
    moves: Vec<MoveText>,
    /// Where the comments after the tags start, which is all a game without moves can have.
    comments_from: usize,
    pub(super) result: Option<GameResult>,
    pub(super) line: u64,
    pub(super) index: u64,
}

#[derive(Clone, Debug)]
struct Tag {
    name: Range<usize>,
    value: Range<usize>,
    line: u64,
}

/// A move. Its comments fill the text from there to the next move.
#[derive(Clone, Debug)]
struct MoveText {
    word: Range<usize>,
    line: u64,
}

pub(super) struct CommentedMove<'a> {
    pub(super) word: &'a str,
    pub(super) comment: &'a str,
    pub(super) line: u64,
}

impl Entry {
    /// The line on which the game starts.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// The result, or `None` for `*`.
    pub fn result(&self) -> Option<GameResult> {
        self.result
    }

    /// The tags in the file's order.
    pub fn tags(&self) -> impl Iterator<Item = (&str, &str)> {
        self.tags.iter().map(|tag| (&self.text[tag.name.clone()], &self.text[tag.value.clone()]))
    }

    /// The value of a tag, whatever the case of its name.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tag_and_line(name).map(|(value, _)| value)
    }

    /// The moves of the main line, as written.
    pub fn moves(&self) -> impl ExactSizeIterator<Item = &str> {
        self.moves.iter().map(|mv| &self.text[mv.word.clone()])
    }

    pub(super) fn tag_and_line(&self, name: &str) -> Option<(&str, u64)> {
        let tag =
            self.tags.iter().find(|tag| self.text[tag.name.clone()].eq_ignore_ascii_case(name))?;
        Some((&self.text[tag.value.clone()], tag.line))
    }

    pub(super) fn commented_moves(&self) -> impl Iterator<Item = CommentedMove<'_>> {
        let ends = self.moves.iter().skip(1).map(|next| next.word.start).chain([self.text.len()]);
        self.moves.iter().zip(ends).map(|(mv, end)| CommentedMove {
            word: &self.text[mv.word.clone()],
            comment: &self.text[mv.word.end..end],
            line: mv.line,
        })
    }

    /// The comments after the last move, where programs say why the game ended.
    pub(super) fn last_comment(&self) -> &str {
        &self.text[self.comments_from..]
    }

    pub(super) fn has_tags(&self) -> bool {
        !self.tags.is_empty()
    }

    pub(super) fn has_moves(&self) -> bool {
        !self.moves.is_empty()
    }

    pub(super) fn is_empty(&self) -> bool {
        !self.has_tags() && !self.has_moves()
    }

    pub(super) fn add_tag(&mut self, name: &str, value: &str, line: u64) -> Result<()> {
        GameRecord::check_size(self.moves.len(), self.tags.len() + 1)?;
        let tag = Tag { name: self.store(name)?, value: self.store(value.trim())?, line };
        self.tags.push(tag);
        self.mark(line);
        Ok(())
    }

    pub(super) fn add_move(&mut self, word: &str, line: u64) -> Result<()> {
        GameRecord::check_size(self.moves.len() + 1, self.tags.len())?;
        let word = self.store(word)?;
        self.moves.push(MoveText { word, line });
        self.mark(line);
        Ok(())
    }

    pub(super) fn add_comment(&mut self, comment: &str) -> Result<()> {
        self.store(comment)?;
        self.store(" ").map(drop)
    }

    fn mark(&mut self, line: u64) {
        self.comments_from = self.text.len();
        if self.line == 0 {
            self.line = line;
        }
    }

    fn store(&mut self, text: &str) -> Result<Range<usize>> {
        let start = self.text.len();
        if start + text.len() > MAX_GAME_BYTES {
            return Err(Error::limit(MAX_GAME_BYTES, "bytes of text in a game"));
        }
        self.text.push_str(text);
        Ok(start..self.text.len())
    }
}
