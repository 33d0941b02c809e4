//! Openings from a book.

use std::path::PathBuf;
use std::sync::OnceLock;

use berolina_io::{ContentHash, Random, named_seed};
use berolina_records::{Book, Opening};

/// A book's lines in playing order.
pub(super) struct Lines {
    pub(super) book: Book,
    /// The place in the book of each line, if they are shuffled.
    order: Option<Vec<u32>>,
    pub(super) file: Option<PathBuf>,
    hash: OnceLock<ContentHash>,
}

impl Lines {
    pub(super) fn new(book: &Book, shuffle: Option<u64>) -> Self {
        let order = shuffle.map(|seed| {
            let mut order: Vec<u32> = (0..book.len() as u32).collect();
            Random::new(named_seed(seed, "book"), 0).shuffle(&mut order);
            order
        });
        Self { book: book.clone(), order, file: None, hash: OnceLock::new() }
    }

    pub(super) fn get(&self, index: u64) -> Opening {
        let place = (index % self.book.len() as u64) as usize;
        self.book.get(self.order.as_ref().map_or(place, |order| order[place] as usize))
    }

    pub(super) fn hash(&self) -> ContentHash {
        let text = |opening: Opening| {
            let moves: String = opening.moves().iter().map(|mv| format!(" {mv}")).collect();
            format!("{}{moves}\n", opening.start().fen())
        };
        let lines = (0..self.book.len() as u64).map(|index| text(self.get(index)));
        *self.hash.get_or_init(|| ContentHash::of_parts(lines))
    }
}
