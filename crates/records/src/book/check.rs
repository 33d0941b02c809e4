//! Checks one opening of a book against a variant's rules.

use berolina_rules::{Move, Position, Variant};

use super::Opening;
use super::packed::pack;
use crate::epd::{self, looks_like_position};
use crate::error::{Error, Result};
use crate::pgn::{Entry, Replayer, Word};
use crate::{Ending, GameRecord, ReadOptions};

/// An opening as its file has it.
pub(super) enum Written {
    Game(Box<Entry>),
    /// A position or a list of moves, and the number of its line.
    Line(String, u64),
}

impl Written {
    pub(super) fn line(&self) -> u64 {
        match self {
            Self::Game(entry) => entry.line(),
            Self::Line(_, number) => *number,
        }
    }

    pub(super) fn heap_bytes(&self) -> usize {
        match self {
            Self::Game(entry) => entry.heap_bytes(),
            Self::Line(text, _) => text.len(),
        }
    }
}

/// An opening that can be played.
pub(super) struct Checked {
    pub(super) packed: Vec<u8>,
    /// The hash of the position in which it ends.
    pub(super) end: u64,
    /// Whether it was written with any moves.
    pub(super) has_moves: bool,
}

pub(super) struct Checker {
    variant: Variant,
    usual_start: Position,
    options: ReadOptions,
    max_plies: Option<usize>,
}

impl Checker {
    pub(super) fn new(variant: &Variant, max_plies: Option<usize>) -> Self {
        let options = ReadOptions::default().with_variant(Some(variant.clone()));
        Self { variant: variant.clone(), usual_start: variant.start(), options, max_plies }
    }

    /// A function that checks one opening after another.
    pub(super) fn checks(&self) -> impl FnMut(&Written) -> Result<Checked> {
        let mut replayer = Replayer::new(&self.options);
        move |written| match written {
            Written::Game(entry) => self.check_game(entry, &mut replayer),
            Written::Line(line, _) => self.check_line(line),
        }
    }

    fn check_game(&self, entry: &Entry, replayer: &mut Replayer) -> Result<Checked> {
        let (own, variant) = (replayer.variant(entry)?, &self.variant);
        if own.rules() != variant.rules() {
            let cause = format!("this book is for the variant {own}, but the run plays {variant}");
            return Err(Error::unusable(cause));
        }
        let game = replayer.moves(entry)?;
        self.check(*game.start(), game.plies().iter().map(|ply| ply.mv).collect())
    }

    fn check_line(&self, line: &str) -> Result<Checked> {
        let (start, text) = if looks_like_position(line) {
            let (start, rest) = epd::split(&self.variant, line)?;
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
        self.check(start, moves)
    }

    fn check(&self, start: Position, mut moves: Vec<Move>) -> Result<Checked> {
        let has_moves = !moves.is_empty();
        moves.truncate(self.max_plies.unwrap_or(usize::MAX));
        let (mut end, mut earlier) = (start, Vec::with_capacity(moves.len()));
        for &mv in &moves {
            earlier.push(end.hash());
            end.play_in_place(mv);
        }
        if let Some(ending) = end.outcome_after(earlier.into_iter()).map(Ending::from) {
            return Err(Error::invalid(format_args!(
                "this opening cannot be played: the game is over by {ending}"
            )));
        }
        let packed = pack(&Opening { start, moves: moves.into() }, &self.usual_start);
        Ok(Checked { packed, end: end.hash(), has_moves })
    }
}

/// The moves of a line, which may end in a `#` comment.
pub(super) fn words(line: &str) -> impl Iterator<Item = &str> {
    let words = line.split(|c: char| c.is_whitespace() || c == ',' || c == ';');
    words.take_while(|word| !word.starts_with('#')).filter_map(|word| match Word::of(word) {
        Word::Move(text) => Some(text),
        _ => None,
    })
}
