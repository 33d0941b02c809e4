//! Opening books: EPD, PGN, or a list of moves on each line.

mod check;
mod opening;
mod packed;
mod read;

use std::sync::Arc;

use crate::Note;
pub use opening::Opening;
use packed::PackedOpenings;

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
/// assert!(book.line(0).ends_with(" w KQkq - 0 1 e2c4 g8f6"));
/// # Ok::<(), berolina_records::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Book {
    packed: Arc<PackedOpenings>,
    /// In rising order.
    duplicates: Arc<[u32]>,
    notes: Vec<Note>,
}

impl Book {
    /// The number of openings, duplicates included.
    #[expect(clippy::len_without_is_empty, reason = "a book is never empty")]
    pub fn len(&self) -> usize {
        self.packed.len
    }

    /// The opening at `index`, which must be below [`len`](Self::len).
    pub fn get(&self, index: usize) -> Opening {
        self.packed.get(index)
    }

    /// That opening as a line of text: the FEN of its start, and its moves in coordinates.
    pub fn line(&self, index: usize) -> String {
        self.packed.line(index)
    }

    /// The openings, unpacked one at a time.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Opening> {
        (0..self.len()).map(|index| self.get(index))
    }

    /// The first opening that does not begin at the usual start.
    pub fn first_set_up(&self) -> Option<Opening> {
        self.packed.first_set_up.map(|index| self.get(index))
    }

    /// How many openings end in the same position as an earlier one.
    pub fn duplicates(&self) -> usize {
        self.duplicates.len()
    }

    /// Whether the opening at `index` is one of the [`duplicates`](Self::duplicates).
    pub fn is_duplicate(&self, index: usize) -> bool {
        self.duplicates.binary_search(&(index as u32)).is_ok()
    }

    /// Warnings for the user, such as a title that was skipped or the count of duplicates.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }
}
