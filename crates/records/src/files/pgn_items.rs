//! The items of a PGN file. One thread splits the text into games, and all cores replay them.

use berolina_io::input::Lines;

use super::item::Item;
use crate::error::Result;
use crate::pgn::{Entry, Reader, Replayer};
use crate::read_ahead::ReadAhead;
use crate::{Note, ReadOptions};

pub(super) struct PgnItems<T> {
    reader: Reader,
    ahead: ReadAhead<(Entry, u64), Replayed<T>>,
    pub(super) last_is_foreign: bool,
    /// How many of the reader's notes are on the games handed out, while it is ahead of them.
    notes_due: Option<u64>,
}

struct Replayed<T> {
    item: Result<T>,
    is_foreign: bool,
    /// The reader's count of notes at the end of this game.
    notes: u64,
}

impl<T: Item> PgnItems<T> {
    pub(super) fn new(lines: Lines, options: &ReadOptions) -> Self {
        let options = options.clone();
        let ahead = ReadAhead::new(move |batch: Vec<(Entry, u64)>| {
            let mut replayer = Replayer::new(&options);
            let replay = |(entry, notes): (Entry, u64)| Replayed {
                item: T::of_entry(&entry, &mut replayer),
                is_foreign: !entry.is_our_own(),
                notes,
            };
            batch.into_iter().map(replay).collect()
        });
        Self { reader: Reader::new(lines), ahead, last_is_foreign: false, notes_due: None }
    }

    pub(super) fn next(&mut self) -> Result<Option<T>> {
        self.notes_due = None;
        let replayed = self.ahead.next(|| {
            let Some(entry) = self.reader.next().transpose()? else { return Ok(None) };
            let bytes = entry.heap_bytes();
            Ok(Some(((entry, self.reader.notes_mut().count()), bytes)))
        })?;
        let Some(Replayed { item, is_foreign, notes }) = replayed else { return Ok(None) };
        (self.notes_due, self.last_is_foreign) = (Some(notes), is_foreign);
        item.map(Some)
    }
}

impl<T> PgnItems<T> {
    /// Moves past the game that gave the last error.
    pub(super) fn resume(&mut self) -> Result<()> {
        // A game that failed in its replay was read to its end, and the reader has gone on.
        if self.notes_due.is_some() { Ok(()) } else { self.reader.resume() }
    }

    /// The notes on the games that were handed out.
    pub(super) fn into_notes(mut self) -> Vec<Note> {
        self.reader.notes_mut().truncate(self.notes_due.unwrap_or(u64::MAX));
        self.reader.take_notes()
    }
}
