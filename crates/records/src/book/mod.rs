//! Opening books: EPD, PGN, or a list of moves on each line.

mod packed;
mod read;

use std::path::Path;
use std::sync::{Arc, OnceLock};

use berolina_rules::{Game, Move, Position, Variant};

use crate::Note;
use crate::error::Result;
use crate::text::Lines;
use packed::PackedOpenings;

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
}

/// The openings of a book, in the file's order. There is at least one.
///
/// They are kept packed, and clones share them, so a book of millions is cheap to hand around.
///
/// ```
/// use berolina_records::Book;
/// use berolina_rules::Variant;
///
/// let book = Book::parse("e2c4 Nf6\nNf3\nNf3", "book.txt", &Variant::berolina())?;
/// assert_eq!((book.len(), book.duplicates()), (3, 1));
/// assert_eq!(book.get(0).moves().len(), 2);
/// # Ok::<(), berolina_records::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Book {
    packed: Arc<PackedOpenings>,
    unpacked: OnceLock<Vec<Opening>>,
    duplicates: usize,
    notes: Vec<Note>,
}

impl Book {
    /// Reads a book for a run of `variant`. Its content tells its form, whatever its extension.
    pub fn read(path: impl AsRef<Path>, variant: &Variant) -> Result<Self> {
        Ok(Self::read_for(path, std::slice::from_ref(variant), None)?.remove(0))
    }

    /// Reads a book once, and gives it for each variant, with no line longer than `max_plies`.
    pub fn read_for(
        path: impl AsRef<Path>,
        variants: &[Variant],
        max_plies: Option<usize>,
    ) -> Result<Vec<Self>> {
        read::open(path.as_ref(), variants, max_plies)
    }

    /// Reads a book from text, which messages will call `name`.
    pub fn parse(text: &str, name: impl AsRef<Path>, variant: &Variant) -> Result<Self> {
        let lines = Lines::new(text.as_bytes(), name)?;
        Ok(read::read(lines, std::slice::from_ref(variant), None)?.remove(0))
    }

    /// The number of openings, duplicates included.
    #[expect(clippy::len_without_is_empty, reason = "a book is never empty")]
    pub fn len(&self) -> usize {
        self.packed.len
    }

    /// The opening at `index`, which must be below [`len`](Self::len).
    pub fn get(&self, index: usize) -> Opening {
        self.packed.get(index)
    }

    /// The openings, unpacked one at a time.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Opening> {
        (0..self.len()).map(|index| self.get(index))
    }

    /// All the openings at once, which takes several times the book's own memory.
    pub fn openings(&self) -> &[Opening] {
        self.unpacked.get_or_init(|| self.iter().collect())
    }

    /// The first opening that does not begin at the usual start.
    pub fn first_set_up(&self) -> Option<Opening> {
        self.packed.first_set_up.map(|index| self.get(index))
    }

    /// How many openings end in the same position as an earlier one.
    pub fn duplicates(&self) -> usize {
        self.duplicates
    }

    /// Warnings for the user, such as a title that was skipped or the count of duplicates.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }
}
