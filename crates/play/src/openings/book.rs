//! Openings from a book.

use std::path::PathBuf;
use std::sync::OnceLock;

use berolina_io::{ContentHash, Random, named_seed};
use berolina_records::{Book, Opening};
use rayon::prelude::*;

/// A book's lines in playing order. Its duplicates would only repeat games, and are passed over.
pub(super) struct Lines {
    pub(super) book: Book,
    shuffle: Option<u64>,
    /// The place in the book of each line, unless all come in the book's order.
    order: Option<Vec<u32>>,
    pub(super) file: Option<PathBuf>,
    hash: OnceLock<ContentHash>,
}

impl Lines {
    pub(super) fn new(book: &Book, shuffle: Option<u64>) -> Self {
        let order = (shuffle.is_some() || book.duplicates() > 0).then(|| {
            let mut order = places(book, shuffle);
            order.retain(|&place| !book.is_duplicate(place as usize));
            order
        });
        Self { book: book.clone(), shuffle, order, file: None, hash: OnceLock::new() }
    }

    pub(super) fn count(&self) -> usize {
        self.book.len() - self.book.duplicates()
    }

    pub(super) fn get(&self, index: u64) -> Opening {
        let place = (index % self.count() as u64) as usize;
        self.book.get(self.order.as_ref().map_or(place, |order| order[place] as usize))
    }

    /// A hash of the lines as text. Stored runs hold it, and it covers the duplicates too.
    pub(super) fn hash(&self) -> ContentHash {
        // All cores write the text, a few megabytes at a time.
        const TASK: usize = 1 << 10;
        const ROUND: usize = 1 << 16;
        let task = |places: &[u32]| {
            let lines = places.iter().map(|&place| self.book.line(place as usize));
            lines.fold(String::new(), |text, line| text + &line + "\n")
        };
        let round = |places: &[u32]| places.par_chunks(TASK).map(task).collect::<Vec<_>>();
        *self.hash.get_or_init(|| {
            ContentHash::of_parts(places(&self.book, self.shuffle).chunks(ROUND).flat_map(round))
        })
    }
}

/// The place of every opening in the book, shuffled if there is a seed.
fn places(book: &Book, shuffle: Option<u64>) -> Vec<u32> {
    let mut places: Vec<u32> = (0..book.len() as u32).collect();
    if let Some(seed) = shuffle {
        Random::new(named_seed(seed, "book"), 0).shuffle(&mut places);
    }
    places
}
